/* A wrong argument is an error that names it, never a crash. */
#include "support/arrays.h"
#include "support/verdicts.h"

#include <math.h>

#define ASSERT_REFUSED(call, words) ASSERT_FAILS(context, call, GRAPH_ERROR_ARGUMENT, words)

static void check_arrays(graph_context *context) {
    int32_t numbers[4] = {0};
    const struct {
        graph_array array;
        const char *words;
    } cases[] = {
        {{numbers, 2, 1, 1, 1, 0, GRAPH_HOST}, "has the type 0"},
        {{numbers, 2, 1, 1, 1, -7, GRAPH_HOST}, "has the type -7"},
        {{numbers, -1, 1, 1, 1, GRAPH_INT32, GRAPH_HOST}, "cannot be -1 x 1"},
        {{numbers, INT64_MAX, 1, 1, 1, GRAPH_INT32, GRAPH_HOST}, "check its shape"},
        {{numbers, 1LL << 32, 1LL << 32, 1, 1, GRAPH_INT32, GRAPH_HOST}, "check its shape"},
        {{numbers, 2, 2, 2, 1, GRAPH_INT32, GRAPH_HOST}, "give a vector"},
        {{numbers, 3, 1, 1, 1, GRAPH_INT32, GRAPH_HOST}, "has 3 elements; give 2"},
        {{NULL, 2, 1, 1, 1, GRAPH_INT32, GRAPH_HOST}, "NULL or not aligned"},
        {{(char *)numbers + 1, 2, 1, 1, 1, GRAPH_INT32, GRAPH_HOST}, "NULL or not aligned"},
        {{numbers, 2, 1, 1, 1, GRAPH_INT32, GRAPH_CUDA(77)}, "is on cuda:77"},
    };
    graph_array good = graph_array_vector(numbers, 2, GRAPH_INT32, GRAPH_HOST);
    graph_coo *coo = NULL;
    for (int64_t at = 0; at < COUNT(cases); at++) {
        ASSERT_REFUSED(graph_coo_create(context, 1, 1, &good, &cases[at].array, NULL, &coo),
                       cases[at].words);
    }
    ASSERT_REFUSED(graph_coo_wrap(context, 1, 1, NULL, &good, NULL, &coo), "`row_indices` is NULL");
    ASSERT_REFUSED(graph_coo_wrap(context, 1LL << 32, 1LL << 32, &good, &good, NULL, &coo),
                   "2^31 - 1");
    ASSERT_REFUSED(graph_coo_wrap(context, 1, -1, &good, &good, NULL, &coo), "cannot be 1 x -1");
    ASSERT_REFUSED(graph_coo_wrap(context, 1, 1, &good, &good, NULL, NULL), "`out` is NULL");
    graph_array other = NUMBERS(1, 2, 3);
    ASSERT_REFUSED(graph_array_copy(context, &other, &good), "one shape");
    other = graph_array_vector(numbers + 2, 2, GRAPH_FLOAT16, GRAPH_HOST);
    ASSERT_REFUSED(graph_array_copy(context, &good, &other), "inputs only");
    cr_assert_lt(graph_context_memory_peak(context), 1 << 20, "a refusal came after allocating");
}

static void check_stores(graph_context *context, const graph_csr *graph) {
    edge_list wide = edges_two_triangles();
    wide.cols++;
    graph_csr *matrix = edges_consume(context, wide);
    graph_csr *csr = NULL;
    graph_partition *partition = NULL;
    graph_array labels = NUMBERS(0, 0, 0, 1, 1, 1);
    graph_array few = NUMBERS(0, 1);
    double modularity = 0;
    int64_t count = 0;
    ASSERT_REFUSED(graph_louvain(context, matrix, NULL, &partition), "square");
    ASSERT_REFUSED(graph_components(context, matrix, &partition), "square");
    ASSERT_REFUSED(graph_modularity(context, matrix, &labels, 1, &modularity), "square");
    ASSERT_REFUSED(graph_csr_symmetrize(context, matrix, GRAPH_MERGE_MAX, &csr), "square");
    ASSERT_REFUSED(graph_csr_count_edges(context, matrix, &count, &count), "square");
    ASSERT_REFUSED(graph_louvain(context, NULL, NULL, &partition), "is NULL");
    ASSERT_REFUSED(graph_csr_transpose(context, NULL, &csr), "is NULL");
    ASSERT_REFUSED(graph_csr_from_coo(context, NULL, &csr), "is NULL");
    ASSERT_REFUSED(graph_csr_symmetrize(context, graph, (graph_merge)5, &csr), "no merge 5");
    ASSERT_REFUSED(graph_csr_degrees(context, graph, &few, NULL), "give 6");
    ASSERT_REFUSED(graph_csr_is_symmetric(context, graph, NULL), "is NULL");
    ASSERT_REFUSED(graph_modularity(context, graph, &few, 1, &modularity), "give 6");
    ASSERT_REFUSED(graph_modularity(context, graph, &labels, 1, NULL), "is NULL");
    ASSERT_REFUSED(graph_contract(context, graph, &labels, -1, &csr), "cannot be -1");
    graph_csr_destroy(matrix);
}

