/* Contexts side by side, and what outlives them. */
#include "support/arrays.h"
#include "support/snapshot.h"

#include <pthread.h>

enum {
    CONTEXTS = 6
};

typedef struct worker {
    graph_context *context;
    const graph_csr *graph;
    pthread_t thread;
    graph_status status;
    outcome made;
} worker;

static void *find_communities(void *argument) {
    worker *self = argument;
    self->status = graph_louvain(self->context, self->graph, NULL, &self->made.partition);
    return NULL;
}

BACKEND_TEST(lifetime, six_contexts_reserve_nothing_and_share_a_store_at_once) {
    graph_csr *graph = edges_consume(context, edges_geometric(20));
    worker workers[CONTEXTS];
    for (int at = 0; at < CONTEXTS; at++) {
        workers[at] = (worker){.context = open_context(graph_context_device(context)), graph};
        cr_assert_eq(graph_context_memory_peak(workers[at].context), 0);
        cr_assert_eq(graph_testing_live_allocations(workers[at].context), 0);
    }
    for (int at = 0; at < CONTEXTS; at++) {
        cr_assert_eq(pthread_create(&workers[at].thread, NULL, find_communities, &workers[at]), 0);
    }
    outcome alone = {0};
    ASSERT_OK(context, graph_louvain(context, graph, NULL, &alone.partition));
    snapshot expected = snapshot_take(context, &alone);
    for (int at = 0; at < CONTEXTS; at++) {
        worker *done = &workers[at];
        cr_assert_eq(pthread_join(done->thread, NULL), 0);
        ASSERT_OK(done->context, done->status);
        expect_same_bytes(&expected, snapshot_take(context, &done->made), "graph_louvain",
                          "beside others");
        cr_assert_eq(graph_context_memory_used(done->context), 0);
        ASSERT_OK(done->context, graph_context_trim(done->context));
        close_context(done->context);
    }
    snapshot_free(&expected);
    graph_csr_destroy(graph);
}

typedef struct family {
    graph_context *context;
    graph_csr *graph;
    graph_coo *coo;
    graph_partition *partition;
} family;

static void destroy_member(family *made, int member) {
    if (member == 0) {
        graph_context_destroy(made->context);
        made->context = NULL;
    } else if (member == 1) {
        graph_csr_destroy(made->graph);
        made->graph = NULL;
    } else if (member == 2) {
        graph_coo_destroy(made->coo);
        made->coo = NULL;
    } else {
        graph_partition_destroy(made->partition);
        made->partition = NULL;
    }
}

static void assert_survivors_are_whole(graph_context *reader, const family *made) {
    if (made->graph) {
        assert_numbers(reader, "the graph", graph_csr_offsets(made->graph),
                       NUMBERS(0, 2, 3, 4, 6, 7, 7));
    }
    if (made->coo) {
        assert_numbers(reader, "the COO", graph_coo_col_indices(made->coo),
                       NUMBERS(1, 2, 2, 3, 4, 5, 5));
    }
    if (made->partition) {
        assert_numbers(reader, "the partition", graph_partition_labels(made->partition),
                       NUMBERS(0, 0, 0, 1, 1, 1));
    }
}

BACKEND_TEST(lifetime, objects_may_be_destroyed_in_any_order) {
    static const int orders[][4] = {{0, 1, 2, 3}, {0, 3, 2, 1}, {1, 3, 0, 2}, {3, 2, 1, 0}};
    for (int64_t at = 0; at < COUNT(orders); at++) {
        family made = {.context = open_context(graph_context_device(context))};
        made.graph = edges_consume(made.context, edges_two_triangles());
        ASSERT_OK(made.context, graph_coo_from_csr(made.context, made.graph, &made.coo));
        ASSERT_OK(made.context, graph_louvain(made.context, made.graph, NULL, &made.partition));
        for (int step = 0; step < 4; step++) {
            destroy_member(&made, orders[at][step]);
            /* The second time it is NULL, which is allowed too. */
            destroy_member(&made, orders[at][step]);
            assert_survivors_are_whole(context, &made);
        }
    }
}
