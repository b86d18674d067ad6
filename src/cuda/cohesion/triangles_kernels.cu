/* Counts triangles with a hash table of each vertex's upward neighbours in shared memory, as in
 * TRUST (Pandey and others, 2021). Each of their own upward neighbours is looked up in it.
 *
 * A vertex with very few neighbours has a lane and no table, a small one has a warp, and a large
 * one a block. A slot also counts its neighbour's triangles, so that global memory sees one atomic
 * for each edge and not for each triangle. */
#include "cuda/cohesion/kernels.h"
#include "cuda/runtime/grid.cuh"

constexpr int LANE_NEIGHBORS = 3;
constexpr int WARP_NEIGHBORS = 2 * WARP_THREADS;
constexpr int SMALL_SLOTS_PER_THREAD = 8;
constexpr int LARGE_SLOTS_PER_THREAD = 16;
constexpr int LARGE_BLOCK = 256;
constexpr int LOOKUPS_AT_ONCE = 4;
/* A warp waits for its longest probe, so a table is left this sparse if there is room. */
constexpr int SLOTS_PER_KEY = 8;
constexpr int32_t NO_KEY = -1;

/* Open addressing with linear probing. Its team of threads shares the clearing and the flushing. */
struct neighbor_table {
    int32_t *keys;
    int32_t *counts;
    unsigned slots;

    /* `memory` has room for `capacity` slots. */
    __device__ neighbor_table(uint32_t *memory, int capacity, int key_count)
        : keys((int32_t *)memory), counts(keys + capacity),
          slots(min(capacity, key_count * SLOTS_PER_KEY)) {
    }

    __device__ unsigned first_slot(int32_t key) const {
        return __umulhi((unsigned)key * 0x9e3779b1U, slots);
    }

    __device__ unsigned next_slot(unsigned slot) const {
        return slot + 1 == slots ? 0 : slot + 1;
    }

    __device__ void clear(int member, int team) const {
        for (unsigned slot = member; slot < slots; slot += team) {
            keys[slot] = NO_KEY;
            counts[slot] = 0;
        }
    }

    __device__ int insert(int32_t key) const {
        unsigned slot = first_slot(key);
        while (atomicCAS(&keys[slot], NO_KEY, key) != NO_KEY) {
            slot = next_slot(slot);
        }
        return slot;
    }

    /* If the table has the key, adds 1 to its count and returns true. */
    __device__ bool count_if_present(int32_t key) const {
        unsigned slot = first_slot(key);
        int32_t held = keys[slot];
        while (held != key && held != NO_KEY) {
            slot = next_slot(slot);
            held = keys[slot];
        }
        if (held == key) {
            atomicAdd(&counts[slot], 1);
        }
        return held == key;
    }

    __device__ void flush(int member, int team, int64_t *totals) const {
        for (unsigned slot = member; slot < slots; slot += team) {
            if (counts[slot] > 0) {
                atomic_add64(&totals[keys[slot]], counts[slot]);
            }
        }
    }
};

DEVICE void count_by_lane(const triangles_args &args, int64_t vertex, int64_t begin, int degree) {
    const int32_t *neighbors = args.upward.indices + begin;
    for (int middle = 0; middle < degree; middle++) {
        for (int last = 0; last < degree; last++) {
            if (last != middle && csr_find(&args.upward, neighbors[middle], neighbors[last]) >= 0) {
                atomic_add64(&args.counts[vertex], 1);
                atomic_add64(&args.counts[neighbors[middle]], 1);
                atomic_add64(&args.counts[neighbors[last]], 1);
            }
        }
    }
}

DEVICE void count_by_warp(const triangles_args &args, int64_t vertex, int64_t begin, int degree) {
    constexpr int CAPACITY = SMALL_SLOTS_PER_THREAD * WARP_THREADS;
    const csr_view &upward = args.upward;
    neighbor_table table(shared_words + threadIdx.x / WARP_THREADS * 2 * CAPACITY, CAPACITY,
                         degree);
    table.clear(lane(), WARP_THREADS);
    __syncwarp();
    int slots[WARP_NEIGHBORS / WARP_THREADS];
#pragma unroll
    for (int part = 0; part < WARP_NEIGHBORS / WARP_THREADS; part++) {
        int at = part * WARP_THREADS + lane();
        slots[part] = at < degree ? table.insert(upward.indices[begin + at]) : -1;
    }
    __syncwarp();
    int found = 0;
#pragma unroll
    for (int part = 0; part < WARP_NEIGHBORS / WARP_THREADS; part++) {
        if (part * WARP_THREADS >= degree) {
            break;
        }
        int32_t middle = slots[part] < 0 ? 0 : table.keys[slots[part]];
        int length = slots[part] < 0 ? 0 : (int)csr_degree(&upward, middle);
        for_each_in_ranges(upward.offsets[middle], length,
                           [&](int owner, int64_t entry, bool valid) {
                               int middle_slot = __shfl_sync(ALL_LANES, slots[part], owner);
                               if (valid && table.count_if_present(upward.indices[entry])) {
                                   atomicAdd(&table.counts[middle_slot], 1);
                                   found++;
                               }
                           });
    }
    __syncwarp();
    if (__any_sync(ALL_LANES, found > 0)) {
        table.flush(lane(), WARP_THREADS, args.counts);
        publish_sum(&args.counts[vertex], found);
    }
    __syncwarp();
}

