/* Walks a k-d tree on the GPU, with one warp for each query. Each lane scores one box of a group or
 * one row of a leaf, so the lanes never take different paths, and all loads are coalesced. */
#include "cuda/search/tree/kernels.h"
#include "cuda/search/tree/sorted_keys.cuh"

static_assert(LEAF_ROWS == (int)WARP_THREADS && 1 << WARP_GROUP_BITS == WARP_THREADS);

/* A thread's shared memory has its box's key in each tier above the leaves, of which 2^31 rows need
 * five, and its part of the warp's query. */
static constexpr int UPPER_TIERS = 5;
static constexpr int WALK_SHARED = (UPPER_TIERS + 1) * sizeof(uint64_t);

/* The state of one query. A WIDTH that is not 0 is the tree's, and means that it has no weights. */
template <tree_norm NORM, int WIDTH>
struct walker {
    const walk_job &job;
    uint64_t *waiting; /* this lane's keys in the upper tiers, WARP_THREADS apart */
    const double *point;
    int32_t query;
    uint64_t bound;
    int top; /* how many keys to select or to count, or 0 to take all */
    int count;
    sorted_keys list;

    __device__ int width() const {
        return WIDTH > 0 ? WIDTH : job.tree.width;
    }

    /* The sums of the gaps to the point whose coordinates coordinate(col) gives. */
    template <typename Coordinate>
    __device__ pair_sums sum_gaps(Coordinate coordinate) const {
        pair_sums sums = {0, 0, false};
        for (int col = 0; col < width(); col++) {
            double weight = WIDTH > 0 ? 1 : column_weight(NORM, &job, col);
            add_gap(NORM, &job, &sums.first, &sums.second, point[col], coordinate(col), weight);
        }
        return sums;
    }

    __device__ uint64_t box_key(int group) const {
        const double *ends = group_column(&job.tree, group, WARP_GROUP_BITS, width(), 0) + lane();
        int box = group * WARP_THREADS + lane();
        int32_t least = job.tree.least[box];
        pair_sums sums = sum_gaps([&](int col) {
            const double *low = ends + 2 * WARP_THREADS * col;
            return nearest_within(point[col], low[0], low[WARP_THREADS]);
        });
        sums.first *= box_share(NORM, &job, box);
        uint64_t key = tree_key(NORM, &job, gaps_score(NORM, &job, sums.first, sums.second), least);
        return !norm_is_exact(NORM) && key <= bound ? refined_box_key(NORM, &job, query, box, key)
                                                    : key;
    }

    /* The key of this lane's row of a leaf, or NO_KEY if it is not to be listed. */
    __device__ uint64_t row_key(int leaf) const {
        const double *values = leaf_column(&job.tree, leaf, width(), 0) + lane();
        int32_t row = job.tree.order[(int64_t)leaf * LEAF_ROWS + lane()];
        pair_sums sums = sum_gaps([&](int col) { return values[col * LEAF_ROWS]; });
        uint64_t key = tree_key(NORM, &job, gaps_score(NORM, &job, sums.first, sums.second), row);
        bool passes = key <= bound && may_list(&job.held, query, row);
        if (!norm_is_exact(NORM) && passes) {
            key = refined_key(NORM, &job, query, row);
            passes = key <= bound;
        }
        return passes ? key : NO_KEY;
    }

    __device__ void scan_leaf(int leaf) {
        uint64_t key = row_key(leaf);
        unsigned lanes = __ballot_sync(ALL_LANES, key != NO_KEY);
        if (lanes == 0) {
            return;
        }
        if (job.keys && top > 0) {
            list.add(key, lanes);
            bound = min(bound, list.worst(top));
            return;
        }
        if (job.keys && key != NO_KEY) {
            list.keys[count + count_lanes_below(lanes)] = key;
        }
        count += __popc(lanes);
        /* A count that has reached `top` is final, so it ends the walk. */
        bound = top > 0 && count >= top ? 0 : bound;
    }

