/* Grid-stride loops and warp reductions. Blocks are whole warps, and a function here that shuffles
 * must be called by all lanes of a warp. */
#pragma once

#include "cuda/runtime/kernel.h"
#include "graph/runtime/rules/atomic.h"

#define DEVICE static inline __device__

static constexpr unsigned ALL_LANES = 0xffffffffU;

/* A kernel's dynamic shared memory. */
extern __shared__ __align__(16) uint32_t shared_words[];

DEVICE int lane() {
    return threadIdx.x % WARP_THREADS;
}

DEVICE int64_t grid_thread() {
    return (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
}

DEVICE int64_t grid_threads() {
    return (int64_t)gridDim.x * blockDim.x;
}

#define FOR_EACH_ITEM(item, count)                                                                 \
    for (int64_t item = grid_thread(); item < (count); item += grid_threads())

/* Defines the kernel of a step, with one thread for each item. */
#define STEP_KERNEL(rule, job_type, work)                                                          \
    KERNEL(rule, rule##_args) {                                                                    \
        FOR_EACH_ITEM(item, args.items) {                                                          \
            rule(&args.job, item);                                                                 \
        }                                                                                          \
    }

/* The lanes of a warp leave this loop together, so `item` may be past the end. */
#define FOR_EACH_ITEM_IN_LOCKSTEP(item, count)                                                     \
    for (int64_t item = grid_thread(); item - lane() < (count); item += grid_threads())

#define FOR_EACH_WARP_ITEM(item, count)                                                            \
    for (int64_t item = grid_thread() / WARP_THREADS; item < (count);                              \
         item += grid_threads() / WARP_THREADS)

/* A barrier for all threads of a cooperative launch, after which each sees what the others wrote.
 * `arrivals` starts at 0. The grid.sync() of cooperative groups does not serve: built with -G by
 * CUDA 13.0, it let blocks pass early, or hang, if the lanes of a warp arrived at different times.
 */
DEVICE void grid_barrier(uint32_t *arrivals) {
    __syncthreads();
    if (threadIdx.x == 0) {
        uint32_t seen = 0;
        asm volatile("atom.add.release.gpu.u32 %0, [%1], 1;"
                     : "=r"(seen)
                     : "l"(arrivals)
                     : "memory");
        uint32_t everyone = (seen / gridDim.x + 1) * gridDim.x;
        do {
            asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(seen) : "l"(arrivals) : "memory");
        } while (seen < everyone);
    }
    __syncthreads();
}

/* Adds to a 64-bit sum in shared memory, which has no native 64-bit atomic addition. Two 32-bit
 * additions with a carry beat a compare-and-swap loop. Read the sum only after all threads are
 * done. */
DEVICE void atomic_add_halves(uint32_t *low, uint32_t *high, uint64_t amount) {
    uint32_t before = atomicAdd(low, (uint32_t)amount);
    uint32_t carry = (uint32_t)((amount + before) >> 32);
    if (carry != 0) {
        atomicAdd(high, carry);
    }
}

/* Every lane gets the sum over its group of WIDTH lanes. */
template <int WIDTH = WARP_THREADS, typename T>
DEVICE T warp_sum(T value) {
    for (int half = WIDTH / 2; half > 0; half /= 2) {
        value += __shfl_xor_sync(ALL_LANES, value, half);
    }
    return value;
}

#if __CUDA_ARCH__ >= 800
template <>
inline __device__ uint32_t warp_sum<WARP_THREADS>(uint32_t value) {
    return __reduce_add_sync(ALL_LANES, value);
}
#endif

/* The sum over a group's lanes up to and including this one. */
template <int WIDTH = WARP_THREADS, typename T>
DEVICE T warp_prefix_sum(T value) {
    for (int distance = 1; distance < WIDTH; distance *= 2) {
        T below = __shfl_up_sync(ALL_LANES, value, distance, WIDTH);
        value += lane() % WIDTH >= distance ? below : 0;
    }
    return value;
}

