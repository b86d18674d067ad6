/* Compares owners with their partners on the GPU, with the owner's columns in a hash table in
 * shared memory. A short owner has a warp. Any other has a block for each few thousand partners,
 * and goes through the table a part at a time, in the order of its columns.
 *
 * Each lane of a warp holds one partner and its sum. The whole warp looks up the columns of each
 * long partner in turn, and those of all the short ones together. */
#include "cuda/runtime/grid.cuh"
#include "cuda/search/sets/kernels.h"

static constexpr int32_t NO_COLUMN = INT32_MAX;
/* A warp waits for its longest probe, so a table is left this sparse if there is room. */
static constexpr int SLOTS_PER_COLUMN = 8;
static constexpr int LINES_AT_ONCE = 4;
static constexpr int SHORT_PARTNER = 48;
static constexpr int MOST_WARP_PARTNERS = 8 * WARP_THREADS;
/* Two such blocks fit a multiprocessor of Hopper, so that one works while the other waits. */
static constexpr int PREFERRED_BLOCK = 512;

/* Open addressing with linear probing. With PRODUCTS, half of the memory holds values. */
template <bool PRODUCTS>
struct column_table {
    int32_t *cols;
    float *values;
    unsigned slots;
    int32_t last; /* the owner's last column that this part covers */

    static __device__ int capacity(int words) {
        return PRODUCTS ? words / 2 : words;
    }

    __device__ column_table(uint32_t *memory, int words, int count)
        : cols((int32_t *)memory), values((float *)memory + words / 2),
          slots(min(capacity(words), count * SLOTS_PER_COLUMN)), last(0) {
    }

    __device__ unsigned first_slot(int32_t col) const {
        return __umulhi((unsigned)col * 0x9e3779b1U, slots);
    }

    __device__ unsigned next_slot(unsigned slot) const {
        return slot + 1 == slots ? 0 : slot + 1;
    }

    /* A team of threads enters `count` of the owner's entries from `first`, and then waits. */
    template <typename Wait>
    __device__ void fill(const pairs_job &pairs, int32_t owner, int64_t first, int count,
                         int member, int team, Wait wait) {
        const int32_t *row = pairs.a.indices + pairs.a.offsets[owner] + first;
        const float *given = needed_values(&pairs.how, &pairs.a, owner);
        last = row[count - 1];
        for (unsigned slot = member; slot < slots; slot += team) {
            cols[slot] = NO_COLUMN;
        }
        wait();
        for (int at = member; at < count; at += team) {
            int32_t col = row[at];
            float value = value_at(given, first + at);
            unsigned slot = first_slot(col);
            while (value != 0 && atomicCAS(&cols[slot], NO_COLUMN, col) != NO_COLUMN) {
                slot = next_slot(slot);
            }
            if (PRODUCTS && value != 0) {
                values[slot] = value;
            }
        }
        wait();
    }

    /* Whether the owner shares a partner's entry. If so, products also get its term. */
    __device__ bool match(int32_t col, const float *given, int64_t entry, double *term) const {
        unsigned slot = first_slot(col);
        int32_t held = cols[slot];
        while (held != col && held != NO_COLUMN) {
            slot = next_slot(slot);
            held = cols[slot];
        }
        if (held == NO_COLUMN) {
            return false;
        }
        float value = value_at(given, entry);
        *term = PRODUCTS ? (double)values[slot] * value : 0;
        return value != 0;
    }
};

/* A lane's partner. Its entries from `done` on are still to be looked up. */
struct partner {
    int64_t begin;
    int length; /* 0 if the lane has none */
    int done;
    bool reads_values;
    double sum;
};

DEVICE partner partner_at(const partners_job &job, int64_t place) {
    const pairs_job &pairs = job.pairs;
    int32_t row = pairs.b_rows[job.listed[place]];
    return {pairs.b.offsets[row], (int)row_length(&pairs.b, row), 0,
            needed_values(&pairs.how, &pairs.b, row) != NULL, 0};
}

/* Adds the terms of `lanes` to a sum, in their order. Each lane may name other lanes. */
DEVICE void add_terms(double *sum, unsigned lanes, double term) {
    for (; __any_sync(ALL_LANES, lanes != 0); lanes &= lanes - 1) {
        double next = __shfl_sync(ALL_LANES, term, lowest_bit(lanes | 1U << 31));
        *sum += lanes != 0 ? next : 0;
    }
}

