/* Checks the distances and parents of a search, in a fixed number of products.
 *
 * Distances d must satisfy Bellman's equation, d = d min.+ A, with 0 at the source. Rounded
 * addition is monotone, so no path is then shorter than d. An edge (u, v) is tight if d(u) + A(u,
 * v) = d(v). If the tight edges also lead from the source to every vertex of finite d, some path
 * has each length, and d is right. That second condition matters where a cycle has the length 0.
 *
 * A vertex's parent is the least vertex that has a tight edge to it and is one tight edge nearer to
 * the source. */
#include "network/network.h"

#include <math.h>

typedef struct search {
    int64_t vertices;
    int64_t source;
    GrB_Matrix lengths;
    const double *distances; /* as claimed, and infinite where a vertex is not reached */
    GrB_Vector reached;      /* the finite ones */
} search;

static bool are_in_range(const search *claim, reference_verdict *verdict) {
    bool in_range = true;
    for (int64_t vertex = 0; vertex < claim->vertices; vertex++) {
        double distance = claim->distances[vertex];
        in_range &= verdict_expect(verdict, vertex == claim->source ? distance == 0 : distance >= 0,
                                   "vertex %lld cannot be at the distance %.17g", (long long)vertex,
                                   distance);
    }
    return in_range;
}

/* The elements of a vector in a new array, with `absent` for those that it lacks. */
static GrB_Info export_padded(workspace *work, GrB_Vector vector, int64_t length, double absent,
                              double **out) {
    TRY(GrB_Vector_assign_FP64(vector, vector, NULL, absent, GrB_ALL, (GrB_Index)length,
                               GrB_DESC_SC));
    return vector_export(work, vector, length, out);
}

static GrB_Info compare_bellman(workspace *work, const search *claim, reference_verdict *verdict) {
    GrB_Vector relaxed = NULL;
    double *best = NULL;
    TRY(new_vector(work, claim->vertices, &relaxed));
    TRY(GrB_vxm(relaxed, NULL, NULL, GrB_MIN_PLUS_SEMIRING_FP64, claim->reached, claim->lengths,
                NULL));
    TRY(export_padded(work, relaxed, claim->vertices, INFINITY, &best));
    best[claim->source] = 0;
    for (int64_t vertex = 0; vertex < claim->vertices; vertex++) {
        double claimed = claim->distances[vertex];
        verdict_expect(
            verdict, claimed == best[vertex] || verdict_is_close(verdict, claimed, best[vertex], 0),
            "vertex %lld is at the distance %.17g, but the edges into it give %.17g",
            (long long)vertex, claimed, best[vertex]);
    }
    return GrB_SUCCESS;
}

static GrB_Info find_tight_edges(workspace *work, const search *claim, GrB_Matrix *out) {
    GrB_Matrix diagonal = NULL;
    TRY(new_diagonal(work, claim->reached, &diagonal));
    TRY(new_matrix(work, claim->vertices, claim->vertices, out));
    TRY(GrB_mxm(*out, NULL, NULL, GrB_MIN_PLUS_SEMIRING_FP64, diagonal, claim->lengths, NULL));
    TRY(GrB_mxm(*out, NULL, NULL, GxB_MIN_MINUS_FP64, *out, diagonal, NULL));
    return GrB_Matrix_select_FP64(*out, NULL, NULL, GrB_VALUEEQ_FP64, *out, 0, NULL);
}

static GrB_Info find_parents(workspace *work, const search *claim, double **parents) {
    int64_t vertices = claim->vertices;
    GrB_Matrix tight = NULL;
    double *needs = NULL;
    double *hops = NULL;
    TRY(find_tight_edges(work, claim, &tight));
    TRY(NEW_ARRAY(work, &needs, vertices));
    for (int64_t vertex = 0; vertex < vertices; vertex++) {
        needs[vertex] = vertex != claim->source;
    }
    TRY(order_in_rounds(work, tight, needs, &hops));

    GrB_Matrix onward = NULL;
    GrB_Index *numbers = NULL;
    GrB_Vector names = NULL;
    GrB_Vector least = NULL;
    TRY(select_edges(work, tight, hops, GrB_VALUEEQ_FP64, -1, &onward));
    TRY(new_sequence(work, vertices, &numbers));
    TRY(vector_import_integers(work, (const int64_t *)numbers, vertices, &names));
    TRY(new_vector(work, vertices, &least));
    TRY(GrB_vxm(least, NULL, NULL, GrB_MIN_FIRST_SEMIRING_FP64, names, onward, NULL));
    return export_padded(work, least, vertices, -1, parents);
}

static GrB_Info compare_search(workspace *work, const reference_request *request, bool weighted,
                               const double *distances, reference_verdict *verdict) {
    search claim = {request->input.rows, request->analytics.source, .distances = distances};
    if (!are_in_range(&claim, verdict)) {
        return GrB_SUCCESS;
    }
    TRY(network_import(work, request, weighted, &claim.lengths));
    TRY(vector_import(work, distances, claim.vertices, &claim.reached));
    TRY(GrB_Vector_select_FP64(claim.reached, NULL, NULL, GrB_VALUELT_FP64, claim.reached, INFINITY,
                               NULL));
    TRY(compare_bellman(work, &claim, verdict));
    if (verdict->mismatches > 0) {
        return GrB_SUCCESS;
    }
    double *parents = NULL;
    TRY(find_parents(work, &claim, &parents));
    for (int64_t vertex = 0; vertex < claim.vertices; vertex++) {
        verdict_expect(
            verdict, vertex == claim.source || isinf(distances[vertex]) || parents[vertex] >= 0,
            "no path to vertex %lld has the length %.17g", (long long)vertex, distances[vertex]);
    }
    const int64_t *claimed = request->analytics.parents;
    for (int64_t vertex = 0; claimed && vertex < claim.vertices; vertex++) {
        verdict_expect(verdict, claimed[vertex] == (int64_t)parents[vertex],
                       "the parent of vertex %lld is %lld, not %.0f", (long long)vertex,
                       (long long)claimed[vertex], parents[vertex]);
    }
    return GrB_SUCCESS;
}

GrB_Info judge_shortest_paths(workspace *work, const reference_request *request,
                              reference_verdict *verdict) {
    return compare_search(work, request, true, request->analytics.reals, verdict);
}

GrB_Info judge_breadth_first(workspace *work, const reference_request *request,
                             reference_verdict *verdict) {
    double *distances = NULL;
    TRY(NEW_ARRAY(work, &distances, request->input.rows));
    for (int64_t vertex = 0; vertex < request->input.rows; vertex++) {
        int64_t hops = request->analytics.counts[vertex];
        distances[vertex] = hops == -1 ? INFINITY : (double)hops;
    }
    return compare_search(work, request, false, distances, verdict);
}
