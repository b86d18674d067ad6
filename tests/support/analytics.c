#include "support/analytics.h"

#include "support/verdicts.h"

#include <math.h>
#include <stdlib.h>

static search_tree valid_search(graph_context *context, const char *name,
                                const graph_network *network, int64_t source, bool by_hops) {
    int64_t vertices = graph_network_vertices(network);
    search_tree tree = {host_new(vertices, sizeof(double)), host_new(vertices, sizeof(int64_t)), 0};
    graph_array distances = reals_of(tree.distances, vertices);
    graph_array parents = integers_of(tree.parents, vertices);
    ASSERT_OK(context, (by_hops ? graph_breadth_first : graph_shortest_paths)(
                           context, network, source, &distances, &parents, &tree.reached));
    ASSERT_VALID(context, name,
                 (by_hops ? graph_validate_breadth_first : graph_validate_shortest_paths)(
                     context, network, source, &distances, &parents, &report));
    int64_t reached = 0;
    for (int64_t vertex = 0; vertex < vertices; vertex++) {
        reached += tree.distances[vertex] >= 0 && isfinite(tree.distances[vertex]);
    }
    cr_assert_eq(tree.reached, reached, "%s: the count of the vertices that are reached", name);
    return tree;
}

search_tree valid_breadth_first(graph_context *context, const char *name,
                                const graph_network *network, int64_t source) {
    return valid_search(context, name, network, source, true);
}

search_tree valid_shortest_paths(graph_context *context, const char *name,
                                 const graph_network *network, int64_t source) {
    return valid_search(context, name, network, source, false);
}

void search_tree_free(search_tree tree) {
    free(tree.distances);
    free(tree.parents);
}

int64_t *valid_strong_components(graph_context *context, const char *name,
                                 const graph_network *network, int64_t *count) {
    graph_partition *components = NULL;
    ASSERT_OK(context, graph_strong_components(context, network, &components));
    graph_array labels = graph_partition_labels(components);
    *count = graph_partition_count(components);
    ASSERT_VALID(context, name,
                 graph_validate_strong_components(context, network, &labels, *count, &report));
    int64_t *copy = host_copy(context, labels, GRAPH_INT64);
    graph_partition_destroy(components);
    return copy;
}

int64_t *valid_cores(graph_context *context, const char *name, const graph_network *network) {
    int64_t vertices = graph_network_vertices(network);
    int64_t *numbers = host_new(vertices, sizeof *numbers);
    graph_array cores = integers_of(numbers, vertices);
    int64_t max_core = -1;
    ASSERT_OK(context, graph_cores(context, network, &cores, &max_core));
    ASSERT_VALID(context, name, graph_validate_cores(context, network, &cores, &report));
    int64_t largest = 0;
    for (int64_t vertex = 0; vertex < vertices; vertex++) {
        largest = numbers[vertex] > largest ? numbers[vertex] : largest;
    }
    cr_assert_eq(max_core, largest, "%s: the largest core number", name);
    return numbers;
}

triangle_census take_census(graph_context *context, const graph_network *network) {
    int64_t vertices = graph_network_vertices(network);
    triangle_census census = {host_new(vertices, sizeof(int64_t)),
                              host_new(vertices, sizeof(double)),
                              {.size = sizeof census.totals}};
    graph_array counts = integers_of(census.counts, vertices);
    graph_array clustering = reals_of(census.clustering, vertices);
    ASSERT_OK(context, graph_triangles(context, network, &counts, &clustering, &census.totals));
    return census;
}

triangle_census valid_triangles(graph_context *context, const char *name,
                                const graph_network *network) {
    triangle_census census = take_census(context, network);
    graph_array counts = integers_of(census.counts, graph_network_vertices(network));
    graph_array clustering = reals_of(census.clustering, counts.rows);
    ASSERT_VALID(
        context, name,
        graph_validate_triangles(context, network, &counts, &clustering, &census.totals, &report));
    return census;
}

void triangle_census_free(triangle_census census) {
    free(census.counts);
    free(census.clustering);
}

graph_pagerank_options pagerank_defaults(void) {
    graph_pagerank_options options;
    graph_pagerank_options_init(&options, sizeof options);
    return options;
}

double *valid_pagerank(graph_context *context, const char *name, const graph_network *network,
                       const graph_pagerank_options *options) {
    int64_t vertices = graph_network_vertices(network);
    double *values = host_new(vertices, sizeof *values);
    graph_array scores = reals_of(values, vertices);
    ASSERT_OK(context, graph_pagerank(context, network, options, &scores, NULL));
    ASSERT_VALID(context, name,
                 graph_validate_pagerank(context, network, options, &scores, &report));
    return values;
}

graph_betweenness_options betweenness_defaults(void) {
    graph_betweenness_options options;
    graph_betweenness_options_init(&options, sizeof options);
    return options;
}

double *valid_betweenness(graph_context *context, const char *name, const graph_network *network,
                          const graph_betweenness_options *options) {
    int64_t vertices = graph_network_vertices(network);
    double *values = host_new(vertices, sizeof *values);
    graph_array scores = reals_of(values, vertices);
    ASSERT_OK(context, graph_betweenness(context, network, options, &scores, NULL));
    ASSERT_VALID(context, name,
                 graph_validate_betweenness(context, network, options, &scores, &report));
    return values;
}

double *betweenness_of_edges(graph_context *context, edge_list list, graph_direction direction,
                             const graph_betweenness_options *options) {
    graph_network *network = network_of(context, &list, direction, GRAPH_UNWEIGHTED);
    double *scores = valid_betweenness(context, "listed edges", network, options);
    graph_network_destroy(network);
    if (!is_on_cpu(context)) {
        graph_context *cpu = open_context("cpu");
        network = network_of(cpu, &list, direction, GRAPH_UNWEIGHTED);
        graph_array expected = reals_of(host_new(list.rows, sizeof(double)), list.rows);
        ASSERT_OK(cpu, graph_betweenness(cpu, network, options, &expected, NULL));
        assert_numbers(cpu, "beside the CPU", reals_of(scores, list.rows), expected);
        free(expected.data);
        graph_network_destroy(network);
        close_context(cpu);
    }
    edges_free(&list);
    return scores;
}
