/* The calls that make networks, subgraphs and numberings, and the analytics, as operations. */
#include "support/analytics.h"
#include "support/operations.h"

#include <stdlib.h>

void operands_connect(graph_context *context, operands *given) {
    for (int meaning = 0; meaning <= GRAPH_UNWEIGHTED; meaning++) {
        given->networks[0][meaning] = network_of(context, given->edges, GRAPH_UNDIRECTED, meaning);
        given->networks[1][meaning] = network_of(context, given->edges, GRAPH_DIRECTED, meaning);
    }
}

/* A variant is a graph_weighting and some of these flags. */
enum {
    WEIGHTING = 3,
    DIRECTED = 4,
    FROM_CSR = 8,
    FROM_SOURCES = 16,
    BY_HOPS = 32
};

static graph_status make_network(graph_context *context, const operands *given, int variant,
                                 outcome *made) {
    graph_network_options options = network_options(
        variant & DIRECTED ? GRAPH_AS_LISTED : GRAPH_UNDIRECTED, variant & WEIGHTING);
    return variant & FROM_CSR
               ? graph_network_from_csr(context, given->csr, NULL, &options, &made->network)
               : network_try(context, given->edges, NULL, options, &made->network);
}

/* Only a symmetric pattern has the weights of its two directions compared. */
static graph_status connect_symmetric(graph_context *context, const operands *given, int variant,
                                      outcome *made) {
    graph_network_options options = network_options(GRAPH_DIRECTION_AUTO, variant);
    graph_csr *symmetric = NULL;
    graph_status status = graph_csr_symmetrize(context, given->csr, GRAPH_MERGE_MAX, &symmetric);
    if (status == GRAPH_OK) {
        status = graph_network_from_csr(context, symmetric, NULL, &options, &made->network);
    }
    graph_csr_destroy(symmetric);
    return status;
}

/* A list with repeats, mostly of the first vertices, which include the hubs. */
static graph_array some_vertices(const operands *given) {
    return graph_array_vector(given->labels, given->edges->rows, GRAPH_INT32, GRAPH_HOST);
}

static graph_status take_subgraph(graph_context *context, const operands *given, int variant,
                                  outcome *made) {
    (void)variant;
    graph_array vertices = some_vertices(given);
    return graph_csr_subgraph(context, given->csr, &vertices, &made->csr);
}

static void reserve_results(const operands *given, outcome *made) {
    made->rows = given->edges->rows;
    made->counts = host_new(made->rows, sizeof *made->counts);
    made->weights = host_new(made->rows, sizeof *made->weights);
}

/* An odd multiplier spreads the vertices over all 64 bits, and keeps them distinct. */
static graph_status number_ids(graph_context *context, const operands *given, int variant,
                               outcome *made) {
    const edge_list *edges = given->edges;
    uint64_t *ids = host_new(2 * edges->count, sizeof *ids);
    for (int64_t at = 0; at < edges->count; at++) {
        ids[at] = (uint64_t)edges->from[at] * 0x9e3779b97f4a7c15U;
        ids[edges->count + at] = (uint64_t)edges->to[at] * 0x9e3779b97f4a7c15U;
    }
    graph_array sources = graph_array_vector(ids, edges->count, variant, GRAPH_HOST);
    graph_array targets = graph_array_vector(ids + edges->count, edges->count, variant, GRAPH_HOST);
    graph_array more = some_vertices(given);
    reserve_results(given, made);
    graph_array found = integers_of(made->counts, made->rows);
    graph_numbering *numbering = NULL;
    graph_status status = graph_numbering_create(context, &sources, &targets, &more, &numbering);
    status = status ? status : graph_numbering_find(context, numbering, &more, &found);
    if (status == GRAPH_OK) {
        made->numbering = numbering;
    } else {
        graph_numbering_destroy(numbering);
    }
    free(ids);
    return status;
}

const operation NETWORK_OPERATIONS[] = {
    {"graph_network_create, directed strengths", make_network, DIRECTED | GRAPH_STRENGTHS},
    {"graph_network_create, undirected lengths", make_network, GRAPH_LENGTHS},
    {"graph_network_create, unweighted", make_network, GRAPH_UNWEIGHTED},
    {"graph_network_from_csr, undirected strengths", make_network, FROM_CSR | GRAPH_STRENGTHS},
    {"graph_network_from_csr, directed lengths", make_network, FROM_CSR | DIRECTED | GRAPH_LENGTHS},
    {"graph_network_from_csr, symmetric", connect_symmetric, GRAPH_STRENGTHS},
    {"graph_csr_subgraph", take_subgraph, 0},
    {"graph_numbering_create and _find, signed", number_ids, GRAPH_INT64},
    {"graph_numbering_create and _find, unsigned", number_ids, GRAPH_UINT64},
    {0},
};

static const graph_network *network_for(const operands *given, int variant) {
    return given->networks[(variant & DIRECTED) != 0][variant & WEIGHTING];
}

/* A vertex that has an edge out, if there is any. */
static int64_t some_source(const operands *given) {
    return given->edges->count > 0 ? given->edges->from[given->edges->count - 1] : 0;
}

