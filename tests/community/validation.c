/* Validation notices each kind of damage to communities, components and a contraction. */
#include "support/arrays.h"
#include "support/verdicts.h"

#include <math.h>

/* The graph is two joined triangles and the isolated vertex 6. */

static void check_communities(graph_context *context, const graph_csr *graph) {
    const struct {
        graph_array labels;
        int64_t count;
        double modularity;
        const char *words;
    } cases[] = {
        {NUMBERS(0, 0, 0, 1, 1, 1, 2), 3, 5.0 / 14, NULL},
        {NUMBERS(0, 0, 0, 1, 1, 1, 2), 3, 5.0 / 14 + 1e-8, "modularity"},
        {NUMBERS(0, 0, 0, 1, 1, 1, 2), 3, NAN, "modularity"},
        {NUMBERS(0, 0, 0, 0, 1, 1, 2), 3, 5.0 / 14, "modularity"},
        {NUMBERS(0, 0, 0, 1, 1, 1, 0), 2, 5.0 / 14, "group 0 is not connected"},
        /* The ends of group 0 are joined, but only through group 1. */
        {NUMBERS(0, 0, 1, 1, 0, 0, 2), 3, -4.0 / 49, "no path from vertex 0 to 4"},
        {NUMBERS(0, 0, 0, 1, 1, 1, 3), 4, 5.0 / 14, "no vertex has the label 2"},
        {NUMBERS(0, 0, 0, 1, 1, 1, 2), 4, 5.0 / 14, "no vertex has the label 3"},
        {NUMBERS(0, 0, 0, 1, 1, 1, 2), 2, 5.0 / 14, "vertex 6 has the label 2"},
        {NUMBERS(0, 0, 0, 1, 1, 1, -1), 3, 5.0 / 14, "vertex 6 has the label -1"},
        {NUMBERS(0, 0, 0, 1, 1, 1, 2), INT64_MAX, 5.0 / 14, "7 vertices cannot form"},
        {NUMBERS(1, 1, 1, 0, 0, 0, 2), 3, 5.0 / 14, "0 and 1 are out of order"},
        {NUMBERS(0, 0, 0, 2, 2, 2, 1), 3, 5.0 / 14, "1 and 2 are out of order"},
    };
    for (int64_t at = 0; at < COUNT(cases); at++) {
        ASSERT_VERDICT(context, "communities",
                       graph_validate_communities(context, graph, &cases[at].labels,
                                                  cases[at].count, 1, cases[at].modularity,
                                                  &report),
                       cases[at].words);
    }
    ASSERT_VERDICT(
        context, "another resolution",
        graph_validate_modularity(context, graph, &cases[0].labels, 2, 5.0 / 14, &report),
        "these labels have -0.142857");
}

/* Each triangle has 3 edges and 3 pairs, and the two together have 7 and 15. */
static void check_cpm(graph_context *context, const graph_csr *graph) {
    const struct {
        graph_array labels;
        int64_t count;
        double resolution;
        double cpm;
        const char *words;
    } cases[] = {
        {NUMBERS(0, 0, 0, 1, 1, 1, 2), 3, 0.5, 3, NULL},
        {NUMBERS(0, 0, 0, 1, 1, 1, 2), 3, 1, 0, NULL},
        {NUMBERS(0, 0, 0, 1, 1, 1, 2), 3, 1e12, 6 - 6e12, NULL},
        {NUMBERS(0, 0, 0, 0, 0, 0, 1), 2, 0.1, 5.5, NULL},
        {NUMBERS(0, 1, 2, 3, 4, 5, 6), 7, 1e12, 0, NULL},
        {NUMBERS(0, 1, 2, 3, 4, 5, 6), 7, 1e12, 1e-9, "the CPM is given as 1e-09"},
        {NUMBERS(0, 0, 0, 1, 1, 1, 2), 3, 0.5, 3 + 1e-7, "these labels have 3"},
        {NUMBERS(0, 0, 0, 1, 1, 1, 2), 3, 0.5, NAN, "CPM"},
        {NUMBERS(0, 0, 0, 1, 1, 1, 2), 3, 0.25, 3, "these labels have 4.5"},
        {NUMBERS(0, 0, 0, 1, 1, 1, 2), 3, 1, 5.0 / 14, "these labels have 0"},
        {NUMBERS(0, 0, 0, 0, 1, 1, 2), 3, 0.5, 3, "these labels have 1.5"},
        {NUMBERS(0, 0, 0, 1, 1, 1, 0), 2, 0.5, 1.5, "group 0 is not connected"},
        {NUMBERS(1, 1, 1, 0, 0, 0, 2), 3, 0.5, 3, "0 and 1 are out of order"},
        {NUMBERS(0, 0, 0, 1, 1, 1, 3), 4, 0.5, 3, "no vertex has the label 2"},
    };
    for (int64_t at = 0; at < COUNT(cases); at++) {
        ASSERT_VERDICT(context, "CPM",
                       graph_validate_cpm_communities(context, graph, &cases[at].labels,
                                                      cases[at].count, cases[at].resolution,
                                                      cases[at].cpm, &report),
                       cases[at].words);
    }
    graph_array any = NUMBERS(-7, -7, -7, 90, 90, 90, -7);
    ASSERT_VALID(context, "any labels",
                 graph_validate_cpm(context, graph, &any, 0.5, 1.5, &report));
    ASSERT_VERDICT(context, "any labels", graph_validate_cpm(context, graph, &any, 0.5, 3, &report),
                   "these labels have 1.5");
}

