/* The inverted-file (IVF) search on the GPU: finds each point's nearest centres, and runs the
 * product filter on each list's rows for the queries that probe that list. */
#include "cuda/search/product.cuh"
#include "cuda/search/select.cuh"

/* Writes a key for each pair of a point and a centre, which orders the centres by distance. A warp
 * multiplies one panel of each, and a lane writes the keys of four adjacent centres at once. */
SHAPED_KERNEL(key_ivf_lists, nearest_args, WARP_THREADS, ANY_BLOCK, 0) {
    const nearest_job &job = args.job;
    int64_t panels = job.ivf_lists / PANEL_ROWS;
    FOR_EACH_WARP_ITEM(item, divide_up(job.buffers, PANEL_ROWS) * panels) {
        int64_t first_buffer = item / panels * PANEL_ROWS;
        int first_ivf_list = (int)(item % panels) * PANEL_ROWS;
        const float4 zeros[PANEL_GROUPS] = {};
        group_sums sums[PANEL_GROUPS];
        multiply_panels(panel_words{lane_words(job.points, first_buffer)}, job.centres,
                        first_ivf_list, zeros, sums);
#pragma unroll
        for (int query = 0; query < LANE_QUERIES; query++) {
            int64_t buffer = first_buffer + query_in_panel(lane() / 4, query);
            float own = __ldg(job.points.biases + buffer);
#pragma unroll
            for (int group = 0; group < PANEL_GROUPS; group++) {
                int ivf_list = first_ivf_list + group * GROUP_ROWS + lane() % 4 * 4;
                float4 biases = __ldg((const float4 *)(job.centres.biases + ivf_list));
                auto key = [&](int row, float bias) {
                    return ivf_list_key(__int_as_float(sums[group].bits(query, row)) + bias + own,
                                        ivf_list + row);
                };
                if (buffer < job.buffers) {
                    *(uint4 *)(args.keys + buffer * job.ivf_lists + ivf_list) = {
                        key(0, biases.x), key(1, biases.y), key(2, biases.z), key(3, biases.w)};
                }
            }
        }
    }
}

/* One point's keys, spread over a warp's registers. Unused places hold the largest key. */
struct lane_keys {
    static constexpr int COUNT = MOST_IVF_LISTS / WARP_THREADS;
    uint32_t keys[COUNT];

    __device__ lane_keys(const uint32_t *all, int ivf_lists) {
#pragma unroll
        for (int at = 0; at < COUNT; at += 4) {
            int ivf_list = at * WARP_THREADS + 4 * lane();
            uint4 four = ivf_list < ivf_lists
                             ? __ldg((const uint4 *)(all + ivf_list))
                             : uint4{UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX};
            keys[at] = four.x;
            keys[at + 1] = four.y;
            keys[at + 2] = four.z;
            keys[at + 3] = four.w;
        }
    }

    /* The smallest key in the whole warp. */
    __device__ uint32_t least() const {
        uint32_t low = UINT32_MAX;
#pragma unroll
        for (int at = 0; at < COUNT; at++) {
            low = min(low, keys[at]);
        }
        for (int half = WARP_THREADS / 2; half > 0; half /= 2) {
            low = min(low, __shfl_xor_sync(ALL_LANES, low, half));
        }
        return low;
    }

    __device__ int count_up_to(uint32_t limit) const {
        int below = 0;
#pragma unroll
        for (int at = 0; at < COUNT; at++) {
            below += keys[at] <= limit;
        }
        return below;
    }

    /* The warp writes all of its keys up to `limit`, with no gaps. */
    __device__ void write_up_to(uint32_t limit, uint32_t *out) const {
        int own = count_up_to(limit);
        int place = warp_prefix_sum(own) - own;
#pragma unroll
        for (int at = 0; at < COUNT; at++) {
            if (keys[at] <= limit) {
                out[place++] = keys[at];
            }
        }
    }
};

static constexpr int CHOSEN_PER_LANE = MOST_PROBES / WARP_THREADS;

