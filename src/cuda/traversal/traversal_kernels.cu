/* The kernels of breadth-first search and shortest paths. */
#include "cuda/sparse/frontier.cuh"
#include "cuda/traversal/kernels.h"

constexpr int32_t NO_PARENT = INT32_MAX;

/* Most vertices find a parent among their first few neighbours, so a lane tries this many alone,
 * some at once, before its warp helps. */
constexpr int OWN_NEIGHBORS = 32;
constexpr int NEIGHBORS_AT_ONCE = 4;

/* The least reached vertex among the entries from `begin` to before `end`, `stride` apart. */
DEVICE int32_t try_neighbors(const pull_job &job, int64_t begin, int64_t end, int stride) {
    int32_t neighbors[NEIGHBORS_AT_ONCE];
#pragma unroll
    for (int at = 0; at < NEIGHBORS_AT_ONCE; at++) {
        neighbors[at] = job.in.indices[min64(begin + at * stride, end - 1)];
    }
    int32_t parent = NO_PARENT;
#pragma unroll
    for (int at = NEIGHBORS_AT_ONCE - 1; at >= 0; at--) {
        parent = is_reached(&job, neighbors[at]) ? neighbors[at] : parent;
    }
    return parent;
}

/* The same for a whole range, by the whole warp. */
DEVICE int32_t find_parent_together(const pull_job &job, int64_t begin, int64_t end) {
    for (; begin < end; begin += NEIGHBORS_AT_ONCE * WARP_THREADS) {
        int32_t parent = try_neighbors(job, begin + lane(), end, WARP_THREADS);
        if (__any_sync(ALL_LANES, parent != NO_PARENT)) {
            return (int32_t)-warp_max(-(int64_t)parent);
        }
    }
    return NO_PARENT;
}

/* The lanes of a warp have the vertices of one word. */
FRONTIER_KERNEL(pull_level, ANY_BLOCK) {
    const pull_job &job = args.job;
    frontier_writer writer = single_round_writer(args.map);
    FOR_EACH_ITEM_IN_LOCKSTEP(vertex, job.in.rows) {
        uint32_t reached = job.reached[vertex / WORD_BITS];
        bool seeks = !(reached >> lane() & 1);
        int64_t entry = seeks ? job.in.offsets[vertex] : 0;
        int64_t end = seeks ? job.in.offsets[vertex + 1] : 0;
        int32_t parent = NO_PARENT;
        for (int64_t last = min64(entry + OWN_NEIGHBORS, end); entry < last && parent == NO_PARENT;
             entry += NEIGHBORS_AT_ONCE) {
            parent = try_neighbors(job, entry, end, 1);
        }
        for (unsigned left = __ballot_sync(ALL_LANES, parent == NO_PARENT && entry < end); left;
             left &= left - 1) {
            int owner = lowest_bit(left);
            int32_t found = find_parent_together(job, __shfl_sync(ALL_LANES, entry, owner),
                                                 __shfl_sync(ALL_LANES, end, owner));
            parent = lane() == owner ? found : parent;
        }
        if (parent != NO_PARENT) {
            job.links[vertex] = make_link(args.map.front.round, parent);
        }
        reached |= __ballot_sync(ALL_LANES, parent != NO_PARENT);
        if (lane() == 0) {
            job.next_reached[vertex / WORD_BITS] = reached;
        }
        writer.write(parent != NO_PARENT ? TO_FRONTIER : TO_NO_LIST, (int32_t)vertex);
    }
    writer.finish();
}

TRAVERSAL_STEPS(STEP_KERNEL)
TRAVERSAL_REDUCTIONS(REDUCTION_KERNEL)
TRAVERSAL_VERTEX_MAPS(VERTEX_MAP_KERNEL)
TRAVERSAL_EDGE_MAPS(EDGE_MAP_KERNEL)
