#include "graph/search/comparison.h"

#include "graph/runtime/array_transfer.h"

static const int64_t CHECKED_BYTES = (int64_t)1 << 28;

graph_status comparison_fit(graph_context *context, comparison *how, const graph_matrix *a,
                            const graph_matrix *b) {
    if (b && a->cols != b->cols) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "one matrix has %lld columns and the other %lld; give both the same columns",
                    (long long)a->cols, (long long)b->cols);
    }
    /* Under a norm of differences, one tiny matrix is harmless: the other sets the scale. */
    if (!b || !ignores_shifts(how) || (a->is_tiny && b->is_tiny)) {
        TRY(matrix_check_scale(context, a));
        TRY(b ? matrix_check_scale(context, b) : GRAPH_OK);
    }
    how->self_join = !b;
    how->sparse = a->csr || (b && b->csr) || how->term == TERM_BOTH;
    how->sparse &= !measures_arcs(how->metric);
    return GRAPH_OK;
}

int64_t block_row_bytes(const graph_context *context, const graph_matrix *matrix) {
    const graph_array *array = &matrix->dense;
    graph_type type = matrix_value_type(matrix);
    bool borrowed = matrix->csr || array_is_borrowable(context, array, type);
    /* An array of another type is copied to the GPU as it is, and converted there. */
    bool staged = array->device != context->device && array->type != (int32_t)type;
    size_t copied = graph_type_size(type) + (staged ? graph_type_size(array->type) : 0);
    /* Float64 rows may need a float32 copy for an index of postings. */
    size_t value_bytes = (borrowed ? 0 : copied) + (matrix->needs_float64 ? sizeof(float) : 0);
    /* A place has a point and no stats. */
    _Static_assert(SPHERE_COLUMNS * sizeof(double) <= sizeof(row_stats), "a point needs more room");
    return (int64_t)sizeof(row_stats) + matrix->cols * (int64_t)value_bytes;
}

graph_status block_count_entries(graph_context *context, const graph_matrix *matrix, int64_t first,
                                 int64_t count, int64_t *entries) {
    *entries = matrix->csr ? matrix->csr->view.entries : count * matrix->cols;
    if (!matrix->csr || count == matrix->rows) {
        return GRAPH_OK;
    }
    const int64_t *offsets = matrix->csr->view.offsets + first;
    int64_t before = 0;
    TRY(context->backend->device->copy(context, &before, offsets, sizeof before));
    TRY(context->backend->device->copy(context, entries, offsets + count, sizeof *entries));
    *entries -= before;
    return GRAPH_OK;
}

/* The set metrics ask only which values are 0, so float32 is enough for them. */
static graph_status load_dense(scope *keep, const graph_matrix *matrix, stats_job *job) {
    row_block *block = &job->block;
    graph_type type = job->how.term == TERM_BOTH ? GRAPH_FLOAT32 : matrix_value_type(matrix);
    graph_array rows = array_rows(&matrix->dense, block->first, block->rows);
    csr_view view;
    TRY(dense_import(keep, &rows, type, true, &view));
    block->values = view.values;
    block->doubles = view.doubles;
    if (!block->doubles || !job->how.sparse) {
        return GRAPH_OK;
    }
    TRY(NEW(keep, &block->values, view.entries));
    return keep->context->backend->search->round_for_postings(keep->context, job, view.entries);
}

/* Replaces loaded places with their points on the unit sphere. */
static graph_status load_points(scope *keep, stats_job *job) {
    places_job places = {job->how.metric, job->block, .unfit = job->unfit};
    int64_t rows = job->block.rows;
    TRY(NEW(keep, &places.points, rows * SPHERE_COLUMNS));
    job->block = (row_block){job->block.first, rows, SPHERE_COLUMNS, .doubles = places.points};
    return keep->context->backend->search->place_on_sphere(keep->context, &places, rows);
}

static graph_status load(scope *keep, const graph_matrix *matrix, int64_t first, int64_t count,
                         stats_job *job) {
    row_block *block = &job->block;
    *block = (row_block){.first = first, .rows = count, .cols = matrix->cols};
    if (matrix->csr) {
        const csr_view *view = &matrix->csr->view;
        block->offsets = view->offsets + first;
        block->indices = view->indices;
        block->values = view->values;
    } else {
        TRY(load_dense(keep, matrix, job));
    }
    if (measures_arcs(job->how.metric)) {
        return load_points(keep, job);
    }
    if (!needs_stats(&job->how)) {
        return GRAPH_OK;
    }
    TRY(NEW(keep, &block->stats, count));
    return keep->context->backend->search->describe_row(keep->context, job, count);
}

graph_status block_load(scope *keep, const comparison *how, const graph_matrix *matrix,
                        int64_t first, int64_t count, row_block *out) {
    stats_job job = {.how = *how};
    TRY(load(keep, matrix, first, count, &job));
    *out = job.block;
    return GRAPH_OK;
}

graph_status block_compare_pairs(graph_context *context, const pairs_job *pairs, int64_t count) {
    const search_ops *steps = context->backend->search;
    bool float64 = pairs->a.doubles || pairs->b.doubles;
    return (float64 ? steps->compare_float64_pair : steps->compare_pair)(context, pairs, count);
}

static graph_status find_unfit_row(scope *scratch, const comparison *how,
                                   const graph_matrix *matrix, int64_t *row) {
    graph_context *context = scratch->context;
    stats_job job = {.how = *how};
    TRY(NEW_ZEROED(scratch, &job.unfit, 1));
    int64_t step =
        max64(1, memory_room(context, CHECKED_BYTES) / 2 / block_row_bytes(context, matrix));
    for (int64_t first = 0; first < matrix->rows; first += step) {
        scope rows = scope_open(context);
        TRY(scope_finish(&rows,
                         load(&rows, matrix, first, min64(step, matrix->rows - first), &job)));
    }
    TRY(context->backend->device->copy(context, row, job.unfit, sizeof *row));
    *row = INT64_MAX - *row;
    return GRAPH_OK;
}

static graph_status refuse_place(graph_context *context, graph_metric metric, int64_t row,
                                 const char *name) {
    bool degrees = metric == GRAPH_METRIC_HAVERSINE;
    return FAIL(context, GRAPH_ERROR_DATA,
                "row %lld of `%s`, counting from 0, has a latitude beyond %s or a longitude beyond "
                "%s; give the latitude first, and both in %s",
                (long long)row, name, degrees ? "90" : "pi / 2", degrees ? "360" : "2 pi",
                degrees ? "degrees" : "radians");
}

graph_status comparison_check_rows(graph_context *context, const comparison *how,
                                   const graph_matrix *matrix, const char *name) {
    int64_t row = NOWHERE;
    if (matrix && (takes_distributions(how->term) || measures_arcs(how->metric))) {
        scope scratch = scope_open(context);
        TRY(scope_finish(&scratch, find_unfit_row(&scratch, how, matrix, &row)));
    }
    if (row != NOWHERE && measures_arcs(how->metric)) {
        return refuse_place(context, how->metric, row, name);
    }
    if (row != NOWHERE) {
        return FAIL(context, GRAPH_ERROR_DATA,
                    "row %lld of `%s`, counting from 0, has a negative value or is empty, and %s "
                    "compares distributions; drop the row, or choose another metric",
                    (long long)row, name, graph_metric_name(how->metric));
    }
    return GRAPH_OK;
}
