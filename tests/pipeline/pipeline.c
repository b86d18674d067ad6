#include "preprocess/counts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static graph_pipeline_options options_for(graph_preparation preparation) {
    graph_pipeline_options options;
    graph_pipeline_options_init(&options, sizeof options);
    options.preparation = (int32_t)preparation;
    return options;
}

static void assert_groups_found(graph_context *context, const graph_pipeline *result) {
    graph_array view = graph_partition_labels(graph_pipeline_communities(result));
    int32_t *labels = host_copy(context, view, GRAPH_INT32);
    for (int64_t row = 0; row < view.rows; row++) {
        cr_assert_eq(labels[row], row % GROUPS, "row %d of %d communities", (int)row,
                     (int)graph_partition_count(graph_pipeline_communities(result)));
    }
    free(labels);
}

BACKEND_TEST(pipeline, finds_planted_groups_after_any_preparation) {
    graph_array counts = grouped_counts(90, 24);
    /* At resolution 1, modularity may gain by cutting one of three groups in two. */
    graph_community_options coarse = {sizeof coarse, .resolution = 0.2};
    for (form how = DENSE; how <= SPARSE; how++) {
        for (graph_preparation way = GRAPH_PREPARE_NONE; way <= GRAPH_PREPARE_STANDARDIZE; way++) {
            if (way == GRAPH_PREPARE_BINARY) {
                continue;
            }
            held_matrix held = hold(context, counts, how);
            graph_pipeline_options options = options_for(way);
            options.components = 5;
            options.leiden = &coarse;
            graph_pipeline *result = NULL;
            ASSERT_OK(context, graph_pipeline_run(context, held.matrix, &options, &result));
            release(held);
            assert_groups_found(context, result);
            const graph_matrix *prepared = graph_pipeline_prepared(result);
            cr_assert_eq(graph_matrix_csr(prepared) != NULL, how == SPARSE && way != 0);
            cr_assert_eq(graph_pipeline_columns(result).rows, way == GRAPH_PREPARE_COUNTS ? 23 : 0);
            cr_assert_eq(graph_lists_entries(graph_pipeline_neighbors(result)), 90L * 14);
            graph_pipeline_destroy(result);
        }
    }
    free(counts.data);
}

static graph_preparation default_for(graph_context *context, form how, double odd_value,
                                     double largest) {
    graph_array counts = grouped_counts(90, 24);
    double *values = counts.data;
    int64_t cells = counts.rows * counts.cols;
    for (int64_t at = 0; at < cells; at++) {
        values[at] = values[at] < largest ? values[at] : largest;
    }
    values[cells - 2] = odd_value;
    held_matrix held = hold(context, counts, how);
    graph_pipeline *result = NULL;
    ASSERT_OK(context, graph_pipeline_run(context, held.matrix, NULL, &result));
    graph_preparation used = graph_pipeline_preparation(result);
    cr_assert_eq(graph_pipeline_columns(result).rows > 0, used == GRAPH_PREPARE_COUNTS);
    graph_pipeline_destroy(result);
    release(held);
    free(values);
    return used;
}

BACKEND_TEST(pipeline, takes_sparse_whole_numbers_as_counts_by_default) {
    cr_assert_eq(default_for(context, SPARSE, 3, 1e6), GRAPH_PREPARE_COUNTS);
    cr_assert_eq(default_for(context, DENSE, 3, 1e6), GRAPH_PREPARE_NONE);
    cr_assert_eq(default_for(context, SPARSE, 3.5, 1e6), GRAPH_PREPARE_NONE);
    cr_assert_eq(default_for(context, SPARSE, -3, 1e6), GRAPH_PREPARE_NONE);
    cr_assert_eq(default_for(context, SPARSE, 0, 1), GRAPH_PREPARE_NONE);
}

BACKEND_TEST(pipeline, gives_what_the_steps_own_calls_give) {
    graph_array counts = grouped_counts(300, 40);
    held_matrix held = hold(context, counts, SPARSE);
    graph_pca_options pca = {sizeof pca, .whiten = 1};
    graph_knn_options knn = knn_options(GRAPH_METRIC_COSINE, false);
    graph_community_options leiden = {sizeof leiden, .resolution = 3, .seed = 5};
    graph_pipeline_options options = {
        sizeof options,   GRAPH_PREPARE_COUNTS, GRAPH_KIND_SNN, .variable_columns = 20,
        .components = 6,  .neighbors = 9,       .pca = &pca,    .knn = &knn,
        .leiden = &leiden};
    graph_pipeline *result = NULL;
    ASSERT_OK(context, graph_pipeline_run(context, held.matrix, &options, &result));
    graph_matrix *prepared = NULL;
    graph_pca *model = NULL;
    graph_matrix *scores = NULL;
    graph_lists *lists = NULL;
    graph_csr *graph = NULL;
    graph_partition *communities = NULL;
    ASSERT_OK(context, graph_matrix_prepare_variable(context, held.matrix, 20, NULL, &prepared));
    ASSERT_OK(context, graph_pca_fit(context, prepared, 6, &pca, &model));
    ASSERT_OK(context, graph_pca_transform(context, model, prepared, &scores));
    ASSERT_OK(context, graph_knn(context, scores, NULL, 9, &knn, &lists));
    ASSERT_OK(context, graph_csr_from_lists(context, lists, GRAPH_KIND_SNN, &graph));
    ASSERT_OK(context, graph_leiden(context, graph, &leiden, &communities));
    assert_numbers(context, "distances", graph_lists_values(graph_pipeline_neighbors(result)),
                   graph_lists_values(lists));
    assert_numbers(context, "labels", graph_partition_labels(graph_pipeline_communities(result)),
                   graph_partition_labels(communities));
    graph_partition_destroy(communities);
    graph_csr_destroy(graph);
    graph_lists_destroy(lists);
    graph_matrix_destroy(scores);
    graph_pca_destroy(model);
    graph_matrix_destroy(prepared);
    graph_pipeline_destroy(result);
    release(held);
    free(counts.data);
}