/* Looks up the columns of one lane's partner, as far as the table's last. */
template <bool PRODUCTS>
DEVICE void scan_long(const row_block &rows, const column_table<PRODUCTS> &table, partner *own,
                      int holder) {
    int64_t begin = __shfl_sync(ALL_LANES, own->begin + own->done, holder);
    unsigned length = __shfl_sync(ALL_LANES, own->length - own->done, holder);
    const int32_t *row = rows.indices + begin;
    const float *given =
        __shfl_sync(ALL_LANES, own->reads_values, holder) ? rows.values + begin : NULL;
    double sum = PRODUCTS ? __shfl_sync(ALL_LANES, own->sum, holder) : 0;
    int covered = 0;
    int found = 0;
    for (unsigned first = lane();; first += LINES_AT_ONCE * WARP_THREADS) {
        int32_t cols[LINES_AT_ONCE];
#pragma unroll
        for (int line = 0; line < LINES_AT_ONCE; line++) {
            unsigned at = first + line * WARP_THREADS;
            cols[line] = at < length ? __ldg(row + at) : NO_COLUMN;
        }
#pragma unroll
        for (int line = 0; line < LINES_AT_ONCE; line++) {
            double term = 0;
            bool inside = cols[line] <= table.last;
            bool shared =
                inside && table.match(cols[line], given, first + line * WARP_THREADS, &term);
            covered += inside;
            found += shared;
            for (unsigned lanes = PRODUCTS ? __ballot_sync(ALL_LANES, shared) : 0; lanes != 0;
                 lanes &= lanes - 1) {
                sum += __shfl_sync(ALL_LANES, term, lowest_bit(lanes));
            }
        }
        if (__any_sync(ALL_LANES, cols[LINES_AT_ONCE - 1] > table.last)) {
            break;
        }
    }
    covered = warp_sum(covered);
    found = PRODUCTS ? 0 : warp_sum(found);
    if (lane() == holder) {
        own->done += covered;
        own->sum = PRODUCTS ? sum : own->sum + found;
    }
}

/* Looks up all columns of the short partners, with the lanes sharing them out evenly. */
template <bool PRODUCTS>
DEVICE void scan_short(const row_block &rows, const column_table<PRODUCTS> &table, partner *own) {
    int length = own->length <= SHORT_PARTNER ? own->length : 0;
    /* The lane's own entries are those from `start` to `start + length` of the current step. */
    int start = warp_prefix_sum(length) - length;
    unsigned reading = __ballot_sync(ALL_LANES, own->reads_values);
    int found = 0;
    for_each_in_ranges(own->begin, length, [&](int holder, int64_t entry, bool valid) {
        double term = 0;
        bool shared =
            valid && table.match(__ldg(rows.indices + entry),
                                 reading >> holder & 1 ? rows.values : NULL, entry, &term);
        unsigned from = __funnelshift_lc(0, ALL_LANES, max(start, 0));
        unsigned beyond = __funnelshift_lc(0, ALL_LANES, max(start + length, 0));
        unsigned lanes = __ballot_sync(ALL_LANES, shared) & from & ~beyond;
        if (PRODUCTS) {
            add_terms(&own->sum, lanes, term);
        } else {
            found += __popc(lanes);
        }
        start -= WARP_THREADS;
    });
    own->sum += found;
}

template <bool PRODUCTS>
DEVICE void scan_partners(const row_block &rows, const column_table<PRODUCTS> &table,
                          partner *own) {
    scan_short(rows, table, own);
    bool is_long = own->length > SHORT_PARTNER && own->done < own->length;
    for (unsigned lanes = __ballot_sync(ALL_LANES, is_long); lanes != 0; lanes &= lanes - 1) {
        scan_long(rows, table, own, lowest_bit(lanes));
    }
}

template <bool PRODUCTS>
DEVICE void compare_by_warp(const partners_job &job, int32_t owner, int length, int64_t first,
                            int count) {
    constexpr int WORDS = WARP_TABLE_WORDS * WARP_THREADS;
    column_table<PRODUCTS> table(shared_words + threadIdx.x / WARP_THREADS * WORDS, WORDS, length);
    table.fill(job.pairs, owner, 0, length, lane(), WARP_THREADS, [] { __syncwarp(); });
    for (int at = lane(); at - lane() < count; at += WARP_THREADS) {
        partner own = at < count ? partner_at(job, first + at) : partner{};
        scan_partners(job.pairs.b, table, &own);
        if (at < count) {
            finish_partner(&job, job.listed[first + at], own.sum);
        }
    }
    __syncwarp();
}

