/* Finds a graph's communities, lays it out once, and writes a report and a picture of them.
 *
 *     ./report datasets/lesmis.tsv report.html picture.svg
 */
#include <graph/graph.h>

#include <stdio.h>
#include <stdlib.h>

static bool draw(graph_context *context, const graph_table *table, const graph_csr *graph,
                 const graph_partition *communities, const char *report_path,
                 const char *picture_path) {
    int64_t vertices = graph_csr_rows(graph);
    /* If calloc fails, graph_layout reports the NULL pointer as an error. */
    float *coordinates = calloc((size_t)vertices, 2 * sizeof *coordinates);
    graph_array positions = graph_array_matrix(coordinates, vertices, 2, GRAPH_FLOAT32, GRAPH_HOST);
    graph_array labels = graph_partition_labels(communities);

    graph_report_options report;
    graph_report_options_init(&report, sizeof report);
    report.table = table;
    report.positions = &positions;

    graph_picture_options picture;
    graph_picture_options_init(&picture, sizeof picture);
    picture.table = table;
    picture.labels = &labels;

    bool failed = graph_layout(context, graph, NULL, &positions) ||
                  graph_report_write(context, report_path, graph, communities, &report) ||
                  graph_picture_write(context, picture_path, graph, &positions, &picture);
    free(coordinates);
    return failed;
}

int main(int argc, char **argv) {
    graph_context *context = NULL;
    if (argc != 4 || graph_context_create(&context) != GRAPH_OK) {
        fprintf(stderr, "usage: %s GRAPH REPORT PICTURE\n", argv[0]);
        return 2;
    }
    graph_table *table = NULL;
    graph_csr *graph = NULL;
    graph_partition *communities = NULL;
    bool failed = graph_table_read(context, argv[1], NULL, &table) ||
                  graph_table_to_graph(context, table, GRAPH_MERGE_MAX, &graph) ||
                  graph_leiden(context, graph, NULL, &communities) ||
                  draw(context, table, graph, communities, argv[2], argv[3]);
    if (failed) {
        fprintf(stderr, "%s\n", graph_context_error(context));
    }
    graph_partition_destroy(communities);
    graph_csr_destroy(graph);
    graph_table_destroy(table);
    graph_context_destroy(context);
    return failed;
}
