/* All neighbours within a radius. */
#include "search/trial.h"

#include <math.h>
#include <stdlib.h>

static const float LINE[] = {0, 0.1F, 0.1F, 3, 3.5F, 9};

static void expect_lists(graph_context *context, question asked, const int64_t *offsets,
                         const int32_t *indices) {
    dataset data = dataset_of(COUNT(LINE), 1, LINE);
    held_rows held = rows_hold(context, &data, DENSE);
    asked.metric = GRAPH_METRIC_EUCLIDEAN;
    asked.limited = true;
    for (asked.kind = NEIGHBORS; asked.kind <= NEIGHBORS_BY_INDEX; asked.kind++) {
        answer found = question_ask(context, &asked, held.matrix, NULL);
        for (int64_t row = 0; row < data.rows; row++) {
            cr_assert_eq(found.offsets[row + 1], offsets[row + 1], "%s", question_describe(&asked));
            for (int64_t at = offsets[row]; at < offsets[row + 1]; at++) {
                cr_expect_eq(found.indices[at], indices[at], "%s", question_describe(&asked));
                cr_expect_eq(found.values[at], fabsf(LINE[row] - LINE[indices[at]]));
            }
        }
        answer_free(&found);
    }
    rows_release(&held);
    free(data.cells);
}

BACKEND_TEST(radius, lists_the_boundary_and_duplicates_nearest_first) {
    expect_lists(context, (question){.threshold = 0.5}, (int64_t[]){0, 2, 4, 6, 7, 8, 8},
                 (int32_t[]){1, 2, 2, 0, 1, 0, 4, 3});
    expect_lists(context, (question){.threshold = 0}, (int64_t[]){0, 0, 1, 2, 2, 2, 2},
                 (int32_t[]){2, 1});
    expect_lists(context, (question){.threshold = 0.1, .k = 1}, (int64_t[]){0, 1, 2, 3, 3, 3, 3},
                 (int32_t[]){1, 2, 1});
    expect_lists(context, (question){.threshold = 0.05, .k = 99, .include_self = true},
                 (int64_t[]){0, 1, 3, 5, 6, 7, 8}, (int32_t[]){0, 1, 2, 2, 1, 3, 4, 5});
    expect_lists(context, (question){.threshold = INFINITY, .k = 1, .include_self = true},
                 (int64_t[]){0, 1, 2, 3, 4, 5, 6}, (int32_t[]){0, 1, 2, 3, 4, 5});
}

BACKEND_TEST(radius, agrees_with_the_reference_on_every_path) {
    static const route routes[] = {
        {"by default", .threads = 2},
        {"in segments with little room",
         3,
         {{"search_segment", 70}, {"search_batch", 97}, {"search_capacity", 2}}},
    };
    static const question questions[] = {
        {NEIGHBORS, .limited = true, .recall = 0.5},
        {NEIGHBORS_BY_INDEX, .limited = true, .include_self = true, .weighted = true},
        {NEIGHBORS, 3, .limited = true, .include_self = true},
    };
    for (form holding = SPARSE; holding <= DENSE; holding++) {
        dataset data = dataset_generate(150, 9, 60, DUPLICATES, 5);
        dataset queries = dataset_generate(20, 9, 60, PLAIN, 6);
        for (int self_join = 0; self_join < 2; self_join++) {
            trial run = trial_begin(context, "radius", self_join ? &data : &queries, holding,
                                    self_join ? NULL : &data, holding);
            run.sample = 12;
            run.routes = routes;
            run.route_count = COUNT(routes);
            trial_put(&run, self_join ? GRAPH_METRIC_MANHATTAN : GRAPH_METRIC_COSINE, questions,
                      COUNT(questions));
            trial_end(&run);
        }
        free(data.cells);
        free(queries.cells);
    }
}

Test(radius, validation_sees_a_neighbour_too_few_or_too_many) {
    graph_context *context = open_context("cpu");
    dataset data = dataset_of(COUNT(LINE), 1, LINE);
    held_rows held = rows_hold(context, &data, DENSE);
    question asked = {NEIGHBORS, 0, GRAPH_METRIC_EUCLIDEAN, .limited = true, .threshold = 0.2};
    answer found = question_ask(context, &asked, held.matrix, NULL);
    cr_expect_eq(question_judge(context, &asked, held.matrix, NULL, &found, 0).mismatches, 0);
    asked.threshold = 0.5;
    cr_expect_eq(question_judge(context, &asked, held.matrix, NULL, &found, 0).mismatches, 2);
    asked.threshold = 0.05;
    cr_expect_eq(question_judge(context, &asked, held.matrix, NULL, &found, 0).mismatches, 4);
    asked.include_self = true;
    cr_expect_eq(question_judge(context, &asked, held.matrix, NULL, &found, 0).mismatches, 6);
    answer_free(&found);
    rows_release(&held);
    free(data.cells);
    close_context(context);
}

BACKEND_TEST(radius, is_negative_only_for_dot) {
    dataset data = dataset_of(COUNT(LINE), 1, LINE);
    held_rows held = rows_hold(context, &data, DENSE);
    const graph_matrix *rows = held.matrix;
    graph_lists *lists = NULL;
    ASSERT_FAILS(context, graph_radius_search(context, rows, NULL, -1, 0, NULL, &lists),
                 GRAPH_ERROR_ARGUMENT, "from 0 up");
    ASSERT_FAILS(context, graph_radius_search(context, rows, NULL, NAN, 0, NULL, &lists),
                 GRAPH_ERROR_ARGUMENT, "radius");
    ASSERT_FAILS(context, graph_radius_search(context, rows, NULL, 1, -1, NULL, &lists),
                 GRAPH_ERROR_ARGUMENT, "k is -1");
    question asked = {NEIGHBORS, 0, GRAPH_METRIC_DOT, .limited = true, .threshold = -27};
    answer found = question_ask(context, &asked, rows, NULL);
    cr_expect_eq(found.entries, 4);
    answer_free(&found);
    asked.include_self = true;
    ASSERT_FAILS(context, question_try(context, &asked, rows, NULL, &found), GRAPH_ERROR_ARGUMENT,
                 "queries");
    rows_release(&held);
    free(data.cells);
}
