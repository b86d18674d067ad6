/* A table of results with a row for each id, as delimited text or .npy. The writers of labels, of
 * members and of vertices' results fill one. */
#pragma once

#include "io/attributes/attribute_set.h"
#include "io/text/text_emit.h"

typedef struct row_column {
    graph_array values; /* on the host, packed: int32, int64 or float64 */
    /* If not NULL, text has a value's name in this list, and an empty field for -1. */
    const escaped_ids *names;
} row_column;

typedef struct row_output {
    char separator; /* 0 for .npy */
    escaped_ids ids;
    const attribute *names; /* if not NULL, text ends with a column of the rows' names */
    escaped_ids name_values;
    const char *id_header;
    const char *const *headers; /* of the columns; may be NULL for .npy */
    row_column *columns;
    int32_t count;
    const int64_t *rows; /* the rows to write, in order, or NULL for all of them */
    int64_t row_count;
} row_output;

/* Sets `separator` by the `chosen` format, or if that is NULL by the path. `things` says what the
 * rows hold, for a message. */
MUST_USE graph_status row_output_choose_format(graph_context *context, const char *path,
                                               const char *chosen, const char *things,
                                               row_output *output);

/* The same for a table that can only be text. */
MUST_USE graph_status row_output_choose_separator(graph_context *context, const char *path,
                                                  const char *things, char *separator);

/* A whole public call, which checks in advance that such a table can be written to `path`. */
MUST_USE graph_status row_output_check_text_path(graph_context *context, const char *path,
                                                 const char *things);

/* Takes the ids and names of `table`, or if that is NULL, the positions of so many `rows`. */
MUST_USE graph_status row_output_name_rows(scope *scratch, const graph_table *table, int64_t rows,
                                           row_output *output);

/* Names the rows so, and copies the columns to the
 * host. Reals become integers unless `keeps_reals`. `headers` must be set if text has several
 * columns. */
MUST_USE graph_status row_output_gather(scope *scratch, const graph_table *table,
                                        const graph_array *columns, int32_t count, bool keeps_reals,
                                        row_output *output);

MUST_USE graph_status row_output_write(scope *scratch, const char *path, const row_output *output);

/* The parts of a text, for a writer that lays out its own lines. A line's end has the row's name,
 * if there are names. */
MUST_USE graph_status row_output_write_header(byte_sink *sink, const row_output *output);
char *row_format_value(char *at, const row_column *column, int64_t row);
char *row_format_end(char *at, const row_output *output, int64_t row);

bool any_is_on_device(const graph_array *columns, int32_t count);
