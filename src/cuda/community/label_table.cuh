/* A hash table of weight by label that many threads fill at once, in shared or global memory. */
#pragma once

#include "cuda/community/team.cuh"

#include <type_traits>

template <bool WIDE>
using weight_sum = std::conditional_t<WIDE, uint64_t, uint32_t>;

/* The entries that a table in shared memory holds for each thread of its team. The numbers are
 * even, since each entry gets a slot and a half. Larger tables are slower: what they take is lost
 * to the L1 cache. */
static constexpr int LANES_ENTRIES = 4;
static constexpr int WARP_ENTRIES = 8;
static constexpr int WIDE_LARGE_ENTRIES = 10;

/* Summing rows by label needs no more registers than this. Choosing a move needs more. */
static constexpr int SUMMING_REGISTERS = 40;

/* TABLE_KERNELS defines name_32 and name_64, which call body<LANES, WIDE>(args, entries, kind). */
#define TABLE_KERNEL_OF_WIDTH(name, WIDE, args_type, registers, LANES, block, entries, body, kind) \
    LEAN_KERNEL(registers, name, args_type, LANES, block, (entries)*TABLE_ENTRY_BYTES(WIDE)) {     \
        body<LANES, WIDE>(args, entries, kind);                                                    \
    }
#define TABLE_KERNELS(name, args_type, registers, LANES, block, entries_32, entries_64, body,      \
                      kind)                                                                        \
    TABLE_KERNEL_OF_WIDTH(name##_32, false, args_type, registers, LANES, block, entries_32, body,  \
                          kind)                                                                    \
    TABLE_KERNEL_OF_WIDTH(name##_64, true, args_type, registers, LANES, block, entries_64, body,   \
                          kind)

/* Defines the kernels of every class whose rows fit one table. `large_entries` is for ROWS_LARGE
 * with 32-bit sums. */
#define ROW_KERNELS(name, args_type, registers, large_entries, body)                               \
    TABLE_KERNELS(name##_lanes, args_type, registers, FEW_LANES, ANY_BLOCK, LANES_ENTRIES,         \
                  LANES_ENTRIES, body, ROWS_LANES)                                                 \
    TABLE_KERNELS(name##_warp, args_type, registers, WARP_THREADS, ANY_BLOCK, WARP_ENTRIES,        \
                  WARP_ENTRIES, body, ROWS_WARP)                                                   \
    TABLE_KERNELS(name##_block, args_type, registers, WHOLE_BLOCK, TABLE_BLOCK, WARP_ENTRIES,      \
                  WARP_ENTRIES, body, ROWS_BLOCK)                                                  \
    TABLE_KERNELS(name##_large, args_type, registers, WHOLE_BLOCK, MAX_BLOCK_THREADS,              \
                  large_entries, WIDE_LARGE_ENTRIES, body, ROWS_LARGE)

/* Defines the kernels that sum the chunks of hubs. */
#define HUB_KERNELS(name, args_type, body)                                                         \
    TABLE_KERNELS(name##_hub_gather, args_type, SUMMING_REGISTERS, WHOLE_BLOCK, TABLE_BLOCK,       \
                  WARP_ENTRIES, WARP_ENTRIES, body, ROWS_HUB)

/* A contracted row is in the order of its table's hash. If moving used the same hash function,
 * consecutive neighbours would collide in a few slots. */
enum table_hash : uint32_t {
    MOVE_HASH = 0x9e3779b1U,
    CONTRACTION_HASH = 0x6a09e667U
};

/* A slot's words are its label plus 1, or 0 if it is free, and the halves of its sum. In shared
 * memory each word has an array of its own, to use all banks; in global memory a slot's words are
 * adjacent, to share a sector. */
template <bool WIDE>
struct label_table {
    uint32_t *words;
    uint32_t slots;
    uint32_t slot_step;
    uint32_t word_step;
    uint32_t multiplier;

    __device__ uint32_t *word(uint32_t slot, int index) const {
        return words + (size_t)slot * slot_step + index * word_step;
    }

    /* Finds or inserts the label by linear probing, and says whether it was new. */
    __device__ uint32_t place(int32_t label, bool *is_new) const {
        uint32_t key = (uint32_t)label + 1;
        for (uint32_t slot = __umulhi(key * multiplier, slots);;) {
            uint32_t holder = atomicCAS(word(slot, 0), 0, key);
            if (holder == 0 || holder == key) {
                *is_new = holder == 0;
                return slot;
            }
            slot = slot + 1 < slots ? slot + 1 : 0;
        }
    }

