/* Values from SciPy 1.17 and from the definitions, and the rules on zeros, ties and thresholds. */
#include "search/question.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The rows a, b, z and z. */
static const float ROWS[] = {1, 2, 0, 0, 3, 2, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0};
static const float WEIGHTS[] = {0.5F, 2, 3, 1};
static const float WEIGHTS_WITH_ZERO[] = {0, 2, 3, 1};

static const struct {
    const char *name;
    double a_b;
    double z_a;
    double z_z;
    double weighted[2];
} DISTANCES[METRICS] = {
    {"cosine", 0.163339973, 1, 1, {0.172347000, 0.147197135}},
    {"dot", -7, 0, 0, {0}},
    {"correlation", 0.325800138, 1, 1, {0.255934085, 0.142507074}},
    {"jaccard", 1.0 / 3, 1, 0, {0.545454545, 0.6}},
    {"dice", 0.2, 1, 0, {0.375, 0.428571429}},
    {"overlap", 0, 1, 0, {0}},
    {"tanimoto", 5.0 / 12, 1, 0, {0}},
    {"euclidean", 2.236067977, 2.236067977, 0, {2.236067977, 1.732050808}},
    {"sqeuclidean", 5, 5, 0, {5, 3}},
    {"manhattan", 3, 3, 0, {4, 3}},
    {"chebyshev", 2, 2, 0, {2, 1}},
    {"minkowski", 2.080083823, 2.080083823, 0, {1.912931183, 1.442249570}},
    {"canberra", 1.5, 2, 0, {3.25, 3}},
    {"braycurtis", 1.0 / 3, 1, 0, {0.307692308, 0.272727273}},
    {"hamming", 0.5, 0.5, 0, {0.538461538, 0.5}},
    {"hellinger", 0.346910923, 0, 0, {0}},
    {"jensenshannon", 0.307357395, 0, 0, {0}},
};

/* The value of two rows in lists, or in a square matrix. */
static double value_of(const answer *found, int64_t row, int64_t other) {
    if (!found->offsets) {
        return found->values[row * found->rows + other];
    }
    for (int64_t at = found->offsets[row]; at < found->offsets[row + 1]; at++) {
        if (found->indices[at] == other) {
            return found->values[at];
        }
    }
    return NAN;
}

static void expect_value(const question *asked, const answer *found, int64_t row, int64_t other,
                         double right) {
    double value = value_of(found, row, other);
    double tolerance = asked->kind == MATRIX ? 1e-5 * fmax(1, fabs(right)) : 1e-7 * fabs(right);
    cr_expect(fabs(value - right) <= tolerance, "%s: the rows %lld and %lld have %.9g, not %.9g",
              question_describe(asked), (long long)row, (long long)other, value, right);
}

static void expect_table(graph_context *context, graph_metric metric, form kind) {
    bool has_zeros = metric < GRAPH_METRIC_HELLINGER;
    dataset data = dataset_of(has_zeros ? 4 : 2, 4, ROWS);
    held_rows rows = rows_hold(context, &data, kind);
    question questions[] = {
        {NEIGHBORS, data.rows - 1, .metric = metric},
        {MATRIX, .metric = metric, .distance = true},
        {NEIGHBORS, data.rows - 1, metric, .weighted = true, .weights = WEIGHTS},
        {NEIGHBORS, data.rows - 1, metric, .weighted = true, .weights = WEIGHTS_WITH_ZERO},
    };
    for (int64_t at = 0; at < (metric_takes_weights(metric) ? 4 : 2); at++) {
        const question *asked = &questions[at];
        answer found = question_ask(context, asked, rows.matrix, NULL);
        expect_value(asked, &found, 0, 1,
                     at < 2 ? DISTANCES[metric].a_b : DISTANCES[metric].weighted[at - 2]);
        if (at < 2 && has_zeros) {
            expect_value(asked, &found, 2, 0, DISTANCES[metric].z_a);
            expect_value(asked, &found, 2, 3, DISTANCES[metric].z_z);
        }
        answer_free(&found);
    }
    rows_release(&rows);
    free(data.cells);
}

/* Two matrices with the same rows, so that nothing but the rows' values says that they are equal.
 */
