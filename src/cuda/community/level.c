/* Sums over the entries of a level on the GPU. */
#include "cuda/community/ops.h"

static graph_status sum_with(scope *scratch, const kernel *subject, int64_t items,
                             level_sum_args args, int64_t *sum) {
    TRY(NEW_ZEROED(scratch, &args.sum, 1));
    TRY(LAUNCH(scratch->context, subject, items, &args));
    return DOWNLOAD(scratch->context, sum, args.sum);
}

static graph_status sum_volumes(scope *scratch, const level *graph, int64_t *total) {
    level_sum_args args = {.graph = *graph};
    if (graph->kind == WEIGHTS_UNIT) {
        return sum_with(scratch, &sum_degrees_kernel, graph->vertices, args, total);
    }
    if (graph->volumes) {
        TRY(gpu_fill(scratch->context, graph->volumes, 0,
                     (size_t)graph->vertices * sizeof *graph->volumes));
    }
    return sum_with(scratch, &sum_volumes_kernel, graph->entries, args, total);
}

static graph_status sum_inside(scope *scratch, const level *graph, const int32_t *labels,
                               int64_t *inside) {
    return sum_with(scratch, &sum_inside_kernel, graph->entries,
                    (level_sum_args){.graph = *graph, .labels = labels}, inside);
}

static graph_status sum_squares(scope *scratch, const clustering *state, int64_t whole,
                                int64_t *squares) {
    level by_label = {.vertices = state->label_count, .volumes = state->volumes, .total = whole};
    return sum_with(scratch, &sum_squares_kernel, by_label.vertices,
                    (level_sum_args){.graph = by_label}, squares);
}

static graph_status list_entries(scope *scratch, const level *coarse, const coo_view *out) {
    level_list_args args = {.graph = *coarse, .out = *out};
    TRY(NEW_ZEROED(scratch, &args.outside, coarse->vertices));
    TRY(LAUNCH(scratch->context, &list_edges_kernel, coarse->entries, &args));
    return LAUNCH(scratch->context, &list_loops_kernel, coarse->vertices, &args);
}

COMMUNITY_STEPS(CUDA_STEP)

const community_ops cuda_community_ops = {.sum_volumes = sum_volumes,
                                          .sum_inside = sum_inside,
                                          .sum_squares = sum_squares,
                                          .begin_sweep = cuda_begin_sweep,
                                          .run_pass = cuda_run_pass,
                                          .decide = cuda_decide,
                                          .commit = run_commit_listed_move,
                                          .upload = gpu_upload_made,
                                          .contract = cuda_contract,
                                          .list_entries = list_entries,
                                          COMMUNITY_STEPS(STEP_ENTRY)};

const kernel *const community_kernels[] = {COMMUNITY_KERNELS(KERNEL_ENTRY)
                                               COMMUNITY_STEPS(STEP_KERNEL_ENTRY) NULL};
