/* The rules of the parallel stages of strong components. */
#pragma once

#include "graph/traversal/rules/breadth_first.h"

/* Removes the vertices that no remaining vertex has an edge to, as a topological sort does. */
typedef struct trim_job {
    csr_view in;
    int32_t *degrees; /* the edges from remaining vertices; 0 once a vertex is removed */
} trim_job;

/* NOLINTNEXTLINE(readability-non-const-parameter): a vertex map sets the signature. */
RULE destination start_trim(const trim_job *job, int32_t vertex, int64_t *priority) {
    (void)priority;
    job->degrees[vertex] = (int32_t)csr_degree(&job->in, vertex);
    return job->degrees[vertex] == 0 ? TO_FRONTIER : TO_NO_LIST;
}

RULE destination trim_edge(const trim_job *job, frontier_edge edge) {
    return atomic_add32(&job->degrees[edge.to], -1) == 1 ? TO_FRONTIER : TO_NO_LIST;
}

typedef struct strong_job {
    int32_t *in_degrees; /* after trimming */
    int32_t *out_degrees;
    int32_t pivot;
    int64_t *forward; /* the links of the searches from the pivot, or NULL if there were none */
    int64_t *backward;
    int64_t *places;  /* of the vertices that are left for Tarjan's algorithm; see csr_induce */
    int32_t *members; /* those vertices, by their new numbers */
    int32_t *member_roots; /* and their roots, in the new numbers */
    int32_t *roots;
} strong_job;

/* `most` becomes the key of the vertex whose smaller degree is the largest. */
RULE void choose_pivot(const strong_job *job, int64_t vertex, tally *part) {
    int32_t degree = (int32_t)min64(job->in_degrees[vertex], job->out_degrees[vertex]);
    part->most = max64(part->most, (int64_t)entry_key(32, degree, (int32_t)vertex));
}

RULE bool is_with_pivot(const strong_job *job, int64_t vertex) {
    return job->forward && job->forward[vertex] != UNREACHED && job->backward[vertex] != UNREACHED;
}

/* Marks the vertices that are left. `most` is INT32_MAX less the root of the pivot's component. */
RULE void mark_remaining(const strong_job *job, int64_t vertex, tally *part) {
    bool with_pivot = is_with_pivot(job, vertex);
    job->places[vertex + 1] =
        !with_pivot && job->in_degrees[vertex] > 0 && job->out_degrees[vertex] > 0;
    part->most = with_pivot ? max64(part->most, INT32_MAX - vertex) : part->most;
}

RULE void list_remaining(const strong_job *job, int64_t vertex) {
    if (has_place(job->places, vertex)) {
        job->members[job->places[vertex]] = (int32_t)vertex;
    }
}

/* By now `pivot` is the root of its component. A trimmed vertex is a component of its own. */
RULE void write_strong_root(const strong_job *job, int64_t vertex) {
    if (has_place(job->places, vertex)) {
        job->roots[vertex] = job->members[job->member_roots[job->places[vertex]]];
    } else {
        job->roots[vertex] = is_with_pivot(job, vertex) ? job->pivot : (int32_t)vertex;
    }
}