static void expect_equal_rows_at_zero(graph_context *context, graph_metric metric, form kind) {
    dataset data = dataset_generate(12, 150, 70, OFFSET, 5);
    held_rows a = rows_hold(context, &data, kind);
    held_rows b = rows_hold(context, &data, kind);
    question questions[] = {{NEIGHBORS, 12, .metric = metric},
                            {MATRIX, .metric = metric, .distance = true}};
    for (int64_t at = 0; at < COUNT(questions); at++) {
        answer found = question_ask(context, &questions[at], a.matrix, b.matrix);
        for (int64_t row = 0; row < data.rows; row++) {
            double value = value_of(&found, row, row);
            cr_expect(value == 0 && !signbit(value), "%s, %s: row %lld is at %.9g from its copy",
                      form_name(kind), question_describe(&questions[at]), (long long)row, value);
        }
        answer_free(&found);
    }
    rows_release(&a);
    rows_release(&b);
    free(data.cells);
}

/* Of two rows, the first's pair with the second is entry 1 of a matrix, of pairs and of edges. */
static void expect_distance_in_every_output(graph_context *context, const float *cells, form kind,
                                            float right) {
    dataset data = dataset_of(2, 2, cells);
    held_rows rows = rows_hold(context, &data, kind);
    for (output way = NEIGHBORS; way <= EDGES; way++) {
        question asked = {way, 1, .metric = GRAPH_METRIC_EUCLIDEAN};
        answer found = question_ask(context, &asked, rows.matrix, NULL);
        float value = found.values[way >= MATRIX];
        cr_expect(fabsf(value - right) <= (way >= MATRIX && way <= TILES ? 1e-5F * right : 0),
                  "%s: %.9g, not %g", question_describe(&asked), value, right);
        answer_free(&found);
    }
    rows_release(&rows);
    free(data.cells);
}

static void expect_lists(graph_context *context, const held_rows *rows, question asked,
                         graph_array offsets, graph_array indices) {
    answer found = question_ask(context, &asked, rows->matrix, NULL);
    assert_numbers(context, question_describe(&asked),
                   graph_array_vector(found.offsets, found.rows + 1, GRAPH_INT64, GRAPH_HOST),
                   offsets);
    assert_numbers(context, question_describe(&asked),
                   graph_array_vector(found.indices, found.entries, GRAPH_INT32, GRAPH_HOST),
                   indices);
    answer_free(&found);
}

static void expect_rules_of_sets(graph_context *context, form kind) {
    /* Jaccard similarities: 7/10 for 0 and 1, 2/10 for 0 and 2, and no other column is shared. */
    static const float sets[] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0,
                                 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1};
    dataset data = dataset_of(4, 11, sets);
    held_rows rows = rows_hold(context, &data, kind);
    question passing = {LISTS, .metric = GRAPH_METRIC_JACCARD, .limited = true, .threshold = 0.7};
    expect_lists(context, &rows, passing, NUMBERS(0, 1, 2, 2, 2), NUMBERS(1, 0));
    passing.threshold = 0.3;
    passing.distance = passing.upper = true;
    expect_lists(context, &rows, passing, NUMBERS(0, 1, 1, 1, 1), NUMBERS(1));
    passing.threshold = 1;
    expect_lists(context, &rows, passing, NUMBERS(0, 3, 5, 6, 6), NUMBERS(1, 2, 3, 2, 3, 3));
    passing.threshold = 0.29;
    expect_lists(context, &rows, passing, NUMBERS(0, 0, 0, 0, 0), (graph_array){0});
    question best = {LISTS, 100, .metric = GRAPH_METRIC_JACCARD};
    expect_lists(context, &rows, best, NUMBERS(0, 2, 3, 4, 4), NUMBERS(1, 2, 0, 0));
    best.k = best.upper = 1;
    expect_lists(context, &rows, best, NUMBERS(0, 2, 2, 2, 2), NUMBERS(1, 2));
    question nearest = {NEIGHBORS, 2, .metric = GRAPH_METRIC_JACCARD};
    expect_lists(context, &rows, nearest, NUMBERS(0, 2, 4, 6, 8), NUMBERS(1, 2, 0, 2, 0, 1, 0, 1));
    rows_release(&rows);
    free(data.cells);
}

static void expect_self_left_out_by_index(graph_context *context, form kind) {
    dataset data = dataset_generate(4, 3, 100, ALL_EQUAL, 6);
    held_rows rows = rows_hold(context, &data, kind);
    question nearest = {NEIGHBORS, 2, .metric = GRAPH_METRIC_EUCLIDEAN};
    expect_lists(context, &rows, nearest, NUMBERS(0, 2, 4, 6, 8), NUMBERS(1, 2, 0, 2, 0, 1, 0, 1));
    nearest.include_self = true;
    expect_lists(context, &rows, nearest, NUMBERS(0, 2, 4, 6, 8), NUMBERS(0, 1, 1, 0, 2, 0, 3, 0));
    nearest.k = 1;
    expect_lists(context, &rows, nearest, NUMBERS(0, 1, 2, 3, 4), NUMBERS(0, 1, 2, 3));
    rows_release(&rows);
    free(data.cells);
}

