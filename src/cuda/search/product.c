/* Launches the kernels of the product filter. */
#include "cuda/search/product.h"

#include "cuda/primitives/primitives.h"
#include "graph/search/thresholds.h"

graph_status cuda_pack_product(scope *keep, pack_job *job) {
    int64_t steps = max64(1, divide_up(job->space.width, STEP_COLUMNS));
    steps = steps > MOST_RESIDENT_STEPS ? round_up(steps, SLICE_STEPS) : steps;
    job->out.width = steps * STEP_COLUMNS;
    TRY(scope_new(keep, &job->out.values, job->positions * job->out.width, sizeof(uint16_t)));
    TRY(NEW(keep, &job->out.biases, job->positions));
    const row_block *block = job->of_queries ? &job->held.queries : &job->held.rows;
    const kernel *subject = block->doubles ? &pack_product_float64_kernel : &pack_product_kernel;
    return LAUNCH(keep->context, subject, job->positions / GROUP_ROWS, job);
}

/* Each item of the kernel is a tile of queries and a span of rows. */
static graph_status launch_spans(graph_context *context, const kernel *subject, product_args args) {
    const mirror_stage *stage = &args.stage;
    launch_plan plan;
    TRY(launch_prepare(context, subject, &plan));
    int64_t workers = plan_grid(subject, &plan, &context->gpu->limits, INT32_MAX);
    int64_t warps = plan.block / WARP_THREADS;
    bool is_tiled = subject->threads_per_item == WHOLE_BLOCK;
    int64_t row_panels = is_tiled ? tile_row_panels(plan.block) : 1;
    int64_t tiles =
        divide_up(stage->dense.held.buffers, PANEL_ROWS * (is_tiled ? warps / row_panels : 1));
    int64_t rows = stage->dense.end - stage->dense.begin;
    int64_t spans = max64(divide_up(rows, is_tiled ? MOST_TILED_SPAN_ROWS : MOST_SPAN_ROWS),
                          workers * (is_tiled ? 1 : warps) / tiles);
    args.span_rows = round_up(divide_up(rows, spans), row_panels * PANEL_ROWS);
    return LAUNCH(context, subject, tiles * divide_up(rows, args.span_rows), &args);
}

/* A few queries would leave most warps of a tile idle. */
graph_status cuda_filter_product(graph_context *context, const dense_stage *stage) {
    static const kernel *const KERNELS[] = BY_WIDTH(filter_product);
    int64_t width = width_class(&stage->rows);
    bool is_tiled = width == MOST_RESIDENT_STEPS && stage->rows.width <= MOST_TILED_COLUMNS &&
                    stage->held.buffers >= THRESHOLD(context, search_tiled_queries);
    return launch_spans(context, is_tiled ? &filter_product_tiled_kernel : KERNELS[width],
                        (product_args){.stage.dense = *stage});
}

/* Packs the stage's queries again, in the order of their margins. mirror.cuh says why. */
static graph_status sort_by_margins(scope *scratch, product_args *args) {
    graph_context *context = scratch->context;
    dense_stage *stage = &args->stage.dense;
    int64_t count = round_up(stage->held.buffers, PANEL_ROWS);
    sort_buffers sorted;
    TRY(gpu_sort_buffers(scratch, count, true, &sorted));
    margins_args margins = {.stage = *stage, .keys = sorted.keys, .buffers = sorted.values};
    TRY(LAUNCH(context, &key_margins_kernel, count, &margins));
    TRY(gpu_sort(scratch, &sorted, count, (sort_order){.low_bit = 16, .end_bit = 32}));
    margins.buffers = sorted.values;
    TRY(NEW(scratch, &margins.limits, count));
    TRY(NEW(scratch, &margins.members, count));
    TRY(LAUNCH(context, &arrange_by_margins_kernel, count, &margins));
    pack_job packing = {stage->held, .of_queries = true, .kind = FILTER_PRODUCT,
                        .space = stage->space, .positions = count};
    packing.held.members = margins.members;
    TRY(cuda_pack_product(scratch, &packing));
    stage->queries = packing.out;
    stage->limits = margins.limits;
    args->sorted_buffers = sorted.values;
    return GRAPH_OK;
}

static graph_status filter_mirrored(scope *scratch, product_args args) {
    static const kernel *const KERNELS[] = {NARROW_COLUMNS(ADDRESS_OF, filter_mirrored)
                                                ADDRESS_OF(filter_mirrored_tiled)};
    TRY(sort_by_margins(scratch, &args));
    return launch_spans(scratch->context, KERNELS[width_class(&args.stage.dense.rows)], args);
}

graph_status cuda_filter_mirrored(graph_context *context, const mirror_stage *stage) {
    scope scratch = scope_open(context);
    return scope_finish(&scratch, filter_mirrored(&scratch, (product_args){.stage = *stage}));
}