/* Prefetches `count` values into L2. If `parts` threads share the work, this is thread `part`. */
template <typename T>
DEVICE void prefetch_values(const T *values, int64_t count, int part = 0, int parts = 1) {
    constexpr int LINE_VALUES = 128 / sizeof(T);
    int64_t end = values && count > 0 ? count + LINE_VALUES - 1 : 0;
    for (int64_t at = part * LINE_VALUES; at < end; at += parts * LINE_VALUES) {
        asm volatile("prefetch.global.L2 [%0];" : : "l"(values + min64(at, count - 1)));
    }
}

DEVICE int count_lanes_below(unsigned lanes) {
    return __popc(lanes & ((1U << lane()) - 1));
}

/* Adds every thread's amount to a sum in global memory, with one atomic for each warp. */
DEVICE void publish_sum(int64_t *sum, int64_t amount) {
    amount = warp_sum(amount);
    if (lane() == 0 && amount != 0) {
        atomic_add64(sum, amount);
    }
}

/* Every lane gets the largest of the warp's values. */
DEVICE int64_t warp_max(int64_t value) {
    for (int half = WARP_THREADS / 2; half > 0; half /= 2) {
        value = max64(value, __shfl_xor_sync(ALL_LANES, value, half));
    }
    return value;
}

/* Combines every thread's tally into one in global memory, with one atomic for each block and
 * field. All threads of the block must call it. */
DEVICE void publish_tally(tally *total, const tally &part) {
    __shared__ tally of_block;
    if (threadIdx.x == 0) {
        of_block = tally{};
    }
    __syncthreads();
    for (int index = 0; index < TALLY_SUMS; index++) {
        publish_sum(&of_block.sums[index], part.sums[index]);
    }
    int64_t most = warp_max(part.most);
    if (lane() == 0 && most > 0) {
        atomicMax((long long *)&of_block.most, most);
    }
    __syncthreads();
    if (threadIdx.x < TALLY_SUMS && of_block.sums[threadIdx.x] != 0) {
        atomic_add64(&total->sums[threadIdx.x], of_block.sums[threadIdx.x]);
    }
    if (threadIdx.x == TALLY_SUMS && of_block.most > 0) {
        atomic_max64(&total->most, of_block.most);
    }
}

#define REDUCTION_KERNEL(rule, job_type, work)                                                     \
    KERNEL(rule, rule##_args) {                                                                    \
        tally part = {};                                                                           \
        FOR_EACH_ITEM(item, args.items) {                                                          \
            rule(&args.job, item, &part);                                                          \
        }                                                                                          \
        publish_tally(args.counters, part);                                                        \
    }

/* Each lane has `length` items from `begin`, and the warp shares them all out evenly. Calls
 * visit(owner, item, valid) in lockstep, where `owner` is the lane that has the item. */
template <typename Visit>
DEVICE void for_each_in_ranges(int64_t begin, int length, Visit visit) {
    int end = warp_prefix_sum(length);
    int total = __shfl_sync(ALL_LANES, end, WARP_THREADS - 1);
    int64_t shift = begin - (end - length);
    for (int at = lane(); at - lane() < total; at += WARP_THREADS) {
        int owner = 0;
        for (int step = WARP_THREADS / 2; step > 0; step /= 2) {
            owner += __shfl_sync(ALL_LANES, end, owner + step - 1) <= at ? step : 0;
        }
        visit(owner, __shfl_sync(ALL_LANES, shift, owner) + at, at < total);
    }
}

/* Lowers `first` to this thread's position, if it found one. */
DEVICE void publish_first(int64_t *first, int64_t position) {
    if (position != NOWHERE) {
        atomicMin((long long *)first, (long long)position);
    }
}

/* Lowers `*result` to the first of `count` positions at which `is_wrong` holds. */
template <typename Test>
DEVICE void find_first(int64_t *result, int64_t count, Test is_wrong) {
    int64_t first = NOWHERE;
    FOR_EACH_ITEM(at, count) {
        first = is_wrong(at) ? min64(first, at) : first;
    }
    publish_first(result, first);
}

/* The first position in sorted[0..count) whose key is not below `key`. */
template <typename Key>
DEVICE int64_t lower_bound(const Key *sorted, int64_t count, Key key) {
    int64_t low = 0;
    for (int64_t high = count; low < high;) {
        int64_t middle = low + (high - low) / 2;
        if (sorted[middle] < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}
