/* The graph of a partition's groups, as the product P'AP. */
#include "topics.h"

#include <float.h>

GrB_Info group_volumes(workspace *work, GrB_Matrix graph, int64_t vertices, const int64_t *labels,
                       int64_t groups, GrB_Matrix *out) {
    reference_matrix assignment = {.rows = vertices, .cols = groups, .entries = vertices};
    TRY(NEW_ARRAY(work, &assignment.row_indices, vertices));
    TRY(NEW_ARRAY(work, &assignment.col_indices, vertices));
    for (int64_t vertex = 0; vertex < vertices; vertex++) {
        assignment.row_indices[vertex] = (int32_t)vertex;
        assignment.col_indices[vertex] = (int32_t)labels[vertex];
    }
    GrB_Matrix members = NULL;
    GrB_Matrix to_groups = NULL;
    GrB_Matrix loops = NULL;
    TRY(matrix_import(work, &assignment, &members));
    TRY(new_matrix(work, vertices, groups, &to_groups));
    TRY(new_matrix(work, vertices, vertices, &loops));
    TRY(new_matrix(work, groups, groups, out));
    GrB_Semiring product = GrB_PLUS_TIMES_SEMIRING_FP64;
    TRY(GrB_Matrix_select_INT64(loops, NULL, NULL, GrB_DIAG, graph, 0, NULL));
    TRY(GrB_mxm(to_groups, NULL, NULL, product, graph, members, NULL));
    TRY(GrB_mxm(to_groups, NULL, GrB_PLUS_FP64, product, loops, members, NULL));
    TRY(GrB_mxm(*out, NULL, NULL, product, members, to_groups, GrB_DESC_T0));
    return GrB_Matrix_clear(to_groups);
}

GrB_Info judge_contraction(workspace *work, const reference_request *request,
                           reference_verdict *verdict) {
    GrB_Matrix graph = NULL;
    GrB_Matrix contracted = NULL;
    double volume = 0;
    TRY(undirected_graph(work, &request->input, &graph));
    TRY(group_volumes(work, graph, request->input.rows, request->labels, request->groups,
                      &contracted));
    TRY(GrB_Matrix_reduce_FP64(&volume, NULL, GrB_PLUS_MONOID_FP64, contracted, NULL));
    TRY(matrix_scale_diagonal(work, contracted, request->groups, 0.5));
    /* Each edge may be off by 2^-60 of the graph's weight, which may tip the last rounding. */
    allowed_error allowed = {FLT_EPSILON, (double)request->input.entries * 0x1p-60 * volume};
    return verdict_compare_matrix(work, &request->result, contracted, allowed, verdict);
}