static graph_status search(graph_context *context, const operands *given, int variant,
                           outcome *made) {
    reserve_results(given, made);
    graph_array distances = reals_of(made->weights, made->rows);
    graph_array parents = integers_of(made->counts, made->rows);
    int64_t reached = 0;
    graph_status status = (variant & BY_HOPS ? graph_breadth_first : graph_shortest_paths)(
        context, network_for(given, variant), some_source(given), &distances, &parents, &reached);
    made->numbers[0] = (double)reached;
    return status;
}

static graph_status look_around(graph_context *context, const operands *given, int variant,
                                outcome *made) {
    reserve_results(given, made);
    graph_array vertices = integers_of(made->counts, made->rows);
    return graph_neighborhood(context, network_for(given, variant), some_source(given), 2,
                              &vertices, &made->rows);
}

static graph_status find_strong(graph_context *context, const operands *given, int variant,
                                outcome *made) {
    return graph_strong_components(context, network_for(given, variant), &made->partition);
}

static graph_status find_cores(graph_context *context, const operands *given, int variant,
                               outcome *made) {
    reserve_results(given, made);
    graph_array cores = integers_of(made->counts, made->rows);
    int64_t max_core = 0;
    graph_status status = graph_cores(context, network_for(given, variant), &cores, &max_core);
    made->numbers[0] = (double)max_core;
    return status;
}

static graph_status count_triangles(graph_context *context, const operands *given, int variant,
                                    outcome *made) {
    reserve_results(given, made);
    graph_array counts = integers_of(made->counts, made->rows);
    graph_array clustering = reals_of(made->weights, made->rows);
    graph_triangle_totals totals = {.size = sizeof totals};
    graph_status status =
        graph_triangles(context, network_for(given, variant), &counts, &clustering, &totals);
    made->numbers[0] = (double)totals.triangles;
    made->numbers[1] = totals.transitivity;
    made->numbers[2] = totals.mean_clustering;
    return status;
}

/* A low damping makes for few iterations, since a test may fail each of their launches in turn. */
static graph_status rank(graph_context *context, const operands *given, int variant,
                         outcome *made) {
    reserve_results(given, made);
    graph_array scores = reals_of(made->weights, made->rows);
    graph_array best = integers_of(made->counts, made->rows);
    graph_array sources = some_vertices(given);
    graph_pagerank_options options = pagerank_defaults();
    options.damping = 0.3;
    options.sources = variant & FROM_SOURCES ? &sources : NULL;
    int64_t iterations = 0;
    graph_status status =
        graph_pagerank(context, network_for(given, variant), &options, &scores, &iterations);
    made->numbers[0] = (double)iterations;
    return status ? status : graph_top_scores(context, &scores, &best);
}

/* A small graph gets exact scores, unless the variant asks for a few sources. */
static graph_status find_betweenness(graph_context *context, const operands *given, int variant,
                                     outcome *made) {
    reserve_results(given, made);
    graph_array scores = reals_of(made->weights, made->rows);
    graph_betweenness_options options = betweenness_defaults();
    options.samples = variant & FROM_SOURCES ? 5 : 100;
    return graph_betweenness(context, network_for(given, variant), &options, &scores, NULL);
}

static graph_status describe_groups(graph_context *context, const operands *given, int bridges,
                                    outcome *made) {
    graph_array labels = some_vertices(given);
    return bridges
               ? graph_bridges_find(context, given->csr, &labels, given->groups, NULL,
                                    &made->bridges)
               : graph_members_find(context, given->csr, &labels, given->groups, &made->members);
}

const operation ANALYTICS_OPERATIONS[] = {
    {"graph_members_find", describe_groups, false},
    {"graph_bridges_find", describe_groups, true},
    {"graph_breadth_first, directed", search, BY_HOPS | DIRECTED | GRAPH_UNWEIGHTED},
    {"graph_breadth_first, undirected", search, BY_HOPS | GRAPH_STRENGTHS},
    {"graph_neighborhood", look_around, DIRECTED | GRAPH_UNWEIGHTED},
    {"graph_shortest_paths, unweighted", search, GRAPH_UNWEIGHTED},
    {"graph_shortest_paths, directed", search, DIRECTED | GRAPH_LENGTHS},
    {"graph_shortest_paths, undirected", search, GRAPH_LENGTHS},
    {"graph_strong_components, directed", find_strong, DIRECTED | GRAPH_UNWEIGHTED},
    {"graph_strong_components, undirected", find_strong, GRAPH_UNWEIGHTED},
    {"graph_cores, directed", find_cores, DIRECTED | GRAPH_LENGTHS},
    {"graph_cores, undirected", find_cores, GRAPH_UNWEIGHTED},
    {"graph_triangles, directed", count_triangles, DIRECTED | GRAPH_STRENGTHS},
    {"graph_triangles, undirected", count_triangles, GRAPH_UNWEIGHTED},
    {"graph_pagerank, unweighted", rank, GRAPH_UNWEIGHTED},
    {"graph_pagerank, personalised", rank, FROM_SOURCES | DIRECTED | GRAPH_STRENGTHS},
    {"graph_betweenness, undirected", find_betweenness, GRAPH_UNWEIGHTED},
    {"graph_betweenness, sampled", find_betweenness, FROM_SOURCES | DIRECTED | GRAPH_UNWEIGHTED},
    {0},
};
