/* Connected components by union-find on the GPU, and the renumbering of labels.
 * graph/components/ops.h says what each operation does. */
#include "cuda/components/kernels.h"
#include "cuda/primitives/primitives.h"
#include "cuda/sparse/ops.h"
#include "graph/components/ops.h"
#include "graph/primitives/ops.h"

static graph_status link_and_flatten(graph_context *context, const kernel *linker, int64_t items,
                                     const connect_args *args) {
    TRY(LAUNCH(context, linker, items, args));
    return LAUNCH(context, &flatten_trees_kernel, args->graph.rows, args);
}

static graph_status connect_by_sampling(scope *scratch, connect_args args) {
    graph_context *context = scratch->context;
    TRY(NEW_ZEROED(scratch, &args.skipped, args.graph.rows));
    TRY(link_and_flatten(context, &link_samples_kernel, args.graph.rows, &args));
    TRY(LAUNCH(context, &choose_skipped_kernel, args.graph.rows, &args));
    args.symmetric = false; /* the other end of an edge may be a row that is skipped */
    return link_and_flatten(context, &link_entries_kernel, args.graph.entries, &args);
}

static graph_status connect(graph_context *context, const csr_view *graph, bool symmetric,
                            const int32_t *labels, const int32_t *other_labels, int32_t *roots) {
    connect_args args = {*graph, symmetric, labels, other_labels, roots, NULL};
    TRY(cuda_backend.primitives->gather(context, NULL, NULL, graph->rows, roots));
    if (!sampling_pays(graph, symmetric, labels, other_labels)) {
        return link_and_flatten(context, &link_entries_kernel, graph->entries, &args);
    }
    scope scratch = scope_open(context);
    return scope_finish(&scratch, connect_by_sampling(&scratch, args));
}

static graph_status find_roots(scope *scratch, const int64_t *labels, int64_t vertices,
                               int32_t *roots) {
    sort_buffers pairs;
    TRY(gpu_sort_buffers(scratch, vertices, true, &pairs));
    roots_args args = {labels, vertices, pairs.keys, pairs.values, NULL};
    TRY(LAUNCH(scratch->context, &pair_labels_kernel, vertices, &args));
    TRY(gpu_sort(scratch, &pairs, vertices, (sort_order){.end_bit = 64}));
    args.keys = pairs.keys;
    args.members = pairs.values;
    args.roots = roots;
    return LAUNCH(scratch->context, &first_of_runs_kernel, vertices, &args);
}

static graph_status rank(scope *scratch, int32_t *labels, int64_t vertices, int64_t *count) {
    graph_context *context = scratch->context;
    int64_t *sizes = NULL;
    TRY(NEW_ZEROED(scratch, &sizes, vertices + 1));
    TRY(cuda_backend.primitives->sum_by_label(context, labels, NULL, vertices, sizes));
    rank_args args = {.vertices = vertices,
                      .root_bits = bits_for(vertices),
                      .sizes = sizes,
                      .count = sizes + vertices};
    TRY(NEW(scratch, &args.keys, vertices));
    TRY(LAUNCH(context, &list_roots_kernel, vertices, &args));
    TRY(DOWNLOAD(context, count, args.count));
    sort_buffers roots = {.keys = args.keys};
    TRY(NEW(scratch, &roots.spare_keys, *count));
    TRY(gpu_sort(scratch, &roots, *count, (sort_order){.end_bit = 2 * args.root_bits}));
    args.keys = roots.keys;
    TRY(NEW(scratch, &args.ranks, vertices));
    TRY(LAUNCH(context, &rank_roots_kernel, *count, &args));
    return cuda_backend.primitives->gather(context, args.ranks, labels, vertices, labels);
}

static graph_status compact(scope *scratch, int32_t *labels, int64_t vertices, int64_t *count) {
    compact_args args = {.vertices = vertices};
    args.labels = labels;
    TRY(NEW_ZEROED(scratch, &args.numbers, *count + 1));
    TRY(LAUNCH(scratch->context, &mark_labels_kernel, vertices, &args));
    TRY(gpu_sum_lengths(scratch, args.numbers, *count, count));
    return LAUNCH(scratch->context, &renumber_labels_kernel, vertices, &args);
}

COMPONENTS_STEPS(CUDA_STEP)
COMPONENTS_REDUCTIONS(CUDA_REDUCTION)
COMPONENTS_VERTEX_MAPS(CUDA_VERTEX_MAP)
COMPONENTS_EDGE_MAPS(CUDA_EDGE_MAP)

const components_ops cuda_components_ops = {.connect = connect,
                                            .find_roots = find_roots,
                                            .rank = rank,
                                            .compact = compact,
                                            COMPONENTS_RULES(STEP_ENTRY)};

const kernel *const components_kernels[] = {COMPONENTS_KERNELS(KERNEL_ENTRY)
                                                COMPONENTS_RULES(STEP_KERNEL_ENTRY) NULL};
