/* The judge of each topic, and the definitions that several of them build on. */
#ifndef GRAPH_SRC_REFERENCE_TOPICS_H
#define GRAPH_SRC_REFERENCE_TOPICS_H

#include "runtime/verdict.h"
#include "sparse/matrix.h"

typedef GrB_Info judge_function(workspace *work, const reference_request *request,
                                reference_verdict *verdict);

judge_function judge_quality;
judge_function judge_communities;
judge_function judge_components;
judge_function judge_contraction;
judge_function judge_csr_from_coo;
judge_function judge_transpose;
judge_function judge_symmetrize;
judge_function judge_degrees;
judge_function judge_edge_count;
judge_function judge_lists;
judge_function judge_dense;
judge_function judge_pairs;
judge_function judge_edges;
judge_function judge_pca;
judge_function judge_pca_scores;

/* max(A, A') over the non-zero entries of a square matrix A. */
GrB_Info undirected_graph(workspace *work, const reference_matrix *given, GrB_Matrix *out);

/* P'(A + diag A)P, where P assigns each vertex of the undirected graph A to one of `groups`. Its
 * diagonal is twice the weight inside each group, and its row sums are the groups' volumes. */
GrB_Info group_volumes(workspace *work, GrB_Matrix graph, int64_t vertices, const int64_t *labels,
                       int64_t groups, GrB_Matrix *out);

/* Expects the request's quality to be that of its labels on the undirected graph. */
GrB_Info compare_quality(workspace *work, GrB_Matrix graph, const reference_request *request,
                         reference_verdict *verdict);

#endif
