/* Checks core numbers c from both sides, in a fixed number of products.
 *
 * None is too high if every vertex v has at least c(v) neighbours whose numbers are at least c(v).
 * None is too low if the vertices can be removed in ascending order of c, so that each has at most
 * c(v) neighbours left when it goes. For the first vertex to leave a k-core has k neighbours left,
 * so its number and those of all later vertices are at least k. */
#include "network/network.h"

GrB_Info judge_cores(workspace *work, const reference_request *request,
                     reference_verdict *verdict) {
    int64_t vertices = request->input.rows;
    double *cores = NULL;
    TRY(NEW_ARRAY(work, &cores, vertices));
    for (int64_t vertex = 0; vertex < vertices; vertex++) {
        cores[vertex] = (double)request->analytics.counts[vertex];
    }
    GrB_Matrix graph = NULL;
    GrB_Matrix upward = NULL;
    GrB_Matrix level = NULL;
    double *above = NULL;
    double *beside = NULL;
    TRY(network_import_simple(work, request, &graph));
    TRY(select_edges(work, graph, cores, GrB_VALUELT_FP64, 0, &upward));
    TRY(select_edges(work, graph, cores, GrB_VALUEEQ_FP64, 0, &level));
    TRY(count_row_entries(work, upward, &above));
    TRY(count_row_entries(work, level, &beside));

    double *surplus = NULL;
    TRY(NEW_ARRAY(work, &surplus, vertices));
    for (int64_t vertex = 0; vertex < vertices; vertex++) {
        surplus[vertex] = above[vertex] + beside[vertex] - cores[vertex];
        verdict_expect(
            verdict, surplus[vertex] >= 0,
            "vertex %lld has the core number %.0f, but only %.0f neighbours in that core",
            (long long)vertex, cores[vertex], above[vertex] + beside[vertex]);
    }

    /* Among the vertices of one number, each goes once its surplus of neighbours has gone. */
    double *rounds = NULL;
    double *later = NULL;
    GrB_Matrix onward = NULL;
    TRY(order_in_rounds(work, level, surplus, &rounds));
    TRY(select_edges(work, level, rounds, GrB_VALUELE_FP64, 0, &onward));
    TRY(count_row_entries(work, onward, &later));
    for (int64_t vertex = 0; vertex < vertices; vertex++) {
        verdict_expect(
            verdict, above[vertex] + later[vertex] <= cores[vertex],
            "vertex %lld has the core number %.0f, but peeling leaves it %.0f neighbours",
            (long long)vertex, cores[vertex], above[vertex] + later[vertex]);
    }
    return GrB_SUCCESS;
}
