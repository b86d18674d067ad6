/* Runs the pipeline on a 10x folder or any table of counts, and prints the three best marker genes
 * of each community. Empty droplets are dropped first. Here, measurements stand in for counts:
 *
 *     ./markers datasets/iris.csv
 */
#include <graph/graph.h>

#include <stdio.h>

enum {
    TOP = 3
};

static void print_markers(const graph_table *table, const graph_markers *markers) {
    const int32_t *communities = graph_markers_communities(markers).data;
    const int32_t *features = graph_markers_features(markers).data;
    const double *scores = graph_markers_scores(markers).data;
    const double *p_values = graph_markers_p_adjusted(markers).data;
    for (int64_t row = 0; row < graph_markers_scores(markers).rows; row++) {
        char name[64];
        graph_table_col_symbol(table, features[row], name, sizeof name);
        printf("community %d: %-12s z = %.1f, adjusted p = %.2g\n", communities[row], name,
               scores[row], p_values[row]);
    }
}

static bool find_markers(graph_context *context, const graph_table *table, const graph_matrix *rows,
                         const graph_partition *communities) {
    graph_array labels = graph_partition_labels(communities);
    graph_markers_options options;
    graph_markers_options_init(&options, sizeof options);
    options.input = GRAPH_MARKERS_COUNTS;
    options.top = TOP;
    graph_markers *markers = NULL;
    bool failed = graph_markers_find(context, rows, &labels, graph_partition_count(communities),
                                     &options, &markers);
    print_markers(table, markers); /* After a failure they are NULL, and have no rows. */
    graph_markers_destroy(markers);
    return failed;
}

int main(int argc, char **argv) {
    graph_context *context = NULL;
    if (argc != 2 || graph_context_create(&context) != GRAPH_OK) {
        fprintf(stderr, "usage: %s FEATURES\n", argv[0]);
        return 2;
    }
    graph_table *table = NULL;
    graph_csr *store = NULL;
    graph_matrix *rows = NULL;
    graph_cells *cells = NULL;
    graph_pipeline *result = NULL;
    graph_pipeline_options options;
    graph_pipeline_options_init(&options, sizeof options);
    options.preparation = GRAPH_PREPARE_COUNTS;
    graph_read_options reading;
    graph_read_options_init(&reading, sizeof reading);
    reading.expect = GRAPH_EXPECT_FEATURES;
    reading.format = graph_tenx_is_matrix(argv[1]) ? "10x" : NULL;

    /* GRAPH_OK is 0, so || stops at the first call that fails. */
    bool failed =
        graph_table_read(context, argv[1], &reading, &table) ||
        graph_table_to_csr(context, table, &store) ||
        graph_matrix_wrap_csr(context, store, &rows) ||
        graph_cells_select(context, rows, table, NULL, &cells) ||
        graph_pipeline_run(context, graph_cells_matrix(cells), &options, &result) ||
        find_markers(context, table, graph_cells_matrix(cells), graph_pipeline_communities(result));
    if (failed) {
        fprintf(stderr, "%s\n", graph_context_error(context));
    }

    graph_pipeline_destroy(result);
    graph_cells_destroy(cells);
    graph_matrix_destroy(rows);
    graph_csr_destroy(store);
    graph_table_destroy(table);
    graph_context_destroy(context);
    return failed;
}
