/* A lookup on the GPU: encodes points, and multiplies one query at a time by centres or codes. The
 * work is small, so each kernel spreads it as widely as it can. */
#include "cuda/runtime/grid.cuh"
#include "cuda/search/ivf/kernels.h"

DEVICE void encode_point(const encoding_job &job, int64_t position) {
    bool present = false;
    transformed_row row = packed_row(&job.points, position, &present);
    float largest = largest_coordinate(&job.points, &row, lane(), WARP_THREADS);
    /* Floats that are not negative are ordered as their bits are. */
    float step = __int_as_float((int)warp_max(__float_as_int(largest))) / largest_code(&job);
    code_sums own = encode_coordinates(&job, &row, position, step, lane(), WARP_THREADS);
    code_sums sums = {warp_sum(own.point), warp_sum(own.coded), warp_sum(own.error)};
    if (lane() == 0) {
        finish_code(&job, position, step, sums);
    }
}

/* One warp encodes each point, and another places a query on the lattice. */
SHAPED_KERNEL(encode_points, encoding_job, WARP_THREADS, ANY_BLOCK, 0) {
    const pack_job &points = args.points;
    FOR_EACH_WARP_ITEM(item, points.positions * (points.of_queries ? 2 : 1)) {
        int64_t position = item % points.positions;
        const transform &space = item < points.positions ? points.space : args.lattice.space;
        prefetch_values(space.centre, points.of_queries ? space.width : 0, lane(), WARP_THREADS);
        if (item < points.positions) {
            encode_point(args, position);
            continue;
        }
        float bias = warp_sum(place_on_lattice(&args, position, lane(), WARP_THREADS));
        if (lane() == 0) {
            args.lattice.out.biases[position] = bias;
        }
    }
}

/* Does what key_ivf_lists does, for row-major float32 points, with one warp for each key. */
SHAPED_KERNEL(key_centres, nearest_args, WARP_THREADS, ANY_BLOCK, 0) {
    const nearest_job &job = args.job;
    int width = (int)job.points.width;
    FOR_EACH_WARP_ITEM(item, job.buffers * job.ivf_lists) {
        int64_t buffer = item / job.ivf_lists;
        int64_t ivf_list = item % job.ivf_lists;
        const float *point = (const float *)job.points.values + buffer * width;
        const float *centre = (const float *)job.centres.values + ivf_list * width;
        float sum = 0;
#pragma unroll 8
        for (int col = lane(); col < width; col += WARP_THREADS) {
            sum = fmaf(__ldg(point + col), __ldg(centre + col), sum);
        }
        sum = warp_sum(sum) + job.centres.biases[ivf_list] + job.points.biases[buffer];
        if (lane() == 0) {
            args.keys[item] = ivf_list_key(sum, (int32_t)ivf_list);
        }
    }
}

/* Adds the products of 8 codes of a query with 8 of a row. */
DEVICE int add_codes(int4 query, int low, int high, int sum) {
    sum = __dp2a_hi(query.y, low, __dp2a_lo(query.x, low, sum));
    return __dp2a_hi(query.w, high, __dp2a_lo(query.z, high, sum));
}

/* A warp takes a few rows at a time of one probed list, with ROW_LANES lanes for each.
 * Items are numbered rank by rank, because the later ranks of most queries are not used. */
SHAPED_KERNEL(scan_codes, scan_args, WARP_THREADS, ANY_BLOCK, 0) {
    constexpr int ROW_LANES = 8;
    constexpr int WARP_ROWS = WARP_THREADS / ROW_LANES;
    const lookup_job &job = args.job;
    int64_t queries = job.dense.held.buffers;
    int64_t ranks = job.probes.count + 1;
    int words = (int)(job.rows.width / CODE_GROUP);
    FOR_EACH_WARP_ITEM(item, ranks * queries * args.list_warps) {
        int64_t visit = item / args.list_warps;
        scanned_list list = list_at_place(&job, visit % queries * ranks + visit / queries);
        const int4 *query = (const int4 *)job.queries.codes + list.query * 2 * words;
        for (int64_t first = list.range.begin + item % args.list_warps * WARP_ROWS;
             first < list.range.end; first += args.list_warps * WARP_ROWS) {
            int64_t position = first + lane() / ROW_LANES;
            const int4 *row =
                (const int4 *)job.rows.codes + min64(position, list.range.end - 1) * words;
            int sum = 0;
#pragma unroll 6
            for (int word = lane() % ROW_LANES; word < words; word += ROW_LANES) {
                int4 codes = __ldg(row + word);
                sum = add_codes(__ldg(query + 2 * word), codes.x, codes.y, sum);
                sum = add_codes(__ldg(query + 2 * word + 1), codes.z, codes.w, sum);
            }
            sum = warp_sum<ROW_LANES>(sum);
            if (lane() % ROW_LANES == 0 && position < list.range.end) {
                estimate_range range = estimate_pair_of_codes(job.queries.terms[list.query],
                                                              job.dense.queries.biases[list.query],
                                                              job.rows.terms[position], (float)sum);
                list.estimates[position - list.range.begin] = range.upper;
                raise_maximum(&job, list.query, position, range.lower);
            }
        }
    }
}

IVF_STEPS(STEP_KERNEL)
