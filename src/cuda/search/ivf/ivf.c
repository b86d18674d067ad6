/* Launches the kernels of the IVF search. graph/search/ops.h says what each operation does. */
#include "cuda/runtime/launch.h"
#include "cuda/search/ivf/kernels.h"
#include "graph/search/ops.h"
#include "graph/search/thresholds.h"

/* Counts the rows of a tile that fit a kernel's shared memory. There may be none. */
static graph_status count_tile_rows(graph_context *context, const kernel *subject, int64_t width,
                                    launch_plan *plan, int64_t *rows) {
    TRY(launch_prepare(context, subject, plan));
    int64_t most = min64(LARGEST_TILE_ROWS, THRESHOLD(context, ivf_tile_rows));
    int64_t row_bytes = round_up(width, TILE_STEP_COLUMNS) * (int64_t)sizeof(uint16_t);
    *rows = min64(most, plan->dynamic_shared / row_bytes) / TILE_STEP_ROWS * TILE_STEP_ROWS;
    return GRAPH_OK;
}

static graph_status key_by_tiles(scope *scratch, tiled_keys_args *args) {
    graph_context *context = scratch->context;
    nearest_job *job = &args->nearest.job;
    launch_plan plan;
    TRY(count_tile_rows(context, &key_tiles_kernel, job->centres.width, &plan, &args->tile_rows));
    int64_t keys = job->count == 1 ? KEYS_PER_WORD : job->ivf_lists;
    TRY(NEW(scratch, &args->nearest.keys, job->buffers * keys));
    if (job->count == 1) {
        TRY(gpu_fill(context, args->nearest.keys, 0xff,
                     (size_t)(job->buffers * keys) * sizeof(uint32_t)));
    }
    /* Each block of the grid gets one tile, and an equal part of the points. */
    int64_t tiles = divide_up(job->ivf_lists, args->tile_rows);
    int64_t blocks = plan_grid(&key_tiles_kernel, &plan, &context->gpu->limits, INT32_MAX);
    args->tile_points = round_up(divide_up(job->buffers, max64(1, blocks / tiles)), plan.block);
    TRY(LAUNCH(context, &key_tiles_kernel, tiles * divide_up(job->buffers, args->tile_points),
               args));
    job->ivf_lists = keys;
    return LAUNCH(context, &select_ivf_lists_kernel, job->buffers, &args->nearest);
}

static graph_status find_nearest(scope *scratch, const nearest_job *job) {
    graph_context *context = scratch->context;
    if (job->gathered) {
        return key_by_tiles(scratch, &(tiled_keys_args){.nearest.job = *job});
    }
    nearest_args args = {.job = *job};
    TRY(NEW(scratch, &args.keys, job->buffers * job->ivf_lists));
    TRY(LAUNCH(context, &key_ivf_lists_kernel,
               divide_up(job->buffers, PANEL_ROWS) * (job->ivf_lists / PANEL_ROWS), &args));
    return LAUNCH(context, &select_ivf_lists_kernel, job->buffers, &args);
}

static graph_status can_estimate(graph_context *context, int64_t width, bool *able) {
    launch_plan plan;
    int64_t rows = 0;
    TRY(count_tile_rows(context, &estimate_tiles_kernel, width, &plan, &rows));
    *able = rows > 0;
    return GRAPH_OK;
}

/* A list has up to two tiles more than its rows would fill. Each list has a first set of tiles, and
 * every MOST_TILE_QUERIES visitors may add another. */
static int64_t most_tiles(const tiles_args *args, const ivf_extent *lists) {
    const probe_stage *stage = &args->stage;
    int64_t rows = stage->dense.held.rows.rows;
    int64_t of_longest = min64(min64(lists->longest, stage->dense.end), rows) / args->tile_rows + 2;
    int64_t pairs = stage->visitors.owners * stage->visitors.span;
    return rows / args->tile_rows + 2 * lists->count + pairs / MOST_TILE_QUERIES * of_longest;
}

static graph_status estimate_visits(scope *scratch, const probe_stage *stage,
                                    const ivf_extent *lists) {
    graph_context *context = scratch->context;
    tiles_args args = {.stage = *stage, .ivf_lists = lists->count};
    launch_plan plan;
    TRY(count_tile_rows(context, &estimate_tiles_kernel, stage->dense.rows.width, &plan,
                        &args.tile_rows));
    int64_t tiles = most_tiles(&args, lists);
    TRY(NEW(scratch, &args.tiles, tiles));
    TRY(NEW_ZEROED(scratch, &args.listed, 2));
    args.taken = args.listed + 1;
    TRY(LAUNCH(context, &list_tiles_kernel, lists->count, &args));
    return LAUNCH(context, &estimate_tiles_kernel, tiles, &args);
}

static graph_status keep_estimates(graph_context *context, const keeping_job *job) {
    return LAUNCH(context, &keep_estimates_kernel, job->dense.held.buffers, job);
}

static graph_status encode(graph_context *context, const encoding_job *job) {
    int64_t warps = job->points.positions * (job->points.of_queries ? 2 : 1);
    return LAUNCH(context, &encode_points_kernel, warps, job);
}

static graph_status find_nearest_to_few(scope *scratch, const nearest_job *job) {
    nearest_args args = {.job = *job};
    TRY(NEW(scratch, &args.keys, job->buffers * job->ivf_lists));
    TRY(LAUNCH(scratch->context, &key_centres_kernel, job->buffers * job->ivf_lists, &args));
    return LAUNCH(scratch->context, &select_ivf_lists_kernel, job->buffers, &args);
}

/* One query's lists need many warps each to fill the device. Unused places cost as many, though. */
static graph_status scan_codes(graph_context *context, const lookup_job *job) {
    enum {
        FEWEST_LIST_WARPS = 16,
        MOST_LIST_WARPS = 128
    };
    int64_t places = job->dense.held.buffers * (job->probes.count + 1);
    scan_args args = {*job, max64(FEWEST_LIST_WARPS, MOST_LIST_WARPS / job->dense.held.buffers)};
    return LAUNCH(context, &scan_codes_kernel, places * args.list_warps, &args);
}

IVF_STEPS(CUDA_STEP)

const ivf_ops cuda_ivf_ops = {.find_nearest = find_nearest,
                              .can_estimate = can_estimate,
                              .estimate_visits = estimate_visits,
                              .keep_estimates = keep_estimates,
                              .encode = encode,
                              .find_nearest_to_few = find_nearest_to_few,
                              .scan_codes = scan_codes,
                              IVF_STEPS(STEP_ENTRY)};
