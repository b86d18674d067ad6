/* Counts a graph's connected components, and checks them against the GraphBLAS reference.
 *
 *     ./components datasets/lesmis.tsv
 */
#include <graph/graph.h>

#include <inttypes.h>
#include <stdio.h>

int main(int argc, char **argv) {
    graph_context *context = NULL;
    if (argc != 2 || graph_context_create(&context) != GRAPH_OK) {
        fprintf(stderr, "usage: %s GRAPH\n", argv[0]);
        return 2;
    }
    graph_table *table = NULL;
    graph_csr *graph = NULL;
    graph_partition *components = NULL;
    graph_validation report = {.size = sizeof report};

    /* GRAPH_OK is 0, so || stops at the first call that fails. */
    bool failed = graph_table_read(context, argv[1], NULL, &table) ||
                  graph_table_to_csr(context, table, &graph) ||
                  graph_components(context, graph, &components);
    graph_array labels = graph_partition_labels(components);
    int64_t count = graph_partition_count(components);
    failed = failed || graph_validate_components(context, graph, &labels, count, &report);
    if (failed) {
        fprintf(stderr, "%s\n", graph_context_error(context));
    } else {
        printf("components %" PRId64 ", mismatches %" PRId64 "\n", count, report.mismatches);
    }

    graph_partition_destroy(components);
    graph_csr_destroy(graph);
    graph_table_destroy(table);
    graph_context_destroy(context);
    return failed || report.mismatches > 0;
}
