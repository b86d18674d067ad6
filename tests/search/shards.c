/* Searches and preparations of rows that come in shards, against those of the whole. */
#include "search/question.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROWS = 700,
    COLS = 24
};

/* The second shard is empty, and the third is shorter than most lists. */
static const int64_t CUTS[] = {0, 300, 300, 302, 450, ROWS};
static const int64_t SHARDS = COUNT(CUTS) - 1;

static held_rows hold_shard(graph_context *context, const dataset *all, int64_t shard, form kind) {
    dataset part = {CUTS[shard + 1] - CUTS[shard], all->cols,
                    .cells = all->cells + CUTS[shard] * all->cols};
    return rows_hold(context, &part, kind);
}

/* `rows` is NULL for a self-join. */
static graph_status ask(graph_context *context, const question *asked, const graph_matrix *queries,
                        const graph_matrix *rows, const graph_share *shard, graph_lists **out) {
    if (asked->kind == NEIGHBORS) {
        graph_knn_options options = {sizeof options, (int32_t)asked->metric, asked->include_self, 3,
                                     .share = shard, .initialized = 1};
        return graph_knn(context, rows ? rows : queries, rows ? queries : NULL, asked->k, &options,
                         out);
    }
    graph_similarity_options options = {sizeof options,
                                        (int32_t)asked->metric,
                                        asked->distance,
                                        3,
                                        0,
                                        -1,
                                        asked->k,
                                        asked->limited ? asked->threshold : NAN,
                                        asked->upper,
                                        shard,
                                        .initialized = 1};
    return graph_similarity_lists(context, queries, rows, &options, out);
}

static graph_lists *search_shards(graph_context *context, const question *asked,
                                  const held_rows *shards, int64_t own) {
    graph_lists *lists = NULL;
    for (int64_t step = 0; step < SHARDS; step++) {
        int64_t next = (own + step) % SHARDS;
        graph_lists *earlier = lists;
        graph_share shard = {sizeof shard, CUTS[next], ROWS, earlier};
        ASSERT_OK(context, ask(context, asked, shards[own].matrix,
                               step > 0 ? shards[next].matrix : NULL, &shard, &lists));
        graph_lists_destroy(earlier);
    }
    cr_assert_eq(graph_lists_cols(lists), ROWS);
    return lists;
}

static answer ask_in_shards(graph_context *context, const question *asked, const held_rows *shards,
                            int64_t own) {
    graph_lists *lists = search_shards(context, asked, shards, own);
    answer found = answer_of_lists(context, lists);
    graph_lists_destroy(lists);
    return found;
}

static void expect_rows_of(const question *asked, const answer *whole, int64_t own, answer found) {
    int64_t begin = whole->offsets[CUTS[own]];
    answer expected = {CUTS[own + 1] - CUTS[own], whole->offsets[CUTS[own + 1]] - begin,
                       .indices = whole->indices + begin, .values = whole->values + begin};
    expected.offsets = host_new(expected.rows + 1, sizeof *expected.offsets);
    for (int64_t row = 0; row <= expected.rows; row++) {
        expected.offsets[row] = whole->offsets[CUTS[own] + row] - begin;
    }
    expect_same_answer(asked, &expected, found, false, "in shares");
    free(expected.offsets);
}

static void try_shards(graph_context *context, graph_metric metric, texture values, form kind,
                       int64_t cols) {
    const question questions[] = {
        {NEIGHBORS, 5, .metric = metric},
        {NEIGHBORS, 1, metric, .include_self = true},
        {NEIGHBORS, 330, metric, .include_self = true},
        {LISTS, 4, .metric = metric},
        {LISTS, 9, metric, .limited = true, .threshold = 0.6, .distance = true},
        {LISTS, 0, metric, .limited = true, .threshold = 0.6},
        {LISTS, 0, metric, .limited = true, .threshold = 0.6, .upper = true},
    };
    dataset data = dataset_generate(ROWS, cols, kind == SPARSE ? 15 : 90, values, metric);
    dataset_add_odd_rows(&data);
    dataset_fit_metric(&data, metric);
    held_rows all = rows_hold(context, &data, kind);
    held_rows shards[COUNT(CUTS)];
    for (int64_t shard = 0; shard < SHARDS; shard++) {
        shards[shard] = hold_shard(context, &data, shard, kind);
    }
    for (int64_t index = 0; index < COUNT(questions); index++) {
        answer whole = question_ask(context, &questions[index], all.matrix, NULL);
        for (int64_t own = 1; own < SHARDS - 1; own++) {
            expect_rows_of(&questions[index], &whole, own,
                           ask_in_shards(context, &questions[index], shards, own));
        }
        answer_free(&whole);
    }
    for (int64_t shard = 0; shard < SHARDS; shard++) {
        rows_release(&shards[shard]);
    }
    rows_release(&all);
    free(data.cells);
}

