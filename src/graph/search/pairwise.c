/* Computes a block of a dense matrix of dense rows, with the bytes of the pair function.
 *
 * A metric that is a product of points is computed by a float64 matrix product, whose error bound
 * settles nearly every element (rules/pairwise/elements.h). The other metrics, and the patches in
 * which the product cancels, are summed in register tiles, in the pair function's own order. Those
 * of minkowski and jensenshannon are estimates too (rules/pairwise/estimates.h).
 *
 * It costs queries x rows x columns, and half of that for a whole self-join. */
#include "graph/search/pairwise.h"

#include "graph/search/thresholds.h"

enum {
    /* Narrower rows are summed in less time than it takes to finish both ends of an interval. */
    LEAST_PRODUCT_COLUMNS = 12,
    /* The error bound grows with the columns, and beyond this leaves too many elements in doubt. */
    MOST_PRODUCT_COLUMNS = 1 << 16,
    /* The list of doubts has room for one element in this many. */
    ELEMENTS_PER_DOUBT = 64,
    /* The memory must hold this many queries' points, so that their padding is a small part. */
    LEAST_POINTS = 16 * PADDED_POINTS
};

static int64_t point_bytes(const graph_matrix *rows) {
    return 2 * (rows->cols + LEAST_PRODUCT_COLUMNS) * (int64_t)sizeof(double);
}

int64_t pairwise_query_bytes(const graph_matrix *rows) {
    int64_t doubts = divide_up(rows->rows, ELEMENTS_PER_DOUBT);
    return point_bytes(rows) + doubts * (int64_t)(sizeof(element_place) + sizeof(bool));
}

static bool has_patches(const comparison *how) {
#define X(kind, name) || how->term == (kind)
    return !how->sparse && (false PATCH_TERMS(X));
#undef X
}

static bool is_product(const comparison *how) {
#define X(metric) || product_metric(how) == (metric)
    return false PRODUCT_METRICS(X);
#undef X
}

pairwise_method pairwise_choose(const graph_context *context, const comparison *how,
                                int64_t queries, const graph_matrix *rows, int64_t room) {
    const pairwise_ops *steps = context->backend->search->pairwise;
    int64_t side = THRESHOLD(context, pairwise_least_side);
    int64_t skipped = THRESHOLD(context, search_skipped_filters);
    bool is_small = min64(queries, rows->rows) < side ||
                    queries * rows->rows < side * side * steps->least_patches;
    if (!has_patches(how) || is_small || rows->cols == 0 ||
        LEAST_POINTS * point_bytes(rows) > room || skipped > 1) {
        return PAIRWISE_PAIRS;
    }
    bool suits = rows->cols >= LEAST_PRODUCT_COLUMNS && rows->cols <= MOST_PRODUCT_COLUMNS;
    return is_product(how) && suits && skipped <= 0 && context->backend->search->has_product()
               ? PAIRWISE_PRODUCT
               : PAIRWISE_PATCHES;
}

static graph_status pack_points(scope *keep, points_job job, bool for_product, point_set *out) {
    graph_context *context = keep->context;
    const pairwise_ops *steps = context->backend->search->pairwise;
    int64_t points = round_up(job.block.rows, PADDED_POINTS);
    job.lanes = context->backend->device->row_lanes;
    job.out.layout = for_product ? steps->layout : POINTS_BY_PANELS;
    job.out.width = round_up(job.block.cols, for_product ? steps->column_step : 1);
    TRY(NEW(keep, &job.out.values, points * job.out.width));
    TRY(steps->pack_float64_point(context, &job, points * job.lanes));
    if (for_product || job.how.term == TERM_ENTROPY) {
        TRY(NEW(keep, &job.out.sizes, points));
        TRY(steps->measure_point(context, &job, points));
    }
    *out = job.out;
    return GRAPH_OK;
}

/* Packs the job's queries, and its rows unless the segment has them already. */
static graph_status pack_both(scope *scratch, struct pairwise_points *packed, segment *part,
                              bool for_product, pairwise_job *job) {
    point_set *rows = for_product ? &packed->product : &packed->exact;
    if (for_product && sums_squared_gaps(&job->how) && !packed->centre) {
        comparison unweighted = job->how;
        unweighted.weights = NULL;
        transform space = {.width = job->rows.cols};
        TRY(segment_fit_transform(&part->memory, &unweighted, &job->rows, &space));
        packed->centre = space.centre;
    }
    points_job points = {job->how, job->rows, .centre = packed->centre};
    TRY(rows->values ? GRAPH_OK : pack_points(&part->memory, points, for_product, rows));
    job->row_points = *rows;
    points.block = job->queries;
    return pack_points(scratch, points, for_product, &job->query_points);
}

static int64_t count_patches(const pairwise_job *job) {
    return divide_up(job->queries.rows, PATCH_ROWS) * divide_up(job->rows.rows, PATCH_ROWS);
}

/* Writes every element but those of the patches that it marks and counts as doubted. */
static graph_status multiply(scope *scratch, pairwise_state *state, segment *part,
                             pairwise_job *job, int64_t *doubted) {
    graph_context *context = scratch->context;
    const pairwise_ops *steps = context->backend->search->pairwise;
    job->capacity = min64(job->queries.rows * divide_up(job->rows.rows, ELEMENTS_PER_DOUBT),
                          THRESHOLD(context, search_capacity));
    TRY(pack_both(scratch, &state->packed, part, true, job));
    TRY(NEW(scratch, &job->doubts, job->capacity));
    TRY(NEW_ZEROED(scratch, &job->doubted, count_patches(job)));
    TRY(NEW_ZEROED(scratch, &job->counts, 1));
    TRY(steps->multiply(scratch, job));
    doubt_counts counts;
    TRY(context->backend->device->copy(context, &counts, job->counts, sizeof counts));
    *doubted = counts.patches;
    return steps->settle_doubt(context, job, min64(counts.elements, job->capacity));
}

static graph_status fill(scope *scratch, pairwise_state *state, segment *part, pairwise_job *job) {
    graph_context *context = scratch->context;
    int64_t doubted = count_patches(job);
    if (state->method == PAIRWISE_PRODUCT) {
        TRY(multiply(scratch, state, part, job, &doubted));
        /* A product that settles so little is not worth trying on the later blocks. */
        state->method = 3 * doubted > 2 * count_patches(job) ? PAIRWISE_PATCHES : state->method;
    }
    if (doubted == 0) {
        return GRAPH_OK;
    }
    TRY(pack_both(scratch, &state->packed, part, false, job));
    return context->backend->search->pairwise->sum_patches(context, job);
}

graph_status pairwise_fill(pairwise_state *state, segment *part, pairwise_job job) {
    scope scratch = scope_open(part->memory.context);
    return scope_finish(&scratch, fill(&scratch, state, part, &job));
}
