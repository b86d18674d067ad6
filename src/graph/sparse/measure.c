/* Measures a CSR's values, symmetry, degrees and number of edges. */
#include "graph/runtime/array_transfer.h"
#include "graph/sparse/ops.h"
#include "graph/sparse/sparse_store.h"

graph_status csr_survey(scope *scratch, const csr_view *matrix, value_survey *survey) {
    *survey = value_survey_empty();
    if (!matrix->values) {
        value_survey_add(survey, 0, 1.0F);
        return GRAPH_OK;
    }
    return scratch->context->backend->sparse->survey_values(scratch, matrix, survey);
}

static graph_status csr_is_symmetric(scope *scratch, const graph_csr *csr, bool *symmetric) {
    if (csr->symmetry == SYMMETRY_UNKNOWN) {
        bool found = false;
        if (csr->view.rows == csr->view.cols) {
            TRY(scratch->context->backend->sparse->is_symmetric(scratch, &csr->view, &found));
        }
        /* Readers that race here all write the same answer. */
        ((graph_csr *)csr)->symmetry = found ? SYMMETRY_YES : SYMMETRY_NO;
    }
    *symmetric = csr->symmetry == SYMMETRY_YES;
    return GRAPH_OK;
}

/* `survey` must describe the graph's values on entry, and describes the result's on return. */
static graph_status csr_as_undirected(scope *scratch, const graph_csr *graph, value_survey *survey,
                                      csr_view *out) {
    bool ready = false;
    if (survey->zeros == 0) {
        TRY(csr_is_symmetric(scratch, graph, &ready));
    }
    if (ready) {
        *out = graph->view;
        return GRAPH_OK;
    }
    assembly how = {.mirror = true, .drop_zeros = true, .merge = GRAPH_MERGE_MAX};
    TRY(csr_reassemble(scratch, &graph->view, how, out));
    return csr_survey(scratch, out, survey);
}

graph_status check_strengths(graph_context *context, bool holds_distances,
                             const value_survey *survey, const char *who_needs) {
    if (holds_distances) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "the graph holds distances, and %s strengths; make a graph of the kind "
                    "connectivity, mutual, snn, umap or similarity, or count each edge as 1 with "
                    "--weights none",
                    who_needs);
    }
    if (survey->first_negative != NOWHERE) {
        return FAIL(context, GRAPH_ERROR_DATA,
                    "entry %lld has a negative weight, and %s strengths from 0 up; drop the "
                    "weights, or take their absolute values",
                    (long long)survey->first_negative, who_needs);
    }
    return GRAPH_OK;
}

graph_status csr_as_strengths(scope *scratch, const graph_csr *graph, const char *who_needs,
                              value_survey *survey, csr_view *out) {
    TRY(csr_check_graph(scratch->context, graph));
    TRY(csr_survey(scratch, &graph->view, survey));
    TRY(check_strengths(scratch->context, graph->holds_distances, survey, who_needs));
    return csr_as_undirected(scratch, graph, survey, out);
}

static graph_status is_symmetric(call *frame, const graph_csr *csr, bool *symmetric) {
    TRY(csr_check(frame->context, csr));
    REQUIRE(frame->context, symmetric);
    return csr_is_symmetric(&frame->scratch, csr, symmetric);
}

graph_status graph_csr_is_symmetric(graph_context *context, const graph_csr *csr, bool *symmetric) {
    call frame;
    TRY(call_begin(context, &frame));
    return call_end(&frame, is_symmetric(&frame, csr, symmetric));
}

static graph_status degrees(call *frame, const graph_csr *csr, const graph_array *counts,
                            const graph_array *weights) {
    graph_context *context = frame->context;
    TRY(csr_check(context, csr));
    int64_t rows = csr->view.rows;
    int64_t *row_counts = NULL;
    double *row_sums = NULL;
    TRY(array_output(&frame->scratch, counts, rows, GRAPH_INT64, "counts", &row_counts));
    TRY(array_output(&frame->scratch, weights, rows, GRAPH_FLOAT64, "weights", &row_sums));
    TRY(context->backend->sparse->sum_rows(context, &csr->view, csr->undirected, row_counts,
                                           row_sums));
    TRY(array_deliver(context, row_counts, GRAPH_INT64, counts, "counts"));
    return array_deliver(context, row_sums, GRAPH_FLOAT64, weights, "weights");
}

graph_status graph_csr_degrees(graph_context *context, const graph_csr *csr,
                               const graph_array *counts, const graph_array *weights) {
    call frame;
    TRY(call_begin(context, &frame));
    return call_end(&frame, degrees(&frame, csr, counts, weights));
}

static graph_status count_edges(call *frame, const graph_csr *csr, int64_t *edges,
                                int64_t *self_loops) {
    graph_context *context = frame->context;
    REQUIRE(context, csr);
    TRY(csr_check_graph(context, csr));
    REQUIRE(context, edges);
    REQUIRE(context, self_loops);
    value_survey survey;
    TRY(csr_survey(&frame->scratch, &csr->view, &survey));
    csr_view undirected;
    TRY(csr_as_undirected(&frame->scratch, csr, &survey, &undirected));
    TRY(context->backend->sparse->count_loops(&frame->scratch, &undirected, self_loops));
    *edges = (undirected.entries + *self_loops) / 2;
    return GRAPH_OK;
}

graph_status graph_csr_count_edges(graph_context *context, const graph_csr *csr, int64_t *edges,
                                   int64_t *self_loops) {
    call frame;
    TRY(call_begin(context, &frame));
    return call_end(&frame, count_edges(&frame, csr, edges, self_loops));
}