/* SciPy gives NaN for each of these pairs. */
static void expect_constant_rows_match_only_their_equals(graph_context *context, form kind) {
    static const float cells[] = {0.1F, 0.1F, 0.1F, 0.1F, 0.1F, 0.1F, 7, 7, 7, 1, 2, 4};
    dataset data = dataset_of(4, 3, cells);
    held_rows rows = rows_hold(context, &data, kind);
    question questions[] = {{NEIGHBORS, 3, .metric = GRAPH_METRIC_CORRELATION},
                            {MATRIX, .metric = GRAPH_METRIC_CORRELATION, .distance = true}};
    for (int64_t at = 0; at < COUNT(questions); at++) {
        answer found = question_ask(context, &questions[at], rows.matrix, NULL);
        for (int64_t other = 1; other < data.rows; other++) {
            expect_value(&questions[at], &found, 0, other, other > 1);
        }
        answer_free(&found);
    }
    rows_release(&rows);
    free(data.cells);
}

/* The queries are copies of the first rows, which include both outliers. */
BACKEND_TEST(search, finds_each_copy_among_50000_rows_with_two_far_outliers) {
    dataset data = dataset_generate(50000, 8, 100, OUTLIERS, 27);
    dataset copies = dataset_of(32, data.cols, data.cells);
    held_rows rows = rows_hold(context, &data, DENSE);
    held_rows queries = rows_hold(context, &copies, DENSE);
    question asked = {NEIGHBORS, 1, .metric = GRAPH_METRIC_EUCLIDEAN};
    answer found = question_ask(context, &asked, queries.matrix, rows.matrix);
    for (int64_t row = 0; row < copies.rows; row++) {
        expect_value(&asked, &found, row, row, 0);
    }
    answer_free(&found);
    rows_release(&rows);
    rows_release(&queries);
    free(data.cells);
    free(copies.cells);
}

BACKEND_TEST(search, gives_the_known_values_and_keeps_the_rules) {
    for (form kind = SPARSE; kind <= DENSE; kind++) {
        for (graph_metric metric = 0; metric < (int)METRICS; metric++) {
            expect_table(context, metric, kind);
            if (metric != GRAPH_METRIC_DOT) {
                expect_equal_rows_at_zero(context, metric, kind);
            }
        }
        expect_distance_in_every_output(context, (const float[]){0, 0, 3, 4}, kind, 5);
        expect_distance_in_every_output(context, (const float[]){1e4F, 1e4F, 1e4F, 10001}, kind, 1);
        expect_constant_rows_match_only_their_equals(context, kind);
        expect_rules_of_sets(context, kind);
        expect_self_left_out_by_index(context, kind);
    }
}

Test(search_cpu, finds_metrics_by_name_and_alias) {
    static const struct {
        const char *name;
        graph_metric metric;
    } aliases[] = {{"cityblock", GRAPH_METRIC_MANHATTAN},
                   {"l1", GRAPH_METRIC_MANHATTAN},
                   {"L2", GRAPH_METRIC_EUCLIDEAN},
                   {"inner_product", GRAPH_METRIC_DOT},
                   {"Cosine", GRAPH_METRIC_COSINE}};
    graph_context *context = open_context("cpu");
    graph_metric found = GRAPH_METRIC_DOT;
    for (graph_metric metric = 0; metric < (int)METRICS; metric++) {
        cr_expect_str_eq(graph_metric_name(metric), DISTANCES[metric].name);
        ASSERT_OK(context, graph_metric_find(context, DISTANCES[metric].name, &found));
        cr_expect_eq(found, metric);
        cr_expect_eq(graph_metric_is_similarity(metric), metric < 7);
    }
    for (int64_t at = 0; at < COUNT(aliases); at++) {
        ASSERT_OK(context, graph_metric_find(context, aliases[at].name, &found));
        cr_expect_eq(found, aliases[at].metric, "%s", aliases[at].name);
    }
    cr_expect_null(graph_metric_name((graph_metric)NO_METRIC));
    ASSERT_FAILS(context, graph_metric_find(context, "cosin", &found), GRAPH_ERROR_ARGUMENT,
                 "jensenshannon");
    close_context(context);
}
