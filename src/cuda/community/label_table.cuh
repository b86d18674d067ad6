/* A hash table of weight by label that many threads fill at once, in shared or global memory. */
#pragma once

#include "cuda/community/team.cuh"

#include <type_traits>

template <bool WIDE>
using weight_sum = std::conditional_t<WIDE, uint64_t, uint32_t>;

/* The slots in shared memory for each thread of a team. The first two sizes allow full occupancy. A
 * block of ROWS_LARGE takes nearly all the shared memory that Hopper has. */
static constexpr int LANES_SLOTS = 6;
static constexpr int WARP_SLOTS = 12;
template <bool WIDE>
static constexpr int LARGE_SLOTS = WIDE ? 18 : 27;

static constexpr int TABLE_BLOCK = 256;

/* The number of loads that a thread issues before it uses the first, to hide their latency. */
static constexpr int BATCH = 4;

/* TABLE_KERNELS defines name_32 and name_64, which call body<LANES, WIDE>(args, slots, kind). */
#define TABLE_KERNEL_OF_WIDTH(name, WIDE, args_type, LANES, block, slots, body, ...)               \
    SHAPED_KERNEL(name, args_type, LANES, block, (slots) * (WIDE ? 12 : 8)) {                      \
        body<LANES, WIDE>(args, slots, __VA_ARGS__);                                               \
    }
