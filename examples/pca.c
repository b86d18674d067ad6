/* Reads a dense feature table, and prints each row's scores on the first two principal components.
 *
 *     ./pca datasets/iris.csv
 */
#include <graph/graph.h>

#include <stdio.h>

enum {
    COMPONENTS = 2
};

static bool print_scores(graph_context *context, const graph_table *table, graph_array scores) {
    graph_write_options names;
    graph_write_options_init(&names, sizeof names);
    names.rows = table;
    graph_dense_writer *writer = NULL;
    bool failed =
        graph_dense_writer_open(context, "-", scores.rows, scores.cols, &names, &writer) ||
        graph_dense_writer_append(writer, &scores) || graph_dense_writer_finish(writer);
    graph_dense_writer_destroy(writer);
    return failed;
}

int main(int argc, char **argv) {
    graph_context *context = NULL;
    if (argc != 2 || graph_context_create(&context) != GRAPH_OK) {
        fprintf(stderr, "usage: %s FEATURES\n", argv[0]);
        return 2;
    }
    graph_table *table = NULL;
    graph_matrix *rows = NULL;
    graph_pca *model = NULL;
    graph_matrix *scores = NULL;
    graph_read_options reading;
    graph_read_options_init(&reading, sizeof reading);
    reading.expect = GRAPH_EXPECT_FEATURES;

    /* GRAPH_OK is 0, so || stops at the first call that fails. */
    bool failed = graph_table_read(context, argv[1], &reading, &table);
    graph_array values = graph_table_values(table);
    failed = failed || graph_matrix_wrap_array(context, &values, &rows) ||
             graph_pca_fit(context, rows, COMPONENTS, NULL, &model) ||
             graph_pca_transform(context, model, rows, &scores) ||
             print_scores(context, table, graph_matrix_array(scores));
    if (failed) {
        fprintf(stderr, "%s\n", graph_context_error(context));
    } else {
        const double *ratios = graph_pca_ratios(model).data;
        fprintf(stderr, "shares of the variance: %.4f and %.4f\n", ratios[0], ratios[1]);
    }

    graph_matrix_destroy(scores);
    graph_pca_destroy(model);
    graph_matrix_destroy(rows);
    graph_table_destroy(table);
    graph_context_destroy(context);
    return failed;
}