BACKEND_TEST(large_search_same_bytes, in_shards_in_every_metric) {
    for (int metric = 0; metric < METRICS; metric++) {
        try_shards(context, metric, metric % 2 ? FEW_VALUES : DUPLICATES, SPARSE, COLS);
        try_shards(context, metric, metric % 2 ? DUPLICATES : FEW_VALUES, DENSE, COLS);
    }
}

BACKEND_TEST(shards, give_the_lists_of_the_whole_on_hostile_rows) {
    for (int values = 0; values < TEXTURES; values++) {
        try_shards(context, values % 2 ? GRAPH_METRIC_DOT : GRAPH_METRIC_EUCLIDEAN, values,
                   DENSE_ON_HOST, COLS);
    }
    try_shards(context, GRAPH_METRIC_COSINE, FEW_VALUES, SPARSE, COLS);
}

BACKEND_TEST(shards, give_the_lists_of_the_whole_through_trees) {
    ASSERT_OK(context, graph_testing_set(context, "tree_at_any_cost", 1));
    try_shards(context, GRAPH_METRIC_EUCLIDEAN, FEW_VALUES, DENSE, 3);
    try_shards(context, GRAPH_METRIC_MANHATTAN, PLAIN, DENSE_ON_HOST, 2);
}

static graph_piece piece_of_lists(const graph_lists *lists) {
    return (graph_piece){graph_lists_offsets(lists), graph_lists_indices(lists),
                         graph_lists_values(lists)};
}

BACKEND_TEST(shards, fold_to_the_upper_top_of_the_whole) {
    dataset data = dataset_generate(ROWS, COLS, 90, FEW_VALUES, 1);
    held_rows all = rows_hold(context, &data, DENSE);
    question asked = {LISTS, 3, .metric = GRAPH_METRIC_COSINE};
    held_rows shards[COUNT(CUTS)];
    graph_lists *lists[COUNT(CUTS)];
    for (int64_t own = 0; own < SHARDS; own++) {
        shards[own] = hold_shard(context, &data, own, DENSE);
    }
    for (int64_t own = 0; own < SHARDS; own++) {
        lists[own] = search_shards(context, &asked, shards, own);
    }
    asked.upper = true;
    answer whole = question_ask(context, &asked, all.matrix, NULL);
    for (int64_t own = 0; own < SHARDS; own++) {
        graph_lists *folded = NULL;
        for (int64_t other = 0; other < SHARDS; other++) {
            graph_lists *before = folded;
            graph_piece piece = piece_of_lists(lists[other]);
            ASSERT_OK(context, graph_lists_fold(context, before ? before : lists[own], &piece,
                                                CUTS[other], &folded));
            graph_lists_destroy(before);
        }
        expect_rows_of(&asked, &whole, own, answer_of_lists(context, folded));
        graph_lists_destroy(folded);
    }
    for (int64_t own = 0; own < SHARDS; own++) {
        graph_lists_destroy(lists[own]);
        rows_release(&shards[own]);
    }
    answer_free(&whole);
    rows_release(&all);
    free(data.cells);
}

BACKEND_TEST(shards, that_do_not_fit_are_refused) {
    dataset data = dataset_generate(10, COLS, 90, PLAIN, 1);
    held_rows held = rows_hold(context, &data, DENSE);
    const graph_matrix *rows = held.matrix;
    const question three = {NEIGHBORS, 3, .metric = GRAPH_METRIC_EUCLIDEAN};
    graph_lists *first = NULL;
    graph_lists *out = NULL;
    graph_share shard = {sizeof shard, 11, 20, NULL};
    ASSERT_FAILS(context, ask(context, &three, rows, NULL, &shard, &out), GRAPH_ERROR_ARGUMENT,
                 "cannot begin at row 11 of 20");
    shard.first_row = 10;
    ASSERT_FAILS(context, ask(context, &(question){NEIGHBORS, .k = 20}, rows, NULL, &shard, &out),
                 GRAPH_ERROR_ARGUMENT, "19 other rows");
    ASSERT_OK(context, ask(context, &three, rows, NULL, &shard, &first));
    shard.earlier = first;
    ASSERT_FAILS(context, ask(context, &three, rows, NULL, &shard, &out), GRAPH_ERROR_ARGUMENT,
                 "own share first");
    ASSERT_FAILS(context,
                 ask(context, &(question){NEIGHBORS, 2, .metric = GRAPH_METRIC_EUCLIDEAN}, rows,
                     rows, &shard, &out),
                 GRAPH_ERROR_ARGUMENT, "another search");
    graph_lists_destroy(first);
    question near = {LISTS, .limited = true, .threshold = 0.5};
    shard.earlier = NULL;
    ASSERT_OK(context, ask(context, &near, rows, NULL, &shard, &first));
    graph_piece piece = piece_of_lists(first);
    ASSERT_FAILS(context, graph_lists_fold(context, first, &piece, 11, &out), GRAPH_ERROR_DATA,
                 "within its 20 rows");
    shard = (graph_share){sizeof shard, 0, 20, first};
    near.upper = true;
    ASSERT_FAILS(context, ask(context, &near, rows, rows, &shard, &out), GRAPH_ERROR_ARGUMENT,
                 "another search");
    graph_lists_destroy(first);
    rows_release(&held);
    free(data.cells);
}

