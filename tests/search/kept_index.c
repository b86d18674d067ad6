/* An index that keeps its IVF lists, against the exact search and the bytes of one CPU thread. */
#include "search/trial.h"

#include <stdlib.h>

/* Rows of overlapping groups. The same `group_seed` gives the same groups. */
static dataset rows_of_groups(int64_t rows, int64_t cols, uint64_t group_seed, uint64_t seed) {
    enum {
        GROUPS = 40
    };
    dataset data = dataset_generate(rows, cols, 100, PLAIN, seed);
    dataset centres = dataset_generate(GROUPS, cols, 100, PLAIN, group_seed);
    for (int64_t at = 0; at < rows * cols; at++) {
        data.cells[at] = centres.cells[at % (GROUPS * cols)] + 0.6F * data.cells[at];
    }
    free(centres.cells);
    return data;
}

static graph_index *make_index(graph_context *context, const graph_matrix *rows, double recall) {
    graph_knn_options options;
    graph_knn_options_init(&options, sizeof options);
    options.recall = recall;
    graph_index *index = NULL;
    ASSERT_OK(context, graph_index_create(context, rows, &options, &index));
    return index;
}

static answer ask_index(graph_context *context, const graph_index *index,
                        const graph_matrix *queries, int64_t k) {
    graph_lists *lists = NULL;
    ASSERT_OK(context, graph_index_search(context, index, queries, k, &lists));
    answer found = answer_of_lists(context, lists);
    found.recall = graph_lists_recall(lists);
    graph_lists_destroy(lists);
    return found;
}

/* Asks for the queries `at_once` at a time, frees them, and gives the true recall. */
static double true_recall(graph_context *context, const graph_index *index,
                          const graph_matrix *rows, dataset queries, int64_t k, int64_t at_once) {
    held_rows all = rows_hold(context, &queries, DENSE);
    answer truth = question_ask(
        context, &(question){NEIGHBORS, k, .metric = GRAPH_METRIC_EUCLIDEAN}, all.matrix, rows);
    int64_t hits = 0;
    for (int64_t first = 0; first < queries.rows; first += at_once) {
        dataset some = {at_once, queries.cols, .cells = queries.cells + first * queries.cols};
        held_rows held = rows_hold(context, &some, DENSE_ON_HOST);
        answer found = ask_index(context, index, held.matrix, k);
        cr_assert_eq(found.entries, at_once * k);
        for (int64_t entry = 0; entry < found.entries; entry++) {
            hits += found.values[entry] <= truth.values[(first + entry / k + 1) * k - 1];
        }
        answer_free(&found);
        rows_release(&held);
    }
    double recall = (double)hits / (double)truth.entries;
    answer_free(&truth);
    rows_release(&all);
    free(queries.cells);
    return recall;
}

BACKEND_TEST(kept_index, reaches_its_recall_for_queries_like_the_rows_and_unlike_them) {
    dataset data = rows_of_groups(9000, 12, 50, 51);
    held_rows rows = rows_hold(context, &data, DENSE);
    graph_index *index = make_index(context, rows.matrix, 0.9);
    graph_context *other = open_context(graph_context_device(context));
    static const int64_t cases[][2] = {{1, 600}, {5, 1}, {20, 600}};
    for (int64_t at = 0; at < COUNT(cases); at++) {
        double alike = true_recall(other, index, rows.matrix, rows_of_groups(600, 12, 50, 52),
                                   cases[at][0], cases[at][1]);
        cr_expect(alike >= 0.9 && alike < 0.99, "case %d gives %g", (int)at, alike);
        double unlike = true_recall(context, index, rows.matrix, rows_of_groups(600, 12, 53, 54),
                                    cases[at][0], cases[at][1]);
        cr_expect_geq(unlike, 0.9, "case %d gives %g", (int)at, unlike);
    }
    dataset far = dataset_generate(20, 12, 100, OFFSET, 55);
    cr_expect_geq(true_recall(context, index, rows.matrix, far, 5, 1), 0.9);
    /* The lists are too short to be calibrated for this k. */
    cr_expect_eq(true_recall(context, index, rows.matrix, rows_of_groups(9, 12, 50, 56), 200, 9),
                 1);
    close_context(other);
    graph_index_destroy(index);
    rows_release(&rows);
    free(data.cells);
}

static const route ROUTES[] = {
    {"by lookups", 2, {{"recall_at_any_cost", 1}, {"ivf_lookup_visitors", 1000}}},
    {"by estimates",
     3,
     {{"recall_at_any_cost", 1}, {"ivf_lookup_visitors", 0}, {"ivf_deferred_width", 0}}},
    {"by stages",
     2,
     {{"recall_at_any_cost", 1}, {"ivf_lookup_visitors", 0}, {"ivf_deferred_width", 1000}}},
    {"with little room",
     2,
     {{"recall_at_any_cost", 1}, {"ivf_deferred_width", 0}, {"search_capacity", 7}}},
    {"in segments",
     2,
     {{"recall_at_any_cost", 1},
      {"ivf_deferred_width", 0},
      {"search_segment", 700},
      {"ivf_tile_rows", 32}}},
};

