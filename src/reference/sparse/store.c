/* The store's operations: assembly, transposition, symmetrising, degrees and the count of edges. */
#include "topics.h"

#include <float.h>

static const allowed_error EXACT = {0, 0};

static GrB_Info drop_zeros(GrB_Matrix out, GrB_Matrix matrix) {
    return GrB_Matrix_select_FP64(out, NULL, NULL, GrB_VALUENE_FP64, matrix, 0, NULL);
}

/* out = A op A' where both have an entry, and elsewhere the entry of whichever has one. */
static GrB_Info join_either(GrB_Matrix out, GrB_BinaryOp op, GrB_Matrix matrix) {
    return GrB_Matrix_eWiseAdd_BinaryOp(out, NULL, NULL, op, matrix, matrix, GrB_DESC_T1);
}

/* out = A op A' only where both have an entry. */
static GrB_Info join_both(GrB_Matrix out, GrB_BinaryOp op, GrB_Matrix matrix) {
    return GrB_Matrix_eWiseMult_BinaryOp(out, NULL, NULL, op, matrix, matrix, GrB_DESC_T1);
}

GrB_Info undirected_graph(workspace *work, const reference_matrix *given, GrB_Matrix *out) {
    TRY(matrix_import(work, given, out));
    TRY(drop_zeros(*out, *out));
    return join_either(*out, GrB_MAX_FP64, *out);
}

GrB_Info judge_csr_from_coo(workspace *work, const reference_request *request,
                            reference_verdict *verdict) {
    GrB_Matrix matrix = NULL;
    TRY(matrix_import(work, &request->input, &matrix));
    return verdict_compare_matrix(work, &request->result, matrix, EXACT, verdict);
}

GrB_Info judge_transpose(workspace *work, const reference_request *request,
                         reference_verdict *verdict) {
    GrB_Matrix matrix = NULL;
    GrB_Matrix transposed = NULL;
    TRY(matrix_import(work, &request->input, &matrix));
    TRY(new_matrix(work, request->input.cols, request->input.rows, &transposed));
    TRY(GrB_transpose(transposed, NULL, NULL, matrix, NULL));
    return verdict_compare_matrix(work, &request->result, transposed, EXACT, verdict);
}

/* Merges the directions of a matrix that has no zeros, in place. */
static GrB_Info merge_directions(workspace *work, GrB_Matrix matrix, int64_t rows,
                                 reference_merge merge) {
    GrB_Matrix pairs = NULL;
    switch (merge) {
    case REFERENCE_MAX:
        return join_either(matrix, GrB_MAX_FP64, matrix);
    case REFERENCE_MIN:
        return join_either(matrix, GrB_MIN_FP64, matrix);
    case REFERENCE_MUTUAL:
        return join_both(matrix, GrB_MIN_FP64, matrix);
    case REFERENCE_SUM:
        TRY(join_either(matrix, GrB_PLUS_FP64, matrix));
        return matrix_scale_diagonal(work, matrix, rows, 0.5);
    case REFERENCE_MEAN:
        TRY(new_matrix(work, rows, rows, &pairs));
        TRY(join_both(pairs, GrB_PLUS_FP64, matrix));
        TRY(join_either(matrix, GrB_FIRST_FP64, matrix));
        return GrB_Matrix_apply_BinaryOp2nd_FP64(matrix, NULL, GrB_SECOND_FP64, GrB_TIMES_FP64,
                                                 pairs, 0.5, NULL);
    }
    return GrB_INVALID_VALUE;
}

GrB_Info judge_symmetrize(workspace *work, const reference_request *request,
                          reference_verdict *verdict) {
    GrB_Matrix matrix = NULL;
    TRY(matrix_import(work, &request->input, &matrix));
    if (request->input.undirected) {
        return verdict_compare_matrix(work, &request->result, matrix, EXACT, verdict);
    }
    int64_t rows = request->input.rows;
    GrB_Matrix merged = NULL;
    TRY(new_matrix(work, rows, rows, &merged));
    TRY(drop_zeros(merged, matrix));
    TRY(merge_directions(work, merged, rows, request->merge));
    if (request->merge != REFERENCE_MUTUAL) {
        /* A pair that has only stored zeros keeps them, both ways. */
        TRY(join_either(matrix, GrB_FIRST_FP64, matrix));
        TRY(GrB_Matrix_eWiseAdd_BinaryOp(merged, NULL, NULL, GrB_FIRST_FP64, merged, matrix, NULL));
    }
    return verdict_compare_matrix(work, &request->result, merged, EXACT, verdict);
}

GrB_Info judge_degrees(workspace *work, const reference_request *request,
                       reference_verdict *verdict) {
    int64_t rows = request->input.rows;
    GrB_Matrix weights = NULL;
    GrB_Matrix ends = NULL;
    TRY(matrix_import(work, &request->input, &weights));
    TRY(drop_zeros(weights, weights));
    TRY(new_matrix(work, rows, request->input.cols, &ends));
    TRY(GrB_Matrix_apply(ends, NULL, NULL, GxB_ONE_FP64, weights, NULL));
    if (request->input.undirected) {
        TRY(matrix_scale_diagonal(work, weights, rows, 2));
        TRY(matrix_scale_diagonal(work, ends, rows, 2));
    }
    double *counts = NULL;
    double *sums = NULL;
    double *magnitudes = NULL;
    TRY(matrix_sum_rows(work, ends, rows, GrB_IDENTITY_FP64, &counts));
    TRY(matrix_sum_rows(work, weights, rows, GrB_IDENTITY_FP64, &sums));
    TRY(matrix_sum_rows(work, weights, rows, GrB_ABS_FP64, &magnitudes));
    for (int64_t row = 0; row < rows; row++) {
        verdict_expect(verdict, request->degrees[row] == (int64_t)counts[row],
                       "the degree of row %lld is %lld, not %.0f", (long long)row,
                       (long long)request->degrees[row], counts[row]);
        double claimed = request->weighted_degrees[row];
        double tolerance = counts[row] * DBL_EPSILON * magnitudes[row];
        verdict_expect(verdict, verdict_is_close(verdict, claimed, sums[row], tolerance),
                       "the weight of row %lld is %.17g, not %.17g", (long long)row, claimed,
                       sums[row]);
    }
    return GrB_SUCCESS;
}

GrB_Info judge_edge_count(workspace *work, const reference_request *request,
                          reference_verdict *verdict) {
    GrB_Matrix graph = NULL;
    GrB_Index edges = 0;
    GrB_Index loops = 0;
    TRY(undirected_graph(work, &request->input, &graph));
    TRY(GrB_Matrix_select_INT64(graph, NULL, NULL, GrB_TRIL, graph, 0, NULL));
    TRY(GrB_Matrix_nvals(&edges, graph));
    TRY(GrB_Matrix_select_INT64(graph, NULL, NULL, GrB_DIAG, graph, 0, NULL));
    TRY(GrB_Matrix_nvals(&loops, graph));
    verdict_expect(verdict, request->edges == (int64_t)edges, "%lld edges are claimed, not %lld",
                   (long long)request->edges, (long long)edges);
    verdict_expect(verdict, request->self_loops == (int64_t)loops,
                   "%lld self-loops are claimed, not %lld", (long long)request->self_loops,
                   (long long)loops);
    return GrB_SUCCESS;
}
