/* Runs each analytic, asserts that it succeeds and that the GraphBLAS reference accepts its result,
 * and returns the result on the host. The caller frees every array. Failures mention `name`. */
#pragma once

#include "support/networks.h"

typedef struct search_tree {
    double *distances; /* or hops, with -1 where a vertex is not reached */
    int64_t *parents;
    int64_t reached;
} search_tree;

search_tree valid_breadth_first(graph_context *context, const char *name,
                                const graph_network *network, int64_t source);
search_tree valid_shortest_paths(graph_context *context, const char *name,
                                 const graph_network *network, int64_t source);
void search_tree_free(search_tree tree);

/* The labels. `count` gets the number of components. */
int64_t *valid_strong_components(graph_context *context, const char *name,
                                 const graph_network *network, int64_t *count);

/* It also asserts that `max_core` is the largest number. */
int64_t *valid_cores(graph_context *context, const char *name, const graph_network *network);

typedef struct triangle_census {
    int64_t *counts;
    double *clustering;
    graph_triangle_totals totals;
} triangle_census;

/* The first of these leaves out the reference, which is slow on a large clique. */
triangle_census take_census(graph_context *context, const graph_network *network);
triangle_census valid_triangles(graph_context *context, const char *name,
                                const graph_network *network);
void triangle_census_free(triangle_census census);

graph_pagerank_options pagerank_defaults(void);
double *valid_pagerank(graph_context *context, const char *name, const graph_network *network,
                       const graph_pagerank_options *options);

graph_betweenness_options betweenness_defaults(void);
double *valid_betweenness(graph_context *context, const char *name, const graph_network *network,
                          const graph_betweenness_options *options);

/* The same for a list of edges, which it frees. On a GPU the scores must also be the CPU's. */
double *betweenness_of_edges(graph_context *context, edge_list list, graph_direction direction,
                             const graph_betweenness_options *options);
