#include "neighbors/points.h"

#include <math.h>
#include <stdlib.h>

#define LINE POINTS(1, 0, 1, 3, 7, 15)

static graph_csr *graph_of(graph_context *context, const graph_lists *lists, graph_kind kind) {
    graph_csr *graph = NULL;
    ASSERT_OK(context, graph_csr_from_lists(context, lists, kind, &graph));
    return graph;
}

static void assert_graph(graph_context *context, const graph_lists *lists, graph_kind kind,
                         graph_array expected, double tolerance) {
    graph_csr *graph = graph_of(context, lists, kind);
    cr_assert_eq(graph_csr_rows(graph) * graph_csr_cols(graph), expected.rows * expected.cols);
    double *cells = csr_cells(context, graph);
    assert_near(graph_kind_name(kind), cells, expected, tolerance);
    free(cells);
    graph_csr_destroy(graph);
}

/* The lists are 1 2, 0 2, 1 0, 2 1 and 3 2. umap's values are scanpy's. */
BACKEND_TEST(neighbor_graphs, have_known_values) {
    const double near = 0.82775;
    const double far = 0.58497;
    /* clang-format off */
    const graph_array expected[] = {
        [GRAPH_KIND_CONNECTIVITY] = NUMBERS(0, 1, 1, 0, 0,  1, 0, 1, 0, 0,  1, 1, 0, 0, 0,
                                            0, 1, 1, 0, 0,  0, 0, 1, 1, 0),
        [GRAPH_KIND_MUTUAL] = NUMBERS(0, 1, 1, 0, 0,  1, 0, 1, 0, 0,  1, 1, 0, 0, 0,
                                      0, 0, 0, 0, 0,  0, 0, 0, 0, 0),
        [GRAPH_KIND_SNN] = NUMBERS(0, 1, 1, .5, .2,  1, 0, 1, .5, .2,  1, 1, 0, .5, .2,
                                   .5, .5, .5, 0, .5,  .2, .2, .2, .5, 0),
        [GRAPH_KIND_UMAP] = NUMBERS(0, 1, near, 0, 0,  1, 0, 1, far, 0,  near, 1, 0, 1, far,
                                    0, far, 1, 0, 1,  0, 0, far, 1, 0),
        [GRAPH_KIND_DISTANCE] = NUMBERS(0, 1, 3, 0, 0,  1, 0, 2, 0, 0,  3, 2, 0, 0, 0,
                                        0, 6, 4, 0, 0,  0, 0, 12, 8, 0),
    };
    /* clang-format on */
    graph_knn_options with_self = knn_options(GRAPH_METRIC_EUCLIDEAN, true);
    graph_lists *others = search_points(context, LINE, NULL, 2, NULL);
    graph_lists *own_too = search_points(context, LINE, NULL, 3, &with_self);
    for (graph_kind kind = 0; graph_kind_name(kind); kind++) {
        if (kind != GRAPH_KIND_SIMILARITY) {
            assert_graph(context, others, kind, expected[kind], 1e-5);
        }
        if (kind == GRAPH_KIND_SNN || kind == GRAPH_KIND_UMAP) {
            assert_graph(context, own_too, kind, expected[kind], 1e-5);
        }
    }
    graph_lists_destroy(own_too);
    graph_lists_destroy(others);
}

static graph_lists *best_pairs(graph_context *context, graph_array rows, graph_metric metric,
                               double threshold, bool upper) {
    graph_matrix *matrix = NULL;
    graph_lists *lists = NULL;
    graph_similarity_options options;
    graph_similarity_options_init(&options, sizeof options);
    options.metric = (int32_t)metric;
    options.threshold = threshold;
    options.upper = upper;
    ASSERT_OK(context, graph_matrix_wrap_array(context, &rows, &matrix));
    ASSERT_OK(context, graph_similarity_lists(context, matrix, NULL, &options, &lists));
    graph_matrix_destroy(matrix);
    return lists;
}

BACKEND_TEST(neighbor_graphs, convert_between_similarities_and_distances) {
    const graph_array rows = POINTS(2, 2, 0, 3, 4, -1, 0);
    const struct {
        graph_metric metric;
        graph_array similarities;
        graph_array distances;
    } cases[] = {
        {GRAPH_METRIC_COSINE, NUMBERS(0, .6, 0, .6, 0, 0, 0, 0, 0),
         NUMBERS(0, .4, 2, .4, 0, 1.6, 2, 1.6, 0)},
        {GRAPH_METRIC_DOT, NUMBERS(0, 6, 0, 6, 0, 0, 0, 0, 0),
         NUMBERS(0, -6, 2, -6, 0, 3, 2, 3, 0)},
    };
    for (int64_t at = 0; at < COUNT(cases); at++) {
        graph_knn_options options = knn_options(cases[at].metric, false);
        graph_lists *both[] = {search_points(context, rows, NULL, 2, &options),
                               best_pairs(context, rows, cases[at].metric, -100, false)};
        for (int64_t which = 0; which < 2; which++) {
            assert_graph(context, both[which], GRAPH_KIND_SIMILARITY, cases[at].similarities, 1e-6);
            assert_graph(context, both[which], GRAPH_KIND_DISTANCE, cases[at].distances, 1e-6);
            graph_csr *graph = graph_of(context, both[which], GRAPH_KIND_SIMILARITY);
            cr_assert_eq(graph_csr_entries(graph), 2);
            graph_csr_destroy(graph);
            graph_lists_destroy(both[which]);
        }
    }
}

