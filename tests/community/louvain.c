/* What Louvain finds. Labels are expected only where the graph leaves no choice. */
#include "support/arrays.h"
#include "support/full_size.h"
#include "support/verdicts.h"

#include <math.h>

static graph_partition *find_valid(graph_context *context, const char *name, const graph_csr *graph,
                                   double resolution, uint64_t seed) {
    graph_community_options options;
    graph_community_options_init(&options, sizeof options);
    options.resolution = resolution;
    options.seed = seed;
    graph_partition *found = NULL;
    ASSERT_OK(context, graph_louvain(context, graph, &options, &found));
    assert_valid_communities(context, name, graph, found, resolution);
    return found;
}

static void assert_finds(graph_context *context, const char *name, edge_list edges,
                         double resolution, graph_array labels, double modularity) {
    graph_csr *graph = edges_consume(context, edges);
    graph_partition *found = find_valid(context, name, graph, resolution, 0);
    assert_numbers(context, name, graph_partition_labels(found), labels);
    cr_assert(fabs(graph_partition_modularity(found) - modularity) < 1e-12, "%s: %.15f", name,
              graph_partition_modularity(found));
    graph_partition_destroy(found);
    graph_csr_destroy(graph);
}

static void check_karate_club(graph_context *context) {
    graph_csr *club = edges_consume(context, edges_karate_club());
    double best = 0;
    for (uint64_t seed = 0; seed < 10; seed++) {
        graph_partition *found = find_valid(context, "karate", club, 1, seed);
        double modularity = graph_partition_modularity(found);
        cr_assert(modularity > 0.39, "seed %d gives only %.7f", (int)seed, modularity);
        best = fmax(best, modularity);
        graph_partition_destroy(found);
    }
    cr_assert(fabs(best - KARATE_OPTIMUM) < 1e-7, "the best of ten seeds is %.7f", best);
    graph_csr_destroy(club);
}

BACKEND_TEST(louvain, finds_the_best_partition_of_small_graphs) {
    graph_array halves = NUMBERS(0, 0, 0, 1, 1, 1);
    assert_finds(context, "two triangles", edges_two_triangles(), 1, halves, 5.0 / 14);
    assert_finds(context, "no resolution", edges_two_triangles(), 0, NUMBERS(0, 0, 0, 0, 0, 0), 1);
    assert_finds(context, "a high resolution", edges_two_triangles(), 49, NUMBERS(0, 1, 2, 3, 4, 5),
                 -8.5);
    edge_list looped = edges_two_triangles();
    edges_add(&looped, 0, 0, 1);
    assert_finds(context, "a self-loop", looped, 1, halves, 0.3671875);
    static const edge square[] = {{0, 1, 1}, {1, 2, 9}, {2, 3, 1}, {3, 0, 9}};
    assert_finds(context, "weights decide", edges_listed(4, true, square, 4), 1,
                 NUMBERS(0, 1, 1, 0), 0.4);
    assert_finds(context, "one edge", edges_listed(2, true, square, 1), 1, NUMBERS(0, 0), 0);
    check_karate_club(context);
}

static void check_last_vertex_is_kept(graph_context *context) {
    edge_list ring = edges_new(1000, false);
    for (int64_t vertex = 0; vertex < 999; vertex++) {
        edges_add(&ring, vertex, (vertex + 1) % 999, 1);
    }
    graph_csr *graph = edges_consume(context, ring);
    graph_partition *found = find_valid(context, "a ring and a lone vertex", graph, 1, 0);
    cr_assert_eq(graph_partition_labels(found).rows, 1000);
    int32_t *labels = host_copy(context, graph_partition_labels(found), GRAPH_INT32);
    cr_assert_eq(labels[999], graph_partition_count(found) - 1);
    free(labels);
    graph_partition_destroy(found);
    graph_csr_destroy(graph);
}

BACKEND_TEST(louvain, labels_every_vertex_even_without_edges) {
    static const edge zeros[] = {{0, 1, 0}, {1, 2, 0}};
    static const edge loops[] = {{0, 0, 1}, {2, 2, 1}};
    graph_array alone = NUMBERS(0, 1, 2);
    assert_finds(context, "no vertices", edges_new(0, false), 1, (graph_array){0}, 0);
    assert_finds(context, "no edges", edges_new(3, false), 1, alone, 0);
    assert_finds(context, "only zeros", edges_listed(3, true, zeros, 2), 1, alone, 0);
    assert_finds(context, "only self-loops", edges_listed(3, true, loops, 2), 1, alone, 0.5);
    check_last_vertex_is_kept(context);
}