SHAPED_KERNEL(count_small_triangles, triangles_args, 1, ANY_BLOCK,
              SMALL_SLOTS_PER_THREAD * 2 * sizeof(int32_t)) {
    FOR_EACH_ITEM_IN_LOCKSTEP(at, args.vertices) {
        int64_t vertex = args.first + at;
        int64_t begin = at < args.vertices ? args.upward.offsets[vertex] : 0;
        int degree = at < args.vertices ? (int)csr_degree(&args.upward, vertex) : 0;
        if (degree > WARP_NEIGHBORS) {
            args.large[atomic_add64(args.counters, 1)] = (int32_t)vertex;
        } else if (degree <= LANE_NEIGHBORS) {
            count_by_lane(args, vertex, begin, degree);
        }
        unsigned small =
            __ballot_sync(ALL_LANES, degree > LANE_NEIGHBORS && degree <= WARP_NEIGHBORS);
        for (; small; small &= small - 1) {
            int owner = lowest_bit(small);
            count_by_warp(args, vertex - lane() + owner, __shfl_sync(ALL_LANES, begin, owner),
                          __shfl_sync(ALL_LANES, degree, owner));
        }
    }
}

/* A warp looks up the upward neighbours of `middle`. Returns how many this lane found. */
DEVICE int look_up_row(const csr_view &upward, const neighbor_table &table, int32_t middle) {
    const int32_t *row = upward.indices + upward.offsets[middle];
    int length = (int)csr_degree(&upward, middle);
    int found = 0;
    for (int first = lane(); first < length; first += LOOKUPS_AT_ONCE * WARP_THREADS) {
        int32_t keys[LOOKUPS_AT_ONCE];
#pragma unroll
        for (int at = 0; at < LOOKUPS_AT_ONCE; at++) {
            keys[at] = first + at * WARP_THREADS < length ? row[first + at * WARP_THREADS] : NO_KEY;
        }
#pragma unroll
        for (int at = 0; at < LOOKUPS_AT_ONCE; at++) {
            found += keys[at] != NO_KEY && table.count_if_present(keys[at]);
        }
    }
    return found;
}

/* If the neighbours would fill over half of the table, they go into it a part at a time. */
SHAPED_KERNEL(count_large_triangles, triangles_args, WHOLE_BLOCK, LARGE_BLOCK,
              LARGE_SLOTS_PER_THREAD * 2 * sizeof(int32_t)) {
    const csr_view &upward = args.upward;
    int capacity = LARGE_SLOTS_PER_THREAD * blockDim.x;
    for (int64_t item = blockIdx.x; item < args.large_count; item += gridDim.x) {
        int32_t vertex = args.large[item];
        const int32_t *neighbors = upward.indices + upward.offsets[vertex];
        int degree = (int)csr_degree(&upward, vertex);
        int64_t total = 0;
        for (int first = 0; first < degree; first += capacity / 2) {
            int key_count = min(capacity / 2, degree - first);
            neighbor_table table(shared_words, capacity, key_count);
            table.clear(threadIdx.x, blockDim.x);
            __syncthreads();
            for (int at = threadIdx.x; at < key_count; at += blockDim.x) {
                table.insert(neighbors[first + at]);
            }
            __syncthreads();
            for (int at = threadIdx.x / WARP_THREADS; at < degree;
                 at += blockDim.x / WARP_THREADS) {
                int found = look_up_row(upward, table, neighbors[at]);
                total += found;
                found = warp_sum(found);
                if (lane() == 0 && found > 0) {
                    atomic_add64(&args.counts[neighbors[at]], found);
                }
            }
            __syncthreads();
            table.flush(threadIdx.x, blockDim.x, args.counts);
            __syncthreads();
        }
        publish_sum(&args.counts[vertex], total);
    }
}
