/* The approximate search, compared with the exact search and with the bytes of one CPU thread. */
#include "search/trial.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Rows up to `spread` from the centres of groups, which are of equal size and lie in a cube. */
static dataset grouped_rows(int64_t rows, int64_t cols, int64_t groups, float spread, bool sorted) {
    dataset data = dataset_generate(rows, cols, 100, PLAIN, 31);
    dataset centres = dataset_generate(groups, cols, 100, PLAIN, 32);
    for (int64_t at = 0; at < rows * cols; at++) {
        int64_t group = sorted ? at / cols * groups / rows : at / cols % groups;
        data.cells[at] = centres.cells[group * cols + at % cols] + spread * data.cells[at];
    }
    free(centres.cells);
    return data;
}

static void probe_at_any_cost(graph_context *context) {
    ASSERT_OK(context, graph_testing_set(context, "recall_at_any_cost", 1));
}

/* Frees the data, and gives the true recall. */
static double hold_recall(graph_context *context, const char *name, dataset data, question asked) {
    held_rows rows = rows_hold(context, &data, DENSE);
    double found = expect_recall(context, name, &asked, rows.matrix, NULL);
    rows_release(&rows);
    free(data.cells);
    return found;
}

BACKEND_TEST(recall, rises_with_what_is_asked) {
    probe_at_any_cost(context);
    static const double recalls[] = {0.5, 0.9, 0.99};
    double before = 0;
    for (int64_t at = 0; at < COUNT(recalls); at++) {
        double found = hold_recall(
            context, "plain rows", dataset_generate(6000, 8, 100, PLAIN, 30),
            (question){NEIGHBORS, 10, GRAPH_METRIC_EUCLIDEAN, .recall = recalls[at], .seed = at});
        cr_expect(found > before && found < 1, "%g gives %g", recalls[at], found);
        before = found;
    }
}

BACKEND_TEST(recall, holds_in_thousands_of_tiny_groups) {
    probe_at_any_cost(context);
    question asked = {NEIGHBORS, 8, GRAPH_METRIC_EUCLIDEAN, .recall = 0.9};
    cr_expect_lt(
        hold_recall(context, "groups below k", grouped_rows(9000, 12, 3000, 0.1F, true), asked), 1);
    asked.k = 4;
    cr_expect_lt(
        hold_recall(context, "groups of k", grouped_rows(10000, 24, 2000, 0.5F, false), asked), 1);
}

BACKEND_TEST(large_recall, holds_at_the_default_costs_with_every_seed) {
    for (int64_t seed = 0; seed < 5; seed++) {
        question asked = {NEIGHBORS, 15, GRAPH_METRIC_EUCLIDEAN, .recall = 0.95, .seed = seed};
        cr_expect_lt(hold_recall(context, "tiny groups",
                                 grouped_rows(60000, 16, 5000, 0.3F, seed % 2), asked),
                     1);
    }
}

BACKEND_TEST(recall, holds_for_other_queries_than_the_rows) {
    probe_at_any_cost(context);
    dataset rows = grouped_rows(4000, 6, 10, 0.5F, true);
    dataset queries = dataset_generate(2500, 6, 100, ROW_SCALES, 33);
    held_rows held[] = {rows_hold(context, &rows, DENSE),
                        rows_hold(context, &queries, DENSE_ON_HOST)};
    question asked = {NEIGHBORS_BY_INDEX, 7, GRAPH_METRIC_COSINE, .recall = 0.85};
    cr_expect_lt(expect_recall(context, "queries", &asked, held[1].matrix, held[0].matrix), 1);
    rows_release(&held[0]);
    rows_release(&held[1]);
    free(rows.cells);
    free(queries.cells);
}

static const route ROUTES[] = {
    {"by default", 2, {{"recall_at_any_cost", 1}}},
    {"in segments and batches",
     3,
     {{"recall_at_any_cost", 1}, {"search_segment", 700}, {"search_batch", 97}}},
    {"by estimates", 2, {{"recall_at_any_cost", 1}, {"ivf_deferred_width", 0}}},
    {"with little room", 5, {{"recall_at_any_cost", 1}, {"search_capacity", 3}}},
    {"without OpenBLAS", 2, {{"recall_at_any_cost", 1}, {"search_skipped_filters", 1}}},
};

/* Frees the data. */
static void follow_routes(graph_context *context, const char *name, dataset data, form holding,
                          question asked, int64_t routes) {
    dataset_fit_metric(&data, asked.metric);
    trial run = trial_begin(context, name, &data, holding, NULL, DENSE);
    probe_at_any_cost(run.cpu);
    run.sample = 40;
    run.routes = ROUTES;
    run.route_count = routes;
    trial_put(&run, asked.metric, &asked, 1);
    double found = expect_recall(run.cpu, name, &asked, run.cpu_a.matrix, NULL);
    cr_expect(found < 1 || strcmp(name, "plain") != 0, "%s is exact", question_describe(&asked));
    trial_end(&run);
    free(data.cells);
}