static void snn_by_definition(int64_t rows, int64_t k, const int32_t *indices, double *cells) {
    bool *holds = host_new(rows * rows, sizeof *holds);
    for (int64_t entry = 0; entry < rows * k; entry++) {
        holds[entry / k * rows + indices[entry]] = true;
        holds[entry / k * (rows + 1)] = true;
    }
    for (int64_t cell = 0; cell < rows * rows; cell++) {
        int64_t shared = 0;
        for (int64_t row = 0; row < rows; row++) {
            shared += holds[cell / rows * rows + row] && holds[cell % rows * rows + row];
        }
        double weight = (double)shared / (double)(2 * (k + 1) - shared);
        cells[cell] = cell / rows != cell % rows && weight >= 1.0 / 15 ? weight : 0;
    }
    free(holds);
}

/* By bisection, as UMAP does it. */
static void umap_strengths(int64_t k, const double *distances, double *strengths) {
    double rho = 0;
    double total = 0;
    for (int64_t at = k - 1; at >= 0; at--) {
        rho = distances[at] > 0 ? distances[at] : rho;
        total += distances[at];
    }
    double low = fmax(1e-3 * total / (double)(k + 1), 1e-300);
    double high = 1e6 * total + 1e-300;
    for (int step = 0; step < 100; step++) {
        double sigma = (low + high) / 2;
        double sum = 0;
        for (int64_t at = 0; at < k; at++) {
            strengths[at] = exp(-fmax(0, distances[at] - rho) / sigma);
            sum += strengths[at];
        }
        *(sum > log2((double)(k + 1)) ? &high : &low) = sigma;
    }
}

static void umap_by_definition(int64_t rows, int64_t k, const int32_t *indices,
                               const double *distances, double *cells) {
    double *strengths = host_new(k, sizeof *strengths);
    for (int64_t row = 0; row < rows; row++) {
        umap_strengths(k, distances + row * k, strengths);
        for (int64_t at = 0; at < k; at++) {
            int64_t col = indices[row * k + at];
            double before = cells[row * rows + col];
            cells[row * rows + col] = before + strengths[at] - before * strengths[at];
            cells[col * rows + row] = cells[row * rows + col];
        }
    }
    free(strengths);
}

BACKEND_TEST(neighbor_graphs, snn_and_umap_follow_their_definitions) {
    enum {
        ROWS = 130
    };
    /* At k = 7 one shared row is exactly 1/15, and few coordinates make ties and duplicates. */
    static const struct {
        int64_t cols, limit, k, batch;
        float scale;
    } cases[] = {{2, 9999, 1, 1 << 20, 1}, {20, 9999, 7, 500, 1e-20F}, {20, 9999, 8, 500, 1e20F},
                 {2, 4, 12, 1 << 20, 1},   {2, 9, 15, 2000, 1},        {1, 1, 5, 1, 1},
                 {3, 9999, 129, 100000, 1}};
    for (int64_t at = 0; at < COUNT(cases); at++) {
        int64_t k = cases[at].k;
        graph_array points = random_points(ROWS, cases[at].cols, cases[at].limit, at);
        for (int64_t cell = 0; cell < ROWS * points.cols; cell++) {
            ((float *)points.data)[cell] *= cases[at].scale;
        }
        graph_lists *lists = search_points(context, points, NULL, k, NULL);
        int32_t *indices = host_copy(context, graph_lists_indices(lists), GRAPH_INT32);
        double *distances = host_copy(context, graph_lists_values(lists), GRAPH_FLOAT64);
        double *cells = host_new((int64_t)ROWS * ROWS, sizeof *cells);
        graph_array expected = graph_array_matrix(cells, ROWS, ROWS, GRAPH_FLOAT64, GRAPH_HOST);
        umap_by_definition(ROWS, k, indices, distances, cells);
        assert_graph(context, lists, GRAPH_KIND_UMAP, expected, 1e-5);
        snn_by_definition(ROWS, k, indices, cells);
        ASSERT_OK(context, graph_testing_set(context, "snn_wedges", cases[at].batch));
        assert_graph(context, lists, GRAPH_KIND_SNN, expected, 1e-7);
        free(cells);
        free(distances);
        free(indices);
        free(points.data);
        graph_lists_destroy(lists);
    }
}

