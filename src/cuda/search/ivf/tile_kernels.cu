/* The IVF search of wide rows on the GPU: keys for the centres, and estimates for the probed rows,
 * both from the products of tile.cuh. */
#include "cuda/search/ivf/tile.cuh"
#include "cuda/search/select.cuh"

/* Divides each list's rows and visitors into tiles. Those that share visitors are adjacent, so that
 * they run together and read the queries from the cache. */
KERNEL(list_tiles, tiles_args) {
    const ivf_grouping &visitors = args.stage.visitors;
    FOR_EACH_ITEM(ivf_list, args.ivf_lists) {
        position_range range = staged_positions(&args.stage, (int32_t)ivf_list);
        int64_t count = visitors.starts[ivf_list + 1] - visitors.starts[ivf_list];
        if (range.begin >= range.end || count == 0) {
            continue;
        }
        const int32_t *buffers = visitors.listed + visitors.starts[ivf_list];
        int64_t start = range.begin / GROUP_ROWS * GROUP_ROWS;
        int64_t tiles =
            divide_up(count, MOST_TILE_QUERIES) * divide_up(range.end - start, args.tile_rows);
        list_tile *tile = args.tiles + atomic_add64(args.listed, tiles);
        for (int64_t first = 0; first < count; first += MOST_TILE_QUERIES) {
            for (int64_t at = start; at < range.end; at += args.tile_rows) {
                *tile++ = {{max64(at, range.begin), min64(at + args.tile_rows, range.end)},
                           buffers + first,
                           min64(MOST_TILE_QUERIES, count - first)};
            }
        }
    }
}

struct estimating {
    const dense_stage &stage;
    const list_tile &tile;
    int64_t position;

    /* A lane first counts the sums that pass, so that it needs one atomic for each query. */
    template <int GROUPS>
    __device__ void run(int first) const {
        const candidates &held = stage.held;
        scattered_queries queries;
        int32_t buffers[TILE_LANE_QUERIES];
        float limits[TILE_LANE_QUERIES];
#pragma unroll
        for (int query = 0; query < TILE_LANE_QUERIES; query++) {
            int at = first + query * 8 + lane() / 4;
            buffers[query] = tile.buffers[min64(at, tile.count - 1)];
            limits[query] = at < tile.count ? stage.limits[buffers[query]] : INFINITY;
            queries.point_at(query, stage.queries, buffers[query]);
        }
        tile_products<GROUPS> sums(queries, stage.rows.width);
        sums.add_biases(stage.rows.biases + position, (int)(tile.range.begin - position),
                        (int)(tile.range.end - position));
        int counts[TILE_LANE_QUERIES] = {};
        int64_t places[TILE_LANE_QUERIES];
#pragma unroll
        for (int query = 0; query < TILE_LANE_QUERIES; query++) {
            sums.for_each_row(query,
                              [&](int, float sum) { counts[query] += sum >= limits[query]; });
            places[query] =
                counts[query] > 0 ? atomic_add64(held.filled + buffers[query], counts[query]) : 0;
        }
#pragma unroll
        for (int query = 0; query < TILE_LANE_QUERIES; query++) {
            if (counts[query] > 0 && places[query] + counts[query] <= held.capacity) {
                uint64_t *keys = held.keys + buffers[query] * held.capacity + places[query];
                sums.for_each_row(query, [&](int row, float sum) {
                    if (sum >= limits[query]) {
                        *keys++ = estimate_key(sum, position + row);
                    }
                });
            }
        }
    }
};

/* Tiles differ much in their work, so a block takes the next one when it is free. */
TILE_KERNEL(estimate_tiles, tiles_args) {
    __shared__ list_tile tile;
    for (;;) {
        __syncthreads();
        if (threadIdx.x == 0) {
            int64_t next = atomic_add64(args.taken, 1);
            tile = next < *args.listed ? args.tiles[next] : list_tile{};
        }
        __syncthreads();
        if (tile.count == 0) {
            return;
        }
        int64_t position = tile.range.begin / GROUP_ROWS * GROUP_ROWS;
        run_tile(args.stage.dense.rows, position, tile.range.end - position, tile.count,
                 estimating{args.stage.dense, tile, position});
    }
}

struct keying {
    const nearest_args &args;
    int64_t first_buffer;
    int first_ivf_list;

    template <int GROUPS>
    __device__ void write_keys(tile_products<GROUPS> &sums, int query, int64_t buffer) const {
        const nearest_job &job = args.job;
        float own = __ldg(job.points.biases + buffer);
        uint32_t least = UINT32_MAX;
#pragma unroll
        for (int group = 0; group < GROUPS; group++) {
            int ivf_list = first_ivf_list + group * GROUP_ROWS + lane() % 4 * 4;
            auto key = [&](int row) {
                return ivf_list_key(sums.at(query, group, row) + own, ivf_list + row);
            };
            uint4 keys = {key(0), key(1), key(2), key(3)};
            least = min(least, min(min(keys.x, keys.y), min(keys.z, keys.w)));
            if (job.count > 1) {
                *(uint4 *)(args.keys + buffer * job.ivf_lists + ivf_list) = keys;
            }
        }
        if (job.count == 1) {
            atomicMin(args.keys + buffer * KEYS_PER_WORD + lane() % 4, least);
        }
    }

    template <int GROUPS>
    __device__ void run(int first) const {
        const nearest_job &job = args.job;
        tile_products<GROUPS> sums(grouped_queries(job.points, first_buffer + first),
                                   job.centres.width);
        sums.add_biases(job.centres.biases + first_ivf_list, 0, LARGEST_TILE_ROWS);
#pragma unroll
        for (int query = 0; query < TILE_LANE_QUERIES; query++) {
            int64_t buffer = first_buffer + first + query_in_panel(lane() / 4, query);
            if (buffer < job.buffers) {
                write_keys(sums, query, buffer);
            }
        }
    }
};

/* Does what key_ivf_lists does. If only the nearest list is wanted, it keeps only the least keys.
 */
TILE_KERNEL(key_tiles, tiled_keys_args) {
    const nearest_job &job = args.nearest.job;
    int64_t tiles = divide_up(job.ivf_lists, args.tile_rows);
    int64_t items = tiles * divide_up(job.buffers, args.tile_points);
    for (int64_t item = blockIdx.x; item < items; item += gridDim.x) {
        int64_t first = item / tiles * args.tile_points;
        int64_t position = item % tiles * args.tile_rows;
        run_tile(job.centres, position, min64(args.tile_rows, job.ivf_lists - position),
                 min64(args.tile_points, job.buffers - first),
                 keying{args.nearest, first, (int)position});
    }
}

SHAPED_KERNEL(keep_estimates, keeping_job, WARP_THREADS, ANY_BLOCK, 0) {
    const candidates &held = args.dense.held;
    FOR_EACH_WARP_ITEM(buffer, held.buffers) {
        uint64_t *keys = held.keys + buffer * held.capacity;
        int64_t filled = held.filled[buffer];
        float limit = INFINITY;
        if (filled <= held.capacity) {
            limit =
                raised_limit(&args.dense, buffer, warp_select(keys, filled, guessing_rank(&held)));
            filled =
                args.discards ? 0 : compact_keys(keys, filled, estimate_key(limit, UINT32_MAX));
        }
        __syncwarp();
        if (lane() == 0) {
            args.dense.limits[buffer] = limit;
            held.filled[buffer] = filled;
        }
    }
}