BACKEND_TEST(recall_same_bytes, in_each_metric_on_every_path) {
    static const question questions[] = {
        {NEIGHBORS, 6, GRAPH_METRIC_EUCLIDEAN, .weighted = true, .recall = 0.9},
        {NEIGHBORS_BY_INDEX, 1, GRAPH_METRIC_SQEUCLIDEAN, .recall = 0.8, .seed = -1},
        {NEIGHBORS, 9, GRAPH_METRIC_COSINE, .include_self = true, .recall = 0.9},
        {NEIGHBORS, 5, GRAPH_METRIC_CORRELATION, .recall = 0.7, .seed = 5},
        {NEIGHBORS, 14, GRAPH_METRIC_HELLINGER, .recall = 0.01},
    };
    for (int64_t at = 0; at < COUNT(questions); at++) {
        dataset data = dataset_generate(2000, 11, 95, PLAIN, 34);
        dataset_add_odd_rows(&data);
        follow_routes(context, "plain", data, (form)(DENSE + at % 3), questions[at], COUNT(ROUTES));
    }
}

BACKEND_TEST(recall_same_bytes, on_hostile_rows) {
    for (texture kind = FEW_VALUES; kind < TEXTURES; kind++) {
        question asked = {NEIGHBORS, 5, GRAPH_METRIC_EUCLIDEAN, .recall = 0.9};
        follow_routes(context, texture_name(kind), dataset_generate(1500, 7, 100, kind, 35), DENSE,
                      asked, 3);
    }
}

/* A GPU has a kernel for each 16 columns up to 128. */
BACKEND_TEST(recall_same_bytes, at_every_width) {
    static const int64_t widths[] = {1, 16, 17, 40, 64, 70, 96, 100, 128, 129, 300};
    for (int64_t at = 0; at < COUNT(widths); at++) {
        question asked = {NEIGHBORS, 4, GRAPH_METRIC_EUCLIDEAN, .recall = 0.6};
        follow_routes(context, "plain", grouped_rows(1100, widths[at], 9, 1, false), DENSE, asked,
                      1);
    }
}

/* The most IVF lists, hundreds of probes, and a crowded list of several spans. */
GPU_TEST(large_recall_same_bytes, at_the_limits) {
    dataset rows = dataset_generate(1100000, 40, 100, PLAIN, 36);
    dataset queries = dataset_generate(3000, 40, 100, PLAIN, 37);
    for (int64_t at = 0; at < 20000 * rows.cols; at++) {
        rows.cells[at] *= 1e-4F;
    }
    trial run = trial_begin(context, "many rows", &queries, DENSE, &rows, DENSE);
    ASSERT_OK(run.cpu, graph_context_set_threads(run.cpu, 0));
    probe_at_any_cost(run.cpu);
    probe_at_any_cost(context);
    question asked = {NEIGHBORS, 40, GRAPH_METRIC_EUCLIDEAN, .recall = 0.92};
    trial_put(&run, asked.metric, &asked, 1);
    cr_expect_lt(expect_recall(context, "many rows", &asked, run.a.matrix, run.b.matrix), 1);
    trial_end(&run);
    free(rows.cells);
    free(queries.cells);
}

BACKEND_TEST(recall_same_bytes, when_rows_stream_under_a_memory_limit) {
    /* The rows take 5.8 MB as float32. */
    dataset data = grouped_rows(12000, 120, 40, 1, true);
    held_rows rows = rows_hold(context, &data, DENSE_BY_COLUMNS);
    question asked = {NEIGHBORS, 3, GRAPH_METRIC_EUCLIDEAN, .recall = 0.8};
    probe_at_any_cost(context);
    ASSERT_OK(context, graph_context_set_threads(context, 2));
    answer expected = question_ask(context, &asked, rows.matrix, NULL);
    cr_assert_lt(expected.recall, 1);
    int64_t limit = graph_context_memory_used(context) + (4 << 20);
    ASSERT_OK(context, graph_context_set_memory_limit(context, limit));
    graph_context_reset_memory_peak(context);
    expect_same_answer(&asked, &expected, question_ask(context, &asked, rows.matrix, NULL), false,
                       "under a limit");
    cr_expect_leq(graph_context_memory_peak(context), limit);
    answer_free(&expected);
    rows_release(&rows);
    free(data.cells);
}

static void expect_exact(graph_context *context, form holding, question asked, const char *why) {
    dataset data = dataset_generate(1200, 40, 100, PLAIN, 38);
    held_rows rows = rows_hold(context, &data, holding);
    answer found = question_ask(context, &asked, rows.matrix, NULL);
    cr_expect_eq(found.recall, 1, "%s", why);
    asked.recall = 0;
    expect_same_answer(&asked, &found, question_ask(context, &asked, rows.matrix, NULL), false,
                       why);
    answer_free(&found);
    rows_release(&rows);
    free(data.cells);
}