/* Compares the short owners, and lists the others as tasks for blocks. */
template <bool PRODUCTS>
DEVICE void compare_by_warps(const partners_args &args) {
    const partners_job &job = args.job;
    int capacity = column_table<PRODUCTS>::capacity(WARP_TABLE_WORDS * WARP_THREADS);
    int longest = min(args.warp_row, capacity / args.table_share);
    FOR_EACH_ITEM_IN_LOCKSTEP(owner, job.pairs.a.rows) {
        bool exists = owner < job.pairs.a.rows;
        int first = exists ? (int)job.offsets[owner] : 0;
        int count = exists ? (int)job.offsets[owner + 1] - first : 0;
        int length = count > 0 ? (int)row_length(&job.pairs.a, owner) : 0;
        bool is_short = length <= longest && count <= MOST_WARP_PARTNERS;
        for (int at = 0; !is_short && at < count; at += args.task_partners) {
            args.tasks[atomicAdd(&args.counts->listed, 1)] = {(int32_t)owner, first + at};
        }
        for (unsigned lanes = __ballot_sync(ALL_LANES, is_short && count > 0); lanes != 0;
             lanes &= lanes - 1) {
            int holder = lowest_bit(lanes);
            compare_by_warp<PRODUCTS>(
                job, (int32_t)(owner - lane() + holder), __shfl_sync(ALL_LANES, length, holder),
                __shfl_sync(ALL_LANES, first, holder), __shfl_sync(ALL_LANES, count, holder));
        }
    }
}

/* What a block keeps of a task's partners from one part of the owner to the next. */
struct task_state {
    double *sums;
    int32_t *done;
    int32_t *taken; /* the partners that warps have taken for this part */
};

/* The warps take a few partners at a time, since their lengths differ widely. */
template <bool PRODUCTS>
DEVICE void scan_task(const partners_job &job, const column_table<PRODUCTS> &table, int64_t first,
                      int count, task_state state) {
    int step = max(1, min(WARP_THREADS / 2, count / (int)(2 * blockDim.x / WARP_THREADS)));
    for (;;) {
        int taken = __shfl_sync(ALL_LANES, lane() == 0 ? atomicAdd(state.taken, step) : 0, 0);
        if (taken >= count) {
            return;
        }
        int at = taken + lane();
        bool has_one = lane() < step && at < count;
        partner own = {};
        if (has_one) {
            own = partner_at(job, first + at);
            own.sum = state.sums[at];
            own.done = state.done[at];
        }
        scan_partners(job.pairs.b, table, &own);
        if (has_one) {
            state.sums[at] = own.sum;
            state.done[at] = own.done;
        }
    }
}

template <bool PRODUCTS>
DEVICE void compare_task(const partners_args &args, owner_task task, task_state state) {
    const partners_job &job = args.job;
    int words = BLOCK_TABLE_WORDS * blockDim.x;
    int count = (int)min64(args.task_partners, job.offsets[task.owner + 1] - task.first);
    int64_t length = row_length(&job.pairs.a, task.owner);
    int64_t parts = divide_up(length, column_table<PRODUCTS>::capacity(words) / args.table_share);
    int64_t part_length = divide_up(length, parts);
    for (int at = threadIdx.x; at < count; at += blockDim.x) {
        state.sums[at] = 0;
        state.done[at] = 0;
    }
    for (int64_t entry = 0; entry < length; entry += part_length) {
        int entries = (int)min64(part_length, length - entry);
        column_table<PRODUCTS> table(shared_words, words, entries);
        if (threadIdx.x == 0) {
            *state.taken = 0;
        }
        table.fill(job.pairs, task.owner, entry, entries, threadIdx.x, blockDim.x,
                   [] { __syncthreads(); });
        scan_task(job, table, task.first, count, state);
        __syncthreads();
    }
    for (int at = threadIdx.x; at < count; at += blockDim.x) {
        finish_partner(&job, job.listed[task.first + at], state.sums[at]);
    }
}

template <bool PRODUCTS>
DEVICE void compare_by_blocks(const partners_args &args) {
    __shared__ int32_t task;
    __shared__ int32_t taken;
    double *sums = (double *)(shared_words + BLOCK_TABLE_WORDS * blockDim.x);
    task_state state = {sums, (int32_t *)(sums + THREAD_PARTNERS * blockDim.x), &taken};
    for (;;) {
        if (threadIdx.x == 0) {
            task = atomicAdd(&args.counts->taken, 1);
        }
        __syncthreads();
        if (task >= args.counts->listed) {
            return;
        }
        compare_task<PRODUCTS>(args, args.tasks[task], state);
    }
}

#define WARP_KERNEL(name)                                                                          \
    LEAN_KERNEL(48, name, partners_args, 1, ANY_BLOCK, WARP_TABLE_WORDS * sizeof(uint32_t))

#define BLOCK_KERNEL(name)                                                                         \
    LEAN_KERNEL(64, name, partners_args, WHOLE_BLOCK, PREFERRED_BLOCK,                             \
                BLOCK_TABLE_WORDS * sizeof(uint32_t) +                                             \
                    THREAD_PARTNERS * (sizeof(double) + sizeof(int32_t)))

WARP_KERNEL(count_by_warps) {
    compare_by_warps<false>(args);
}

WARP_KERNEL(multiply_by_warps) {
    compare_by_warps<true>(args);
}

BLOCK_KERNEL(count_by_blocks) {
    compare_by_blocks<false>(args);
}

BLOCK_KERNEL(multiply_by_blocks) {
    compare_by_blocks<true>(args);
}
