/* The rules of core numbers and of triangles. */
#pragma once

#include "graph/runtime/rules/step.h"
#include "graph/sparse/rules/frontier.h"
#include "graph/sparse/rules/spmv.h"

typedef struct degrees_job {
    csr_view graph; /* symmetric */
    bool has_loops;
    int32_t *degrees;
} degrees_job;

RULE void count_neighbors(const degrees_job *job, int64_t vertex) {
    bool has_loop = job->has_loops && csr_has_loop(&job->graph, vertex);
    job->degrees[vertex] = (int32_t)csr_degree(&job->graph, vertex) - has_loop;
}

typedef struct cores_job {
    int32_t *degrees; /* among the remaining vertices, until it is the vertex's core number */
    int32_t core;     /* which is being peeled */
} cores_job;

RULE destination start_peeling(const cores_job *job, int32_t vertex, int64_t *priority) {
    *priority = job->degrees[vertex];
    if (*priority < job->core) {
        return TO_NO_LIST;
    }
    return *priority == job->core ? TO_FRONTIER : TO_WAITING_LIST;
}

/* No degree ends below the core. A thread that takes one below it puts it back. */
RULE destination peel_edge(const cores_job *job, frontier_edge edge) {
    int32_t *degree = &job->degrees[edge.to];
    if (ATOMIC_PEEK(degree) <= job->core) {
        return TO_NO_LIST;
    }
    int32_t before = atomic_add32(degree, -1);
    if (before <= job->core) {
        atomic_add32(degree, 1);
    }
    return before == job->core + 1 ? TO_FRONTIER : TO_NO_LIST;
}

typedef struct triangles_job {
    csr_view upward; /* each edge once, from its end of smaller degree */
    const int32_t *degrees;
    int64_t *counts;
    double *clustering;
    double one; /* in the fixed-point sum of the coefficients */
} triangles_job;

enum {
    CLOSED_WEDGES,
    ALL_WEDGES,
    SUM_OF_CLUSTERING
};

/* A wedge is a pair of a vertex's neighbours, and a triangle closes three. */
RULE void find_clustering(const triangles_job *job, int64_t vertex, tally *part) {
    int64_t degree = job->degrees[vertex];
    int64_t wedges = degree * (degree - 1) / 2;
    int64_t closed = job->counts[vertex];
    double coefficient = closed > 0 ? (double)closed / (double)wedges : 0;
    job->clustering[vertex] = coefficient;
    part->sums[CLOSED_WEDGES] += closed;
    part->sums[ALL_WEDGES] += wedges;
    part->sums[SUM_OF_CLUSTERING] += round_to_fixed(coefficient * job->one);
}
