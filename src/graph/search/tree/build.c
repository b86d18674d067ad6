/* Builds the k-d tree of a segment, which rules/tree/tree.h describes. Ordering the rows takes
 * rows x log(rows), and the boxes take linear time. The tree holds a float64 copy of the rows. */
#include "graph/search/thresholds.h"
#include "graph/search/tree/tree.h"

static tree_norm norm_of(const comparison *how) {
    switch (how->metric) {
    case GRAPH_METRIC_EUCLIDEAN:
        return NORM_EUCLIDEAN;
    case GRAPH_METRIC_SQEUCLIDEAN:
        return NORM_SQEUCLIDEAN;
    case GRAPH_METRIC_MANHATTAN:
        return NORM_MANHATTAN;
    case GRAPH_METRIC_CHEBYSHEV:
        return NORM_CHEBYSHEV;
    case GRAPH_METRIC_MINKOWSKI:
        return NORM_MINKOWSKI;
    case GRAPH_METRIC_COSINE:
        /* Tiny weights can make the pair function underflow, which no chord would follow. */
        return how->weights ? NORM_NONE : NORM_COSINE;
    default:
        return measures_arcs(how->metric) ? NORM_ARC : NORM_NONE;
    }
}

spatial_tree tree_describe(const graph_context *context, const comparison *how, int64_t cols) {
    if (how->sparse || cols < 1 || cols > min64(MOST_TREE_WIDTH, THRESHOLD(context, tree_width)) ||
        THRESHOLD(context, search_skipped_filters) > 0) {
        return (spatial_tree){.norm = NORM_NONE};
    }
    spatial_tree tree = {.norm = norm_of(how),
                         .width = (int)cols,
                         .group_bits = context->backend->search->tree->shape->group_bits};
    if (tree.norm == NORM_MINKOWSKI) {
        /* A p-norm is at least each norm of a higher power. By Hölder's inequality, it is at least
         * width^(1/p - 1/q) times the norm of a lower power q. */
        tree.euclidean_share = how->p > 2 ? pow(tree.width, 1 / how->p - 0.5) : 1;
        tree.other_share = how->p > 2 ? 1 : pow(tree.width, 1 / how->p - 1);
    }
    return tree;
}

static graph_status arrange(graph_context *context, const arrange_job *job) {
    scope scratch = scope_open(context);
    return scope_finish(&scratch, context->backend->search->tree->arrange(&scratch, job));
}

graph_status tree_arrange(scope *keep, const spatial_tree *tree, const row_block *block,
                          int32_t **order) {
    TRY(NEW(keep, order, block->rows));
    return arrange(keep->context, &(arrange_job){*block, tree->scales, *order});
}

static graph_status build_boxes(scope *keep, tree_job *job) {
    graph_context *context = keep->context;
    spatial_tree *tree = &job->tree;
    int64_t size = (int64_t)1 << tree->group_bits;
    int64_t leaves = divide_up(job->rows.rows, LEAF_ROWS);
    int64_t groups = 0;
    for (int64_t nodes = leaves; nodes > 1 || tree->tiers == 0; nodes = divide_up(nodes, size)) {
        tree->first_group[tree->tiers++] = (int32_t)groups;
        groups += divide_up(nodes, size);
    }
    TRY(NEW(keep, &tree->boxes, groups * size * 2 * tree->width));
    TRY(NEW(keep, &tree->least, groups * size));
    TRY(NEW(keep, &tree->uniform, groups * size));
    job->children = job->rows.rows;
    for (int64_t nodes = leaves; job->tier < tree->tiers; job->tier++) {
        TRY(context->backend->search->tree->enclose_children(context, job, round_up(nodes, size)));
        job->children = nodes;
        nodes = divide_up(nodes, size);
    }
    return GRAPH_OK;
}

graph_status tree_build(segment *part) {
    scope *keep = &part->memory;
    graph_context *context = keep->context;
    const tree_ops *steps = context->backend->search->tree;
    tree_job job = {part->how, part->rows,
                    .tree = tree_describe(context, &part->how, part->rows.cols)};
    spatial_tree *tree = &job.tree;
    if (part->tree.order || tree->norm == NORM_NONE) {
        return GRAPH_OK;
    }
    int64_t positions = round_up(part->rows.rows, LEAF_ROWS);
    TRY(NEW(keep, &tree->scales, tree->width));
    TRY(steps->scale_tree_column(context, &job, tree->width));
    TRY(NEW(keep, &tree->order, positions));
    TRY(arrange(context, &(arrange_job){job.rows, tree->scales, tree->order}));
    TRY(NEW(keep, &tree->points, positions * tree->width));
    TRY(steps->fill_leaf(context, &job, positions));
    TRY(build_boxes(keep, &job));
    part->tree = *tree;
    return GRAPH_OK;
}
