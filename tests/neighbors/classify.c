#include "neighbors/points.h"
#include "support/full_size.h"

#include <stdlib.h>

static graph_classification *vote_on(graph_context *context, const graph_lists *lists,
                                     graph_array labels, graph_vote vote) {
    graph_classification *result = NULL;
    ASSERT_OK(context, graph_classify(context, lists, &labels, vote, &result));
    return result;
}

BACKEND_TEST(classify, votes_as_defined) {
    const graph_array rows = POINTS(1, 0, 0, 2, 6, 7);
    const graph_array labels = NUMBERS(5, -3, 5, 40, 40);
    const struct {
        const char *name;
        double query;
        int64_t k;
        graph_vote vote;
        double label;
        double shares[3]; /* of -3, 5 and 40 */
    } cases[] = {
        {"a majority", 5, 3, GRAPH_VOTE_UNIFORM, 40, {0, 1. / 3, 2. / 3}},
        {"a tie goes to the smallest", 7, 5, GRAPH_VOTE_UNIFORM, 5, {.2, .4, .4}},
        {"a tie with a negative label", 0, 2, GRAPH_VOTE_UNIFORM, -3, {.5, .5, 0}},
        {"by 1 / distance", 5, 3, GRAPH_VOTE_DISTANCE, 40, {0, 2. / 11, 9. / 11}},
        {"a tie by distance", 4, 2, GRAPH_VOTE_DISTANCE, 5, {0, .5, .5}},
        {"exact matches share all", 0, 5, GRAPH_VOTE_DISTANCE, -3, {.5, .5, 0}},
        {"one exact match beats many", 6, 5, GRAPH_VOTE_DISTANCE, 40, {0, 0, 1}},
        {"1 / distance beyond float32", -1e-42, 3, GRAPH_VOTE_DISTANCE, -3, {.5, .5, 0}},
    };
    for (int64_t at = 0; at < COUNT(cases); at++) {
        graph_array query = POINTS(1, cases[at].query);
        graph_lists *lists = search_points(context, rows, &query, cases[at].k, NULL);
        graph_classification *result = vote_on(context, lists, labels, cases[at].vote);
        graph_lists_destroy(lists);
        assert_numbers(context, cases[at].name, graph_classification_labels(result),
                       NUMBERS(cases[at].label));
        assert_numbers(context, "classes", graph_classification_classes(result),
                       NUMBERS(-3, 5, 40));
        double *shares = csr_cells(context, graph_classification_probabilities(result));
        assert_near(cases[at].name, shares, HOST_VECTOR(cases[at].shares, GRAPH_FLOAT64), 1e-6);
        free(shares);
        graph_classification_destroy(result);
    }
}

/* The labels have gaps, both signs, and neighbours that float64 cannot tell apart. */
static int64_t label_of_class(int64_t index) {
    return index % 2 ? INT64_MAX - index / 2 : INT64_MIN + index * 1000003;
}

static int64_t commonest_label(const int64_t *labels, const int32_t *list, int64_t k) {
    int64_t best = 0;
    int64_t most = 0;
    for (int64_t at = 0; at < k; at++) {
        int64_t votes = 0;
        for (int64_t other = 0; other < k; other++) {
            votes += labels[list[other]] == labels[list[at]];
        }
        if (votes > most || (votes == most && labels[list[at]] < best)) {
            best = labels[list[at]];
            most = votes;
        }
    }
    return best;
}

/* The last class is in the last row alone. */
static void assert_majorities(graph_context *context, const graph_lists *lists, int64_t classes) {
    int64_t rows = graph_lists_cols(lists);
    int64_t k = graph_lists_entries(lists) / graph_lists_rows(lists);
    int64_t *labels = host_new(rows, sizeof *labels);
    for (int64_t row = 0; row < rows; row++) {
        labels[row] =
            label_of_class(row == rows - 1 || classes == 1 ? classes - 1 : row % (classes - 1));
    }
    graph_classification *result =
        vote_on(context, lists, graph_array_vector(labels, rows, GRAPH_INT64, GRAPH_HOST),
                GRAPH_VOTE_UNIFORM);
    cr_assert_eq(graph_classification_classes(result).rows, classes);
    int32_t *indices = host_copy(context, graph_lists_indices(lists), GRAPH_INT32);
    int64_t *chosen = host_copy(context, graph_classification_labels(result), GRAPH_INT64);
    for (int64_t query = 0; query < graph_lists_rows(lists); query++) {
        if (chosen[query] != commonest_label(labels, indices + query * k, k)) {
            cr_assert_fail("query %lld of %lld classes", (long long)query, (long long)classes);
        }
    }
    free(chosen);
    free(indices);
    free(labels);
    graph_classification_destroy(result);
}

