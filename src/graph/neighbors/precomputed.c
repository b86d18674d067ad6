/* Makes neighbour lists from distances that the caller has computed, on the host. One pass counts
 * each row's candidates, and a second selects the nearest. A candidate is a key with the bits of
 * its distance above its column, so that keys are ordered by distance and then by column. */
#include "graph/runtime/array_transfer.h"
#include "graph/search/lists_state.h"
#include "graph/sparse/sparse_store.h"

#include <graph/neighbor_graph.h>

#include <math.h>
#include <stdlib.h>

/* All of it is on the host. A dense matrix has no offsets or indices, and a pattern no values. */
typedef struct selection {
    int64_t rows;
    int64_t cols;
    int64_t *offsets;
    int32_t *indices;
    float *values;
    float radius;
    bool self_join;
} selection;

static int64_t row_start(const selection *job, int64_t row) {
    return job->offsets ? job->offsets[row] : row * job->cols;
}

static float distance_at(const selection *job, int64_t entry) {
    return job->values ? job->values[entry] : 1;
}

static bool make_key(const selection *job, int64_t row, int64_t entry, uint64_t *key) {
    int64_t col = job->indices ? job->indices[entry] : entry - row * job->cols;
    float distance = fabsf(distance_at(job, entry)); /* -0 has the sign bit */
    uint32_t bits = 0;
    memcpy(&bits, &distance, sizeof bits);
    *key = (uint64_t)bits << 32 | (uint64_t)col;
    return distance <= job->radius && !(job->self_join && col == row);
}

static graph_status export_matrix(scope *scratch, const graph_matrix *matrix, selection *job) {
    const graph_csr *csr = graph_matrix_csr(matrix);
    graph_array values = csr ? graph_csr_values(csr) : graph_matrix_array(matrix);
    if (csr) {
        TRY(csr_check(scratch->context, csr));
        graph_array offsets = graph_csr_offsets(csr);
        graph_array indices = graph_csr_indices(csr);
        TRY(array_export(scratch, &offsets, GRAPH_INT64, "matrix", &job->offsets));
        TRY(array_export(scratch, &indices, GRAPH_INT32, "matrix", &job->indices));
        if (!values.data) {
            return GRAPH_OK;
        }
    }
    TRY(array_check(scratch->context, &values, "matrix"));
    return array_export(scratch, &values, GRAPH_FLOAT32, "matrix", &job->values);
}

static graph_status count_lists(graph_context *context, const selection *job, int64_t k,
                                int64_t *offsets) {
    offsets[0] = 0;
    for (int64_t row = 0; row < job->rows; row++) {
        int64_t count = 0;
        uint64_t key = 0;
        for (int64_t entry = row_start(job, row); entry < row_start(job, row + 1); entry++) {
            if (distance_at(job, entry) < 0) {
                return FAIL(context, GRAPH_ERROR_DATA,
                            "row %lld has the distance %g; give distances from 0 up",
                            (long long)row, distance_at(job, entry));
            }
            count += make_key(job, row, entry, &key);
        }
        if (count < k && isinf(job->radius)) {
            return FAIL(context, GRAPH_ERROR_DATA,
                        "row %lld has the distances of %lld neighbours, and %lld are wanted; give "
                        "more distances, or ask for fewer neighbours",
                        (long long)row, (long long)count, (long long)k);
        }
        offsets[row + 1] = offsets[row] + (k > 0 && count > k ? k : count);
        TRY(context_poll(context));
    }
    return GRAPH_OK;
}

static int compare_keys(const void *left, const void *right) {
    uint64_t first = *(const uint64_t *)left;
    uint64_t second = *(const uint64_t *)right;
    return (first > second) - (first < second);
}

