/* Chooses between the tree and the exhaustive search, by estimating the time of each from the back
 * end's tree_shape. Both give the same lists, so a wrong estimate costs only time. */
#include "graph/search/thresholds.h"
#include "graph/search/tree/tree.h"

enum {
    /* Real rows often lie near a surface of fewer dimensions, where a tree does far better than
     * expected. So one is tried if it takes less than this fraction of the exhaustive search. */
    TRIAL_FRACTION = 16,
    /* The memory for a row and for each of its columns, which covers ordering the rows, the tree,
     * and the packed copies of the exhaustive search if that takes over. */
    ROW_BYTES = 40,
    COLUMN_BYTES = 10
};

static double cost_at(linear_cost cost, int64_t width) {
    return cost.fixed + cost.per_column * (double)width;
}

/* A query scans the leaves that its ball of neighbours touches. The leaves are taken as cubes,
 * which matches the counts on uniform rows of 1 to 12 columns within a factor of about two. */
static double expected_leaves(const spatial_tree *tree, int64_t top, int64_t rows) {
    double width = tree->norm == NORM_COSINE ? fmax(1, tree->width - 1) : tree->width;
    double side = pow((double)max64(1, top) / LEAF_ROWS, 1 / width);
    /* For a given volume, a manhattan ball reaches furthest along the axes, and a cube least far.
     */
    side *= tree->norm == NORM_MANHATTAN ? 1.25 : tree->norm == NORM_CHEBYSHEV ? 0.8 : 1;
    return fmin(pow(1 + side, width), (double)divide_up(rows, LEAF_ROWS));
}

double tree_query_time(const graph_context *context, const spatial_tree *tree, int64_t top,
                       double leaves) {
    const tree_shape *shape = context->backend->search->tree->shape;
    double held = fmin((double)top, leaves * LEAF_ROWS);
    return leaves * cost_at(shape->leaf, tree->width) +
           held * (shape->key_time + held * shape->merge_time);
}

static double walk_time(const graph_context *context, const spatial_tree *tree, int64_t queries,
                        int64_t top, double leaves) {
    int64_t least = context->backend->search->tree->shape->parallel_queries;
    return (double)max64(queries, least) * tree_query_time(context, tree, top, leaves);
}

static double exhaustive_time(const graph_context *context, const search *job, int64_t top,
                              int64_t rows) {
    const tree_shape *shape = context->backend->search->tree->shape;
    int64_t width = block_cols(&job->how, job->rows);
    filter_kind kind = list_filters(context, &job->how).kinds[0];
    linear_cost filter = kind == FILTER_PRODUCT ? shape->product : shape->direct;
    double pair = cost_at(kind == FILTER_EXACT ? shape->exact : filter, width);
    double stages = top > 0 ? 1 + log2(1 + (double)rows / (double)top) : 1;
    double query = (double)rows * pair + (double)top * stages * shape->candidate_time;
    double packing = job->prepared ? 0 : (double)rows * cost_at(shape->packing, width);
    return packing + stages * shape->stage_time + (double)job->query_count * query;
}

bool tree_is_faster(const graph_context *context, const search *job, const listing *wanted,
                    const segment *part, double leaves) {
    /* Under a threshold, a list may be far shorter than `top`. */
    int64_t top = min64(wanted->top, (int64_t)leaves * LEAF_ROWS);
    return THRESHOLD(context, tree_at_any_cost) ||
           walk_time(context, &part->tree, job->query_count, top, leaves) <
               exhaustive_time(context, job, top, part->rows.rows);
}

bool tree_is_promising(const graph_context *context, const search *job, const listing *wanted,
                       int64_t rows) {
    spatial_tree tree = tree_describe(context, &job->how, block_cols(&job->how, job->rows));
    const tree_shape *shape = context->backend->search->tree->shape;
    if (tree.norm == NORM_NONE || job->ivf ||
        (wanted->top > shape->most_top && isnan(job->threshold))) {
        return false;
    }
    double levels = 1 + bits_for(divide_up(rows, LEAF_ROWS));
    bool built = job->prepared && job->prepared->tree.order;
    double build = built ? 0 : levels * (shape->level_time + (double)rows * shape->split_time);
    int64_t top = isnan(job->threshold) ? wanted->top : min64(wanted->top, LEAF_ROWS);
    double leaves = expected_leaves(&tree, top, rows);
    double walk = walk_time(context, &tree, job->query_count, top, leaves);
    double trial =
        build + walk_time(context, &tree, min64(TRIAL_QUERIES, job->query_count), top, leaves);
    double exhaustive = exhaustive_time(context, job, top, rows);
    return THRESHOLD(context, tree_at_any_cost) || build + walk < exhaustive ||
           trial * TRIAL_FRACTION < exhaustive;
}

bool tree_takes_all_rows(graph_context *context, const search *job, const listing *wanted) {
    int64_t rows = job->rows->rows;
    if (rows > THRESHOLD(context, search_segment) ||
        !tree_is_promising(context, job, wanted, rows)) {
        return false;
    }
    /* Only places and cosine use the room that block_row_bytes leaves for a row's stats. */
    bool has_stats = measures_arcs(job->how.metric) || needs_stats(&job->how);
    int64_t loaded =
        block_row_bytes(context, job->rows) - (has_stats ? 0 : (int64_t)sizeof(row_stats));
    int64_t bytes = rows * (loaded + ROW_BYTES + COLUMN_BYTES * block_cols(&job->how, job->rows));
    return memory_room(context, bytes) >= bytes;
}
