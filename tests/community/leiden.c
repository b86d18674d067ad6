/* Leiden, and what both methods share beyond one run: CPM, efforts and lists of resolutions. */
#include "support/arrays.h"
#include "support/verdicts.h"

#include <math.h>

typedef graph_status finder(graph_context *context, const graph_csr *graph,
                            const graph_community_options *options, graph_partition **out);

static finder *const METHODS[] = {graph_louvain, graph_leiden};

static graph_community_options options_for(graph_objective objective, double resolution,
                                           graph_effort effort) {
    graph_community_options options;
    graph_community_options_init(&options, sizeof options);
    options.objective = objective;
    options.resolution = resolution;
    options.effort = effort;
    return options;
}

static graph_partition *find_valid(graph_context *context, finder *find, const graph_csr *graph,
                                   graph_community_options options) {
    graph_partition *found = NULL;
    ASSERT_OK(context, find(context, graph, &options, &found));
    graph_array labels = graph_partition_labels(found);
    if (options.objective == GRAPH_OBJECTIVE_MODULARITY) {
        assert_valid_communities(context, "modularity", graph, found, options.resolution);
    } else {
        ASSERT_VALID(context, "CPM",
                     graph_validate_cpm_communities(
                         context, graph, &labels, graph_partition_count(found), options.resolution,
                         graph_partition_quality(found), &report));
    }
    return found;
}

static double quality_of(graph_context *context, finder *find, const graph_csr *graph,
                         graph_community_options options) {
    graph_partition *found = find_valid(context, find, graph, options);
    double quality = graph_partition_quality(found);
    graph_partition_destroy(found);
    return quality;
}

BACKEND_TEST(leiden, gives_connected_communities_that_the_reference_scores_alike) {
    static const recipe plans[] = {
        {"no vertices", 0, 0, UNWEIGHTED, {0}},
        {"no edges", 4, 0, UNWEIGHTED, {0}},
        {"hubs", 1500, 900, UNWEIGHTED, {700, 500, 300, 40}},
        {"dense", 300, 9000, SMALL_INTEGERS, {0}},
        {"reals", 2000, 9000, REALS, {1100}},
        {"weights from 1e-30 to 1e30", 800, 3000, EXTREMES, {90}},
    };
    for (int64_t at = 0; at < COUNT(plans); at++) {
        graph_csr *graph = edges_consume(context, edges_generate(&plans[at]));
        for (graph_objective objective = 0; objective <= GRAPH_OBJECTIVE_CPM; objective++) {
            double quality = quality_of(context, graph_leiden, graph,
                                        options_for(objective, 0.3, GRAPH_EFFORT_DEFAULT));
            cr_expect(plans[at].edges == 0 ? quality == 0 : quality > 0, "%s: %g", plans[at].name,
                      quality);
        }
        graph_csr_destroy(graph);
    }
}

BACKEND_TEST(leiden, at_its_best_finds_the_optimum_of_the_karate_club_from_any_seed) {
    graph_csr *club = edges_consume(context, edges_karate_club());
    graph_community_options options = options_for(GRAPH_OBJECTIVE_MODULARITY, 1, GRAPH_EFFORT_BEST);
    for (options.seed = 0; options.seed < 3; options.seed++) {
        cr_expect_float_eq(quality_of(context, graph_leiden, club, options), KARATE_OPTIMUM, 1e-7);
    }
    graph_csr_destroy(club);
}

/* Modularity joins neighbouring cliques in so long a ring (Fortunato and Barthélemy, 2007). */
BACKEND_TEST(leiden, cpm_has_no_resolution_limit) {
    enum {
        CLIQUES = 60,
        SIZE = 5,
        VERTICES = CLIQUES * SIZE
    };
    edge_list edges = edges_new(VERTICES, false);
    int32_t cliques[VERTICES];
    for (int32_t vertex = 0; vertex < VERTICES; vertex++) {
        cliques[vertex] = vertex / SIZE;
        edges_add(&edges, vertex, (vertex + 1) % VERTICES, 1);
        for (int32_t other = vertex - vertex % SIZE; other < vertex - 1; other++) {
            edges_add(&edges, vertex, other, 1);
        }
    }
    graph_csr *ring = edges_consume(context, edges);
    for (int64_t at = 0; at < COUNT(METHODS); at++) {
        graph_partition *found =
            find_valid(context, METHODS[at], ring,
                       options_for(GRAPH_OBJECTIVE_CPM, 0.25, GRAPH_EFFORT_DEFAULT));
        assert_numbers(context, "cliques", graph_partition_labels(found),
                       HOST_VECTOR(cliques, GRAPH_INT32));
        cr_expect_eq(graph_partition_quality(found), CLIQUES * 10 * (1 - 0.25));
        cr_expect_float_eq(graph_partition_modularity(found), 10.0 / 11 - 1.0 / CLIQUES, 1e-12);
        graph_partition_destroy(found);
        found = find_valid(context, METHODS[at], ring,
                           options_for(GRAPH_OBJECTIVE_MODULARITY, 1, GRAPH_EFFORT_DEFAULT));
        cr_expect_lt(graph_partition_count(found), CLIQUES);
        graph_partition_destroy(found);
    }
    graph_csr_destroy(ring);
}

