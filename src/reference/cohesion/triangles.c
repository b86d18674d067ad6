/* Checks triangles and clustering. With L the lower triangle of the simple graph A, the masked
 * product C<L> = AA' has the common neighbours of each edge. The sum of a vertex's row and column
 * of C counts each of its triangles twice. The product intersects two rows for each edge. */
#include "network/network.h"

#include <math.h>

static const double TOLERANCE = 1e-9;

static GrB_Info count_corners(workspace *work, GrB_Matrix graph, int64_t vertices, double **twice) {
    GrB_Matrix lower = NULL;
    GrB_Matrix common = NULL;
    TRY(new_matrix(work, vertices, vertices, &lower));
    TRY(new_matrix(work, vertices, vertices, &common));
    TRY(GrB_Matrix_select_INT64(lower, NULL, NULL, GrB_TRIL, graph, 0, NULL));
    TRY(GrB_mxm(common, lower, NULL, GxB_PLUS_PAIR_FP64, graph, graph, GrB_DESC_ST1));
    TRY(GrB_transpose(common, NULL, GrB_PLUS_FP64, common, NULL));
    return matrix_sum_rows(work, common, vertices, GrB_IDENTITY_FP64, twice);
}

static bool is_close_share(reference_verdict *verdict, double claimed, double right) {
    return verdict_is_close(verdict, claimed, right, TOLERANCE * right);
}

/* Sums over the vertices. */
typedef struct totals {
    int64_t corners;
    double wedges;
    double clustering;
} totals;

static void compare_totals(const reference_request *request, totals sums,
                           reference_verdict *verdict) {
    const reference_analytics *claim = &request->analytics;
    double transitivity = (double)sums.corners / fmax(sums.wedges, 1);
    double mean = sums.clustering / fmax((double)request->input.rows, 1);
    verdict_expect(verdict, claim->triangles == sums.corners / 3,
                   "%lld triangles are claimed, not %lld", (long long)claim->triangles,
                   (long long)sums.corners / 3);
    verdict_expect(verdict, is_close_share(verdict, claim->transitivity, transitivity),
                   "the transitivity is %.17g, not %.17g", claim->transitivity, transitivity);
    verdict_expect(verdict, is_close_share(verdict, claim->mean_clustering, mean),
                   "the mean clustering is %.17g, not %.17g", claim->mean_clustering, mean);
}

GrB_Info judge_triangles(workspace *work, const reference_request *request,
                         reference_verdict *verdict) {
    const reference_analytics *claim = &request->analytics;
    GrB_Matrix graph = NULL;
    double *degrees = NULL;
    double *twice = NULL;
    TRY(network_import_simple(work, request, &graph));
    TRY(count_row_entries(work, graph, &degrees));
    TRY(count_corners(work, graph, request->input.rows, &twice));
    totals sums = {0};
    for (int64_t vertex = 0; vertex < request->input.rows; vertex++) {
        int64_t triangles = (int64_t)(twice[vertex] / 2);
        double wedges = degrees[vertex] * (degrees[vertex] - 1) / 2;
        double clustering = (double)triangles / fmax(wedges, 1);
        sums.corners += triangles;
        sums.wedges += wedges;
        sums.clustering += clustering;
        if (claim->counts) {
            verdict_expect(verdict, claim->counts[vertex] == triangles,
                           "vertex %lld has %lld triangles, not %lld", (long long)vertex,
                           (long long)claim->counts[vertex], (long long)triangles);
        }
        if (claim->reals) {
            verdict_expect(verdict, is_close_share(verdict, claim->reals[vertex], clustering),
                           "the clustering of vertex %lld is %.17g, not %.17g", (long long)vertex,
                           claim->reals[vertex], clustering);
        }
    }
    if (claim->has_totals) {
        compare_totals(request, sums, verdict);
    }
    return GrB_SUCCESS;
}
