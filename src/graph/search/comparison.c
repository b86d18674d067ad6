#include "graph/search/comparison.h"

#include "graph/runtime/array_transfer.h"

static const struct {
    term_kind term;
    bool weighted;
} METRICS[] = {
#define X(metric, name, term, weighted) [metric] = {term, weighted},
    ALL_METRICS(X)
#undef X
};

static const int64_t CHECKED_BYTES = (int64_t)1 << 28;

/* The total is summed in the order of the columns, as a pair's weights are. */
static graph_status import_weights(scope *keep, const graph_array *weights, comparison *how) {
    graph_context *context = keep->context;
    double *values = NULL;
    TRY(array_export(keep, weights, GRAPH_FLOAT64, "feature_weights", &values));
    graph_array ours = graph_array_vector(values, weights->rows, GRAPH_FLOAT64, GRAPH_HOST);
    how->total_weight = 0;
    for (int64_t col = 0; col < ours.rows; col++) {
        if (!(values[col] >= 0 && values[col] <= FLT_MAX)) {
            return FAIL(context, GRAPH_ERROR_DATA,
                        "the weight of column %lld, counting from 0, is %g; feature weights must "
                        "be finite in float32 and not negative",
                        (long long)col, values[col]);
        }
        how->total_weight += values[col];
    }
    if (how->total_weight == 0) {
        return FAIL(context, GRAPH_ERROR_DATA,
                    "the feature weights are all 0; give some column a weight");
    }
    TRY(array_import(keep, &ours, GRAPH_FLOAT64, false, "feature_weights", &how->weights));
    scope_free(keep, values);
    return GRAPH_OK;
}

static graph_metric minkowski_metric(double p) {
    if (p == 1 || p == 2) {
        return p == 1 ? GRAPH_METRIC_MANHATTAN : GRAPH_METRIC_EUCLIDEAN;
    }
    return isinf(p) ? GRAPH_METRIC_CHEBYSHEV : GRAPH_METRIC_MINKOWSKI;
}

graph_status comparison_begin(scope *keep, graph_metric metric, double p,
                              const graph_array *weights, int64_t cols, comparison *out) {
    graph_context *context = keep->context;
    if (!graph_metric_name(metric)) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "there is no metric %d; give a graph_metric",
                    (int)metric);
    }
    if (metric == GRAPH_METRIC_MINKOWSKI) {
        if (!(p >= 1)) {
            return FAIL(context, GRAPH_ERROR_ARGUMENT, "minkowski's p is %g; give at least 1", p);
        }
        metric = minkowski_metric(p);
    }
    *out = (comparison){metric, METRICS[metric].term, .p = p, .total_weight = (double)cols};
    if (!weights) {
        return GRAPH_OK;
    }
    if (!METRICS[metric].weighted) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "%s takes no feature weights; leave them out, or choose another metric",
                    graph_metric_name(metric));
    }
    TRY(array_check_vector(context, weights, cols, "feature_weights"));
    return import_weights(keep, weights, out);
}

graph_status comparison_fit(graph_context *context, comparison *how, const graph_matrix *a,
                            const graph_matrix *b) {
    if (b && a->cols != b->cols) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "one matrix has %lld columns and the other %lld; give both the same columns",
                    (long long)a->cols, (long long)b->cols);
    }
    /* A tiny row's difference from a row of the other matrix has the size of that one. */
    if (!b || !ignores_shifts(how) || (a->is_tiny && b->is_tiny)) {
        TRY(matrix_check_scale(context, a));
        TRY(b ? matrix_check_scale(context, b) : GRAPH_OK);
    }
    how->self_join = !b;
    how->sparse = a->csr || (b && b->csr) || how->term == TERM_BOTH;
    return GRAPH_OK;
}

int64_t block_row_bytes(const graph_context *context, const graph_matrix *matrix) {
    const graph_array *array = &matrix->dense;
    graph_type type = matrix_value_type(matrix);
    bool borrowed = matrix->csr || array_is_borrowable(context, array, type);
    /* Another type crosses to a GPU as it is, and is converted there. */
    bool staged = array->device != context->device && array->type != (int32_t)type;
    size_t copied = graph_type_size(type) + (staged ? graph_type_size(array->type) : 0);
    /* Float64 rows may need a float32 copy for an index of postings. */
    size_t value_bytes = (borrowed ? 0 : copied) + (matrix->needs_float64 ? sizeof(float) : 0);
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

/* The metrics of sets ask only which values are 0, and float32 tells them that. */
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

graph_status comparison_check_rows(graph_context *context, const comparison *how,
                                   const graph_matrix *matrix, const char *name) {
    int64_t row = NOWHERE;
    if (matrix && takes_distributions(how->term)) {
        scope scratch = scope_open(context);
        TRY(scope_finish(&scratch, find_unfit_row(&scratch, how, matrix, &row)));
    }
    if (row != NOWHERE) {
        return FAIL(context, GRAPH_ERROR_DATA,
                    "row %lld of `%s`, counting from 0, has a negative value or is empty, and %s "
                    "compares distributions; drop the row, or choose another metric",
                    (long long)row, name, graph_metric_name(how->metric));
    }
    return GRAPH_OK;
}
