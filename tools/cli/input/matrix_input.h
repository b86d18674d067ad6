/* What the commands that read a matrix share: its options, its summary, and a second matrix to
 * compare with it.
 *
 *     matrix_input input = {.file.options.expect = GRAPH_EXPECT_FEATURES};
 *
 * The command takes the arguments itself, and sets `file.path`. */
#pragma once

#include "cli/input/file_input.h"

typedef struct matrix_input {
    file_input file;
    graph_csr *csr; /* of a sparse table */
    graph_matrix *matrix;
} matrix_input;

/* A child parser, whose input is a matrix_input: a file's options, --label-column, --id-column,
 * --columns, --drop-columns, --feature-types, --column-ids and --transpose. */
extern const struct argp MATRIX_INPUT_OPTIONS;

/* Reads `file.table`, which the caller destroys, passes on its warnings, and puts its `format`,
 * `rows` and `cols` in the summary. Opens no device. */
graph_status matrix_input_read(job *run, matrix_input *input);

/* Reads the file at `path` into `second`, and puts its columns in the order of those of `first`,
 * which must have been read. It uses the same options, except those that name files. `second` gets
 * the common number of columns, which exceeds that of a sparse `first` that lacks some. */
graph_status matrix_input_read_second(job *run, const matrix_input *first, const char *path,
                                      matrix_input *second);

/* Makes `matrix`: a store if the table is sparse, and otherwise a view of its values. A sparse one
 * is widened to `cols` columns. Call matrix_input_discard even after a failure. */
graph_status matrix_input_store(job *run, matrix_input *input, int64_t cols);

typedef struct shown_error {
    char text[ERROR_BYTES];
} shown_error;

/* The library's last error, which is about this matrix. If the matrix is a shard, a row's number in
 * the message is changed to its number in the whole file. */
shown_error matrix_input_error(const job *run, const matrix_input *input);

/* Destroys `matrix` and `csr`, and keeps the table. */
void matrix_input_discard(matrix_input *input);
