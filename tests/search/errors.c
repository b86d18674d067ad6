/* What a search refuses, and that it says why. */
#include "search/question.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROWS = 37,
    COLS = 11
};

static void expect_refusal(graph_context *context, const question *asked, const graph_matrix *a,
                           const graph_matrix *b, graph_status right, const char *words) {
    answer found;
    graph_status status = question_try(context, asked, a, b, &found);
    const char *message = graph_context_error(context);
    cr_expect(status == right && strstr(message, words),
              "%s should fail with \"%s\"; it gave %s: %s", question_describe(asked), words,
              graph_status_name(status), message);
    answer_free(&found);
}

static void refuse_options(graph_context *context, const graph_matrix *rows) {
    static const struct {
        question asked;
        bool joined; /* with a second matrix */
        const char *words;
    } cases[] = {
        {{NEIGHBORS, .k = 0}, false, "k"},
        {{NEIGHBORS, .k = ROWS}, false, "36"},
        {{NEIGHBORS, .k = ROWS + 1, .include_self = true}, false, "37"},
        {{NEIGHBORS_BY_INDEX, .k = ROWS + 1}, true, "37"},
        {{NEIGHBORS, 1, .metric = (graph_metric)NO_METRIC}, false, "metric"},
        {{MATRIX, .metric = (graph_metric)-1}, false, "metric"},
        {{NEIGHBORS, 1, GRAPH_METRIC_MINKOWSKI, .p = 0.5}, false, "0.5"},
        {{PAIRS, 0, GRAPH_METRIC_MINKOWSKI, .p = NAN}, false, "minkowski"},
        {{.kind = LISTS}, false, "threshold"},
        {{LISTS, .k = -1}, false, "top"},
        {{LISTS, 1, .upper = true}, true, "upper"},
        {{LISTS, 1, .upper = true, .first_row = 1}, false, "range"},
        {{LISTS, 1, .first_row = -1, .row_count = 2}, false, "-1"},
        {{TILES, .first_row = 30, .row_count = 8}, false, "37"},
        {{LISTS, 1, .first_row = 1, .row_count = INT64_MAX}, false, "37"},
        {{PAIRS, .first_row = 1}, false, "range"},
    };
    for (int64_t at = 0; at < COUNT(cases); at++) {
        expect_refusal(context, &cases[at].asked, rows, cases[at].joined ? rows : NULL,
                       GRAPH_ERROR_ARGUMENT, cases[at].words);
    }
}

static void refuse_weights(graph_context *context, const graph_matrix *rows) {
    static const struct {
        float weights[COLS];
        const char *words;
    } cases[] = {{{1, 1, -1}, "column 2"}, {{0}, "all 0"}, {{1, NAN}, "weight"}};
    for (int64_t at = 0; at < COUNT(cases); at++) {
        question asked = {NEIGHBORS, 1, .weighted = true, .weights = cases[at].weights};
        expect_refusal(context, &asked, rows, NULL, GRAPH_ERROR_DATA, cases[at].words);
    }
    for (graph_metric metric = 0; metric < (int)METRICS; metric++) {
        if (!metric_takes_weights(metric)) {
            expect_refusal(context, &(question){NEIGHBORS, 1, metric, .weighted = true}, rows, NULL,
                           GRAPH_ERROR_ARGUMENT, graph_metric_name(metric));
        }
    }
}

static graph_status refuse_tile(void *user, int64_t first_row, const graph_array *tile) {
    (void)first_row;
    (void)tile;
    ++*(int *)user;
    return GRAPH_ERROR_IO;
}

static void refuse_arrays(graph_context *context, const graph_matrix *rows) {
    float cells[ROWS * ROWS] = {0};
    graph_array too_few = graph_array_matrix(cells, ROWS - 1, ROWS, GRAPH_FLOAT32, GRAPH_HOST);
    graph_array two = graph_array_vector(cells, 2, GRAPH_FLOAT32, GRAPH_HOST);
    graph_array inside = NUMBERS(0, 36);
    graph_array outside = NUMBERS(0, 37);
    graph_array three = NUMBERS(0, 1, 2);
    graph_knn_options options;
    graph_knn_options_init(&options, sizeof options);
    options.feature_weights = &three;
    graph_lists *lists = NULL;
    ASSERT_FAILS(context, graph_knn(context, rows, NULL, 1, &options, &lists), GRAPH_ERROR_ARGUMENT,
                 "11");
    ASSERT_FAILS(context, graph_knn(context, NULL, rows, 1, NULL, &lists), GRAPH_ERROR_ARGUMENT,
                 "NULL");
    ASSERT_FAILS(context, graph_index_search(context, NULL, rows, 1, &lists), GRAPH_ERROR_ARGUMENT,
                 "NULL");
    ASSERT_FAILS(context, graph_similarity_dense(context, rows, NULL, NULL, &too_few),
                 GRAPH_ERROR_ARGUMENT, "37");
    ASSERT_FAILS(context, graph_similarity_dense(context, rows, NULL, NULL, NULL),
                 GRAPH_ERROR_ARGUMENT, "NULL");
    ASSERT_FAILS(context, graph_similarity_tiles(context, rows, NULL, NULL, NULL, NULL),
                 GRAPH_ERROR_ARGUMENT, "NULL");
    ASSERT_FAILS(context,
                 graph_similarity_pairs(context, rows, NULL, NULL, &inside, &outside, &two),
                 GRAPH_ERROR_DATA, "37");
    ASSERT_FAILS(context, graph_similarity_pairs(context, rows, NULL, NULL, &inside, &three, &two),
                 GRAPH_ERROR_ARGUMENT, "3");
    int tiles = 0;
    cr_expect_eq(graph_similarity_tiles(context, rows, NULL, NULL, refuse_tile, &tiles),
                 GRAPH_ERROR_IO);
    cr_expect_eq(tiles, 1);

    graph_csr *graph = edges_consume(context, edges_two_triangles());
    graph_csr *weighted = NULL;
    ASSERT_FAILS(context, graph_similarity_edges(context, graph, rows, NULL, &weighted),
                 GRAPH_ERROR_ARGUMENT, "37");
    graph_csr_destroy(graph);
}

