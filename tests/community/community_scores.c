/* The scores of each community and their totals, against values worked out from the definitions. */
#include "io/files.h"
#include "support/arrays.h"
#include "support/operations.h"
#include "support/verdicts.h"

#include <math.h>

TestSuite(community_scores_cpu, .fini = scratch_remove);
TestSuite(community_scores_cuda, .fini = scratch_remove);

/* Frees the list of edges. */
static graph_scores *score_of(graph_context *context, edge_list edges, graph_array labels,
                              double resolution) {
    graph_csr *graph = edges_consume(context, edges);
    graph_scores *scores = NULL;
    ASSERT_OK(context, graph_score(context, graph, &labels, resolution, &scores));
    graph_csr_destroy(graph);
    return scores;
}

static void assert_close(const char *name, double actual, double expected) {
    cr_assert(isnan(expected) ? isnan(actual) : fabs(actual - expected) < 1e-12,
              "%s is %.17g, not %.17g", name, actual, expected);
}

static void assert_totals(const graph_scores *scores, double modularity, double cpm,
                          double coverage) {
    assert_close("modularity", graph_scores_modularity(scores), modularity);
    assert_close("CPM", graph_scores_cpm(scores), cpm);
    assert_close("coverage", graph_scores_coverage(scores), coverage);
}

static void assert_conductances(const graph_scores *scores, graph_array expected) {
    const double *actual = graph_scores_conductances(scores).data;
    cr_assert_eq(graph_scores_count(scores), expected.rows);
    for (int64_t group = 0; group < expected.rows; group++) {
        assert_close("a conductance", actual[group], ((const double *)expected.data)[group]);
    }
}

BACKEND_TEST(community_scores, gives_the_known_values) {
    static const double cases[][3] = {{1, 5.0 / 14, 0}, {0.5, 17.0 / 28, 3}, {2, -1.0 / 7, -6}};
    for (int64_t at = 0; at < COUNT(cases); at++) {
        graph_scores *scores =
            score_of(context, edges_two_triangles(), NUMBERS(0, 0, 0, 1, 1, 1), cases[at][0]);
        assert_totals(scores, cases[at][1], cases[at][2], 6.0 / 7);
        assert_conductances(scores, NUMBERS(1.0 / 7, 1.0 / 7));
        assert_numbers(context, "components", graph_scores_components(scores), NUMBERS(1, 1));
        graph_scores_destroy(scores);
    }
}

BACKEND_TEST(community_scores, counts_a_loop_once_inside_and_twice_in_the_volume) {
    edge_list edges = edges_two_triangles();
    edges_add(&edges, 0, 0, 1);
    graph_scores *scores = score_of(context, edges, NUMBERS(0, 0, 0, 1, 1, 1), 1);
    assert_totals(scores, 0.3671875, 1, 7.0 / 8);
    assert_numbers(context, "inside", graph_scores_internal_weights(scores), NUMBERS(4, 3));
    assert_numbers(context, "volumes", graph_scores_volumes(scores), NUMBERS(9, 7));
    assert_conductances(scores, NUMBERS(1.0 / 7, 1.0 / 7));
    graph_scores_destroy(scores);
}

/* A stored zero does not join 3 to 4. */
BACKEND_TEST(community_scores, keeps_gapped_labels_and_finds_split_communities) {
    static const edge path[] = {{0, 1, 0.5F}, {1, 2, 0.25F}, {2, 3, 1.25F}, {3, 4, 0}};
    graph_scores *scores = score_of(context, edges_listed(6, true, path, COUNT(path)),
                                    NUMBERS(900, -7, 900, 900, 900, 3), 0.25);
    assert_totals(scores, 0.625 - 0.25 * (3.25 * 3.25 + 0.75 * 0.75) / 16, 1.25 - 0.25 * 6, 0.625);
    assert_numbers(context, "labels", graph_scores_labels(scores), NUMBERS(900, -7, 3));
    assert_numbers(context, "sizes", graph_scores_sizes(scores), NUMBERS(4, 1, 1));
    assert_numbers(context, "inside", graph_scores_internal_weights(scores), NUMBERS(1.25, 0, 0));
    assert_numbers(context, "volumes", graph_scores_volumes(scores), NUMBERS(3.25, 0.75, 0));
    assert_numbers(context, "components", graph_scores_components(scores), NUMBERS(3, 1, 1));
    assert_conductances(scores, NUMBERS(1, 1, NAN));
    graph_scores_destroy(scores);
}