static void check_components(graph_context *context, const graph_csr *graph) {
    const struct {
        graph_array labels;
        int64_t count;
        const char *words;
    } cases[] = {
        {NUMBERS(0, 0, 0, 0, 0, 0, 1), 2, NULL},
        {NUMBERS(0, 0, 0, 1, 1, 1, 2), 3, "0 and 3 are connected"},
        {NUMBERS(0, 0, 0, 0, 0, 0, 0), 1, "no path from vertex 0 to 6"},
        {NUMBERS(1, 1, 1, 1, 1, 1, 0), 2, "out of order"},
        {NUMBERS(0, 0, 0, 0, 0, 0, 2), 2, "vertex 6 has the label 2"},
    };
    for (int64_t at = 0; at < COUNT(cases); at++) {
        ASSERT_VERDICT(
            context, "components",
            graph_validate_components(context, graph, &cases[at].labels, cases[at].count, &report),
            cases[at].words);
    }
}

static void check_contraction(graph_context *context, const graph_csr *graph) {
    const struct {
        csr_arrays claim;
        const char *words;
    } cases[] = {
        {{NUMBERS(0, 2, 4, 4), NUMBERS(0, 1, 0, 1), NUMBERS(3, 1, 1, 3)}, NULL},
        {{NUMBERS(0, 2, 4, 4), NUMBERS(0, 1, 0, 1), NUMBERS(6, 1, 1, 6)}, "(0, 0) is 6, not 3"},
        {{NUMBERS(0, 2, 4, 4), NUMBERS(0, 1, 0, 1), NUMBERS(3, 1, 1.000001, 3)}, "(1, 0) is"},
        {{NUMBERS(0, 2, 3, 3), NUMBERS(0, 1, 1), NUMBERS(3, 1, 3)}, "offset 2 is 3, not 4"},
    };
    graph_array labels = NUMBERS(0, 0, 0, 1, 1, 1, 2);
    for (int64_t at = 0; at < COUNT(cases); at++) {
        ASSERT_VERDICT(context, "contraction",
                       graph_validate_contraction(context, graph, &labels, 3,
                                                  CSR_ARGUMENTS(cases[at].claim), &report),
                       cases[at].words);
    }
    graph_validation report = {.size = sizeof report};
    ASSERT_FAILS(context,
                 graph_validate_contraction(context, graph, &labels, 2,
                                            CSR_ARGUMENTS(cases[0].claim), &report),
                 GRAPH_ERROR_DATA, "element 6 of `labels`");
}

BACKEND_TEST(community_validation, passes_right_results_and_names_the_damage_in_others) {
    edge_list edges = edges_two_triangles();
    edges.rows = 7;
    edges.cols = 7;
    graph_csr *graph = edges_consume(context, edges);
    check_communities(context, graph);
    check_cpm(context, graph);
    check_components(context, graph);
    check_contraction(context, graph);
    graph_csr_destroy(graph);
}

/* One pair of vertices, with an edge of 3 units and a loop of 2. */
BACKEND_TEST(community_validation, holds_cpm_to_the_scale_of_the_weights_and_counts_a_loop_once) {
    static const double units[] = {0x1p-80, 1, 0x1p80};
    graph_array labels = NUMBERS(0, 0);
    graph_array offsets = NUMBERS(0, 2, 3);
    graph_array indices = NUMBERS(0, 1, 0);
    for (int64_t at = 0; at < COUNT(units); at++) {
        double unit = units[at];
        double resolution = fmin(unit, 1e12);
        double cpm = 5 * unit - resolution;
        graph_array values = NUMBERS(2 * unit, 3 * unit, 3 * unit);
        graph_csr *graph = NULL;
        ASSERT_OK(context, graph_csr_create(context, 2, 2, &offsets, &indices, &values, &graph));
        ASSERT_VALID(context, "right",
                     graph_validate_cpm(context, graph, &labels, resolution, cpm, &report));
        ASSERT_VERDICT(
            context, "nearly right",
            graph_validate_cpm(context, graph, &labels, resolution, cpm * (1 + 1e-8), &report),
            "CPM");
        graph_csr_destroy(graph);
    }
}