BACKEND_TEST(shards, are_refused_by_calls_that_need_all_rows) {
    dataset data = dataset_generate(10, COLS, 90, PLAIN, 1);
    held_rows held = rows_hold(context, &data, DENSE);
    const graph_matrix *rows = held.matrix;
    graph_share shard = {sizeof shard, 10, 20, NULL};
    graph_knn_options options = {sizeof options, .share = &shard, .initialized = 1};
    graph_index *index = NULL;
    ASSERT_FAILS(context, graph_index_create(context, rows, &options, &index), GRAPH_ERROR_ARGUMENT,
                 "takes no `share`");

    graph_pipeline_options steps;
    graph_pipeline_options_init(&steps, sizeof steps);
    steps.knn = &options;
    graph_pipeline *pipeline = NULL;
    ASSERT_FAILS(context, graph_pipeline_run(context, rows, &steps, &pipeline),
                 GRAPH_ERROR_ARGUMENT, "takes no `share`");

    graph_validation report = {.size = sizeof report};
    ASSERT_FAILS(
        context,
        graph_validate_knn(context, rows, NULL, 3, &options, NULL, NULL, NULL, 0, 0, &report),
        GRAPH_ERROR_ARGUMENT, "takes no `share`");
    graph_similarity_options listing = {sizeof listing, .row_count = -1, .top = 3, .share = &shard,
                                        .initialized = 1};
    ASSERT_FAILS(context,
                 graph_validate_similarity_lists(context, rows, NULL, &listing, NULL, NULL, NULL, 0,
                                                 0, &report),
                 GRAPH_ERROR_ARGUMENT, "takes no `share`");
    rows_release(&held);
    free(data.cells);
}

static graph_status fetch_shard(void *user, int64_t first_row, graph_piece *piece) {
    const dataset *all = user;
    int64_t shard = 0;
    while (CUTS[shard + 1] <= first_row) {
        shard++;
    }
    piece->values =
        graph_array_matrix(all->cells + first_row * all->cols, CUTS[shard + 1] - first_row,
                           all->cols, GRAPH_FLOAT32, GRAPH_HOST);
    return GRAPH_OK;
}

static float *take_cells(graph_context *context, graph_matrix *matrix) {
    graph_array from = graph_matrix_array(matrix);
    graph_array to = graph_array_matrix(host_new(from.rows * from.cols, sizeof(float)), from.rows,
                                        from.cols, GRAPH_FLOAT32, GRAPH_HOST);
    ASSERT_OK(context, graph_array_copy(context, &from, &to));
    graph_matrix_destroy(matrix);
    return to.data;
}

/* The columns' scales make their sums depend on the order, and the cuts fall inside its chunks. */
BACKEND_TEST(shards, are_prepared_as_the_whole_is) {
    dataset data = dataset_generate(ROWS, COLS, 60, ROW_SCALES, 2);
    dataset_fit_metric(&data, GRAPH_METRIC_HELLINGER);
    held_rows all = rows_hold(context, &data, DENSE);
    held_rows part = hold_shard(context, &data, 3, DENSE);
    graph_pieces corpus = {sizeof corpus, ROWS, COLS, .fetch = fetch_shard, .user = &data};
    graph_matrix *prepared = NULL;
    for (int how = GRAPH_PREPARE_NONE; how <= GRAPH_PREPARE_STANDARDIZE; how++) {
        ASSERT_OK(context, graph_matrix_prepare(context, all.matrix, how, NULL, &prepared));
        float *expected = take_cells(context, prepared);
        ASSERT_OK(context, graph_pieces_prepare(context, part.matrix, how, &corpus, &prepared));
        float *actual = take_cells(context, prepared);
        cr_assert_arr_eq(actual, expected + CUTS[3] * COLS,
                         (size_t)(CUTS[4] - CUTS[3]) * COLS * sizeof(float), "preparation %d", how);
        free(expected);
        free(actual);
    }
    data.cells[(int64_t)451 * COLS] = NAN;
    ASSERT_FAILS(
        context,
        graph_pieces_prepare(context, part.matrix, GRAPH_PREPARE_TFIDF, &corpus, &prepared),
        GRAPH_ERROR_DATA, "row 451 has NaN");
    corpus.rows = 301;
    ASSERT_FAILS(
        context,
        graph_pieces_prepare(context, part.matrix, GRAPH_PREPARE_TFIDF, &corpus, &prepared),
        GRAPH_ERROR_ARGUMENT, "the piece at row 300 does not fit");
    rows_release(&part);
    rows_release(&all);
    free(data.cells);
}

