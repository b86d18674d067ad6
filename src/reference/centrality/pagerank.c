/* Checks PageRank by the power method in float64. With P the weights divided by their rows' sums, t
 * the distribution of teleports and d the damping, an iteration is
 *
 *     x = d xP + (1 - d + d (the sum of x over the vertices with no edge out)) t.
 *
 * It shrinks the L1 distance to the true scores by the factor d, and costs one product. */
#include "network/network.h"

#include <math.h>

/* The promise of the library, and the distance at which the reference itself stops. */
static const double TOLERANCE = 1e-8;
static const double OWN_ERROR = 1e-11;

typedef struct walk {
    double damping;
    GrB_Matrix steps;     /* P' */
    GrB_Vector strengths; /* the sums of the rows that have an edge */
    GrB_Vector teleports; /* t */
    GrB_Vector scores;    /* x */
    GrB_Vector next;
    GrB_Vector temporary;
} walk;

static GrB_Info find_teleports(workspace *work, const reference_request *request, GrB_Vector *out) {
    const reference_analytics *given = &request->analytics;
    int64_t vertices = request->input.rows;
    double *shares = NULL;
    TRY(NEW_ARRAY(work, &shares, vertices));
    for (int64_t vertex = 0; !given->chosen && vertex < vertices; vertex++) {
        shares[vertex] = 1;
    }
    for (int64_t at = 0; given->chosen && at < given->chosen_count; at++) {
        double *share = &shares[given->chosen[at]];
        *share = given->chosen_weights ? *share + given->chosen_weights[at] : 1;
    }
    double total = 0;
    TRY(vector_import(work, shares, vertices, out));
    TRY(GrB_Vector_reduce_FP64(&total, NULL, GrB_PLUS_MONOID_FP64, *out, NULL));
    return GrB_Vector_apply_BinaryOp2nd_FP64(*out, NULL, NULL, GrB_DIV_FP64, *out, total, NULL);
}

static GrB_Info start_walk(workspace *work, const reference_request *request, walk *out) {
    int64_t vertices = request->input.rows;
    GrB_Matrix diagonal = NULL;
    out->damping = request->analytics.damping;
    TRY(network_import(work, request, true, &out->steps));
    TRY(new_vector(work, vertices, &out->strengths));
    TRY(GrB_Matrix_reduce_Monoid(out->strengths, NULL, NULL, GrB_PLUS_MONOID_FP64, out->steps,
                                 NULL));
    TRY(new_diagonal(work, out->strengths, &diagonal));
    TRY(GrB_mxm(out->steps, NULL, NULL, GxB_PLUS_DIV_FP64, out->steps, diagonal, GrB_DESC_T0));
    TRY(find_teleports(work, request, &out->teleports));
    TRY(new_vector(work, vertices, &out->scores));
    TRY(new_vector(work, vertices, &out->next));
    TRY(new_vector(work, vertices, &out->temporary));
    return GrB_Vector_assign_FP64(out->scores, NULL, NULL, 1 / (double)vertices, GrB_ALL,
                                  (GrB_Index)vertices, NULL);
}

/* Makes one iteration. `change` gets the L1 distance by which the scores moved. */
static GrB_Info iterate(walk *state, double *change) {
    GrB_Vector temporary = state->temporary;
    GrB_Vector next = state->next;
    double dangling = 0;
    TRY(GrB_Vector_apply(temporary, state->strengths, NULL, GrB_IDENTITY_FP64, state->scores,
                         GrB_DESC_RSC));
    TRY(GrB_Vector_reduce_FP64(&dangling, NULL, GrB_PLUS_MONOID_FP64, temporary, NULL));
    TRY(GrB_Vector_apply_BinaryOp2nd_FP64(next, NULL, NULL, GrB_TIMES_FP64, state->teleports,
                                          1 - state->damping + state->damping * dangling, NULL));
    TRY(GrB_Vector_apply_BinaryOp2nd_FP64(temporary, NULL, NULL, GrB_TIMES_FP64, state->scores,
                                          state->damping, NULL));
    TRY(GrB_mxv(next, NULL, GrB_PLUS_FP64, GrB_PLUS_TIMES_SEMIRING_FP64, state->steps, temporary,
                NULL));

    TRY(GrB_Vector_eWiseMult_BinaryOp(temporary, NULL, NULL, GrB_MINUS_FP64, next, state->scores,
                                      NULL));
    TRY(GrB_Vector_apply(temporary, NULL, NULL, GrB_ABS_FP64, temporary, NULL));
    state->next = state->scores;
    state->scores = next;
    return GrB_Vector_reduce_FP64(change, NULL, GrB_PLUS_MONOID_FP64, temporary, NULL);
}

static GrB_Info run_walk(walk *state, int64_t iterations) {
    double error = 2; /* a bound on the distance to the true scores */
    for (int64_t done = 0; iterations > 0 ? done < iterations : error > OWN_ERROR; done++) {
        double change = 0;
        TRY(iterate(state, &change));
        error = state->damping * fmin(error, change / (1 - state->damping));
    }
    return GrB_SUCCESS;
}

GrB_Info judge_pagerank(workspace *work, const reference_request *request,
                        reference_verdict *verdict) {
    int64_t vertices = request->input.rows;
    if (vertices == 0) {
        return GrB_SUCCESS;
    }
    walk state;
    double *right = NULL;
    TRY(start_walk(work, request, &state));
    TRY(run_walk(&state, request->analytics.iterations));
    TRY(vector_export(work, state.scores, vertices, &right));
    const double *claimed = request->analytics.reals;
    double allowed = TOLERANCE + OWN_ERROR;
    double distance = 0;
    for (int64_t vertex = 0; vertex < vertices; vertex++) {
        verdict_expect(verdict, verdict_is_close(verdict, claimed[vertex], right[vertex], allowed),
                       "the PageRank of vertex %lld is %.12g, not %.12g", (long long)vertex,
                       claimed[vertex], right[vertex]);
        distance += fabs(claimed[vertex] - right[vertex]);
    }
    verdict_expect(verdict, distance <= allowed, "the errors of the scores add up to %.3g",
                   distance);
    return GrB_SUCCESS;
}
