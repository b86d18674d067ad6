/* Launches the kernels for rows that are sets. graph/search/ops.h says what each operation does. */
#include "cuda/runtime/launch.h"
#include "cuda/search/kernels.h"
#include "cuda/search/sets/kernels.h"
#include "graph/search/ops.h"
#include "graph/search/thresholds.h"

static graph_status filter_bitmaps(graph_context *context, const bitmap_stage *stage) {
    const kernel *subject = &filter_bitmaps_kernel;
    launch_plan plan;
    TRY(launch_prepare(context, subject, &plan));
    int64_t tiles = divide_up(stage->end, GPU_TILE_ROWS) - stage->begin / GPU_TILE_ROWS;
    filter_bitmaps_args args = {*stage, .visits = tiles * stage->held.buffers};
    int64_t blocks = plan_grid(subject, &plan, &context->gpu->limits, INT32_MAX);
    int64_t rounds = divide_up(args.visits, blocks * max64(1, THRESHOLD(context, bitmap_span)));
    args.span = round_up(divide_up(args.visits, blocks * rounds), plan.block / TILE_STRIPS);
    TRY(LAUNCH(context, subject, divide_up(args.visits, args.span), &args));
    return LAUNCH(context, &keep_best_kernel, stage->held.buffers, &stage->held);
}

static graph_status compare_partners(scope *scratch, const partners_job *job, int64_t listed) {
    graph_context *context = scratch->context;
    bool products = job->pairs.how.term == TERM_PRODUCT;
    const kernel *by_warps = products ? &multiply_by_warps_kernel : &count_by_warps_kernel;
    const kernel *by_blocks = products ? &multiply_by_blocks_kernel : &count_by_blocks_kernel;
    launch_plan plan;
    TRY(launch_prepare(context, by_blocks, &plan));
    /* A table must keep an empty slot, and the smallest must still hold a column. */
    int64_t share = max64(2, min64(THRESHOLD(context, partner_table_share), 256));
    partners_args args = {*job, (int32_t)THRESHOLD(context, partner_warp_row),
                          .task_partners = THREAD_PARTNERS * plan.block,
                          .table_share = (int32_t)share};
    int64_t owners = job->pairs.a.rows;
    int64_t most_tasks = min64(listed, owners + listed / args.task_partners);
    TRY(NEW(scratch, &args.tasks, most_tasks));
    TRY(NEW_ZEROED(scratch, &args.counts, 1));
    TRY(LAUNCH(context, by_warps, owners, &args));
    return LAUNCH(context, by_blocks, most_tasks, &args);
}

SETS_STEPS(CUDA_STEP)
SETS_REDUCTIONS(CUDA_REDUCTION)

const sets_ops cuda_sets_ops = {.shape = {GPU_STRIP_ROWS, GPU_TILE_ROWS},
                                .filter_bitmaps = filter_bitmaps,
                                .compare_partners = compare_partners,
                                SETS_RULES(STEP_ENTRY)};
