/* Options whose size the caller set by hand, so that a zero may stand where a default belongs. */
#include "support/arrays.h"

#define ASSERT_NEEDS(call, init) ASSERT_FAILS(context, call, GRAPH_ERROR_ARGUMENT, #init)

BACKEND_TEST(options, a_resolution_that_was_left_out_is_refused) {
    graph_csr *graph = edges_consume(context, edges_two_triangles());
    graph_partition *found = NULL;
    graph_community_options options = {.size = sizeof options, .seed = 42};
    ASSERT_NEEDS(graph_louvain(context, graph, &options, &found), graph_community_options_init);

    options.resolution = 1;
    ASSERT_OK(context, graph_louvain(context, graph, &options, &found));
    cr_expect_eq(graph_partition_count(found), 2);
    graph_partition_destroy(found);

    /* The struct has grown since the first release, and either size may choose 0. */
    const size_t sizes[] = {offsetof(graph_community_options, initialized), sizeof options};
    for (int64_t at = 0; at < COUNT(sizes); at++) {
        options.initialized = 0;
        graph_community_options_init(&options, sizes[at]);
        options.resolution = 0;
        ASSERT_OK(context, graph_louvain(context, graph, &options, &found));
        cr_expect_eq(graph_partition_count(found), 1);
        graph_partition_destroy(found);
    }
    graph_csr_destroy(graph);
}

BACKEND_TEST(options, searches_and_the_pipeline_refuse_defaults_that_were_left_out) {
    static const float values[] = {1, 2, 4, 8};
    graph_array column = HOST_VECTOR(values, GRAPH_FLOAT32);
    graph_matrix *rows = NULL;
    ASSERT_OK(context, graph_matrix_wrap_array(context, &column, &rows));
    graph_lists *lists = NULL;
    graph_knn_options knn = {.size = sizeof knn, .seed = 42};
    ASSERT_NEEDS(graph_knn(context, rows, NULL, 1, &knn, &lists), graph_knn_options_init);
    graph_similarity_options similarity = {.size = sizeof similarity, .top = 1};
    ASSERT_NEEDS(graph_similarity_lists(context, rows, NULL, &similarity, &lists),
                 graph_similarity_options_init);
    graph_pipeline *pipeline = NULL;
    graph_pipeline_options steps = {.size = sizeof steps, .neighbors = 2};
    ASSERT_NEEDS(graph_pipeline_run(context, rows, &steps, &pipeline), graph_pipeline_options_init);
    graph_matrix_destroy(rows);
}