BACKEND_TEST(recall, is_exact_where_probes_cannot_or_do_not_pay) {
    const graph_metric usual = GRAPH_METRIC_EUCLIDEAN;
    expect_exact(context, DENSE, (question){NEIGHBORS, 5, usual, .recall = 0.3}, "few rows");
    probe_at_any_cost(context);
    expect_exact(context, DENSE, (question){NEIGHBORS, 5, usual, .recall = 1}, "all asked for");
    expect_exact(context, DENSE, (question){NEIGHBORS, 5, usual, .recall = 0.999}, "no structure");
    expect_exact(context, DENSE, (question){NEIGHBORS, 50, usual, .recall = 0.3}, "long lists");
    expect_exact(context, SPARSE, (question){NEIGHBORS, 5, usual, .recall = 0.3}, "sparse rows");
    expect_exact(context, DENSE,
                 (question){NEIGHBORS, 1, usual, .include_self = true, .recall = 0.3},
                 "only itself");
    expect_exact(context, DENSE, (question){NEIGHBORS, 5, GRAPH_METRIC_DOT, .recall = 0.3}, "dot");
    expect_exact(context, DENSE, (question){NEIGHBORS, 5, GRAPH_METRIC_MANHATTAN, .recall = 0.3},
                 "manhattan");
}

BACKEND_TEST(recall, follows_the_seed_and_is_validated_against_what_was_asked) {
    dataset data = dataset_generate(1200, 10, 100, PLAIN, 39);
    held_rows rows = rows_hold(context, &data, DENSE);
    probe_at_any_cost(context);
    question asked = {NEIGHBORS, 6, GRAPH_METRIC_EUCLIDEAN, .recall = 0.5};
    answer first = question_ask(context, &asked, rows.matrix, NULL);
    asked.seed = 1;
    answer found = question_ask(context, &asked, rows.matrix, NULL);
    cr_expect_neq(memcmp(first.indices, found.indices, (size_t)found.entries * sizeof(int32_t)), 0);
    double truth = expect_recall(context, "plain", &asked, rows.matrix, NULL);
    const struct {
        double claimed;
        int64_t sample;
        bool passes;
    } claims[] = {{truth - 1e-3, 0, true},
                  {truth + 1e-3, 0, false},
                  {truth, 50, true},
                  {0.99, 50, false},
                  {1, 50, false}};
    for (int64_t at = 0; at < COUNT(claims); at++) {
        asked.recall = claims[at].claimed;
        graph_validation report =
            question_judge(context, &asked, rows.matrix, NULL, &found, claims[at].sample);
        cr_expect_eq(report.mismatches == 0, claims[at].passes, "claim %lld", (long long)at);
    }
    asked.recall = 0.5;
    found.values[0] *= 0.5F;
    cr_expect_gt(question_judge(context, &asked, rows.matrix, NULL, &found, 50).mismatches, 0);
    answer_free(&first);
    answer_free(&found);
    static const double wrong[] = {-0.1, 1.5, NAN};
    for (int64_t at = 0; at < COUNT(wrong); at++) {
        asked.recall = wrong[at];
        ASSERT_FAILS(context, question_try(context, &asked, rows.matrix, NULL, &found),
                     GRAPH_ERROR_ARGUMENT, "give a share from 0 to 1");
    }
    cr_expect_eq(graph_lists_recall(NULL), 0);
    rows_release(&rows);
    free(data.cells);
}

/* The matrix of the common failure tests has too few rows for an IVF index. */
BACKEND_TEST(large_recall, may_fail_at_each_allocation) {
    dataset data = dataset_generate(1030, 3, 100, PLAIN, 40);
    held_rows rows = rows_hold(context, &data, DENSE_ON_HOST);
    probe_at_any_cost(context);
    question asked = {NEIGHBORS, 2, GRAPH_METRIC_COSINE, .recall = 0.8};
    answer expected = question_ask(context, &asked, rows.matrix, NULL);
    cr_assert_lt(expected.recall, 1);
    int64_t live = graph_testing_live_allocations(context);
    answer found;
    graph_status status = GRAPH_ERROR_MEMORY;
    for (int64_t step = 1; status != GRAPH_OK; step++) {
        cr_assert_eq(status, GRAPH_ERROR_MEMORY);
        ASSERT_OK(context, graph_testing_set(context, "fail_allocation", step));
        status = question_try(context, &asked, rows.matrix, NULL, &found);
        cr_assert_eq(graph_testing_live_allocations(context), live);
    }
    expect_same_answer(&asked, &expected, found, false, "after failures");
    answer_free(&expected);
    rows_release(&rows);
    free(data.cells);
}