BACKEND_TEST(neighbor_graphs, of_more_than_k_equal_rows_go_into_louvain) {
    graph_knn_options options = knn_options(GRAPH_METRIC_COSINE, false);
    graph_array rows = POINTS(2, 1, 0, 1, 0, 1, 0, 1, 0, 0, 1, 0, 1, 0, 1, 0, 1);
    graph_lists *lists = search_points(context, rows, NULL, 2, &options);
    graph_partition *found = NULL;
    for (graph_kind kind = 0; kind < GRAPH_KIND_DISTANCE; kind++) {
        graph_csr *graph = graph_of(context, lists, kind);
        ASSERT_OK(context, graph_louvain(context, graph, NULL, &found));
        assert_numbers(context, graph_kind_name(kind), graph_partition_labels(found),
                       kind == GRAPH_KIND_MUTUAL ? NUMBERS(0, 0, 0, 2, 1, 1, 1, 3)
                                                 : NUMBERS(0, 0, 0, 0, 1, 1, 1, 1));
        graph_partition_destroy(found);
        graph_csr_destroy(graph);
    }
    graph_csr *distances[3] = {graph_of(context, lists, GRAPH_KIND_DISTANCE)};
    assert_csr(context, "zeros are stored", distances[0], NUMBERS(0, 2, 4, 6, 8, 10, 12, 14, 16),
               NUMBERS(1, 2, 0, 2, 0, 1, 0, 1, 5, 6, 4, 6, 4, 5, 4, 5),
               NUMBERS(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0));
    ASSERT_OK(context, graph_csr_transpose(context, distances[0], &distances[1]));
    ASSERT_OK(context, graph_csr_symmetrize(context, distances[0], GRAPH_MERGE_MAX, &distances[2]));
    for (int64_t at = 0; at < 3; at++) {
        cr_assert(graph_csr_holds_distances(distances[at]));
        ASSERT_FAILS(context, graph_louvain(context, distances[at], NULL, &found),
                     GRAPH_ERROR_ARGUMENT, "connectivity, mutual, snn, umap or similarity");
        graph_csr_destroy(distances[at]);
    }
    graph_lists_destroy(lists);
}

BACKEND_TEST(neighbor_graphs, snn_with_a_hub_needs_memory_for_its_edges_alone) {
    enum {
        ROWS = 1501,
        GROUP = 10
    };
    /* Row 0 is the origin. The others are in groups, each group on an axis of its own. */
    graph_array points = random_points(ROWS, ROWS / GROUP, 1, 0);
    for (int64_t row = 1; row < ROWS; row++) {
        ((float *)points.data)[row * points.cols + (row - 1) / GROUP] = 1;
    }
    graph_lists *lists = search_points(context, points, NULL, GROUP, NULL);
    /* Every two rows share the origin as a neighbour, and all those wedges would take 18 MB. */
    int64_t limit = graph_context_memory_used(context) + (3 << 20);
    ASSERT_OK(context, graph_context_set_memory_limit(context, limit));
    graph_csr *graph = graph_of(context, lists, GRAPH_KIND_SNN);
    cr_assert_eq(graph_csr_entries(graph), (ROWS - 1) * (GROUP - 1) + 2 * GROUP);
    graph_csr_destroy(graph);
    graph_lists_destroy(lists);
    free(points.data);
}

BACKEND_TEST(neighbor_graphs, of_empty_lists_are_empty) {
    graph_lists *lists =
        best_pairs(context, POINTS(2, 1, 0, 0, 1), GRAPH_METRIC_COSINE, 0.5, false);
    for (graph_kind kind = 0; graph_kind_name(kind); kind++) {
        assert_graph(context, lists, kind, NUMBERS(0, 0, 0, 0), 0);
    }
    graph_lists_destroy(lists);
}

BACKEND_TEST(neighbor_graphs, that_the_lists_cannot_give_are_refused) {
    const graph_array line = LINE;
    graph_knn_options dot = knn_options(GRAPH_METRIC_DOT, false);
    const struct {
        graph_lists *lists;
        graph_kind kind;
        const char *words;
    } cases[] = {
        {search_points(context, line, NULL, 2, NULL), GRAPH_KIND_SIMILARITY, "euclidean has no"},
        {search_points(context, line, NULL, 2, &dot), GRAPH_KIND_UMAP, "dot does not give"},
        {search_points(context, line, &line, 2, NULL), GRAPH_KIND_MUTUAL, "without queries"},
        {best_pairs(context, line, GRAPH_METRIC_EUCLIDEAN, 5, true), GRAPH_KIND_SNN, "`upper`"},
        {search_points(context, line, NULL, 2, NULL), 6, "no kind 6"},
        {NULL, GRAPH_KIND_MUTUAL, "NULL"},
    };
    for (int64_t at = 0; at < COUNT(cases); at++) {
        graph_csr *graph = NULL;
        ASSERT_FAILS(context,
                     graph_csr_from_lists(context, cases[at].lists, cases[at].kind, &graph),
                     GRAPH_ERROR_ARGUMENT, cases[at].words);
        graph_lists_destroy(cases[at].lists);
    }
}