/* A standardised column that varies has the variance 1, whether or not it was centred first. */
BACKEND_TEST(pipeline, standardises_sparse_rows_for_pca_or_for_a_search) {
    graph_array counts = grouped_counts(90, 16);
    held_matrix held = hold(context, counts, SPARSE);
    graph_pipeline_options options = options_for(GRAPH_PREPARE_STANDARDIZE);
    for (options.search_rows = 0; options.search_rows <= 1; options.search_rows++) {
        graph_pipeline *result = NULL;
        ASSERT_OK(context, graph_pipeline_run(context, held.matrix, &options, &result));
        cr_assert_float_eq(graph_pca_total_variance(graph_pipeline_model(result)), 15, 1e-4);
        cr_assert_eq(graph_matrix_cols(graph_pipeline_scores(result)), 16);
        cr_assert_eq(graph_matrix_csr(graph_pipeline_prepared(result)) == NULL,
                     options.search_rows);
        graph_pipeline_destroy(result);
    }
    release(held);
    free(counts.data);
}

static double recall_of(graph_context *context, const graph_matrix *rows,
                        const graph_pipeline_options *options) {
    graph_pipeline *result = NULL;
    ASSERT_OK(context, graph_pipeline_run(context, rows, options, &result));
    double recall = graph_lists_recall(graph_pipeline_neighbors(result));
    graph_pipeline_destroy(result);
    return recall;
}

BACKEND_TEST(pipeline, searches_for_a_recall_unless_its_options_are_exact) {
    graph_array counts = grouped_counts(6000, 24);
    held_matrix held = hold(context, counts, DENSE);
    ASSERT_OK(context, graph_testing_set(context, "recall_at_any_cost", 1));
    graph_pipeline_options options = options_for(GRAPH_PREPARE_NONE);
    options.components = 8;
    double recall = recall_of(context, held.matrix, &options);
    cr_expect(recall >= GRAPH_PIPELINE_RECALL && recall < 1, "the recall is %g", recall);
    graph_knn_options exact = knn_options(GRAPH_METRIC_EUCLIDEAN, false);
    options.knn = &exact;
    cr_expect_eq(recall_of(context, held.matrix, &options), 1);
    release(held);
    free(counts.data);
}

static void log_steps(void *user, const char *step, double done) {
    char *log = user;
    if (done == 1) {
        snprintf(log + strlen(log), 16, "%s ", step);
    }
}

BACKEND_TEST(pipeline, may_leave_out_pca_and_reports_each_step_s_end_once) {
    graph_array counts = grouped_counts(90, 16);
    held_matrix held = hold(context, counts, DENSE);
    graph_pipeline_options options = options_for(GRAPH_PREPARE_NONE);
    options.components = 0;
    char log[1024] = "";
    ASSERT_OK(context, graph_context_set_progress(context, log_steps, log));
    graph_pipeline *result = NULL;
    ASSERT_OK(context, graph_pipeline_run(context, held.matrix, &options, &result));
    cr_assert_str_eq(log, "prepare pca knn graph leiden ");
    cr_assert(!graph_pipeline_model(result) && !graph_pipeline_scores(result));
    assert_groups_found(context, result);
    graph_pipeline_destroy(result);
    release(held);
    free(counts.data);
}

BACKEND_TEST(pipeline, fits_its_defaults_to_two_rows_and_refuses_what_cannot_work) {
    const int64_t usual = GRAPH_PIPELINE_DEFAULT;
    const struct {
        graph_array cells;
        graph_pipeline_options options;
        graph_status status;
        const char *words;
    } cases[] = {
        {POINTS(2, 1, 2, 5, 3), {.components = usual, .neighbors = usual}, GRAPH_OK, ""},
        {POINTS(2, 1, 2), {.neighbors = usual}, GRAPH_ERROR_DATA, "at least 2 rows"},
        {POINTS(1, 4, 4, 4),
         {.components = 1, .neighbors = 1},
         GRAPH_ERROR_DATA,
         "no column varies"},
        {POINTS(1, 1, 2, 3),
         {.preparation = GRAPH_PREPARE_COUNTS, .variable_columns = 1, .neighbors = 1},
         GRAPH_ERROR_DATA,
         "no column varies once"},
        {POINTS(1, 1, 2, 3), {.neighbors = 3}, GRAPH_ERROR_ARGUMENT, "each row has 2 others"},
        {POINTS(1, 1, 2, 3), {.components = 2, .neighbors = 1}, GRAPH_ERROR_ARGUMENT, "components"},
        {POINTS(1, 1, 2, 3), {.components = -2}, GRAPH_ERROR_ARGUMENT, "0 or more"},
        {POINTS(1, 1, 2, 3), {.kind = GRAPH_KIND_DISTANCE}, GRAPH_ERROR_ARGUMENT, "not strengths"},
    };
    for (int64_t at = 0; at < COUNT(cases); at++) {
        held_matrix held = hold(context, cases[at].cells, DENSE);
        graph_pipeline_options options = cases[at].options;
        options.size = sizeof options;
        options.initialized = 1;
        graph_pipeline *result = NULL;
        ASSERT_FAILS(context, graph_pipeline_run(context, held.matrix, &options, &result),
                     cases[at].status, cases[at].words);
        cr_assert_eq(result != NULL, cases[at].status == GRAPH_OK);
        graph_pipeline_destroy(result);
        release(held);
    }
}