/* The queries are the last rows, so that the last class gets a vote. */
static graph_lists *search_last_rows(graph_context *context, int64_t rows, int64_t cols,
                                     int64_t queries, int64_t k) {
    graph_array points = random_points(rows, cols, 1 << 20, 1);
    graph_array last = graph_array_matrix((float *)points.data + (rows - queries) * cols, queries,
                                          cols, GRAPH_FLOAT32, GRAPH_HOST);
    graph_lists *lists = search_points(context, points, &last, k, NULL);
    free(points.data);
    return lists;
}

BACKEND_TEST(classify, takes_any_number_of_classes_and_any_k) {
    static const struct {
        int64_t rows, queries, k, fewest_classes, most_classes;
    } cases[] = {{400, 33, 5, 1, 300},
                 {100000, 1, 1, 100000, 100000},
                 {100000, 9, 7, 100000, 100000},
                 {5001, 2, 5000, 51, 51}};
    for (int64_t at = 0; at < COUNT(cases); at++) {
        graph_lists *lists =
            search_last_rows(context, cases[at].rows, 3, cases[at].queries, cases[at].k);
        for (int64_t classes = cases[at].fewest_classes; classes <= cases[at].most_classes;
             classes++) {
            assert_majorities(context, lists, classes);
        }
        graph_lists_destroy(lists);
    }
}

static void classify_millions(graph_context *context) {
    graph_lists *lists = search_last_rows(context, 1934289, 15, 483573, 5);
    assert_majorities(context, lists, 51);
    graph_lists_destroy(lists);
}

FULL_SIZE_TEST(cuda, large_classify, half_a_million_queries_among_two_million_rows,
               classify_millions)

BACKEND_TEST(classify, copies_any_rows_of_the_probabilities) {
    graph_lists *lists = search_points(context, POINTS(1, 0, 1, 3, 7, 15), NULL, 2, NULL);
    graph_classification *result =
        vote_on(context, lists, NUMBERS(1, 1, 2, 3, 4), GRAPH_VOTE_UNIFORM);
    ASSERT_OK(context, graph_testing_set(context, "probability_elements", 8));
    double cells[12] = {9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9};
    graph_array out = graph_array_matrix(cells, 3, 4, GRAPH_FLOAT64, GRAPH_HOST);
    ASSERT_OK(context, graph_classification_copy_probabilities(context, result, 2, &out));
    assert_near("shares", cells, NUMBERS(1, 0, 0, 0, .5, .5, 0, 0, 0, .5, .5, 0), 0);
    ASSERT_FAILS(context, graph_classification_copy_probabilities(context, result, 3, &out),
                 GRAPH_ERROR_ARGUMENT, "5 queries and 4 classes");
    graph_classification_destroy(result);
    graph_lists_destroy(lists);
}

BACKEND_TEST(classify, refuses_what_cannot_vote) {
    graph_array rows = POINTS(1, 1, 2, 9);
    graph_knn_options dot = knn_options(GRAPH_METRIC_DOT, false);
    graph_lists *nearest = search_points(context, rows, NULL, 1, &dot);
    graph_matrix *matrix = NULL;
    graph_lists *within = NULL;
    graph_similarity_options options;
    graph_similarity_options_init(&options, sizeof options);
    options.metric = GRAPH_METRIC_MANHATTAN;
    options.threshold = 1;
    ASSERT_OK(context, graph_matrix_wrap_array(context, &rows, &matrix));
    ASSERT_OK(context, graph_similarity_lists(context, matrix, NULL, &options, &within));
    const struct {
        const graph_lists *lists;
        graph_array labels;
        graph_vote vote;
        graph_status status;
        const char *words;
    } cases[] = {
        {nearest, NUMBERS(1, 2), GRAPH_VOTE_UNIFORM, GRAPH_ERROR_ARGUMENT, "2 labels for 3 rows"},
        {nearest, NUMBERS(1, 2.5, 3), GRAPH_VOTE_UNIFORM, GRAPH_ERROR_DATA, "labels"},
        {nearest, NUMBERS(1, 2, 3), GRAPH_VOTE_DISTANCE, GRAPH_ERROR_ARGUMENT, "dot does not"},
        {nearest, NUMBERS(1, 2, 3), 2, GRAPH_ERROR_ARGUMENT, "no vote 2"},
        {within, NUMBERS(1, 2, 3), GRAPH_VOTE_UNIFORM, GRAPH_ERROR_DATA, "query 2"},
        {NULL, NUMBERS(1, 2, 3), GRAPH_VOTE_UNIFORM, GRAPH_ERROR_ARGUMENT, "NULL"},
    };
    for (int64_t at = 0; at < COUNT(cases); at++) {
        graph_classification *result = NULL;
        ASSERT_FAILS(
            context,
            graph_classify(context, cases[at].lists, &cases[at].labels, cases[at].vote, &result),
            cases[at].status, cases[at].words);
    }
    graph_lists_destroy(within);
    graph_lists_destroy(nearest);
    graph_matrix_destroy(matrix);
}