static graph_status fetch_given(void *user, int64_t first_row, graph_piece *piece) {
    (void)first_row;
    *piece = *(const graph_piece *)user;
    return GRAPH_OK;
}

static void expect_prepared_pair(graph_context *context, graph_preparation how, int64_t corpus_rows,
                                 graph_piece piece, const float given[2], const float expected[2]) {
    graph_array cells = graph_array_matrix(given, 1, 2, GRAPH_FLOAT32, GRAPH_HOST);
    graph_matrix *row = NULL;
    ASSERT_OK(context, graph_matrix_wrap_array(context, &cells, &row));
    graph_pieces corpus = {sizeof corpus, corpus_rows, 2, .fetch = fetch_given, .user = &piece};
    graph_matrix *prepared = NULL;
    ASSERT_OK(context, graph_pieces_prepare(context, row, how, &corpus, &prepared));
    float *actual = take_cells(context, prepared);
    cr_expect_float_eq(actual[0], expected[0], 1e-6);
    cr_expect_float_eq(actual[1], expected[1], 1e-6);
    free(actual);
    graph_matrix_destroy(row);
}

/* The columns are 1, 2, 3 and 10, 20, 30: their means are 2 and 20, and their deviations half that.
 */
BACKEND_TEST(shards, are_prepared_by_pieces_whose_rows_are_unsorted) {
    const int64_t offsets[] = {0, 2, 4, 6};
    const int32_t indices[] = {1, 0, 0, 1, 1, 0};
    const float values[] = {10, 1, 2, 20, 30, 3};
    graph_piece piece = {graph_array_vector(offsets, 4, GRAPH_INT64, GRAPH_HOST),
                         graph_array_vector(indices, 6, GRAPH_INT32, GRAPH_HOST),
                         graph_array_vector(values, 6, GRAPH_FLOAT32, GRAPH_HOST)};
    expect_prepared_pair(context, GRAPH_PREPARE_STANDARDIZE, 3, piece, (float[]){5, 0},
                         (float[]){3, -2});
}

/* With no corpus, every column weighs 1. */
BACKEND_TEST(shards, are_prepared_by_a_corpus_of_no_rows) {
    expect_prepared_pair(context, GRAPH_PREPARE_TFIDF, 0, (graph_piece){0}, (float[]){3, 4},
                         (float[]){0.6F, 0.8F});
}

BACKEND_TEST(shards, refuse_the_lists_of_another_power_or_other_weights) {
    dataset data = dataset_generate(10, 2, 90, PLAIN, 1);
    held_rows held = rows_hold(context, &data, DENSE);
    const graph_matrix *rows = held.matrix;
    graph_share shard = {sizeof shard, 0, 20, NULL};
    graph_knn_options options = {.size = sizeof options,
                                 .initialized = 1,
                                 .metric = GRAPH_METRIC_MINKOWSKI,
                                 .p = 3,
                                 .recall = 1,
                                 .share = &shard};
    graph_lists *first = NULL;
    graph_lists *out = NULL;
    ASSERT_OK(context, graph_knn(context, rows, rows, 3, &options, &first));
    shard = (graph_share){sizeof shard, 10, 20, first};
    options.p = 4;
    ASSERT_FAILS(context, graph_knn(context, rows, rows, 3, &options, &out), GRAPH_ERROR_ARGUMENT,
                 "another search");
    options.p = 3;
    graph_array weights = graph_array_vector((float[]){1, 2}, 2, GRAPH_FLOAT32, GRAPH_HOST);
    options.feature_weights = &weights;
    ASSERT_FAILS(context, graph_knn(context, rows, rows, 3, &options, &out), GRAPH_ERROR_ARGUMENT,
                 "another search");
    options.feature_weights = NULL;
    ASSERT_OK(context, graph_knn(context, rows, rows, 3, &options, &out));
    graph_lists_destroy(out);
    graph_lists_destroy(first);
    rows_release(&held);
    free(data.cells);
}