static void check_options(graph_context *context, const graph_csr *graph) {
    static const double resolutions[] = {-1, NAN, INFINITY, 2e12};
    struct {
        graph_community_options known;
        int64_t appended;
    } options = {0};
    graph_partition *found = NULL;
    ASSERT_REFUSED(graph_louvain(context, graph, &options.known, &found), "`size` is not set");
    graph_community_options_init(&options.known, sizeof options);
    for (int64_t at = 0; at < COUNT(resolutions); at++) {
        options.known.resolution = resolutions[at];
        ASSERT_REFUSED(graph_louvain(context, graph, &options.known, &found), "resolution");
    }
    options.known.resolution = 1;
    options.known.max_levels = -1;
    ASSERT_REFUSED(graph_louvain(context, graph, &options.known, &found), "max_levels");
    options.known.objective = 2;
    options.known.max_levels = 0;
    ASSERT_REFUSED(graph_leiden(context, graph, &options.known, &found), "objective");
    options.known.objective = GRAPH_OBJECTIVE_CPM;
    options.known.effort = -1;
    ASSERT_REFUSED(graph_leiden(context, graph, &options.known, &found), "effort");
    options.appended = 1;
    ASSERT_FAILS(context, graph_louvain(context, graph, &options.known, &found),
                 GRAPH_ERROR_UNSUPPORTED, "upgrade");

    /* An older caller's struct ends before max_levels, so what lies there is not read. */
    options.known.size = offsetof(graph_community_options, max_levels);
    ASSERT_OK(context, graph_louvain(context, graph, &options.known, &found));
    cr_assert_eq(graph_partition_count(found), 2);
    graph_partition_destroy(found);

    ASSERT_REFUSED(graph_context_set_threads(context, -1), "threads");
    ASSERT_REFUSED(graph_context_set_threads(context, 1025), "threads");
    ASSERT_OK(context, graph_context_set_threads(context, 3));
    cr_assert_eq(graph_context_threads(context), 3);
    ASSERT_REFUSED(graph_context_set_memory_limit(context, -1), "negative");
}

static void check_negative_weights(graph_context *context) {
    static const edge edges[] = {{0, 1, 2}, {1, 0, -1}, {1, 2, -3}};
    graph_csr *graph = edges_consume(context, edges_listed(3, true, edges, COUNT(edges)));
    graph_array labels = NUMBERS(0, 0, 1);
    graph_partition *found = NULL;
    graph_validation report = {.size = sizeof report};
    double modularity = 0;
    ASSERT_FAILS(context, graph_louvain(context, graph, NULL, &found), GRAPH_ERROR_DATA,
                 "entry 1 has a negative weight");
    ASSERT_FAILS(context, graph_modularity(context, graph, &labels, 1, &modularity),
                 GRAPH_ERROR_DATA, "negative weight");
    ASSERT_FAILS(context, graph_validate_modularity(context, graph, &labels, 1, 0, &report),
                 GRAPH_ERROR_DATA, "entry 1 has a negative weight");
    graph_csr_destroy(graph);
}

static void check_validation(graph_context *context, const graph_csr *graph) {
    graph_validation report = {0};
    graph_array few = NUMBERS(0, 1);
    csr_arrays arrays = arrays_of(graph);
    ASSERT_REFUSED(graph_validate_edge_count(context, graph, 7, 0, NULL), "`report` is NULL");
    ASSERT_REFUSED(graph_validate_edge_count(context, graph, 7, 0, &report), "`size` is not set");
    report.size = sizeof report;
    ASSERT_REFUSED(graph_validate_edge_count(context, NULL, 7, 0, &report), "is NULL");
    ASSERT_REFUSED(graph_validate_csr_from_coo(context, NULL, CSR_ARGUMENTS(arrays), &report),
                   "is NULL");
    ASSERT_REFUSED(graph_validate_components(context, graph, &few, 2, &report), "give 6");
    ASSERT_REFUSED(graph_validate_transpose(context, graph, NULL, NULL, NULL, &report), "is NULL");
    ASSERT_REFUSED(
        graph_validate_symmetrize(context, graph, (graph_merge)5, CSR_ARGUMENTS(arrays), &report),
        "no merge 5");
}

BACKEND_TEST(misuse, is_refused_by_name) {
    check_arrays(context);
    graph_csr *graph = edges_consume(context, edges_two_triangles());
    check_stores(context, graph);
    check_options(context, graph);
    check_negative_weights(context);
    check_validation(context, graph);
    graph_partition *found = (graph_partition *)graph;
    cr_assert_eq(graph_louvain(NULL, graph, NULL, &found), GRAPH_ERROR_ARGUMENT);
    cr_assert_null(found);
    graph_csr_destroy(graph);
}

GPU_TEST(misuse, memory_on_the_wrong_device_is_refused) {
    graph_context *cpu = open_context("cpu");
    graph_csr *on_cpu = edges_consume(cpu, edges_two_triangles());
    graph_csr *on_gpu = edges_consume(context, edges_two_triangles());
    graph_partition *found = NULL;
    ASSERT_REFUSED(graph_components(context, on_cpu, &found), "another device");
    ASSERT_FAILS(cpu, graph_louvain(cpu, on_gpu, NULL, &found), GRAPH_ERROR_ARGUMENT,
                 "another device");

    graph_array from_host = graph_csr_indices(on_cpu);
    graph_array from_gpu = graph_csr_indices(on_gpu);
    from_host.device = from_gpu.device;
    from_gpu.device = GRAPH_HOST;
    graph_coo *coo = NULL;
    ASSERT_REFUSED(graph_coo_wrap(context, 6, 6, &from_host, &from_host, NULL, &coo),
                   "row_indices");
    ASSERT_REFUSED(graph_coo_wrap(context, 6, 6, &from_gpu, &from_gpu, NULL, &coo), "row_indices");
    graph_csr_destroy(on_gpu);
    graph_csr_destroy(on_cpu);
    close_context(cpu);
}
