/* Sizes at the edges: of tiles, of k, of the number of queries, and nothing at all. */
#include "search/trial.h"

#include <stdlib.h>

/* One for each way to accumulate. */
static const graph_metric FEW_METRICS[] = {GRAPH_METRIC_EUCLIDEAN, GRAPH_METRIC_COSINE,
                                           GRAPH_METRIC_CANBERRA, GRAPH_METRIC_JACCARD,
                                           GRAPH_METRIC_CHEBYSHEV};

typedef struct shape {
    int64_t queries; /* 0 is a self-join */
    int64_t rows;
    int64_t cols;
    form kind;
    int64_t metrics; /* the first so many of the few */
} shape;

static void put_on_shape(graph_context *context, shape size, const question *questions,
                         int64_t count) {
    int percent = size.kind == SPARSE ? 30 : 100;
    dataset rows = dataset_generate(size.rows, size.cols, percent, PLAIN, 7);
    dataset queries = dataset_generate(size.queries, size.cols, percent, PLAIN, 8);
    trial run = trial_begin(context, "plain", size.queries ? &queries : &rows, size.kind,
                            size.queries ? &rows : NULL, size.kind);
    run.sample = size.rows > 1025 ? 1 : 6;
    for (int64_t at = 0; at < size.metrics; at++) {
        trial_put(&run, FEW_METRICS[at], questions, count);
    }
    trial_end(&run);
    free(rows.cells);
    free(queries.cells);
}

BACKEND_TEST(large_search_same_bytes, one_row_or_column_either_side_of_each_tile) {
    static const question questions[] = {{NEIGHBORS, .k = 3}, {MATRIX, .row_count = 3}};
    for (int64_t tile = 8; tile <= 131072; tile *= tile < 16384 ? 2 : 8) {
        for (int64_t size = tile - 1; size <= tile + 1; size++) {
            put_on_shape(context, (shape){3, size, 8, DENSE, tile <= 1024 ? 3 : 1}, questions, 2);
            put_on_shape(context, (shape){3, size, 8, SPARSE, 2}, questions, 2);
            if (tile <= 512) {
                put_on_shape(context, (shape){0, size, 8, DENSE, 3}, questions, 2);
                put_on_shape(context, (shape){size, 2100, size, DENSE, 3}, questions, 1);
                put_on_shape(context, (shape){size, 40, size, SPARSE, 2}, questions, 1);
            }
        }
    }
}

BACKEND_TEST(large_search_same_bytes, with_any_k_and_any_number_of_queries) {
    static const question any_k[] = {{NEIGHBORS, .k = 1},    {NEIGHBORS, .k = 32},
                                     {NEIGHBORS, .k = 33},   {NEIGHBORS, .k = 65},
                                     {NEIGHBORS, .k = 257},  {NEIGHBORS, .k = 1025},
                                     {NEIGHBORS, .k = 5000}, {NEIGHBORS, .k = 6000},
                                     {LISTS, .k = 5000},     {LISTS, .k = INT64_MAX}};
    static const question all_rows[] = {{NEIGHBORS, .k = 299},
                                        {NEIGHBORS, .k = 300, .include_self = true},
                                        {LISTS, .k = 299, .upper = true}};
    static const question ten[] = {{NEIGHBORS, .k = 10}, {NEIGHBORS, .k = 10, .weighted = true}};
    for (form kind = SPARSE; kind <= DENSE; kind++) {
        put_on_shape(context, (shape){4, 6000, 12, kind, 3}, any_k, COUNT(any_k));
        put_on_shape(context, (shape){0, 300, 12, kind, 3}, all_rows, COUNT(all_rows));
    }
    for (int64_t queries = 1; queries <= 10; queries++) {
        put_on_shape(context, (shape){queries, 5000, 100, DENSE, 3}, ten, COUNT(ten));
    }
}

