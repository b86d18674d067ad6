#include "cli/search/feature_weights.h"

#include "cli/paths.h"

#include <stdlib.h>

typedef struct weights_reader {
    const char *path;
    graph_table *table;
    graph_table *turned; /* for a column of weights: its rows' names, as those of columns */
    char *names;
    double *listed;
    int32_t *places; /* of each listed weight among the features */
} weights_reader;

/* The name beside a weight is read as its id if it comes first, and else as its label. */
static int64_t spell_name(const graph_table *table, int64_t row, char *text, size_t size) {
    const int32_t *labels = graph_table_labels(table).data;
    return graph_table_has_ids(table) ? graph_table_row_id(table, row, text, size)
                                      : graph_table_class_name(table, labels[row], text, size);
}

static graph_status turn_rows(job *run, weights_reader *reader) {
    const graph_table *table = reader->table;
    int64_t rows = graph_table_rows(table);
    if (graph_table_has_ids(table) || graph_table_labels(table).data) {
        int64_t bytes = rows;
        for (int64_t row = 0; row < rows; row++) {
            bytes += spell_name(table, row, NULL, 0);
        }
        TRY(JOB_NEW(run, &reader->names, bytes));
        for (int64_t row = 0, at = 0; row < rows; row++) {
            at += spell_name(table, row, reader->names + at, (size_t)(bytes - at)) + 1;
        }
    }
    return graph_columns_create(run->context, shown_input(reader->path), reader->names, rows,
                                &reader->turned);
}

static graph_status check_shape(job *run, const weights_reader *reader, int64_t count) {
    const graph_table *table = reader->table;
    int64_t rows = graph_table_rows(table);
    int64_t cols = graph_table_cols(table);
    bool named = cols == 1 ? graph_table_has_ids(table) || graph_table_labels(table).data
                           : graph_columns_have_names(table);
    if (graph_table_is_dense(table) && !graph_table_imaginary(table).data &&
        (rows == 1 || cols == 1) && (named || rows * cols == count)) {
        return GRAPH_OK;
    }
    /* What the reader assumed matters only if it gave the wrong shape. */
    job_warn_of_table(run, table);
    return job_fail(run, GRAPH_ERROR_DATA,
                    "%s: is a %lld x %lld matrix, and there are %lld features; give one row or one "
                    "column of real numbers, with a weight for each",
                    reader->path, (long long)rows, (long long)cols, (long long)count);
}

static graph_status read_weights(job *run, weights_reader *reader, const graph_table *features,
                                 double *weights) {
    graph_read_options options;
    graph_read_options_init(&options, sizeof options);
    options.expect = GRAPH_EXPECT_FEATURES;
    TRY(graph_table_read(run->context, reader->path, &options, &reader->table));
    int64_t count = graph_table_cols(features);
    TRY(check_shape(run, reader, count));
    graph_array values = graph_table_values(reader->table);
    int64_t listed = values.rows * values.cols;
    TRY(JOB_NEW(run, &reader->listed, listed));
    TRY(JOB_NEW(run, &reader->places, listed));
    graph_array copy =
        graph_array_matrix(reader->listed, values.rows, values.cols, GRAPH_FLOAT64, GRAPH_HOST);
    TRY(graph_array_copy(run->context, &values, &copy));
    TRY(values.cols == 1 ? turn_rows(run, reader) : GRAPH_OK);
    graph_column_match match = {.size = sizeof match};
    TRY(graph_columns_match(run->context, features, reader->turned ? reader->turned : reader->table,
                            reader->places, &match));
    for (int64_t at = 0; at < listed; at++) {
        if (reader->places[at] >= 0 && reader->places[at] < count) {
            weights[reader->places[at]] = reader->listed[at];
        }
    }
    return GRAPH_OK;
}

graph_status feature_weights_read(job *run, const char *path, const search_input *input,
                                  double *weights) {
    /* The queries have all of the common columns, and the rows may have the better names. */
    const graph_table *rows = search_first_table(input);
    bool by_rows = graph_table_cols(rows) == input->cols && graph_columns_have_names(rows);
    weights_reader reader = {.path = path};
    graph_status status =
        read_weights(run, &reader, by_rows ? rows : search_second_table(input), weights);
    graph_table_destroy(reader.table);
    graph_table_destroy(reader.turned);
    free(reader.names);
    free(reader.listed);
    free(reader.places);
    return status;
}
