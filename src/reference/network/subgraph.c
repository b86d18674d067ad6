/* Checks an induced subgraph, which is A(I, I) for the ascending list I of its vertices. */
#include "network/network.h"

GrB_Info judge_subgraph(workspace *work, const reference_request *request,
                        reference_verdict *verdict) {
    GrB_Matrix graph = NULL;
    GrB_Matrix induced = NULL;
    GrB_Index *kept = NULL;
    int64_t count = 0;
    TRY(matrix_import(work, &request->input, &graph));
    TRY(list_chosen(work, request, &kept, &count));
    TRY(new_matrix(work, count, count, &induced));
    TRY(GrB_Matrix_extract(induced, NULL, NULL, graph, kept, (GrB_Index)count, kept,
                           (GrB_Index)count, NULL));
    return verdict_compare_matrix(work, &request->result, induced, (allowed_error){0, 0}, verdict);
}