BACKEND_TEST(leiden, more_effort_finds_better_communities) {
    static const graph_effort efforts[] = {GRAPH_EFFORT_FAST, GRAPH_EFFORT_DEFAULT,
                                           GRAPH_EFFORT_BEST};
    graph_csr *graph = edges_consume(context, edges_geometric(24));
    for (int64_t method = 0; method < COUNT(METHODS); method++) {
        double before = 0;
        for (int64_t at = 0; at < COUNT(efforts); at++) {
            double quality = quality_of(context, METHODS[method], graph,
                                        options_for(GRAPH_OBJECTIVE_MODULARITY, 1, efforts[at]));
            cr_expect_gt(quality, before, "method %d, effort %d", (int)method, efforts[at]);
            before = quality;
        }
    }
    graph_csr_destroy(graph);
}

/* Reichardt and Bornholdt (2006) estimate the optimum at 0.97 / sqrt(mean degree). On such a graph,
 * igraph's Leiden converges to 0.948 / sqrt(mean degree). */
BACKEND_TEST(leiden, cuts_a_random_graph_into_few_parts_near_the_optimum) {
    enum {
        VERTICES = 6000,
        DEGREE = 20
    };
    edge_list edges = edges_new(VERTICES, false);
    uint64_t state = 1;
    for (int64_t made = 0; made < (int64_t)VERTICES * DEGREE / 2; made++) {
        int64_t from = random_below(&state, VERTICES);
        edges_add(&edges, from, random_below(&state, VERTICES), 1);
    }
    graph_csr *graph = edges_consume(context, edges);
    graph_partition *found =
        find_valid(context, graph_leiden, graph,
                   options_for(GRAPH_OBJECTIVE_MODULARITY, 1, GRAPH_EFFORT_DEFAULT));
    cr_expect_leq(graph_partition_count(found), 10);
    cr_expect_gt(graph_partition_modularity(found), 0.95 / sqrt(DEGREE));
    graph_partition_destroy(found);
    graph_csr_destroy(graph);
}

BACKEND_TEST(leiden, each_resolution_of_a_list_gets_what_it_would_alone) {
    static const double resolutions[] = {4, 0.25, 1};
    graph_csr *graph = edges_consume(context, edges_geometric(20));
    graph_array list = HOST_VECTOR(resolutions, GRAPH_FLOAT64);
    graph_community_options options =
        options_for(GRAPH_OBJECTIVE_MODULARITY, 9, GRAPH_EFFORT_DEFAULT);
    options.resolutions = &list;
    graph_partition *all = NULL;
    ASSERT_OK(context, graph_leiden(context, graph, &options, &all));
    cr_assert_eq(graph_partition_resolution_count(all), COUNT(resolutions));
    cr_expect_null(graph_partition_at_resolution(all, COUNT(resolutions)));
    for (int64_t at = 0; at < COUNT(resolutions); at++) {
        const graph_partition *listed = graph_partition_at_resolution(all, at);
        graph_partition *alone = find_valid(
            context, graph_leiden, graph,
            options_for(GRAPH_OBJECTIVE_MODULARITY, resolutions[at], GRAPH_EFFORT_DEFAULT));
        assert_numbers(context, "listed", graph_partition_labels(listed),
                       graph_partition_labels(alone));
        cr_expect_eq(graph_partition_quality(listed), graph_partition_quality(alone));
        cr_expect_eq(graph_partition_resolution(listed), resolutions[at]);
        graph_partition_destroy(alone);
    }
    graph_partition_destroy(all);
    list.rows = 0;
    ASSERT_FAILS(context, graph_leiden(context, graph, &options, &all), GRAPH_ERROR_ARGUMENT,
                 "empty");
    list = NUMBERS(1, -1);
    ASSERT_FAILS(context, graph_leiden(context, graph, &options, &all), GRAPH_ERROR_ARGUMENT,
                 "resolution");
    graph_csr_destroy(graph);
}

/* Louvain keeps such a start, since no single vertex gains by leaving. */
BACKEND_TEST(leiden, splits_a_start_that_joins_two_communities) {
    graph_csr *graph = edges_consume(context, edges_two_triangles());
    graph_array start = NUMBERS(0, 0, 0, 0, 0, 0);
    graph_community_options options =
        options_for(GRAPH_OBJECTIVE_MODULARITY, 1, GRAPH_EFFORT_DEFAULT);
    options.initial = &start;
    cr_expect_float_eq(quality_of(context, graph_leiden, graph, options), 5.0 / 14, 1e-12);
    graph_csr_destroy(graph);
}