static void refuse_other_columns(graph_context *context, const graph_matrix *rows, form kind) {
    dataset data = dataset_generate(5, COLS + 2, 100, FEW_VALUES, 12);
    held_rows wider = rows_hold(context, &data, kind);
    for (output way = NEIGHBORS; way <= PAIRS; way++) {
        expect_refusal(context, &(question){way, .k = 1}, wider.matrix, rows, GRAPH_ERROR_ARGUMENT,
                       "13");
    }
    rows_release(&wider);
    free(data.cells);
}

static void refuse_other_than_distributions(graph_context *context, const graph_matrix *good,
                                            form kind) {
    for (int fault = 0; fault < 4; fault++) {
        dataset data = dataset_generate(ROWS, COLS, 100, FEW_VALUES, 13);
        float *row = data.cells + 29 * data.cols;
        memset(row, 0, COLS * sizeof *row);
        row[3] = fault % 2 ? -1 : 0;
        row[4] = fault % 2 ? 5 : 0;
        held_rows bad = rows_hold(context, &data, kind);
        question asked = {fault < 2 ? NEIGHBORS : MATRIX, 1,
                          .metric =
                              fault < 2 ? GRAPH_METRIC_HELLINGER : GRAPH_METRIC_JENSENSHANNON};
        expect_refusal(context, &asked, bad.matrix, good, GRAPH_ERROR_DATA, "row 29");
        expect_refusal(context, &asked, good, bad.matrix, GRAPH_ERROR_DATA, "row 29");
        rows_release(&bad);
        free(data.cells);
    }
}

static void refuse_values_that_are_not_finite(graph_context *context) {
    static const float faults[] = {NAN, INFINITY, -INFINITY};
    dataset data = dataset_generate(ROWS, COLS, 100, PLAIN, 14);
    device_buffer buffer = device_buffer_new(context, data.rows * data.cols * 4);
    graph_array host = graph_array_matrix(data.cells, ROWS, COLS, GRAPH_FLOAT32, GRAPH_HOST);
    graph_array device = graph_array_matrix(buffer.data, ROWS, COLS, GRAPH_FLOAT32, buffer.device);
    graph_matrix *matrix = NULL;
    for (int64_t at = 0; at < COUNT(faults); at++) {
        data.cells[23 * COLS + 5] = data.cells[31 * COLS + 1] = faults[at];
        ASSERT_OK(context, graph_array_copy(context, &host, &device));
        ASSERT_FAILS(context, graph_matrix_wrap_array(context, &host, &matrix), GRAPH_ERROR_DATA,
                     "row 23");
        ASSERT_FAILS(context, graph_matrix_wrap_array(context, &device, &matrix), GRAPH_ERROR_DATA,
                     "row 23");
    }
    graph_array beyond = NUMBERS(1, 2, 1e39);
    ASSERT_FAILS(context, graph_matrix_wrap_array(context, &beyond, &matrix), GRAPH_ERROR_DATA,
                 "row 2");
    graph_coo_destroy(buffer.owner);
    free(data.cells);
}

static void note_progress(void *user, const char *step, double done) {
    (void)step;
    *(double *)user = fmax(*(double *)user, done);
}

static void refuse_at_once_what_cannot_fit(graph_context *context) {
    dataset data = dataset_generate(3000, 2, 100, PLAIN, 15);
    held_rows rows = rows_hold(context, &data, DENSE_ON_HOST);
    double done = 0;
    ASSERT_OK(context, graph_context_set_memory_limit(context, 16 << 20));
    ASSERT_OK(context, graph_context_set_progress(context, note_progress, &done));
    expect_refusal(context, &(question){NEIGHBORS, .k = 2999}, rows.matrix, NULL,
                   GRAPH_ERROR_MEMORY, "limit");
    cr_expect_eq(done, 0, "the search was begun");
    ASSERT_OK(context, graph_context_set_progress(context, NULL, NULL));
    expect_refusal(context, &(question){LISTS, .limited = true, .threshold = -1}, rows.matrix, NULL,
                   GRAPH_ERROR_MEMORY, "limit");
    rows_release(&rows);
    free(data.cells);
}

BACKEND_TEST(search, refuses_bad_input_and_names_the_cause) {
    dataset data = dataset_generate(ROWS, COLS, 100, FEW_VALUES, 11);
    for (form kind = SPARSE; kind <= DENSE; kind++) {
        held_rows rows = rows_hold(context, &data, kind);
        refuse_options(context, rows.matrix);
        refuse_weights(context, rows.matrix);
        refuse_arrays(context, rows.matrix);
        refuse_other_columns(context, rows.matrix, kind);
        refuse_other_than_distributions(context, rows.matrix, kind);
        rows_release(&rows);
    }
    free(data.cells);
    refuse_values_that_are_not_finite(context);
    refuse_at_once_what_cannot_fit(context);
}