BACKEND_TEST(louvain, gives_connected_communities_that_the_reference_scores_alike) {
    static const struct {
        recipe plan;
        double resolution;
    } cases[] = {
        {{"sparse", 3000, 3500, UNWEIGHTED, {0}}, 1},
        {{"hubs that hold communities together", 1500, 900, UNWEIGHTED, {700, 500, 300, 40}}, 1},
        {{"small integers", 1000, 4000, SMALL_INTEGERS, {300}}, 0.2},
        {{"eighths", 1000, 3000, EIGHTHS, {0}}, 25},
        {{"reals", 2000, 9000, REALS, {1100}}, 1.1},
        {{"weights from 1e-30 to 1e30", 800, 3000, EXTREMES, {90}}, 1},
        {{"the highest resolution", 100, 300, REALS, {0}}, 1e12},
    };
    for (int64_t at = 0; at < COUNT(cases); at++) {
        const char *name = cases[at].plan.name;
        graph_csr *graph = edges_consume(context, edges_generate(&cases[at].plan));
        graph_partition *found = find_valid(context, name, graph, cases[at].resolution, at);
        cr_assert(cases[at].resolution > 2 || graph_partition_modularity(found) > 0.4, "%s: %f",
                  name, graph_partition_modularity(found));
        graph_partition_destroy(found);
        graph_csr_destroy(graph);
    }
}

typedef struct patience {
    graph_context *context;
    int reports_left;
} patience;

static void lose_patience(void *user, const char *step, double done) {
    (void)step;
    (void)done;
    patience *left = user;
    if (left->reports_left-- == 0) {
        graph_context_cancel(left->context);
    }
}

/* Each pass reports progress, so a run that would not end is cancelled instead. */
static void assert_ends(graph_context *context, const char *name, edge_list edges, int reports) {
    graph_csr *graph = edges_consume(context, edges);
    graph_community_options options;
    graph_community_options_init(&options, sizeof options);
    options.max_levels = INT32_MAX;
    patience left = {context, reports};
    ASSERT_OK(context, graph_context_set_progress(context, lose_patience, &left));
    graph_partition *found = NULL;
    cr_assert_eq(graph_louvain(context, graph, &options, &found), GRAPH_OK, "%s: %s", name,
                 graph_context_error(context));
    ASSERT_OK(context, graph_context_set_progress(context, NULL, NULL));
    assert_valid_communities(context, name, graph, found, 1);
    graph_partition_destroy(found);
    graph_csr_destroy(graph);
}

BACKEND_TEST(louvain, ends_when_gains_are_tiny_tied_or_absent) {
    assert_ends(context, "no edges", edges_new(5, false), 10);

    edge_list faint = edges_geometric(12);
    edges_scale(&faint, 1e-14F);
    edges_add(&faint, 0, 1, 1);
    assert_ends(context, "gains near 1e-14", faint, 1000);

    /* Vertices that all move at once would swap sides for ever. */
    edge_list bipartite = edges_new(24, false);
    for (int64_t pair = 0; pair < 144; pair++) {
        edges_add(&bipartite, pair / 12, 12 + pair % 12, 1);
    }
    assert_ends(context, "complete bipartite", bipartite, 1000);
}

static void assert_near_planted(graph_context *context, const graph_csr *graph, int64_t groups,
                                double resolution) {
    int64_t vertices = graph_csr_rows(graph);
    graph_community_options options;
    graph_community_options_init(&options, sizeof options);
    options.resolution = resolution;
    graph_partition *found = NULL;
    ASSERT_OK(context, graph_louvain(context, graph, &options, &found));
    int32_t *labels = host_copy(context, graph_partition_labels(found), GRAPH_INT32);
    int32_t *planted = host_new(vertices, sizeof *planted);
    int64_t strays = 0;
    for (int64_t vertex = 0; vertex < vertices; vertex++) {
        planted[vertex] = (int32_t)(vertex % groups);
        strays += labels[vertex] != labels[planted[vertex]];
    }
    graph_array answer = graph_array_vector(planted, vertices, GRAPH_INT32, GRAPH_HOST);
    double best = NAN;
    ASSERT_OK(context, graph_modularity(context, graph, &answer, resolution, &best));
    double shortfall = best - graph_partition_modularity(found);
    int64_t count = graph_partition_count(found);
    /* At a low resolution, joining whole groups costs almost nothing, and igraph joins some too. */
    cr_assert((resolution < 1 ? count <= groups : count == groups) && strays <= vertices / 1000 &&
                  shortfall < 0.01,
              "resolution %g: %lld communities, %lld strays, modularity %g below the planted",
              resolution, (long long)count, (long long)strays, shortfall);
    free(labels);
    free(planted);
    graph_partition_destroy(found);
}

static void assert_recovers(graph_context *context, int64_t vertices, int64_t groups) {
    static const float scales[] = {1e-6F, 1e6F};
    for (int64_t at = 0; at < COUNT(scales); at++) {
        edge_list edges = edges_planted(vertices, groups);
        edges_scale(&edges, scales[at]);
        graph_csr *graph = edges_consume(context, edges);
        assert_near_planted(context, graph, groups, 0.2);
        assert_near_planted(context, graph, groups, 1.1);
        graph_csr_destroy(graph);
    }
}

BACKEND_TEST(large_louvain, recovers_planted_groups_at_any_scale_of_weights) {
    assert_recovers(context, 12000, 20);
}

static void recover_among_millions(graph_context *context) {
    assert_recovers(context, 2000000, 200);
}

FULL_SIZE_TEST(cpu, large_louvain, recovers_groups_among_millions, recover_among_millions)
FULL_SIZE_TEST(cuda, large_louvain, recovers_groups_among_millions, recover_among_millions)
