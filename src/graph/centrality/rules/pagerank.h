/* The rules of PageRank. Ranks are in fixed point, and sum to RANK_ONE. */
#pragma once

#include "graph/runtime/rules/step.h"
#include "graph/sparse/rules/spmv.h"

/* An extrapolated vector may sum to twice this, and its change to twice that again. */
#define RANK_ONE 0x1p60

typedef struct pagerank_job {
    csr_view out;
    double damping;
    const double *teleports; /* each vertex's share of them, or NULL if all have `even_share` */
    double even_share;
    bool starts_even;  /* and else from the teleports */
    double teleported; /* the rank that teleports in this iteration */
    int64_t *ranks;
    int64_t *offers;        /* what each edge out of a vertex carries, before any weight */
    int64_t *earlier_ranks; /* of the iteration before; NULL unless iterations are extrapolated */
    double extrapolation;   /* how far a step goes from those; 1 is an ordinary iteration */
    double total;           /* of the ranks, at the end */
    double *scores;
} pagerank_job;

enum {
    DANGLING_RANK, /* of the vertices with no edge out */
    RANK_CHANGE,   /* that an ordinary iteration would make, in the L1 norm */
    TOTAL_RANK
};

RULE void set_rank(const pagerank_job *job, int64_t vertex, int64_t rank, tally *part) {
    int64_t degree = csr_degree(&job->out, vertex);
    job->ranks[vertex] = rank;
    job->offers[vertex] =
        job->out.doubles || degree == 0 ? rank : round_to_fixed((double)rank / (double)degree);
    part->sums[TOTAL_RANK] += rank;
    part->sums[DANGLING_RANK] += degree == 0 ? rank : 0;
}

RULE void start_rank(const pagerank_job *job, int64_t vertex, tally *part) {
    double share = job->starts_even ? job->even_share : job->teleports[vertex];
    set_rank(job, vertex, round_to_fixed(RANK_ONE * share), part);
}

RULE void update_rank(const pagerank_job *job, int64_t vertex, int64_t inflow, tally *part) {
    double share = job->teleports ? job->teleports[vertex] : job->even_share;
    int64_t rank = round_to_fixed(job->damping * (double)inflow + job->teleported * share);
    int64_t before = job->ranks[vertex];
    part->sums[RANK_CHANGE] += rank < before ? before - rank : rank - before;
    if (job->earlier_ranks) {
        int64_t earlier = job->extrapolation == 1 ? rank : job->earlier_ranks[vertex];
        rank = max64(0, earlier + (int64_t)(job->extrapolation * (double)(rank - earlier)));
        job->earlier_ranks[vertex] = before;
    }
    set_rank(job, vertex, rank, part);
}

RULE void write_rank(const pagerank_job *job, int64_t vertex) {
    job->scores[vertex] = (double)job->ranks[vertex] / job->total;
}

/* Turns weights into the probabilities with which the walk takes each edge. */
typedef struct transitions_job {
    csr_view out;
    csr_view in;
    double *strengths;     /* the weight out of each vertex */
    double *probabilities; /* for the entries of `in` */
} transitions_job;

RULE void sum_strength(const transitions_job *job, int64_t vertex) {
    double sum = 0;
    for (int64_t entry = job->out.offsets[vertex]; entry < job->out.offsets[vertex + 1]; entry++) {
        sum += job->out.doubles[entry];
    }
    job->strengths[vertex] = sum;
}

RULE void find_probability(const transitions_job *job, int64_t entry) {
    job->probabilities[entry] = job->in.doubles[entry] / job->strengths[job->in.indices[entry]];
}

typedef struct teleports_job {
    int32_t *sources;
    double *shares;
    double *teleports;
} teleports_job;

RULE void place_teleport(const teleports_job *job, int64_t at) {
    job->teleports[job->sources[at]] = job->shares[at];
}
