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
    int64_t tile_position;

    /* A lane first counts the sums that pass, so that it needs one atomic for each query. */
    template <int GROUPS>
    __device__ void run(int first, tile_part part) const {
        const candidates &held = stage.held;
        int64_t position = tile_position + part.first_group * GROUP_ROWS;
        int at = first + lane();
        int32_t own_buffer = tile.buffers[min64(at, tile.count - 1)];
        float own_limit = at < tile.count ? stage.limits[own_buffer] : INFINITY;
        tile_products<GROUPS> sums(query_reader(stage.queries, own_buffer), part, stage.rows.width);
        sums.add_biases(stage.rows.biases + position, (int)(tile.range.begin - position),
                        (int)(tile.range.end - position));
        int counts[TILE_LANE_QUERIES] = {};
        int64_t places[TILE_LANE_QUERIES];
#pragma unroll
        for (int query = 0; query < TILE_LANE_QUERIES; query++) {
            int32_t buffer = __shfl_sync(ALL_LANES, own_buffer, query_in_warp(query));
            float limit = __shfl_sync(ALL_LANES, own_limit, query_in_warp(query));
            sums.for_each_row(query, [&](int, float sum) { counts[query] += sum >= limit; });
            places[query] =
                counts[query] > 0 ? atomic_add64(held.filled + buffer, counts[query]) : 0;
        }
#pragma unroll
        for (int query = 0; query < TILE_LANE_QUERIES; query++) {
            int32_t buffer = __shfl_sync(ALL_LANES, own_buffer, query_in_warp(query));
            float limit = __shfl_sync(ALL_LANES, own_limit, query_in_warp(query));
            if (counts[query] > 0 && places[query] + counts[query] <= held.capacity) {
                uint64_t *keys = held.keys + buffer * held.capacity + places[query];
                sums.for_each_row(query, [&](int row, float sum) {
                    if (sum >= limit) {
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
    int tile_position;

    template <int GROUPS>
    __device__ void write_keys(const tile_products<GROUPS> &sums, int query, int64_t buffer,
                               float own, int first_ivf_list) const {
        const nearest_job &job = args.job;
        uint32_t least = UINT32_MAX;
        sums.for_each_row(query, [&](int row, float sum) {
            uint32_t key = ivf_list_key(sum + own, first_ivf_list + row);
            least = min(least, key);
            if (job.count > 1) {
                args.keys[buffer * job.ivf_lists + first_ivf_list + row] = key;
            }
        });
        if (job.count == 1) {
            atomicMin(args.keys + buffer * KEYS_PER_WORD + lane() / 8, least);
        }
    }

    template <int GROUPS>
    __device__ void run(int first, tile_part part) const {
        const nearest_job &job = args.job;
        int first_ivf_list = tile_position + part.first_group * GROUP_ROWS;
        int32_t own_buffer = (int32_t)min64(first_buffer + first + lane(), job.buffers - 1);
        float own_bias = __ldg(job.points.biases + own_buffer);
        tile_products<GROUPS> sums(query_reader(job.points, own_buffer), part, job.centres.width);
        sums.add_biases(job.centres.biases + first_ivf_list, 0, LARGEST_TILE_ROWS);
#pragma unroll
        for (int query = 0; query < TILE_LANE_QUERIES; query++) {
            int64_t buffer = first_buffer + first + query_in_warp(query);
            float bias = __shfl_sync(ALL_LANES, own_bias, query_in_warp(query));
            if (buffer < job.buffers) {
                write_keys(sums, query, buffer, bias, first_ivf_list);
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
