/* The functions that check each topic, and the definitions that several of them build on. */
#pragma once

#include "runtime/verdict.h"
#include "sparse/matrix.h"

typedef GrB_Info judge_function(workspace *work, const reference_request *request,
                                reference_verdict *verdict);

#define DECLARE_JUDGE(topic, judge) judge_function judge;
REFERENCE_TOPICS(DECLARE_JUDGE)

/* max(A, A') over the non-zero entries of a square matrix A. */
GrB_Info undirected_graph(workspace *work, const reference_matrix *given, GrB_Matrix *out);

/* P'(A + diag A)P, where P assigns each vertex of the undirected graph A to one of `groups`. Its
 * diagonal is twice the weight inside each group, and its row sums are the groups' volumes. */
GrB_Info group_volumes(workspace *work, GrB_Matrix graph, int64_t vertices, const int64_t *labels,
                       int64_t groups, GrB_Matrix *out);

/* Expects the request's labels to lie from 0 to its number of groups, and says whether they do. */
bool labels_are_in_range(const reference_request *request, reference_verdict *verdict);

/* A group of a partition. */
typedef struct group {
    int64_t size;
    int64_t smallest; /* its smallest member */
} group;

/* Lists the groups of the request's labels, which are in range. */
GrB_Info list_groups(workspace *work, const reference_request *request, group **out);

/* Expects groups that are not empty, by descending size and then by smallest member. */
void compare_order(const group *groups, int64_t count, reference_verdict *verdict);

/* Expects the request's labels, which are in range, to number the components of `graph`. */
GrB_Info compare_partition(workspace *work, GrB_Matrix graph, const reference_request *request,
                           reference_verdict *verdict);