#define TABLE_KERNELS(name, args_type, LANES, block, slots_32, slots_64, body, kind)               \
    TABLE_KERNEL_OF_WIDTH(name##_32, false, args_type, LANES, block, slots_32, body, kind)         \
    TABLE_KERNEL_OF_WIDTH(name##_64, true, args_type, LANES, block, slots_64, body, kind)

/* Defines the kernels of every class that has a table. Hubs get `hub_body`, and others `body`. */
#define ROW_KERNELS(name, args_type, body, hub_body)                                               \
    TABLE_KERNELS(name##_lanes, args_type, FEW_LANES, ANY_BLOCK, LANES_SLOTS, LANES_SLOTS, body,   \
                  ROWS_LANES)                                                                      \
    TABLE_KERNELS(name##_warp, args_type, WARP_THREADS, ANY_BLOCK, WARP_SLOTS, WARP_SLOTS, body,   \
                  ROWS_WARP)                                                                       \
    TABLE_KERNELS(name##_block, args_type, WHOLE_BLOCK, TABLE_BLOCK, WARP_SLOTS, WARP_SLOTS, body, \
                  ROWS_BLOCK)                                                                      \
    TABLE_KERNELS(name##_large, args_type, WHOLE_BLOCK, MAX_BLOCK_THREADS, LARGE_SLOTS<false>,     \
                  LARGE_SLOTS<true>, body, ROWS_LARGE)                                             \
    TABLE_KERNELS(name##_hub_gather, args_type, WHOLE_BLOCK, TABLE_BLOCK, WARP_SLOTS, WARP_SLOTS,  \
                  hub_body, ROWS_HUB)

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

    /* Finds or inserts the label by linear probing, and adds 1 to `taken` if it was new. */
    __device__ uint32_t place(int32_t label, int *taken) const {
        uint32_t key = (uint32_t)label + 1;
        for (uint32_t slot = __umulhi(key * multiplier, slots);;) {
            uint32_t holder = atomicCAS(word(slot, 0), 0, key);
            if (holder == 0 || holder == key) {
                *taken += holder == 0;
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

    /* Frees a slot, and gives its label and sum; STAY if it was free. */
    __device__ int32_t take(uint32_t slot, weight_sum<WIDE> *sum) const {
        int32_t label = (int32_t)(*word(slot, 0) - 1);
        if (label != STAY) {
            *sum = *word(slot, 1);
            if constexpr (WIDE) {
                *sum |= (uint64_t)*word(slot, 2) << 32;
            }
            clear(slot);
        }
        return label;
    }

    /* The first slots of the table, as many as a row needs, so that a short row is read quickly. */
    __device__ label_table fitted(int64_t length, int64_t label_count) const {
        return {words, (uint32_t)min64(slots, 2 * min64(length, label_count)), slot_step, word_step,
                multiplier};
    }
};

/* The team's table in shared memory, empty. */
template <int LANES, bool WIDE>
DEVICE label_table<WIDE> team_table(int slots_per_thread, table_hash hash) {
    label_table<WIDE> table = {shared_words + (threadIdx.x - team_rank<LANES>()) * slots_per_thread,
                               (uint32_t)(team_size<LANES>() * slots_per_thread), 1,
                               blockDim.x * slots_per_thread, hash};
    for (uint32_t slot = team_rank<LANES>(); slot < table.slots; slot += team_size<LANES>()) {
        table.clear(slot);
    }
    team_sync<LANES>();
    return table;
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

/* The entries of a row, or of one chunk of a hub's row. */
struct entry_range {
    int64_t begin;
    int length;
};

DEVICE entry_range row_range(const row_lists &lists, int32_t row, bool valid) {
    int64_t begin = lists.offsets[row];
    return {begin, valid ? (int)(lists.offsets[row + 1] - begin) : 0};
}

DEVICE entry_range chunk_range(const row_lists &lists, const hub_chunk &chunk) {
    int64_t begin = lists.offsets[chunk.row] + chunk.part * lists.chunk_entries;
    return {begin, (int)min64(lists.chunk_entries, lists.offsets[chunk.row + 1] - begin)};
}

/* What a thread found while its team summed a range. */
template <bool WIDE>
struct gathered {
    weight_sum<WIDE> own_weight;
    int new_labels;
};

/* Adds a batch of weights to the table, or to `own_weight` for the label `own`. */
template <bool WIDE>
DEVICE void add_batch(const int32_t (&labels)[BATCH], const weight_sum<WIDE> (&weights)[BATCH],
                      int32_t own, bool weigh, const label_table<WIDE> &table,
                      gathered<WIDE> *found) {
#pragma unroll
    for (int index = 0; index < BATCH; index++) {
        if (labels[index] == own) {
            found->own_weight += weights[index];
        } else if (labels[index] != STAY) {
            uint32_t slot = table.place(labels[index], &found->new_labels);
            if (weigh) {
                table.add(slot, weights[index]);
            }
        }
    }
}

/* Sums a range of entries into the table by their neighbours' labels, apart from the label `own`.
 * entry_at(position) maps the range to entries of `graph`. Entries to `vertex` are skipped. If
 * `weigh` is false, labels are inserted without their weights. */
template <int LANES, bool WIDE, typename EntryAt>
DEVICE gathered<WIDE> gather(const level &graph, const int32_t *labels, entry_range range,
                             EntryAt entry_at, int32_t vertex, int32_t own, bool weigh,
                             const label_table<WIDE> &table) {
    gathered<WIDE> found = {};
    int size = team_size<LANES>();
    for (int first = team_rank<LANES>(); first < range.length; first += BATCH * size) {
        int32_t neighbours[BATCH];
        weight_sum<WIDE> weights[BATCH];
#pragma unroll
        for (int index = 0; index < BATCH; index++) {
            neighbours[index] = vertex;
            weights[index] = 0;
            if (first + index * size < range.length) {
                int64_t entry = entry_at(range.begin + first + index * size);
                neighbours[index] = __ldcs(&graph.indices[entry]);
                weights[index] = weigh ? (weight_sum<WIDE>)level_weight(&graph, entry) : 0;
            }
        }
        int32_t found_labels[BATCH];
#pragma unroll
        for (int index = 0; index < BATCH; index++) {
            found_labels[index] =
                neighbours[index] != vertex ? __ldg(&labels[neighbours[index]]) : STAY;
        }
        add_batch(found_labels, weights, own, weigh, table, &found);
    }
    return found;
}

/* Empties a block's table into the hub's, and counts the labels that were new there. */
template <bool WIDE>
DEVICE int flush_to_hub(const label_table<WIDE> &table, const label_table<WIDE> &hub) {
    int new_labels = 0;
    for (uint32_t slot = threadIdx.x; slot < table.slots; slot += blockDim.x) {
        weight_sum<WIDE> sum = 0;
        int32_t label = table.take(slot, &sum);
        if (label != STAY) {
            hub.add(hub.place(label, &new_labels), sum);
        }
    }
    __syncthreads();
    return new_labels;
}
