/* Makes networks from lists of edges, and runs a check on a range of generated ones. */
#pragma once

#include "support/arrays.h"

/* View `count` elements on the host. */
static inline graph_array reals_of(const double *values, int64_t count) {
    return graph_array_vector(values, count, GRAPH_FLOAT64, GRAPH_HOST);
}

static inline graph_array integers_of(const int64_t *values, int64_t count) {
    return graph_array_vector(values, count, GRAPH_INT64, GRAPH_HOST);
}

graph_network_options network_options(graph_direction direction, graph_weighting meaning);

/* Calls graph_network_create. Unless `weights` is NULL, it takes the place of the list's own. */
graph_status network_try(graph_context *context, const edge_list *list, const double *weights,
                         graph_network_options options, graph_network **out);

/* These must succeed, and the second frees the list. */
graph_network *network_of(graph_context *context, const edge_list *list, graph_direction direction,
                          graph_weighting meaning);
graph_network *network_consume(graph_context *context, edge_list list, graph_direction direction,
                               graph_weighting meaning);

/* The network that network.h describes, as a dense matrix with NaN where there is no edge. The
 * direction is GRAPH_DIRECTED or GRAPH_UNDIRECTED. The caller frees it. */
double *dense_network(const edge_list *list, graph_direction direction, graph_weighting meaning);

/* A generated network. Only a small one has `dense`. */
typedef struct specimen {
    char name[96];
    int64_t vertices;
    bool directed;
    const graph_network *network;
    const double *dense;
} specimen;

typedef void specimen_check(graph_context *context, const specimen *given);

/* These run a check on directed and undirected networks, with loops, repeats, isolated vertices and
 * each kind of weight. The small ones start from one vertex, and suit a cubic oracle. The large
 * ones have thousands of vertices, and hubs with thousands of edges out or in. */
void check_small_networks(graph_context *context, graph_weighting meaning, specimen_check *check);
void check_large_networks(graph_context *context, graph_weighting meaning, specimen_check *check);

/* Asserts that each value is within `tolerance` times the larger of 1 and the expected value. */
void assert_all_near(const char *name, const double *actual, const double *expected, int64_t count,
                     double tolerance);