/* The queries are the last rows of `data`, which it frees, and the others are searched. */
static void follow_routes(graph_context *context, const char *name, dataset data, question asked,
                          int64_t routes) {
    dataset rows = data;
    dataset queries = data;
    queries.rows = 40;
    rows.rows -= queries.rows;
    queries.cells = data.cells ? data.cells + rows.rows * data.cols : NULL;
    queries.doubles = data.doubles ? data.doubles + rows.rows * data.cols : NULL;
    trial run = trial_begin(context, name, &queries, DENSE_ON_HOST, &rows, DENSE);
    ASSERT_OK(run.cpu, graph_testing_set(run.cpu, "recall_at_any_cost", 1));
    ASSERT_OK(run.cpu, graph_testing_set(run.cpu, "ivf_lookup_visitors", 0));
    ASSERT_OK(run.cpu, graph_testing_set(run.cpu, "ivf_deferred_width", 1000));
    run.sample = 10;
    run.routes = ROUTES;
    run.route_count = routes;
    trial_put(&run, asked.metric, &asked, 1);
    trial_end(&run);
    free(data.cells);
    free(data.doubles);
}

BACKEND_TEST(kept_index, gives_the_same_bytes_in_each_metric_on_every_path) {
    static const question questions[] = {
        {NEIGHBORS_BY_INDEX, 6, GRAPH_METRIC_EUCLIDEAN, .weighted = true, .recall = 0.8},
        {NEIGHBORS_BY_INDEX, 1, GRAPH_METRIC_SQEUCLIDEAN, .recall = 0.7},
        {NEIGHBORS_BY_INDEX, 7, GRAPH_METRIC_COSINE, .recall = 0.8},
        {NEIGHBORS_BY_INDEX, 5, GRAPH_METRIC_CORRELATION, .recall = 0.7, .seed = 5},
        {NEIGHBORS_BY_INDEX, 4, GRAPH_METRIC_HELLINGER, .recall = 0.5},
    };
    static const int64_t widths[] = {11, 3, 33, 140, 16};
    for (int64_t at = 0; at < COUNT(questions); at++) {
        dataset data = rows_of_groups(1200, widths[at], 57, 58);
        dataset_add_odd_rows(&data);
        dataset_fit_metric(&data, questions[at].metric);
        follow_routes(context, "groups", data, questions[at], at == 0 ? COUNT(ROUTES) : 3);
    }
}

BACKEND_TEST(kept_index, gives_the_same_bytes_on_hostile_rows) {
    question asked = {NEIGHBORS_BY_INDEX, 5, GRAPH_METRIC_EUCLIDEAN, .recall = 0.7};
    for (texture kind = FEW_VALUES; kind < TEXTURES; kind++) {
        follow_routes(context, texture_name(kind), dataset_generate(1200, 5, 100, kind, 59), asked,
                      2);
    }
    for (fine_texture kind = FULL_MANTISSAS; kind < FINE_TEXTURES; kind++) {
        follow_routes(context, fine_texture_name(kind), dataset_generate_fine(1200, 5, kind, 60),
                      asked, 2);
    }
}

BACKEND_TEST(large_kept_index, may_fail_at_each_allocation) {
    dataset data = dataset_generate(1030, 3, 100, PLAIN, 61);
    dataset points = dataset_generate(3, 3, 100, PLAIN, 62);
    held_rows rows = rows_hold(context, &data, DENSE_ON_HOST);
    held_rows queries = rows_hold(context, &points, DENSE_ON_HOST);
    ASSERT_OK(context, graph_testing_set(context, "recall_at_any_cost", 1));
    ASSERT_OK(context, graph_testing_set(context, "ivf_deferred_width", 0));
    graph_knn_options options;
    graph_knn_options_init(&options, sizeof options);
    options.recall = 0.8;
    int64_t live = graph_testing_live_allocations(context);
    graph_index *index = NULL;
    for (int64_t step = 1; !index; step++) {
        cr_assert_eq(graph_testing_live_allocations(context), live);
        ASSERT_OK(context, graph_testing_set(context, "fail_allocation", step));
        graph_status status = graph_index_create(context, rows.matrix, &options, &index);
        cr_assert_eq(status, index ? GRAPH_OK : GRAPH_ERROR_MEMORY);
    }
    /* The lookup gives up with so little room, so the other paths run too. */
    ASSERT_OK(context, graph_testing_set(context, "search_capacity", 2));
    live = graph_testing_live_allocations(context);
    graph_lists *lists = NULL;
    for (int64_t step = 1; !lists; step++) {
        cr_assert_eq(graph_testing_live_allocations(context), live);
        ASSERT_OK(context, graph_testing_set(context, "fail_allocation", step));
        graph_status status = graph_index_search(context, index, queries.matrix, 3, &lists);
        cr_assert_eq(status, lists ? GRAPH_OK : GRAPH_ERROR_MEMORY);
    }
    cr_expect_lt(graph_lists_recall(lists), 1);
    graph_lists_destroy(lists);
    graph_index_destroy(index);
    rows_release(&rows);
    rows_release(&queries);
    free(data.cells);
    free(points.cells);
}