/* The sparse rows have more columns than entries, so rare columns share buckets with full ones. */
BACKEND_TEST(search_same_bytes, with_far_more_columns_than_rows) {
    static const question questions[] = {{NEIGHBORS, .k = 3}, {.kind = MATRIX}};
    put_on_shape(context, (shape){100, 70, 1400, DENSE, 1}, questions, 1);
    put_on_shape(context, (shape){3, 70, 3700, SPARSE, 2}, questions, COUNT(questions));
    for (int64_t cols = 10; cols < 150; cols += 16) {
        put_on_shape(context, (shape){5, 140, cols, DENSE, 1}, questions, 1);
    }
    dataset values = dataset_generate(100, 16, 100, PLAIN, 16);
    dataset data = dataset_generate(values.rows, 16384, 0, PLAIN, 16);
    uint64_t state = 16;
    for (int64_t at = 0; at < values.rows * values.cols; at++) {
        int64_t col = at % 2 ? at % values.cols : random_below(&state, data.cols);
        data.cells[at / values.cols * data.cols + col] = values.cells[at];
    }
    trial run = trial_begin(context, "wide", &data, SPARSE, NULL, SPARSE);
    trial_put(&run, GRAPH_METRIC_COSINE, questions, COUNT(questions));
    trial_put(&run, GRAPH_METRIC_MANHATTAN, questions, COUNT(questions));
    trial_end(&run);
    free(values.cells);
    free(data.cells);
}

static void put_on_nothing(graph_context *context, form kind) {
    static const question questions[] = {
        {LISTS, .k = 2}, {LISTS, .limited = true}, {LISTS, 2, .upper = true}, {.kind = MATRIX},
        {.kind = TILES}, {.kind = PAIRS},          {.kind = EDGES},           {NEIGHBORS, .k = 2}};
    dataset none = dataset_generate(0, 4, 100, PLAIN, 9);
    dataset one = dataset_generate(1, 4, 100, PLAIN, 9);
    dataset some = dataset_generate(3, 4, 100, PLAIN, 9);
    dataset zeros = dataset_generate(3, 4, 0, PLAIN, 9);
    dataset no_columns = dataset_generate(3, 0, 0, PLAIN, 9);
    const dataset *joins[][2] = {{&none, NULL},      {&some, &none}, {&one, NULL},
                                 {&none, &some},     {&zeros, NULL}, {&some, &zeros},
                                 {&no_columns, NULL}};
    for (int64_t at = 0; at < COUNT(joins); at++) {
        trial run = trial_begin(context, "nothing", joins[at][0], kind, joins[at][1], kind);
        /* The first three have too few rows for neighbours. */
        trial_put(&run, GRAPH_METRIC_COSINE, questions, COUNT(questions) - (at < 3));
        trial_put(&run, GRAPH_METRIC_EUCLIDEAN, questions, COUNT(questions) - (at < 3));
        trial_end(&run);
    }
    free(none.cells);
    free(one.cells);
    free(some.cells);
    free(zeros.cells);
    free(no_columns.cells);
}

/* The bytes of `plain` rows, whatever form holds them. One column is all 0. */
static void compare_forms(graph_context *context, form plain, form other) {
    static const question questions[] = {
        {NEIGHBORS, .k = 4}, {LISTS, .k = 30}, {.kind = PAIRS}, {.kind = MATRIX}};
    dataset data = dataset_generate(33, 10, 25, PLAIN, 10);
    for (int64_t at = 0; at < data.rows * data.cols; at++) {
        data.cells[at] = other == SPARSE_PATTERN ? (float)(data.cells[at] != 0) : data.cells[at];
        data.cells[at] = at % data.cols == 6 ? 0 : data.cells[at];
    }
    held_rows first = rows_hold(context, &data, plain);
    held_rows second = rows_hold(context, &data, other);
    /* Only a whole matrix may differ between sparse and dense rows. */
    int64_t count = COUNT(questions) - (!first.store != !second.store);
    for (int64_t at = 0; at < count * COUNT(FEW_METRICS); at++) {
        question asked = questions[at % count];
        asked.metric = FEW_METRICS[at / count];
        answer expected = question_ask(context, &asked, first.matrix, NULL);
        expect_same_answer(&asked, &expected, question_ask(context, &asked, second.matrix, NULL),
                           false, form_name(other));
        answer_free(&expected);
    }
    rows_release(&first);
    rows_release(&second);
    free(data.cells);
}

BACKEND_TEST(search, takes_rows_in_any_form_and_none_at_all) {
    compare_forms(context, SPARSE, DENSE);
    compare_forms(context, SPARSE, SPARSE_NONCANONICAL);
    compare_forms(context, SPARSE, SPARSE_PATTERN);
    compare_forms(context, DENSE, DENSE_ON_HOST);
    compare_forms(context, DENSE, DENSE_BY_COLUMNS);
    put_on_nothing(context, SPARSE);
    put_on_nothing(context, DENSE);
}
