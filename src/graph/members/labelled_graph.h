/* An undirected graph on the host with its vertices grouped by community, and a parallel loop in
 * which each thread can sum a vertex's edges by community. Members and bridges both work on it. */
#pragma once

#include "graph/runtime/call.h"
#include "graph/sparse/rules/sparse.h"

#include <graph/network.h>

enum {
    NO_COMMUNITY = -1
};

typedef struct labelled_graph {
    graph_network *network; /* on the context's device */
    csr_view edges;         /* on the host, with any weights in `doubles` */
    int64_t communities;
    int32_t *labels;  /* by vertex */
    int64_t *offsets; /* by community: where its members begin */
    int32_t *members; /* community after community, each in ascending order */
} labelled_graph;

/* Checks the caller's arguments and fills `out`, with its arrays in `keep`. It makes public calls,
 * so the caller's frame must be on the host. The caller destroys the network, even on failure. */
MUST_USE graph_status labelled_graph_open(scope *keep, const graph_csr *graph,
                                          const graph_array *labels, int64_t communities,
                                          labelled_graph *out);

/* Sums of positive weights by community. The communities are listed as they first occur, so the
 * order of a sum over them does not depend on the thread. */
typedef struct community_sums {
    double *weights; /* by community: 0 unless it is listed */
    int32_t *listed;
    int64_t count;
} community_sums;

static inline void sums_add(community_sums *sums, int32_t community, double weight) {
    if (sums->weights[community] == 0) {
        sums->listed[sums->count++] = community;
    }
    sums->weights[community] += weight;
}

static inline void sums_clear(community_sums *sums) {
    while (sums->count > 0) {
        sums->weights[sums->listed[--sums->count]] = 0;
    }
}

/* Adds a vertex's edges to the communities of their other ends, from the label `least` on, and
 * returns its whole degree. */
double sums_add_edges(community_sums *sums, const labelled_graph *graph, int32_t vertex,
                      int32_t least);

/* What one thread has to itself. A visitor finds it all zero, and must leave it so. */
typedef struct thread_space {
    community_sums sums;
    uint32_t *marks; /* by community */
} thread_space;

typedef struct graph_loop {
    graph_context *context;
    int threads;
    thread_space *spaces;
} graph_loop;

/* Uses fewer threads if their spaces would together be larger than the graph. */
MUST_USE graph_status graph_loop_open(scope *keep, const labelled_graph *graph, graph_loop *out);

typedef void item_visitor(const void *job, int32_t item, thread_space *space);

/* Visits `count` vertices or communities in any order, and then reports that `step` is `done`. */
MUST_USE graph_status graph_loop_run(const graph_loop *loop, int64_t count, item_visitor *visit,
                                     const void *job, const char *step, double done);

/* Turns `count` sizes, which begin at offsets[1], into offsets. */
void offsets_from_sizes(int64_t *offsets, int64_t count);

/* A key that is smaller for a larger weight, which must not be negative. It is its own inverse. */
static inline uint64_t reversed_bits(uint64_t bits) {
    return bits ^ INT64_MAX;
}
