#include "feature_weights.h"

#include <stdlib.h>
#include <string.h>

typedef struct weights_reader {
    const char *path;
    graph_table *table;
    const graph_table *matrix;
    int64_t count;
    graph_axis axis; /* along which the file lists them */
    double *listed;
    int32_t *places; /* of each column in the file */
} weights_reader;

/* Whether the first name is more than the number of a position. */
static bool is_named(const graph_table *table, graph_axis axis) {
    char name[3] = "0";
    (axis == GRAPH_AXIS_ROWS ? graph_table_row_id : graph_table_col_id)(table, 0, name,
                                                                        sizeof name);
    return name[1] || (name[0] != '0' && name[0] != '1');
}

/* Names that follow their numbers are read as labels. */
static bool is_named_by_labels(const weights_reader *reader) {
    return reader->axis == GRAPH_AXIS_ROWS && !is_named(reader->table, GRAPH_AXIS_ROWS) &&
           graph_table_labels(reader->table).data;
}

static graph_status match_names(job *run, const weights_reader *reader, graph_axis names) {
    TRY(graph_names_find(run->context, reader->matrix, GRAPH_AXIS_COLS, reader->table, names,
                         reader->places));
    for (int64_t col = 0; col < reader->count; col++) {
        if (reader->places[col] < 0) {
            char name[SHOWN_ID_BYTES];
            graph_table_col_id(reader->matrix, col, name, sizeof name);
            return job_fail(run, GRAPH_ERROR_DATA,
                            "%s: has no weight for the column '%s'; spell the names as the matrix "
                            "does, or give the numbers alone",
                            reader->path, name);
        }
    }
    return GRAPH_OK;
}

/* `spare` has room for the weights. */
static void order_by_class(const weights_reader *reader, double *spare) {
    const int32_t *classes = graph_table_labels(reader->table).data;
    memcpy(spare, reader->listed, (size_t)reader->count * sizeof *spare);
    for (int64_t row = 0; row < reader->count; row++) {
        reader->listed[classes[row]] = spare[row];
    }
}

static graph_status read_weights(job *run, weights_reader *reader, double *weights) {
    graph_read_options options = {.size = sizeof options, .expect = GRAPH_EXPECT_FEATURES};
    TRY(graph_table_read(run->context, reader->path, &options, &reader->table));
    const graph_table *table = reader->table;
    graph_array values = graph_table_values(table);
    if (!graph_table_is_dense(table) || graph_table_imaginary(table).data ||
        (values.rows != 1 && values.cols != 1) || values.rows * values.cols != reader->count) {
        /* What the reader assumed matters only if it gave the wrong shape. */
        job_warn_of_table(run, table);
        return job_fail(run, GRAPH_ERROR_DATA,
                        "%s: is a %lld x %lld matrix, and there are %lld features; give one row or "
                        "one column of real numbers, with a weight for each",
                        reader->path, (long long)graph_table_rows(table),
                        (long long)graph_table_cols(table), (long long)reader->count);
    }
    TRY(JOB_NEW(run, &reader->listed, reader->count));
    TRY(JOB_NEW(run, &reader->places, reader->count));
    graph_array listed =
        graph_array_matrix(reader->listed, values.rows, values.cols, GRAPH_FLOAT64, GRAPH_HOST);
    TRY(graph_array_copy(run->context, &values, &listed));
    reader->axis = values.cols == 1 ? GRAPH_AXIS_ROWS : GRAPH_AXIS_COLS;
    bool labelled = is_named_by_labels(reader);
    bool by_name =
        (labelled || is_named(table, reader->axis)) && is_named(reader->matrix, GRAPH_AXIS_COLS);
    TRY(by_name ? match_names(run, reader, labelled ? GRAPH_AXIS_CLASSES : reader->axis)
                : GRAPH_OK);
    if (by_name && labelled) {
        order_by_class(reader, weights);
    }
    for (int64_t col = 0; col < reader->count; col++) {
        weights[col] = reader->listed[by_name ? reader->places[col] : col];
    }
    return GRAPH_OK;
}

graph_status feature_weights_read(job *run, const char *path, const search_input *input,
                                  double *weights) {
    weights_reader reader = {
        .path = path, .matrix = search_first_table(input), .count = input->cols};
    graph_status status = read_weights(run, &reader, weights);
    graph_table_destroy(reader.table);
    free(reader.listed);
    free(reader.places);
    return status;
}
