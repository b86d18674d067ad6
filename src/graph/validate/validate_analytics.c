/* Builds the validation requests for the analytics of a network, and for subgraphs. */
#include "graph/centrality/pagerank.h"
#include "graph/centrality/sources.h"
#include "graph/network/network_state.h"
#include "graph/validate/request.h"

#include <graph/validate_analytics.h>

/* A call's arguments. Each call sets only those that it has. */
typedef struct analytics_args {
    reference_topic topic;
    const graph_network *network;
    const void *options;
    int64_t number; /* the source, or the count of components */
    const graph_array *result;
    const graph_array *second; /* the parents, or the clustering */
    const graph_triangle_totals *totals;
} analytics_args;

static graph_status fetch_network(scope *scratch, const graph_network *network,
                                  reference_request *out) {
    TRY(network_check(scratch->context, network));
    graph_array offsets = graph_network_offsets(network);
    graph_array indices = graph_network_indices(network);
    graph_array weights = graph_network_weights(network);
    out->input = (reference_matrix){.cols = graph_network_vertices(network),
                                    .undirected = !graph_network_is_directed(network)};
    TRY(request_fetch_csr_arrays(scratch, (claimed_csr){&offsets, &indices, NULL}, &out->input));
    bool reads_weights = out->topic == REFERENCE_PAGERANK || out->topic == REFERENCE_SHORTEST_PATHS;
    if (!weights.data || !reads_weights) {
        return GRAPH_OK;
    }
    return request_fetch(scratch, &weights, -1, GRAPH_FLOAT64, "weights", &out->analytics.weights);
}

/* The library checks the sources, but the reference gets them as the caller listed them. */
static graph_status fetch_teleports(scope *scratch, const graph_pagerank_options *options,
                                    reference_request *out) {
    reference_analytics *walk = &out->analytics;
    source_list checked;
    TRY(sources_read(scratch, out->input.rows, options->sources, options->source_weights,
                     &checked));
    walk->chosen_count = options->sources->rows;
    TRY(request_fetch(scratch, options->sources, -1, GRAPH_INT32, "sources", &walk->chosen));
    return options->source_weights
               ? request_fetch(scratch, options->source_weights, -1, GRAPH_FLOAT64,
                               "source_weights", &walk->chosen_weights)
               : GRAPH_OK;
}

static graph_status fetch_pagerank(scope *scratch, const analytics_args *given,
                                   reference_request *out) {
    graph_context *context = scratch->context;
    graph_pagerank_options options;
    TRY(pagerank_read_options(context, given->options, &options));
    if (graph_network_weighting(given->network) == GRAPH_LENGTHS) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "PageRank is not defined for lengths; make the network with GRAPH_STRENGTHS");
    }
    out->analytics.damping = options.damping;
    out->analytics.iterations = options.iterations;
    TRY(options.sources ? fetch_teleports(scratch, &options, out) : GRAPH_OK);
    return request_fetch(scratch, given->result, out->input.rows, GRAPH_FLOAT64, "scores",
                         &out->analytics.reals);
}

static graph_status fetch_betweenness(scope *scratch, const analytics_args *given,
                                      reference_request *out) {
    graph_betweenness_options options;
    graph_betweenness_options_init(&options, sizeof options);
    TRY(sized_struct_read(scratch->context, given->options, &options, sizeof options));
    out->analytics.count_pairs = options.count_pairs != 0;
    /* Which sources a seed stands for is an input of the check, so the library chooses them. */
    source_list sources;
    TRY(betweenness_choose_sources(scratch, out->input.rows, &options, &sources));
    out->analytics.chosen = sources.vertices;
    out->analytics.chosen_count = sources.count;
    return request_fetch(scratch, given->result, out->input.rows, GRAPH_FLOAT64, "scores",
                         &out->analytics.reals);
}

static graph_status fetch_search(scope *scratch, const analytics_args *given,
                                 reference_request *out) {
    reference_analytics *search = &out->analytics;
    int64_t vertices = out->input.rows;
    search->source = given->number;
    TRY(network_check_vertex(scratch->context, given->network, search->source, "source"));
    if (given->second) {
        TRY(request_fetch(scratch, given->second, vertices, GRAPH_INT64, "parents",
                          &search->parents));
    }
    if (out->topic == REFERENCE_BREADTH_FIRST) {
        return request_fetch(scratch, given->result, vertices, GRAPH_INT64, "hops",
                             &search->counts);
    }
    if (graph_network_weighting(given->network) == GRAPH_STRENGTHS) {
        return FAIL(scratch->context, GRAPH_ERROR_ARGUMENT,
                    "paths are not defined for strengths; make the network with GRAPH_LENGTHS");
    }
    return request_fetch(scratch, given->result, vertices, GRAPH_FLOAT64, "distances",
                         &search->reals);
}

