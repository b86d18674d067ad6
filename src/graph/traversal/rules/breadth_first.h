/* The rules of breadth-first search. A vertex's link holds its level above its parent, so that the
 * least link on offer has the first level and the least parent. */
#pragma once

#include "graph/network/rules/selection.h"
#include "graph/runtime/rules/step.h"
#include "graph/sparse/rules/frontier.h"

#define UNREACHED INT64_MAX

typedef struct tree_job {
    int64_t vertices;
    int32_t source;
    int64_t *links;
    int32_t *hops; /* the results */
    int32_t *parents;
} tree_job;

/* A level that is pulled: each vertex that is not reached looks for an edge from one that is. */
typedef struct pull_job {
    csr_view in;
    int64_t *links;
    uint32_t *reached;      /* a bit for each vertex, which is also set beyond the last */
    uint32_t *next_reached; /* the same after this level */
} pull_job;

/* The link of a vertex that is reached from `parent` in `round`. */
RULE int64_t make_link(int64_t round, int32_t parent) {
    return (round + 1) << 32 | parent;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): a vertex map sets the signature. */
RULE destination start_search(const tree_job *job, int32_t vertex, int64_t *priority) {
    (void)priority;
    job->links[vertex] = vertex == job->source ? 0 : UNREACHED;
    return vertex == job->source ? TO_FRONTIER : TO_NO_LIST;
}

RULE destination offer_link(int64_t *links, frontier_edge edge) {
    int64_t link = make_link(edge.round, edge.from);
    bool is_new =
        link < ATOMIC_PEEK(&links[edge.to]) && atomic_min64(&links[edge.to], link) == UNREACHED;
    return is_new ? TO_FRONTIER : TO_NO_LIST;
}

RULE destination push_level(const tree_job *job, frontier_edge edge) {
    return offer_link(job->links, edge);
}

RULE void mark_reached(const pull_job *job, int64_t word) {
    uint32_t bits = 0;
    for (int bit = 0; bit < WORD_BITS; bit++) {
        int64_t vertex = word * WORD_BITS + bit;
        bits |= (uint32_t)(vertex >= job->in.rows || job->links[vertex] != UNREACHED) << bit;
    }
    job->reached[word] = bits;
}

RULE bool is_reached(const pull_job *job, int32_t vertex) {
    return job->reached[(uint32_t)vertex / WORD_BITS] >> (uint32_t)vertex % WORD_BITS & 1;
}

/* Counts the vertices that were reached in sums[0]. */
RULE void read_link(const tree_job *job, int64_t vertex, tally *part) {
    int64_t link = job->links[vertex];
    job->hops[vertex] = link == UNREACHED ? -1 : (int32_t)(link >> 32);
    job->parents[vertex] = link == UNREACHED || link == 0 ? -1 : (int32_t)(link & INT32_MAX);
    part->sums[0] += link != UNREACHED;
}
