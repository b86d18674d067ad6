/* A graph whose levels are streamed from the host gets the bytes of one that is resident. */
#include "support/arrays.h"
#include "support/paths.h"
#include "support/snapshot.h"

static const path PLAIN = {"in chunks", 0, UNCAPPED_ROWS, UNCAPPED, UNCAPPED, 60, UNCAPPED};
static const path BY_CLASS = {"every class in chunks", 3, {2, 4, 7, 12, 20}, 7, 0, 0, 0};

BACKEND_TEST(same_bytes, when_streamed_in_chunks) {
    static const recipe plans[] = {
        {"unweighted", 420, 1100, UNWEIGHTED, {90, 40}},
        {"reals", 300, 900, REALS, {60, 21}},
        {"a row that exceeds a chunk", 700, 300, EIGHTHS, {650}},
        {"many isolated vertices", 900, 500, SMALL_INTEGERS, {0}},
        {"no vertices", 0, 0, UNWEIGHTED, {0}},
        {"no edges", 5, 0, REALS, {0}},
    };
    ASSERT_OK(context, graph_testing_set(context, "chunk_entries", 600));
    for (int64_t at = 0; at < COUNT(plans); at++) {
        expect_cpu_bytes(context, &plans[at], COMMUNITY_OPERATIONS, at == 1 ? &BY_CLASS : &PLAIN,
                         1);
    }
}

/* The chunks then pass through the pinned buffers, in pieces that end inside an entry. */
GPU_TEST(same_bytes, when_streamed_through_small_buffers) {
    static const recipe plan = {"reals", 420, 1100, REALS, {90, 40}};
    ASSERT_OK(context, graph_testing_set(context, "chunk_entries", 600));
    ASSERT_OK(context, graph_testing_set(context, "pinned_chunk", 333));
    expect_cpu_bytes(context, &plan, QUICK_COMMUNITY_OPERATIONS, &BY_CLASS, 1);
}

typedef graph_status method(graph_context *context, const graph_csr *graph,
                            const graph_community_options *options, graph_partition **out);

static snapshot find(graph_context *context, method *search, const graph_csr *graph) {
    graph_community_options options;
    graph_community_options_init(&options, sizeof options);
    options.effort = GRAPH_EFFORT_FAST;
    outcome made = {0};
    ASSERT_OK(context, search(context, graph, &options, &made.partition));
    return snapshot_take(context, &made);
}

/* Its degree is high enough that a quarter of the store has room for the vertices. */
static graph_csr *dense_graph(graph_context *context) {
    static const recipe plan = {"dense", 2000, 200000, REALS, {0}};
    graph_csr *listed = edges_consume(context, edges_generate(&plan));
    graph_csr *graph = NULL;
    ASSERT_OK(context, graph_csr_symmetrize(context, listed, GRAPH_MERGE_MAX, &graph));
    graph_csr_destroy(listed);
    return graph;
}

static void expect_under_limit(graph_context *context, method *search, const graph_csr *graph,
                               int64_t limit, const snapshot *expected, const char *circumstance) {
    ASSERT_OK(context, graph_context_set_memory_limit(context, limit));
    graph_context_reset_memory_peak(context);
    expect_same_bytes(expected, find(context, search, graph), "communities", circumstance);
    cr_expect_leq(graph_context_memory_peak(context), limit, "%s", circumstance);
    ASSERT_OK(context, graph_context_set_memory_limit(context, 0));
}

BACKEND_TEST(streaming, gives_the_same_bytes_in_a_quarter_of_the_memory) {
    ASSERT_OK(context, graph_context_set_threads(context, 1));
    graph_context *host = open_context("cpu");
    graph_csr *on_host = dense_graph(host);
    method *const methods[] = {graph_louvain, graph_leiden};
    for (int64_t at = 0; at < COUNT(methods); at++) {
        graph_csr *resident = dense_graph(context);
        int64_t stored = graph_context_memory_used(context);
        graph_context_reset_memory_peak(context);
        snapshot expected = find(context, methods[at], resident);
        int64_t peak = graph_context_memory_peak(context);
        /* Louvain's coarser levels may be so small that streaming them saves nothing. */
        if (methods[at] == graph_leiden) {
            expect_under_limit(context, methods[at], resident, stored + (peak - stored) * 2 / 3,
                               &expected, "with room for the store, and not for the levels");
        }
        graph_csr_destroy(resident);
        int64_t limit = peak < 2 * stored ? peak / 4 : stored / 2;
        expect_under_limit(context, methods[at], on_host, limit, &expected,
                           "with the store on the host");
        expect_same_bytes(&expected, find(context, methods[at], on_host), "communities",
                          "with the store on the host, and no limit");
        snapshot_free(&expected);
    }
    graph_csr_destroy(on_host);
    close_context(host);
}

BACKEND_TEST(streaming, needs_room_for_the_vertices) {
    graph_context *host = open_context("cpu");
    graph_csr *graph = dense_graph(host);
    graph_partition *found = NULL;
    ASSERT_OK(context, graph_context_set_memory_limit(context, 16 * graph_csr_rows(graph)));
    ASSERT_FAILS(context, graph_louvain(context, graph, NULL, &found), GRAPH_ERROR_MEMORY,
                 "raise the memory limit");
    graph_csr_destroy(graph);
    close_context(host);
}

BACKEND_TEST(streaming, leaks_nothing_when_an_allocation_fails) {
    enum {
        STRIDE = 7
    };
    static const recipe plan = {"isolated vertices", 60, 50, REALS, {20}};
    graph_csr *graph = edges_consume(context, edges_generate(&plan));
    graph_community_options options;
    graph_community_options_init(&options, sizeof options);
    options.objective = GRAPH_OBJECTIVE_CPM;
    options.effort = GRAPH_EFFORT_FAST;
    ASSERT_OK(context, graph_testing_set(context, "chunk_entries", 40));
    int64_t live = graph_testing_live_allocations(context);
    graph_partition *found = NULL;
    int64_t failures = 0;
    for (; !found; failures++) {
        cr_assert_eq(graph_testing_live_allocations(context), live);
        ASSERT_OK(context, graph_testing_set(context, "fail_allocation", 1 + failures * STRIDE));
        graph_status status = graph_leiden(context, graph, &options, &found);
        cr_assert_eq(status, found ? GRAPH_OK : GRAPH_ERROR_MEMORY);
    }
    cr_expect_gt(failures, 20);
    graph_partition_destroy(found);
    graph_csr_destroy(graph);
}