    /* Returns the number of leaves that it scanned. */
    __device__ int walk() {
        int tier = job.tree.tiers;
        int group = 0;
        int visits = 0;
        for (;;) {
            tier--;
            uint64_t key = box_key(job.tree.first_group[tier] + group);
            for (;;) {
                while (!__any_sync(ALL_LANES, key <= bound)) {
                    if (++tier == job.tree.tiers) {
                        return visits;
                    }
                    key = waiting[(tier - 1) * WARP_THREADS];
                    group >>= WARP_GROUP_BITS;
                }
                int best = lane_of_least(key);
                key = lane() == best ? NO_KEY : key;
                if (tier > 0) {
                    waiting[(tier - 1) * WARP_THREADS] = key;
                    group = group * WARP_THREADS + best;
                    break;
                }
                scan_leaf(group * WARP_THREADS + best);
                visits++;
            }
        }
    }
};

/* Counts or writes one query's list, and returns the number of leaves that it scanned. */
template <tree_norm NORM, int WIDTH>
DEVICE int search_query(const walk_job &job, int32_t query) {
    uint64_t *shared = (uint64_t *)shared_words + (threadIdx.x - lane()) * (UPPER_TIERS + 1);
    double *point = (double *)(shared + UPPER_TIERS * WARP_THREADS);
    int top = (int)job.held.wanted.top;
    walker<NORM, WIDTH> self = {job, shared + lane(), point, query, job.held.wanted.bound, top};
    int64_t begin = job.keys ? job.offsets[query] : 0;
    int length = job.keys ? (int)(job.offsets[query + 1] - begin) : 0;
    __syncwarp();
    if (lane() < self.width()) {
        point[lane()] = point_at(&job.held.queries, query, lane());
    }
    __syncwarp();
    if (job.keys) {
        if (length == 0) {
            return 0;
        }
        for (int64_t at = lane(); job.owners && at < length; at += WARP_THREADS) {
            job.owners[begin + at] = (uint32_t)(job.first_owner + query);
        }
        self.top = length == top ? top : 0;
        self.list.keys = job.keys + begin;
        if (self.top > 0) {
            self.list.open(job.keys + begin, top);
        }
    }
    int visits = self.walk();
    if (job.keys && self.top > 0) {
        self.list.close(top);
    } else if (!job.keys && lane() == 0) {
        job.offsets[query + 1] = top > 0 ? min(top, self.count) : self.count;
    }
    return visits;
}

template <tree_norm NORM, int WIDTH>
DEVICE void search_queries(const walk_args &args) {
    int64_t visits = 0;
    FOR_EACH_WARP_ITEM(run, divide_up(args.items, args.run)) {
        int end = (int)min64(args.items, (run + 1) * args.run);
        for (int item = (int)(run * args.run); item < end; item++) {
            visits += search_query<NORM, WIDTH>(args.job, (int32_t)walk_query(&args.job, item));
        }
    }
    if (lane() == 0 && visits > 0) {
        atomic_add64(args.job.visits, visits);
    }
}

#define WALK_KERNEL(name, norm, width)                                                             \
    SHAPED_KERNEL(name, walk_args, WARP_THREADS, ANY_BLOCK, WALK_SHARED) {                         \
        search_queries<norm, width>(args);                                                         \
    }

WALK_KERNEL(walk_plane, NORM_EUCLIDEAN, 2)
WALK_KERNEL(walk_space, NORM_EUCLIDEAN, 3)
WALK_KERNEL(walk_euclidean, NORM_EUCLIDEAN, 0)
WALK_KERNEL(walk_sqeuclidean, NORM_SQEUCLIDEAN, 0)
WALK_KERNEL(walk_manhattan, NORM_MANHATTAN, 0)
WALK_KERNEL(walk_chebyshev, NORM_CHEBYSHEV, 0)
WALK_KERNEL(walk_arc, NORM_ARC, SPHERE_COLUMNS)
WALK_KERNEL(walk_minkowski, NORM_MINKOWSKI, 0)
WALK_KERNEL(walk_cosine, NORM_COSINE, 0)