/* Sorts the first `length` candidates, and inserts each later one that is nearer than the last. */
static void select_row(const selection *job, int64_t row, uint64_t *keys, int64_t length) {
    int64_t entry = row_start(job, row);
    for (int64_t held = 0; held < length; entry++) {
        held += make_key(job, row, entry, &keys[held]);
    }
    qsort(keys, (size_t)length, sizeof *keys, compare_keys);
    for (uint64_t key = 0; length > 0 && entry < row_start(job, row + 1); entry++) {
        if (make_key(job, row, entry, &key) && key < keys[length - 1]) {
            int64_t at = length - 1;
            for (; at > 0 && keys[at - 1] > key; at--) {
                keys[at] = keys[at - 1];
            }
            keys[at] = key;
        }
    }
}

/* Fills the lists' arrays on the device, whose offsets are given on the host. */
static graph_status select_lists(call *frame, const selection *job, const int64_t *offsets,
                                 csr_view *view) {
    graph_context *context = frame->context;
    uint64_t *keys = NULL;
    int32_t *indices = NULL;
    uint32_t *bits = NULL;
    TRY(NEW_HOST(&frame->scratch, &keys, view->entries));
    TRY(NEW_HOST(&frame->scratch, &indices, view->entries));
    TRY(NEW_HOST(&frame->scratch, &bits, view->entries));
#pragma omp parallel for num_threads(context_threads(context, row_start(job, job->rows)))
    for (int64_t row = 0; row < job->rows; row++) {
        if (context_cancelled(context)) {
            continue;
        }
        select_row(job, row, keys + offsets[row], offsets[row + 1] - offsets[row]);
        for (int64_t at = offsets[row]; at < offsets[row + 1]; at++) {
            indices[at] = (int32_t)(uint32_t)keys[at];
            bits[at] = (uint32_t)(keys[at] >> 32);
        }
    }
    TRY(context_poll(context));
    graph_array starts = graph_array_vector(offsets, job->rows + 1, GRAPH_INT64, GRAPH_HOST);
    graph_array columns = graph_array_vector(indices, view->entries, GRAPH_INT32, GRAPH_HOST);
    graph_array values = graph_array_vector(bits, view->entries, GRAPH_FLOAT32, GRAPH_HOST);
    TRY(array_import(&frame->result, &starts, GRAPH_INT64, false, "matrix", &view->offsets));
    TRY(array_import(&frame->result, &columns, GRAPH_INT32, false, "matrix", &view->indices));
    return array_import(&frame->result, &values, GRAPH_FLOAT32, false, "matrix", &view->values);
}

static graph_status from_distances(call *frame, const graph_matrix *matrix, int64_t k,
                                   double radius, bool self_join) {
    graph_context *context = frame->context;
    REQUIRE(context, matrix);
    selection job = {.rows = graph_matrix_rows(matrix),
                     .cols = graph_matrix_cols(matrix),
                     .radius = (float)radius,
                     .self_join = self_join};
    if (k < 0 || !(radius >= 0)) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "`k` is %lld and `radius` %g; give 0 or more",
                    (long long)k, radius);
    }
    if (self_join && job.rows != job.cols) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "the distances are %lld x %lld; among one set of rows, give a square matrix",
                    (long long)job.rows, (long long)job.cols);
    }
    int64_t *offsets = NULL;
    TRY(export_matrix(&frame->scratch, matrix, &job));
    TRY(NEW_HOST(&frame->scratch, &offsets, job.rows + 1));
    TRY(count_lists(context, &job, k, offsets));
    graph_lists *lists = NULL;
    TRY(NEW_RESULT(frame, &lists));
    lists->view = (csr_view){.rows = job.rows, .cols = job.cols, .entries = offsets[job.rows]};
    lists->device = context->device;
    lists->metric = GRAPH_METRIC_EUCLIDEAN;
    lists->self_join = self_join;
    lists->top = k;
    lists->threshold = isinf(job.radius) ? NAN : radius;
    lists->k = isinf(job.radius) ? k : 0;
    return select_lists(frame, &job, offsets, &lists->view);
}

graph_status graph_lists_from_distances(graph_context *context, const graph_matrix *matrix,
                                        int64_t k, double radius, int32_t self_join,
                                        graph_lists **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, from_distances(&frame, matrix, k, radius, self_join != 0));
}