BACKEND_TEST(community_scores, takes_one_community_no_edges_and_no_vertices) {
    graph_scores *scores = score_of(context, edges_two_triangles(), NUMBERS(7, 7, 7, 7, 7, 7), 1);
    assert_totals(scores, 0, 7 - 15, 1);
    assert_conductances(scores, NUMBERS(NAN));
    graph_scores_destroy(scores);

    scores = score_of(context, edges_new(3, false), NUMBERS(0, 1, 1), 2);
    assert_totals(scores, 0, -2, NAN);
    assert_conductances(scores, NUMBERS(NAN, NAN));
    assert_numbers(context, "volumes", graph_scores_volumes(scores), NUMBERS(0, 0));
    assert_numbers(context, "components", graph_scores_components(scores), NUMBERS(2, 1));
    graph_scores_destroy(scores);

    graph_array none = graph_array_vector(NULL, 0, GRAPH_INT32, GRAPH_HOST);
    scores = score_of(context, edges_new(0, false), none, 1);
    assert_totals(scores, 0, 0, NAN);
    cr_assert_eq(graph_scores_count(scores), 0);
    graph_scores_destroy(scores);
}

/* The reference has only modularity, which the rows must add up to. */
BACKEND_TEST(community_scores, agrees_with_the_reference) {
    static const recipe plans[] = {
        {"small integers", 1000, 1200, SMALL_INTEGERS, {300, 33}},
        {"reals", 1500, 9000, REALS, {1100}},
        {"extremes", 600, 2500, EXTREMES, {90}},
    };
    for (int64_t at = 0; at < COUNT(plans); at++) {
        edge_list edges = edges_generate(&plans[at]);
        operands given = operands_new(context, &edges);
        graph_array labels = graph_array_vector(given.labels, edges.rows, GRAPH_INT32, GRAPH_HOST);
        graph_scores *scores = NULL;
        ASSERT_OK(context, graph_score(context, given.csr, &labels, 1, &scores));
        const double *inside = graph_scores_internal_weights(scores).data;
        const double *volumes = graph_scores_volumes(scores).data;
        double total = 0;
        double coverage = 0;
        double squares = 0;
        for (int64_t group = 0; group < graph_scores_count(scores); group++) {
            total += volumes[group];
            coverage += 2 * inside[group];
            squares += volumes[group] * volumes[group];
        }
        double modularity = coverage / total - squares / (total * total);
        assert_close("modularity", graph_scores_modularity(scores), modularity);
        assert_close("coverage", graph_scores_coverage(scores), coverage / total);
        ASSERT_VALID(
            context, plans[at].name,
            graph_validate_modularity(context, given.csr, &labels, 1, modularity, &report));
        graph_scores_destroy(scores);
        operands_free(&given);
        edges_free(&edges);
    }
}

BACKEND_TEST(community_scores, writes_labels_as_numbers_unless_it_has_their_classes) {
    static const uint64_t huge[] = {UINT64_MAX, UINT64_MAX, 0};
    static const edge heavy[] = {{0, 1, 100000}};
    graph_scores *scores =
        score_of(context, edges_listed(3, true, heavy, 1), HOST_VECTOR(huge, GRAPH_UINT64), 1);
    const char *path = scratch_path("scores.csv");
    ASSERT_OK(context, graph_scores_write(context, path, scores, NULL));
    graph_table *classless = NULL;
    ASSERT_OK(context, graph_table_read(context, "datasets/karate.mtx", NULL, &classless));
    ASSERT_FAILS(context, graph_scores_write(context, path, scores, classless),
                 GRAPH_ERROR_ARGUMENT, "none of the 0 `classes`");
    ASSERT_FAILS(context, graph_scores_write(context, path, NULL, NULL), GRAPH_ERROR_ARGUMENT,
                 "`scores`");
    cr_assert_str_eq(read_bytes(path, NULL),
                     "community,size,internal_weight,volume,conductance,connected\n"
                     "18446744073709551615,2,100000,200000,nan,true\n0,1,0,0,nan,true\n");
    graph_table_destroy(classless);
    graph_scores_destroy(scores);
}

BACKEND_TEST(community_scores, refuses_bad_arguments) {
    static const edge negative[] = {{0, 1, -1}};
    graph_csr *graph = edges_consume(context, edges_two_triangles());
    graph_array two = NUMBERS(0, 1);
    graph_array six = NUMBERS(0, 0, 0, 1, 1, 1);
    graph_scores *scores = NULL;
    ASSERT_FAILS(context, graph_score(context, graph, &two, 1, &scores), GRAPH_ERROR_ARGUMENT,
                 "`labels`");
    ASSERT_FAILS(context, graph_score(context, graph, NULL, 1, &scores), GRAPH_ERROR_ARGUMENT,
                 "`labels`");
    ASSERT_FAILS(context, graph_score(context, graph, &six, NAN, &scores), GRAPH_ERROR_ARGUMENT,
                 "resolution");
    ASSERT_FAILS(context, graph_score(context, graph, &six, 1, NULL), GRAPH_ERROR_ARGUMENT,
                 "`out`");
    graph_csr_destroy(graph);
    graph = edges_consume(context, edges_listed(2, true, negative, 1));
    ASSERT_FAILS(context, graph_score(context, graph, &two, 1, &scores), GRAPH_ERROR_DATA,
                 "negative");
    graph_csr_destroy(graph);
    cr_assert_null(scores);
    assert_totals(NULL, NAN, NAN, NAN);
    cr_assert(graph_scores_count(NULL) == 0 && graph_scores_labels(NULL).rows == 0);
}
