/* Runs the pipeline on a 10x folder or any feature table, and prints the columns that best
 * distinguish each community from the other rows. For cells, these are the marker genes, and
 * empty droplets are dropped first.
 *
 *     ./markers datasets/iris.csv
 */
#include <graph/graph.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    TOP = 3
};

/* `kept` maps the prepared matrix's columns to the table's. It is NULL if all were kept. */
static void print_columns(const graph_table *table, const int32_t *kept, const char *title,
                          const graph_contrast *contrasts) {
    printf("  %s:", title);
    for (int rank = 0; rank < TOP && contrasts[rank].column >= 0; rank++) {
        int64_t column = contrasts[rank].column;
        char name[64];
        graph_table_col_symbol(table, kept ? kept[column] : column, name, sizeof name);
        printf(" %s (t = %.1f)", name, contrasts[rank].score);
    }
    putchar('\n');
}

static bool print_markers(graph_context *context, const graph_table *table,
                          const graph_pipeline *result) {
    const graph_partition *communities = graph_pipeline_communities(result);
    graph_array labels = graph_partition_labels(communities);
    int64_t count = graph_partition_count(communities);
    const int32_t *kept = graph_pipeline_columns(result).data;
    graph_contrast *higher = calloc((size_t)count * TOP, sizeof *higher);
    graph_contrast *lower = calloc((size_t)count * TOP, sizeof *lower);
    /* If calloc failed, this call reports the NULL pointer as an error. */
    bool failed = graph_contrast_groups(context, graph_pipeline_prepared(result), &labels, count,
                                        TOP, higher, lower);
    for (int64_t community = 0; !failed && community < count; community++) {
        printf("community %" PRId64 "\n", community);
        print_columns(table, kept, "higher", higher + community * TOP);
        print_columns(table, kept, "lower", lower + community * TOP);
    }
    free(lower);
    free(higher);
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
    graph_read_options reading;
    graph_read_options_init(&reading, sizeof reading);
    reading.expect = GRAPH_EXPECT_FEATURES;
    reading.format = graph_tenx_is_matrix(argv[1]) ? "10x" : NULL;

    /* GRAPH_OK is 0, so || stops at the first call that fails. */
    bool failed = graph_table_read(context, argv[1], &reading, &table);
    bool holds_counts = strcmp(graph_table_format(table), "10x") == 0;
    options.preparation = holds_counts ? GRAPH_PREPARE_COUNTS : GRAPH_PREPARE_STANDARDIZE;
    failed = failed || graph_table_to_csr(context, table, &store) ||
             graph_matrix_wrap_csr(context, store, &rows) ||
             graph_cells_select(context, rows, table, NULL, &cells) ||
             graph_pipeline_run(context, graph_cells_matrix(cells), &options, &result) ||
             print_markers(context, table, result);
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