static graph_status fetch_triangles(scope *scratch, const analytics_args *given,
                                    reference_request *out) {
    reference_analytics *claim = &out->analytics;
    if (!given->result && !given->second && !given->totals) {
        return FAIL(scratch->context, GRAPH_ERROR_ARGUMENT,
                    "there is nothing to check; give `counts`, `clustering` or `totals`");
    }
    if (given->result) {
        TRY(request_fetch(scratch, given->result, out->input.rows, GRAPH_INT64, "counts",
                          &claim->counts));
    }
    if (given->second) {
        TRY(request_fetch(scratch, given->second, out->input.rows, GRAPH_FLOAT64, "clustering",
                          &claim->reals));
    }
    graph_triangle_totals totals = {.size = sizeof totals};
    TRY(sized_struct_read(scratch->context, given->totals, &totals, sizeof totals));
    claim->has_totals = given->totals != NULL;
    claim->triangles = totals.triangles;
    claim->transitivity = totals.transitivity;
    claim->mean_clustering = totals.mean_clustering;
    return GRAPH_OK;
}

static graph_status read_request(scope *scratch, const void *args, reference_request *out) {
    const analytics_args *given = args;
    out->topic = given->topic;
    TRY(fetch_network(scratch, given->network, out));
    switch (out->topic) {
    case REFERENCE_PAGERANK:
        return fetch_pagerank(scratch, given, out);
    case REFERENCE_BETWEENNESS:
        return fetch_betweenness(scratch, given, out);
    case REFERENCE_TRIANGLES:
        return fetch_triangles(scratch, given, out);
    case REFERENCE_CORES:
        return request_fetch(scratch, given->result, out->input.rows, GRAPH_INT64, "cores",
                             &out->analytics.counts);
    case REFERENCE_STRONG_COMPONENTS:
        out->groups = given->number;
        return request_fetch(scratch, given->result, out->input.rows, GRAPH_INT64, "labels",
                             &out->labels);
    default:
        return fetch_search(scratch, given, out);
    }
}

graph_status graph_validate_pagerank(graph_context *context, const graph_network *network,
                                     const graph_pagerank_options *options,
                                     const graph_array *scores, graph_validation *report) {
    analytics_args given = {REFERENCE_PAGERANK, network, .options = options, .result = scores};
    return request_validate(context, read_request, &given, report);
}

graph_status graph_validate_breadth_first(graph_context *context, const graph_network *network,
                                          int64_t source, const graph_array *hops,
                                          const graph_array *parents, graph_validation *report) {
    analytics_args given = {REFERENCE_BREADTH_FIRST, network, .number = source, .result = hops,
                            .second = parents};
    return request_validate(context, read_request, &given, report);
}

graph_status graph_validate_shortest_paths(graph_context *context, const graph_network *network,
                                           int64_t source, const graph_array *distances,
                                           const graph_array *parents, graph_validation *report) {
    analytics_args given = {REFERENCE_SHORTEST_PATHS, network, .number = source,
                            .result = distances, .second = parents};
    return request_validate(context, read_request, &given, report);
}

graph_status graph_validate_strong_components(graph_context *context, const graph_network *network,
                                              const graph_array *labels, int64_t count,
                                              graph_validation *report) {
    analytics_args given = {REFERENCE_STRONG_COMPONENTS, network, .number = count,
                            .result = labels};
    return request_validate(context, read_request, &given, report);
}

graph_status graph_validate_cores(graph_context *context, const graph_network *network,
                                  const graph_array *cores, graph_validation *report) {
    analytics_args given = {REFERENCE_CORES, network, .result = cores};
    return request_validate(context, read_request, &given, report);
}

graph_status graph_validate_triangles(graph_context *context, const graph_network *network,
                                      const graph_array *counts, const graph_array *clustering,
                                      const graph_triangle_totals *totals,
                                      graph_validation *report) {
    analytics_args given = {REFERENCE_TRIANGLES, network, .result = counts, .second = clustering,
                            .totals = totals};
    return request_validate(context, read_request, &given, report);
}

graph_status graph_validate_betweenness(graph_context *context, const graph_network *network,
                                        const graph_betweenness_options *options,
                                        const graph_array *scores, graph_validation *report) {
    analytics_args given = {REFERENCE_BETWEENNESS, network, .options = options, .result = scores};
    return request_validate(context, read_request, &given, report);
}

typedef struct subgraph_args {
    const graph_csr *graph;
    const graph_array *vertices;
    claimed_csr result;
} subgraph_args;

static graph_status read_subgraph(scope *scratch, const void *args, reference_request *out) {
    const subgraph_args *given = args;
    out->topic = REFERENCE_SUBGRAPH;
    TRY(csr_check_graph(scratch->context, given->graph));
    TRY(request_fetch_csr(scratch, given->graph, &out->input));
    int32_t *in_range = NULL;
    TRY(request_fetch(scratch, given->vertices, -1, GRAPH_INT32, "vertices",
                      &out->analytics.chosen));
    TRY(store_import_indices(scratch, given->vertices, out->input.rows, true, "vertices",
                             &in_range));
    out->analytics.chosen_count = given->vertices->rows;
    return request_fetch_csr_arrays(scratch, given->result, &out->result);
}

graph_status graph_validate_subgraph(graph_context *context, const graph_csr *graph,
                                     const graph_array *vertices, const graph_array *offsets,
                                     const graph_array *indices, const graph_array *values,
                                     graph_validation *report) {
    subgraph_args given = {graph, vertices, {offsets, indices, values}};
    return request_validate(context, read_subgraph, &given, report);
}
