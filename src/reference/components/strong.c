/* Checks that labels number the strongly connected components, in a fixed number of products.
 *
 * They do if and only if two things hold. Inside each group, the smallest member reaches every
 * other and is reached by it. And the condensation P'AP, where P assigns the vertices to their
 * groups, has no cycle apart from its loops. An order of the vertices certifies each of them. */
#include "network/network.h"

/* Expects the edges `inside` the groups to lead from each group's smallest member to the rest. The
 * certificate is an order in which every other member has an edge from an earlier one. */
static GrB_Info compare_reach(workspace *work, const reference_request *request,
                              const group *groups, GrB_Matrix inside, bool reversed,
                              reference_verdict *verdict) {
    int64_t vertices = request->input.rows;
    double *needs = NULL;
    TRY(NEW_ARRAY(work, &needs, vertices));
    for (int64_t vertex = 0; vertex < vertices; vertex++) {
        needs[vertex] = groups[request->labels[vertex]].smallest != vertex;
    }
    double *rounds = NULL;
    double *from_earlier = NULL;
    GrB_Matrix onward = NULL;
    TRY(order_in_rounds(work, inside, needs, &rounds));
    TRY(select_edges(work, inside, rounds, GrB_VALUELT_FP64, 0, &onward));
    TRY(GrB_transpose(onward, NULL, NULL, onward, NULL));
    TRY(count_row_entries(work, onward, &from_earlier));
    for (int64_t vertex = 0; vertex < vertices; vertex++) {
        long long label = request->labels[vertex];
        long long root = groups[label].smallest;
        verdict_expect(verdict, from_earlier[vertex] >= needs[vertex],
                       "group %lld is not strongly connected: it has no path from vertex %lld to "
                       "%lld",
                       label, reversed ? vertex : root, reversed ? root : vertex);
    }
    return GrB_SUCCESS;
}

static GrB_Info condense(workspace *work, const reference_request *request, GrB_Matrix graph,
                         GrB_Matrix *out) {
    int64_t vertices = request->input.rows;
    GrB_Index *members = NULL;
    GrB_Scalar one = NULL;
    GrB_Matrix assignment = NULL;
    GrB_Matrix to_groups = NULL;
    TRY(new_sequence(work, vertices, &members));
    TRY(new_scalar(work, 1, &one));
    TRY(new_matrix(work, vertices, request->groups, &assignment));
    TRY(new_matrix(work, vertices, request->groups, &to_groups));
    TRY(new_matrix(work, request->groups, request->groups, out));
    TRY(GxB_Matrix_build_Scalar(assignment, members, (const GrB_Index *)request->labels, one,
                                (GrB_Index)vertices));
    TRY(GrB_mxm(to_groups, NULL, NULL, GxB_ANY_PAIR_FP64, graph, assignment, NULL));
    TRY(GrB_mxm(*out, NULL, NULL, GxB_ANY_PAIR_FP64, assignment, to_groups, GrB_DESC_T0));
    return GrB_Matrix_select_INT64(*out, NULL, NULL, GrB_OFFDIAG, *out, 0, NULL);
}

/* The certificate is a topological order: one in which every edge leads to a later group. */
static GrB_Info compare_acyclic(workspace *work, const reference_request *request, GrB_Matrix graph,
                                reference_verdict *verdict) {
    GrB_Matrix condensed = NULL;
    GrB_Matrix incoming = NULL;
    GrB_Matrix backward = NULL;
    double *in_degrees = NULL;
    double *rounds = NULL;
    double *backward_edges = NULL;
    TRY(condense(work, request, graph, &condensed));
    TRY(reverse_edges(work, condensed, &incoming));
    TRY(count_row_entries(work, incoming, &in_degrees));
    TRY(order_in_rounds(work, condensed, in_degrees, &rounds));
    TRY(select_edges(work, condensed, rounds, GrB_VALUEGE_FP64, 0, &backward));
    TRY(count_row_entries(work, backward, &backward_edges));
    for (int64_t label = 0; label < request->groups; label++) {
        verdict_expect(verdict, backward_edges[label] == 0,
                       "some groups should be one: group %lld lies on or after a cycle of groups",
                       (long long)label);
    }
    return GrB_SUCCESS;
}

GrB_Info judge_strong_components(workspace *work, const reference_request *request,
                                 reference_verdict *verdict) {
    if (!labels_are_in_range(request, verdict)) {
        return GrB_SUCCESS;
    }
    int64_t vertices = request->input.rows;
    group *groups = NULL;
    double *labels = NULL;
    TRY(list_groups(work, request, &groups));
    TRY(NEW_ARRAY(work, &labels, vertices));
    for (int64_t vertex = 0; vertex < vertices; vertex++) {
        labels[vertex] = (double)request->labels[vertex];
    }
    GrB_Matrix graph = NULL;
    GrB_Matrix inside = NULL;
    TRY(network_import(work, request, false, &graph));
    TRY(select_edges(work, graph, labels, GrB_VALUEEQ_FP64, 0, &inside));
    TRY(compare_reach(work, request, groups, inside, false, verdict));
    TRY(GrB_transpose(inside, NULL, NULL, inside, NULL));
    TRY(compare_reach(work, request, groups, inside, true, verdict));
    TRY(compare_acyclic(work, request, graph, verdict));
    compare_order(groups, request->groups, verdict);
    return GrB_SUCCESS;
}