    __device__ void add(uint32_t slot, weight_sum<WIDE> weight) const {
        if constexpr (WIDE) {
            atomic_add_halves(word(slot, 1), word(slot, 2), weight);
        } else {
            atomicAdd(word(slot, 1), weight);
        }
    }

    __device__ bool is_used(uint32_t slot) const {
        return *word(slot, 0) != 0;
    }

    __device__ void clear(uint32_t slot) const {
        for (int index = 0; index < slot_words(WIDE); index++) {
            *word(slot, index) = 0;
        }
    }

    /* Frees a slot that is in use, and gives its label and sum. */
    __device__ int32_t take_used(uint32_t slot, weight_sum<WIDE> *sum) const {
        int32_t label = (int32_t)(*word(slot, 0) - 1);
        *sum = *word(slot, 1);
        if constexpr (WIDE) {
            *sum |= (uint64_t)*word(slot, 2) << 32;
        }
        clear(slot);
        return label;
    }

    /* The same for any slot. It gives STAY for one that is free, or past the end. */
    __device__ int32_t take(uint32_t slot, weight_sum<WIDE> *sum) const {
        return slot < slots && is_used(slot) ? take_used(slot, sum) : STAY;
    }
};

/* A team's table in shared memory. Each thread lists the slots that it was the first to use, and
 * later empties those, so that nobody reads the free slots. */
template <bool WIDE>
struct team_table {
    label_table<WIDE> slots;
    uint16_t *claimed; /* the block's lists are interleaved */
    int claimed_count;

    /* If `weigh` is false, the label is inserted without its weight. */
    __device__ void add(int32_t label, weight_sum<WIDE> weight, bool weigh) {
        bool is_new = false;
        uint32_t slot = slots.place(label, &is_new);
        if (is_new) {
            claimed[claimed_count++ * blockDim.x] = (uint16_t)slot;
        }
        if (weigh) {
            slots.add(slot, weight);
        }
    }

    /* Frees one of this thread's slots, and gives its label and sum; STAY if it has none left. */
    __device__ int32_t take(weight_sum<WIDE> *sum) {
        return claimed_count > 0 ? slots.take_used(claimed[--claimed_count * blockDim.x], sum)
                                 : STAY;
    }
};

template <int LANES, bool WIDE>
DEVICE team_table<WIDE> empty_team_table(int entries_per_thread, table_hash hash) {
    uint32_t slots_per_thread = entries_per_thread * 3 / 2;
    uint32_t block_slots = blockDim.x * slots_per_thread;
    label_table<WIDE> table = {shared_words + (threadIdx.x - team_rank<LANES>()) * slots_per_thread,
                               team_size<LANES>() * slots_per_thread, 1, block_slots, hash};
    for (uint32_t slot = team_rank<LANES>(); slot < table.slots; slot += team_size<LANES>()) {
        table.clear(slot);
    }
    team_sync<LANES>();
    return {table, (uint16_t *)(shared_words + block_slots * slot_words(WIDE)) + threadIdx.x, 0};
}

template <bool WIDE>
DEVICE label_table<WIDE> hub_table(const row_lists &lists, const hub_chunk &chunk,
                                   table_hash hash) {
    return {lists.hub_tables + (chunk.table - lists.first_slot) * slot_words(WIDE), chunk.slots,
            (uint32_t)slot_words(WIDE), 1, hash};
}

/* The part of a hub's table that the block of this chunk reads. */
template <bool WIDE>
DEVICE label_table<WIDE> hub_table_share(const row_lists &lists, const hub_chunk &chunk) {
    label_table<WIDE> table = hub_table<WIDE>(lists, chunk, table_hash{});
    int64_t share = divide_up(chunk.slots, chunk.parts);
    int64_t begin = min64(chunk.part * share, chunk.slots);
    table.words = table.word((uint32_t)begin, 0);
    table.slots = (uint32_t)min64(share, chunk.slots - begin);
    return table;
}

/* Empties a block's table into the hub's, and counts the labels that were new there. */
template <bool WIDE>
DEVICE int flush_to_hub(team_table<WIDE> &table, const label_table<WIDE> &hub) {
    int new_labels = 0;
    while (table.claimed_count > 0) {
        weight_sum<WIDE> sum = 0;
        bool is_new = false;
        uint32_t slot = hub.place(table.take(&sum), &is_new);
        hub.add(slot, sum);
        new_labels += is_new;
    }
    __syncthreads();
    return new_labels;
}
