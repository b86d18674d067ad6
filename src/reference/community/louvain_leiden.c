/* Checks a result of Louvain or Leiden: its modularity or CPM, and that its communities are
 * connected and rightly numbered. The search itself is a heuristic, and is not repeated.
 *
 * With G the graph of the communities (see group_volumes) and s the vector of their sizes,
 * modularity is tr(G)/2m - resolution * |G1/2m|^2, and CPM is tr(G)/2 - resolution * s'(s -
 * 1)/2. */
#include "topics.h"

#include <math.h>
#include <stdlib.h>

/* This is far above the rounding of float64 sums, and below one misplaced edge in 10^8. */
static const double TOLERANCE = 1e-9;

static int compare_labels(const void *a, const void *b) {
    int64_t left = **(const int64_t *const *)a;
    int64_t right = **(const int64_t *const *)b;
    return (left > right) - (left < right);
}

/* Numbers the distinct labels from 0, so that they can be a matrix's columns. */
static GrB_Info renumber(workspace *work, const int64_t *labels, int64_t vertices,
                         int64_t **numbers, int64_t *count) {
    const int64_t **order = NULL;
    TRY(NEW_ARRAY(work, &order, vertices));
    TRY(NEW_ARRAY(work, numbers, vertices));
    for (int64_t vertex = 0; vertex < vertices; vertex++) {
        order[vertex] = &labels[vertex];
    }
    qsort((void *)order, (size_t)vertices, sizeof *order, compare_labels);
    *count = 0;
    for (int64_t at = 0; at < vertices; at++) {
        *count += at == 0 || *order[at] != *order[at - 1];
        (*numbers)[order[at] - labels] = *count - 1;
    }
    return GrB_SUCCESS;
}

/* What both objectives are made of. */
typedef struct totals {
    double volume;          /* 2m */
    double inside;          /* tr(G) */
    double squared_volumes; /* |G1|^2 */
    double pairs;           /* of vertices in one community */
} totals;

static GrB_Info sum_weights(workspace *work, GrB_Matrix groups, int64_t count, totals *sums) {
    GrB_Vector volumes = NULL;
    TRY(new_vector(work, count, &volumes));
    TRY(GrB_Matrix_reduce_Monoid(volumes, NULL, NULL, GrB_PLUS_MONOID_FP64, groups, NULL));
    TRY(GrB_Vector_reduce_FP64(&sums->volume, NULL, GrB_PLUS_MONOID_FP64, volumes, NULL));
    TRY(GrB_Vector_eWiseMult_BinaryOp(volumes, NULL, NULL, GrB_TIMES_FP64, volumes, volumes, NULL));
    TRY(GrB_Vector_reduce_FP64(&sums->squared_volumes, NULL, GrB_PLUS_MONOID_FP64, volumes, NULL));
    TRY(GrB_Matrix_select_INT64(groups, NULL, NULL, GrB_DIAG, groups, 0, NULL));
    return GrB_Matrix_reduce_FP64(&sums->inside, NULL, GrB_PLUS_MONOID_FP64, groups, NULL);
}

/* Each vertex pairs with the members that came before it. */
static GrB_Info count_pairs(workspace *work, const int64_t *numbers, int64_t vertices,
                            int64_t count, double *out) {
    int64_t *sizes = NULL;
    int64_t pairs = 0;
    TRY(NEW_ARRAY(work, &sizes, count));
    for (int64_t vertex = 0; vertex < vertices; vertex++) {
        pairs += sizes[numbers[vertex]]++;
    }
    *out = (double)pairs;
    return GrB_SUCCESS;
}

static void compare_modularity(const reference_request *request, totals sums,
                               reference_verdict *verdict) {
    double expected = request->resolution * sums.squared_volumes;
    double right =
        sums.volume == 0 ? 0 : sums.inside / sums.volume - expected / (sums.volume * sums.volume);
    double tolerance = TOLERANCE * fmax(1, request->resolution);
    verdict_expect(verdict, verdict_is_close(verdict, request->quality, right, tolerance),
                   "the modularity is given as %.12g, but these labels have %.12g",
                   request->quality, right);
}

/* CPM has the scale of the weights, and its two terms may cancel, so the tolerance follows their
 * sum. Besides, each edge may be off by 2^-60 of the graph's weight. */
static void compare_cpm(const reference_request *request, totals sums, reference_verdict *verdict) {
    double reward = sums.inside / 2;
    double penalty = request->resolution * sums.pairs;
    double tolerance =
        TOLERANCE * (reward + penalty) + (double)request->input.entries * 0x1p-60 * sums.volume;
    verdict_expect(verdict,
                   verdict_is_close(verdict, request->quality, reward - penalty, tolerance),
                   "the CPM is given as %.12g, but these labels have %.12g", request->quality,
                   reward - penalty);
}

static GrB_Info compare_quality(workspace *work, GrB_Matrix graph, const reference_request *request,
                                reference_verdict *verdict) {
    int64_t vertices = request->input.rows;
    int64_t *numbers = NULL;
    int64_t count = 0;
    GrB_Matrix groups = NULL;
    totals sums = {0};
    TRY(renumber(work, request->labels, vertices, &numbers, &count));
    TRY(group_volumes(work, graph, vertices, numbers, count, &groups));
    TRY(sum_weights(work, groups, count, &sums));
    TRY(count_pairs(work, numbers, vertices, count, &sums.pairs));
    (request->is_cpm ? compare_cpm : compare_modularity)(request, sums, verdict);
    return GrB_SUCCESS;
}

GrB_Info judge_quality(workspace *work, const reference_request *request,
                       reference_verdict *verdict) {
    GrB_Matrix graph = NULL;
    TRY(undirected_graph(work, &request->input, &graph));
    return compare_quality(work, graph, request, verdict);
}

/* Removes the edges whose ends have different labels. */
static GrB_Info cut_between_labels(workspace *work, GrB_Matrix graph, const int64_t *labels,
                                   int64_t vertices) {
    GrB_Vector column = NULL;
    GrB_Matrix diagonal = NULL;
    TRY(vector_import_integers(work, labels, vertices, &column));
    TRY(new_diagonal(work, column, &diagonal));
    /* Each entry becomes its row's label minus its column's label. */
    TRY(GrB_mxm(graph, NULL, NULL, GrB_MIN_FIRST_SEMIRING_FP64, diagonal, graph, NULL));
    TRY(GrB_mxm(graph, NULL, GrB_MINUS_FP64, GrB_MIN_SECOND_SEMIRING_FP64, graph, diagonal, NULL));
    return GrB_Matrix_select_FP64(graph, NULL, NULL, GrB_VALUEEQ_FP64, graph, 0, NULL);
}

/* Communities are connected if they are the components of the edges that lie inside them. */
GrB_Info judge_communities(workspace *work, const reference_request *request,
                           reference_verdict *verdict) {
    if (!labels_are_in_range(request, verdict)) {
        return GrB_SUCCESS;
    }
    GrB_Matrix graph = NULL;
    TRY(undirected_graph(work, &request->input, &graph));
    TRY(compare_quality(work, graph, request, verdict));
    TRY(cut_between_labels(work, graph, request->labels, request->input.rows));
    return compare_partition(work, graph, request, verdict);
}
