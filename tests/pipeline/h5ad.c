/* Writes a pipeline's .h5ad and reads it back. python/tests compares such files with anndata's. */
#include "io/files.h"

#include <stdio.h>

TestSuite(h5ad_cpu, .fini = scratch_remove);
TestSuite(h5ad_cuda, .fini = scratch_remove);

enum {
    CELLS = 12
};

/* Cell c counts c + 1 of gene x, 3 of gene y, and c % 3 of gene z. */
static const char *write_counts(void) {
    char text[512] = "id,x,y,z,label\n";
    for (int cell = 0; cell < CELLS; cell++) {
        size_t length = strlen(text);
        snprintf(text + length, sizeof text - length, "c%d,%d,3,%d,%s\n", cell, cell + 1, cell % 3,
                 cell % 2 ? "odd" : "even");
    }
    return write_text("counts.csv", text);
}

static graph_status run_and_write(graph_context *context, const char *input, double min_counts,
                                  const char *output) {
    graph_table *table = NULL;
    graph_matrix *matrix = NULL;
    graph_cells *cells = NULL;
    graph_pipeline *pipeline = NULL;
    graph_markers *markers = NULL;
    graph_cells_options limits = {.size = sizeof limits, .min_counts = min_counts};
    graph_pipeline_options options;
    graph_pipeline_options_init(&options, sizeof options);
    options.preparation = GRAPH_PREPARE_COUNTS;
    options.neighbors = 2;
    graph_status status = graph_table_read(context, input, NULL, &table);
    graph_array values = graph_table_values(table);
    status = status ? status : graph_matrix_wrap_array(context, &values, &matrix);
    status = status ? status : graph_cells_select(context, matrix, table, &limits, &cells);
    const graph_matrix *kept = graph_cells_matrix(cells);
    status = status ? status : graph_pipeline_run(context, kept, &options, &pipeline);
    status = status ? status : graph_pipeline_find_markers(context, pipeline, kept, &markers);
    status = status ? status : graph_h5ad_write(context, output, table, cells, pipeline, markers);
    graph_markers_destroy(markers);
    graph_pipeline_destroy(pipeline);
    graph_cells_destroy(cells);
    graph_matrix_destroy(matrix);
    graph_table_destroy(table);
    return status;
}

BACKEND_TEST(h5ad, keeps_the_counts_and_labels_of_the_cells_that_pass) {
    const char *first = scratch_path("first.h5ad");
    const char *second = scratch_path("second.h5ad");
    ASSERT_OK(context, run_and_write(context, write_counts(), 5, first));
    ASSERT_OK(context, run_and_write(context, first, 7, second));
    graph_table *table = NULL;
    graph_read_options options = {.size = sizeof options, .label_column = "label"};
    ASSERT_OK(context, graph_table_read(context, second, &options, &table));
    cr_assert_eq(graph_table_rows(table), CELLS - 2);
    for (int64_t row = 0, cell = 2; cell < CELLS; row++, cell++) {
        const int64_t *counts = (const int64_t *)graph_table_values(table).data + 3 * row;
        cr_assert(counts[0] == cell + 1 && counts[1] == 3 && counts[2] == cell % 3);
        cr_assert_eq(((const int32_t *)graph_table_labels(table).data)[row], cell % 2);
    }
    graph_table_destroy(table);
}

/* Each attempt starts a process, so only every few allocations fail. */
Test(h5ad_failures, leak_nothing_and_leave_the_old_output, .fini = scratch_remove) {
    graph_context *context = open_context("cpu");
    const char *input = scratch_path("in.h5ad");
    const char *output = write_text("out.h5ad", "old");
    ASSERT_OK(context, run_and_write(context, write_counts(), 0, input));
    graph_status status = GRAPH_ERROR_MEMORY;
    for (int64_t nth = 1; status != GRAPH_OK; nth += 61) {
        cr_assert_str_eq(read_bytes(output, NULL), "old");
        ASSERT_OK(context, graph_testing_set(context, "fail_allocation", nth));
        status = run_and_write(context, input, 7, output);
        cr_assert(status == GRAPH_ERROR_MEMORY || (status == GRAPH_OK && nth > 500), "%s",
                  graph_context_error(context));
        cr_assert_eq(graph_testing_live_allocations(context), 0);
        cr_assert_eq(scratch_count(), 3);
    }
    close_context(context);
}
