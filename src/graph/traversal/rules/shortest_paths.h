/* The rules of shortest paths. A distance is kept as the bits of a float64, which are ordered as
 * the distances are. */
#pragma once

#include "graph/traversal/rules/breadth_first.h"

#define INFINITE_BITS ((int64_t)0x7ff << 52)

typedef struct paths_job {
    const double *lengths;
    int32_t source;
    int64_t *distances;
    int32_t *last_rounds; /* in which each vertex was last activated */
    int64_t settled;      /* the distances below this are final */
    int64_t limit;        /* the bucket's are below this */
    int64_t *links;
} paths_job;

RULE int64_t distance_along(const paths_job *job, frontier_edge edge) {
    double before = double_from_bits((uint64_t)ATOMIC_PEEK(&job->distances[edge.from]));
    return (int64_t)double_bits(before + job->lengths[edge.entry]);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): a vertex map sets the signature. */
RULE destination start_paths(const paths_job *job, int32_t vertex, int64_t *priority) {
    (void)priority;
    job->distances[vertex] = vertex == job->source ? 0 : INFINITE_BITS;
    job->last_rounds[vertex] = -1;
    return vertex == job->source ? TO_FRONTIER : TO_NO_LIST;
}

RULE destination relax_edge(const paths_job *job, frontier_edge edge) {
    int64_t distance = distance_along(job, edge);
    if (distance >= ATOMIC_PEEK(&job->distances[edge.to])) {
        return TO_NO_LIST;
    }
    int64_t before = atomic_min64(&job->distances[edge.to], distance);
    if (distance >= job->limit) {
        return before == INFINITE_BITS ? TO_WAITING_LIST : TO_NO_LIST;
    }
    int32_t round = (int32_t)(edge.round & INT32_MAX);
    return distance < before && atomic_exchange32(&job->last_rounds[edge.to], round) != round
               ? TO_FRONTIER
               : TO_NO_LIST;
}

RULE destination fill_bucket(const paths_job *job, int32_t vertex, int64_t *priority) {
    *priority = job->distances[vertex];
    if (*priority < job->settled) {
        return TO_NO_LIST;
    }
    return *priority < job->limit ? TO_FRONTIER : TO_WAITING_LIST;
}

/* A level of breadth-first search, over only the edges that lie on shortest paths. */
RULE destination push_tight_level(const paths_job *job, frontier_edge edge) {
    return distance_along(job, edge) == job->distances[edge.to] ? offer_link(job->links, edge)
                                                                : TO_NO_LIST;
}

/* Takes every `stride`th length. */
typedef struct lengths_sample {
    const double *lengths;
    int64_t stride;
} lengths_sample;

enum {
    SAMPLED_LENGTHS,
    SUM_OF_HIGH_BITS /* the high half of a float64 is nearly linear in its logarithm */
};

RULE void sample_length(const lengths_sample *job, int64_t at, tally *part) {
    double length = job->lengths[at * job->stride];
    if (length > 0) {
        part->sums[SAMPLED_LENGTHS]++;
        part->sums[SUM_OF_HIGH_BITS] += (int64_t)(double_bits(length) >> 32);
    }
}

typedef struct distances_job {
    const int64_t *links;
    int64_t *distances;
} distances_job;

RULE void hops_to_distance(const distances_job *job, int64_t vertex) {
    int64_t link = job->links[vertex];
    job->distances[vertex] =
        link == UNREACHED ? INFINITE_BITS : (int64_t)double_bits((double)(link >> 32));
}

RULE void count_finite(const distances_job *job, int64_t vertex, tally *part) {
    part->sums[0] += job->distances[vertex] != INFINITE_BITS;
}
