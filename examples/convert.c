/* Reads a graph in any format, makes it undirected, and prints its largest connected component as
 * Matrix Market.
 *
 *     ./convert datasets/lesmis.tsv
 */
#include <graph/graph.h>

#include <stdio.h>

int main(int argc, char **argv) {
    graph_context *context = NULL;
    if (argc != 2 || graph_context_create(&context) != GRAPH_OK) {
        fprintf(stderr, "usage: %s GRAPH\n", argv[0]);
        return 2;
    }
    graph_table *table = NULL;
    graph_table *cleaned = NULL;
    graph_clean_options cleaning;
    graph_clean_options_init(&cleaning, sizeof cleaning);
    cleaning.symmetrize = 1;
    cleaning.largest_component = 1;
    graph_write_options writing;
    graph_write_options_init(&writing, sizeof writing);
    writing.format = "mtx";

    /* GRAPH_OK is 0, so || stops at the first call that fails. */
    bool failed = graph_table_read(context, argv[1], NULL, &table) ||
                  graph_table_clean(context, table, &cleaning, &cleaned) ||
                  graph_table_write(context, "-", cleaned, &writing);
    if (failed) {
        fprintf(stderr, "%s\n", graph_context_error(context));
    }
    for (int32_t index = 0; index < graph_table_warning_count(table); index++) {
        fprintf(stderr, "warning: %s\n", graph_table_warning(table, index));
    }

    graph_table_destroy(cleaned);
    graph_table_destroy(table);
    graph_context_destroy(context);
    return failed;
}
