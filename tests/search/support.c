/* The search with `min_shared` and `shrink`. */
#include "search/trial.h"

#include <math.h>
#include <stdlib.h>

static const question QUESTIONS[] = {{LISTS, 3, .min_shared = 2},
                                     {LISTS, 40, .shrink = 2.5, .first_row = 3, .row_count = 5},
                                     {LISTS, .limited = true, .shrink = 0.125, .upper = true},
                                     {LISTS, 2, .min_shared = 3, .shrink = 10, .upper = true},
                                     {LISTS, 2, .limited = true, .min_shared = 1}};

static const route ROUTES[] = {
    {"by default", .threads = 2},
    {"in segments", 2, {{"search_segment", 70}, {"search_batch", 5}, {"search_tile", 1}}},
    {"with little room", 2, {{"search_capacity", 3}, {"search_tile", 1}}}};

static void put_questions(trial run, graph_metric first, graph_metric last) {
    run.sample = 4;
    run.routes = ROUTES;
    run.route_count = COUNT(ROUTES);
    for (graph_metric metric = first; metric <= last; metric++) {
        trial_put(&run, metric, QUESTIONS, COUNT(QUESTIONS));
    }
    trial_end(&run);
}

BACKEND_TEST(support, agrees_with_the_reference_under_every_similarity) {
    dataset rows = dataset_generate(100, 45, 20, PLAIN, 7);
    dataset_add_odd_rows(&rows);
    put_questions(trial_begin(context, "signed", &rows, SPARSE_NONCANONICAL, NULL, SPARSE),
                  GRAPH_METRIC_COSINE, GRAPH_METRIC_TANIMOTO);
    free(rows.cells);
}

/* With their large means, these rows send correlation to the pair function. */
BACKEND_TEST(support, keeps_the_precision_of_float64_rows) {
    dataset queries = dataset_generate_fine(9, 12, UNIX_TIMES, 1);
    dataset rows = dataset_generate_fine(100, 12, UNIX_TIMES, 2);
    put_questions(trial_begin(context, "times", &queries, DENSE, &rows, DENSE_ON_HOST),
                  GRAPH_METRIC_COSINE, GRAPH_METRIC_CORRELATION);
    free(queries.doubles);
    free(rows.doubles);
}

/* The rows fill more than one tile of either back end, and many of them tie. */
BACKEND_TEST(support, of_one_column_gives_the_bytes_of_the_plain_search) {
    for (texture kind = PLAIN; kind <= FEW_VALUES; kind++) {
        dataset data = dataset_generate(8300, 70, 15, kind, 3);
        held_rows rows = rows_hold(context, &data, SPARSE);
        for (graph_metric metric = 0; metric <= GRAPH_METRIC_TANIMOTO; metric++) {
            question asked = {LISTS, 7, metric, .first_row = 1020, .row_count = 10};
            answer plain = question_ask(context, &asked, rows.matrix, NULL);
            asked.min_shared = 1;
            expect_same_answer(&asked, &plain, question_ask(context, &asked, rows.matrix, NULL),
                               false, texture_name(kind));
            answer_free(&plain);
        }
        rows_release(&rows);
        free(data.cells);
    }
}

static const float RATINGS[] = {1, 2, 2, 0, /**/ 0, 0, 5, 0, /**/ 2, 1, 0, 2, /**/ 0, 0, 0, 0};

/* The first row's cosines are 2/3 from one column, and 4/9 from two. */
BACKEND_TEST(support, is_applied_before_the_top_and_is_counted) {
    dataset data = dataset_of(4, 4, RATINGS);
    held_rows rows = rows_hold(context, &data, SPARSE_NONCANONICAL);
    graph_similarity_options options;
    graph_similarity_options_init(&options, sizeof options);
    options.top = 1;
    options.shrink = 6;
    graph_lists *lists = NULL;
    ASSERT_OK(context, graph_similarity_lists(context, rows.matrix, NULL, &options, &lists));
    assert_numbers(context, "rows", graph_lists_indices(lists), NUMBERS(2, 0, 0));
    assert_numbers(context, "shared", graph_lists_shared(lists), NUMBERS(2, 1, 2));
    assert_numbers(context, "values", graph_lists_values(lists),
                   NUMBERS(1.0F / 9, 2.0F / 21, 1.0F / 9));
    graph_lists_destroy(lists);

    options.size = offsetof(graph_similarity_options, min_shared);
    ASSERT_OK(context, graph_similarity_lists(context, rows.matrix, NULL, &options, &lists));
    assert_numbers(context, "rows", graph_lists_indices(lists), NUMBERS(1, 0, 0));
    cr_assert_null(graph_lists_shared(lists).data);
    cr_assert_null(graph_lists_shared(NULL).data);
    graph_lists_destroy(lists);
    rows_release(&rows);
    free(data.cells);
}

BACKEND_TEST(support, is_refused_where_it_has_no_meaning) {
    static const struct {
        question asked;
        const char *words;
    } cases[] = {{{LISTS, 1, GRAPH_METRIC_EUCLIDEAN, .min_shared = 2}, "are distances"},
                 {{LISTS, 1, .distance = true, .shrink = 1}, "are distances"},
                 {{LISTS, 1, .min_shared = -1}, "from 0 up"},
                 {{LISTS, 1, .shrink = NAN}, "from 0 up"},
                 {{MATRIX, .shrink = 1}, "only for lists"},
                 {{PAIRS, .min_shared = 1}, "only for lists"}};
    dataset data = dataset_of(4, 4, RATINGS);
    held_rows rows = rows_hold(context, &data, SPARSE);
    for (int64_t at = 0; at < COUNT(cases); at++) {
        answer none;
        ASSERT_FAILS(context, question_try(context, &cases[at].asked, rows.matrix, NULL, &none),
                     GRAPH_ERROR_ARGUMENT, cases[at].words);
    }
    rows_release(&rows);
    free(data.cells);
}

Test(support, the_reference_rejects_lists_that_ignore_it) {
    graph_context *context = open_context("cpu");
    dataset data = dataset_of(4, 4, RATINGS);
    held_rows rows = rows_hold(context, &data, SPARSE);
    answer plain = question_ask(context, &(question){LISTS, .k = 1}, rows.matrix, NULL);
    const question others[] = {{LISTS, 1, .min_shared = 2}, {LISTS, 1, .shrink = 0.01}};
    for (int64_t at = 0; at < COUNT(others); at++) {
        cr_assert_gt(question_judge(context, &others[at], rows.matrix, NULL, &plain, 0).mismatches,
                     0);
    }
    answer_free(&plain);
    rows_release(&rows);
    free(data.cells);
    close_context(context);
}
