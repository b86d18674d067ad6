#include "support/paths.h"

#include "support/snapshot.h"

#include <stdio.h>

void take_path(graph_context *context, const path *way) {
    static const char *const row_caps[] = {"thread_row", "lanes_row", "warp_row", "block_row",
                                           "large_row"};
    for (int64_t at = 0; at < COUNT(row_caps); at++) {
        ASSERT_OK(context, graph_testing_set(context, row_caps[at], way->longest_row[at]));
    }
    ASSERT_OK(context, graph_testing_set(context, "hub_chunk", way->hub_chunk));
    ASSERT_OK(context, graph_testing_set(context, "cusparse_entries", way->cusparse_entries));
    ASSERT_OK(context, graph_testing_set(context, "host_level", way->host_level));
    ASSERT_OK(context, graph_testing_set(context, "mixed_entries", way->small));
    ASSERT_OK(context, graph_testing_set(context, "direct_labels", way->small));
    ASSERT_OK(context, graph_context_set_threads(context, way->threads));
    if (way->threads > 0) {
        ASSERT_OK(context, graph_testing_set(context, "parallel_work", 0));
    }
}

void expect_cpu_bytes_on(graph_context *context, const char *name, const edge_list *edges,
                         const operation *calls, const path *paths, int64_t path_count) {
    graph_context *cpu = open_context("cpu");
    ASSERT_OK(cpu, graph_context_set_threads(cpu, 1));
    operands on_cpu = operands_new(cpu, edges);
    operands on_device = operands_new(context, edges);
    if (calls == NEIGHBOR_OPERATIONS) {
        operands_search(cpu, &on_cpu);
        operands_search(context, &on_device);
    }
    if (calls == ANALYTICS_OPERATIONS) {
        operands_connect(cpu, &on_cpu);
        operands_connect(context, &on_device);
    }
    for (const operation *call = calls; call->name; call++) {
        snapshot expected = snapshot_of(cpu, call, &on_cpu, name);
        for (int64_t at = 0; at < path_count; at++) {
            char circumstance[160];
            snprintf(circumstance, sizeof circumstance, "graph \"%s\", path \"%s\"", name,
                     paths[at].name);
            take_path(context, &paths[at]);
            expect_same_bytes(&expected, snapshot_of(context, call, &on_device, circumstance),
                              call->name, circumstance);
        }
        snapshot_free(&expected);
    }
    operands_free(&on_device);
    operands_free(&on_cpu);
    close_context(cpu);
}

void expect_cpu_bytes(graph_context *context, const recipe *plan, const operation *calls,
                      const path *paths, int64_t path_count) {
    edge_list edges = edges_generate(plan);
    expect_cpu_bytes_on(context, plan->name, &edges, calls, paths, path_count);
    edges_free(&edges);
}
