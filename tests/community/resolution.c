/* The default resolution of CPM, and weights of very different sizes. */
#include "support/arrays.h"
#include "support/verdicts.h"

#include <math.h>

static graph_community_options cpm_options(void) {
    graph_community_options options;
    graph_community_options_init(&options, sizeof options);
    options.objective = GRAPH_OBJECTIVE_CPM;
    return options;
}

static graph_partition *find_at(graph_context *context, const graph_csr *graph, double resolution) {
    graph_community_options options = cpm_options();
    options.resolution = resolution;
    graph_partition *found = NULL;
    ASSERT_OK(context, graph_leiden(context, graph, &options, &found));
    return found;
}

BACKEND_TEST(resolution, of_cpm_is_by_default_the_density) {
    graph_csr *club = edges_consume(context, edges_karate_club());
    graph_community_options options = cpm_options();
    graph_partition *found = NULL;
    ASSERT_OK(context, graph_leiden(context, club, &options, &found));
    cr_expect_eq(graph_partition_resolution(found), 78.0 / 561);
    graph_array labels = graph_partition_labels(found);
    graph_partition *chosen = find_at(context, club, 78.0 / 561);
    assert_numbers(context, "by default", labels, graph_partition_labels(chosen));
    graph_partition_destroy(chosen);
    ASSERT_VALID(context, "by default",
                 graph_validate_cpm(context, club, &labels, options.resolution,
                                    graph_partition_quality(found), &report));

    graph_scores *scores = NULL;
    ASSERT_OK(context, graph_score(context, club, &labels, GRAPH_RESOLUTION_DEFAULT, &scores));
    cr_expect_eq(graph_scores_cpm_resolution(scores), 78.0 / 561);
    cr_expect_float_eq(graph_scores_cpm(scores), graph_partition_quality(found), 1e-12);
    cr_expect_eq(graph_scores_modularity(scores), graph_partition_modularity(found));
    graph_scores_destroy(scores);
    graph_partition_destroy(found);

    for (int resolution = 0; resolution <= 1; resolution++) {
        found = find_at(context, club, resolution);
        cr_expect_eq(graph_partition_count(found), resolution == 0 ? 1 : 34);
        graph_partition_destroy(found);
    }
    ASSERT_OK(context, graph_leiden(context, club, NULL, &found));
    cr_expect_eq(graph_partition_resolution(found), 1);
    graph_partition_destroy(found);
    graph_csr_destroy(club);
}

BACKEND_TEST(resolution, density_counts_weights_and_isolated_vertices_but_no_loops) {
    static const float loops[] = {7, 1e25F};
    for (int64_t at = 0; at < COUNT(loops); at++) {
        const edge edges[] = {{0, 1, 2.5F}, {1, 2, 0.5F}, {2, 2, loops[at]}};
        graph_csr *graph = edges_consume(context, edges_listed(4, true, edges, COUNT(edges)));
        graph_partition *found = find_at(context, graph, GRAPH_RESOLUTION_DEFAULT);
        cr_expect_eq(graph_partition_resolution(found), 3.0 / 6);
        graph_partition_destroy(found);
        graph_csr_destroy(graph);
    }
}

/* Two cliques of five joined by an edge, and apart from them one edge of weight 1e20. */
static graph_csr *cliques_beside_a_huge_edge(graph_context *context) {
    edge_list edges = edges_new(12, true);
    for (int64_t vertex = 0; vertex < 10; vertex++) {
        for (int64_t other = vertex - vertex % 5; other < vertex; other++) {
            edges_add(&edges, vertex, other, 1);
        }
    }
    edges_add(&edges, 4, 5, 1);
    edges_add(&edges, 10, 11, 1e20F);
    return edges_consume(context, edges);
}

BACKEND_TEST(resolution, cpm_sees_small_weights_beside_a_huge_one) {
    graph_csr *graph = cliques_beside_a_huge_edge(context);
    graph_partition *found = find_at(context, graph, 2);
    assert_numbers(context, "above the weights", graph_partition_labels(found),
                   NUMBERS(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 0, 0));
    cr_expect_float_eq(graph_partition_quality(found) / 1e20F, 1, 1e-12);
    graph_partition_destroy(found);
    found = find_at(context, graph, 0.5);
    assert_numbers(context, "below the weights", graph_partition_labels(found),
                   NUMBERS(0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2));
    graph_partition_destroy(found);
    graph_csr_destroy(graph);
}

BACKEND_TEST(resolution, scores_and_contractions_keep_small_weights_beside_a_huge_one) {
    graph_csr *graph = cliques_beside_a_huge_edge(context);
    graph_array labels = NUMBERS(0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2);
    graph_scores *scores = NULL;
    ASSERT_OK(context, graph_score(context, graph, &labels, 2, &scores));
    assert_numbers(context, "inside", graph_scores_internal_weights(scores),
                   NUMBERS(10, 10, 1e20F));
    assert_numbers(context, "volumes", graph_scores_volumes(scores), NUMBERS(21, 21, 2 * 1e20F));
    assert_numbers(context, "conductances", graph_scores_conductances(scores),
                   NUMBERS(1.0 / 21, 1.0 / 21, 0));
    graph_scores_destroy(scores);
    graph_csr *groups = NULL;
    ASSERT_OK(context, graph_contract(context, graph, &labels, 4, &groups));
    assert_csr(context, "contracted", groups, NUMBERS(0, 2, 4, 5, 5), NUMBERS(0, 1, 0, 1, 2),
               NUMBERS(10, 1, 1, 10, 1e20F));
    graph_csr_destroy(groups);
    graph_csr_destroy(graph);
}

/* Among so many vertices, even capped weights are too large beside the last one. */
BACKEND_TEST(resolution, cpm_refuses_weights_that_no_scale_can_hold) {
    enum {
        VERTICES = 1 << 18
    };
    edge_list edges = edges_new(VERTICES, true);
    for (int64_t vertex = 2; vertex < VERTICES; vertex++) {
        edges_add(&edges, vertex - 1, vertex, 1e20F);
    }
    edges_add(&edges, 0, 1, 0.3F);
    graph_csr *graph = edges_consume(context, edges);
    graph_community_options options = cpm_options();
    options.resolution = 0.31;
    graph_partition *found = NULL;
    ASSERT_FAILS(context, graph_louvain(context, graph, &options, &found), GRAPH_ERROR_DATA,
                 "range of the weights");
    graph_csr_destroy(graph);
}