/* Writes the IVF list of each chosen key at the key's rank, which it finds by counting. */
DEVICE void write_in_order(const nearest_job &job, int64_t buffer, const uint32_t *chosen,
                           int count) {
    int32_t *nearest = job.nearest + buffer * job.pitch;
    for (int at = count + lane(); at < job.count; at += WARP_THREADS) {
        nearest[at] = NO_IVF_LIST;
    }
    for (int at = lane(); at < count; at += WARP_THREADS) {
        uint32_t key = chosen[at];
        int rank = 0;
        for (int other = 0; other < count; other++) {
            rank += chosen[other] < key;
        }
        nearest[rank] = keyed_ivf_list(key);
        if (job.keys) {
            job.keys[buffer * job.pitch + rank] = key;
        }
    }
}

/* One warp selects each point's `count` nearest centres, by bisection on the keys. */
SHAPED_KERNEL(select_ivf_lists, nearest_args, WARP_THREADS, ANY_BLOCK,
              CHOSEN_PER_LANE * sizeof(uint32_t)) {
    const nearest_job &job = args.job;
    uint32_t *chosen = shared_words + (threadIdx.x - lane()) * CHOSEN_PER_LANE;
    FOR_EACH_WARP_ITEM(buffer, job.buffers) {
        lane_keys own(args.keys + buffer * job.ivf_lists, (int)job.ivf_lists);
        uint32_t least = own.least();
        if (job.count == 1) {
            if (lane() == 0) {
                job.nearest[buffer * job.pitch] = keyed_ivf_list(least);
            }
            continue;
        }
        auto count_up_to = [&](uint64_t key) { return warp_sum(own.count_up_to((uint32_t)key)); };
        uint32_t farthest = key_within_reach(least, job.reach);
        int within = count_up_to(farthest);
        int count = min(within, (int)job.count);
        uint64_t bound = bisect_keys({least, farthest, within}, count, count, count_up_to);
        __syncwarp();
        own.write_up_to((uint32_t)bound, chosen);
        __syncwarp();
        write_in_order(job, buffer, chosen, count);
    }
}

/* Reads a lane's words of queries that are stored row-major, and need not be adjacent. */
struct gathered_words {
    const uint2 *firsts[LANE_QUERIES];

    __device__ uint4 load(int group, int64_t, int64_t word) const {
        int64_t at = word / (WARP_THREADS / 4); /* four lanes share a query's step */
        return query_word(__ldg(firsts[2 * group] + at), __ldg(firsts[2 * group + 1] + at));
    }
};

/* The `Queries` of a span, for up to a panel of queries that probe one IVF list. Unused places
 * repeat the last query, with a limit that no sum reaches. */
struct probing_queries {
    const ivf_visit *group;

    __device__ float limit(const dense_stage *stage, int at) const {
        return at < group->count ? stage->limits[group->buffers[at]] : INFINITY;
    }

    __device__ gathered_words words(const dense_stage *stage) const {
        gathered_words gathered;
#pragma unroll
        for (int query = 0; query < LANE_QUERIES; query++) {
            int64_t buffer =
                group->buffers[min(query_in_panel(lane() / 4, query), group->count - 1)];
            const __half *values = (const __half *)stage->queries.values;
            gathered.firsts[query] =
                (const uint2 *)(values + buffer * stage->queries.width) + lane() % 4;
        }
        return gathered;
    }

    __device__ void emit(const dense_stage *stage, int at, int64_t position) const {
        static_assert(offsetof(probe_stage, dense) == 0, "the cast needs it first");
        emit_visited((const probe_stage *)stage, group, at, position);
    }
};

template <int STEPS>
DEVICE void filter_visits(const probe_stage &stage) {
    for_each_span(*stage.visit_count, [&](int64_t item) {
        const ivf_visit *group = stage.visits + item;
        position_range range = staged_positions(&stage, group->ivf_list);
        if (range.begin >= range.end) {
            return;
        }
        for (int64_t begin = range.begin / GROUP_ROWS * GROUP_ROWS; begin < range.end;
             begin += MOST_SPAN_ROWS) {
            int rows = (int)min64(MOST_SPAN_ROWS, round_up(range.end - begin, PANEL_ROWS));
            filter_span<STEPS, probing_queries>({&stage.dense, {group}, begin, rows, 0});
        }
    });
}

PRODUCT_KERNELS(filter_visits, probe_stage)
