/* Writes matrices to files. docs/formats.md has each format's rules.
 *
 * The format goes by the extension, and .gz or .zst after it compresses. "-" is standard output,
 * which gets TSV by default. A file appears only when it is whole: after any failure, what was at
 * `path` is unchanged. Floats are written with the fewest digits that give them back.
 *
 * Each call may fail with GRAPH_ERROR_IO, with GRAPH_ERROR_UNSUPPORTED for a name of no format, or
 * with GRAPH_ERROR_DATA for a matrix that the format cannot hold. `options` may be NULL. */
#ifndef GRAPH_WRITE_H
#define GRAPH_WRITE_H

#include <graph/lists.h>
#include <graph/matrix.h>
#include <graph/table.h>

/* graph_table_read restores the names, labels and shape of what was written, whether its rows and
 * columns are different things, and whether it holds distances. If the format has no place for
 * these, they go to a file with the output's name and this suffix, which also holds the output's
 * checksum. A call's files are put in place together or not at all. */
#define GRAPH_METADATA_SUFFIX ".libgraph"

/* For other programs, names and labels that a format has no place for also go to plain lists, whose
 * names are the output's and a suffix. */
typedef enum graph_side_file {
    GRAPH_SIDE_IDS = 0,     /* for graph_read_options.ids */
    GRAPH_SIDE_COLUMNS = 1, /* for graph_read_options.column_ids */
    GRAPH_SIDE_LABELS = 2   /* for graph_labels_read */
} graph_side_file;

/* ".ids", ".columns" or ".labels", and NULL for any other number. The strings are static. */
GRAPH_API const char *graph_side_file_suffix(int32_t side);

typedef struct graph_write_report {
    uint64_t size;         /* the caller sets it to sizeof the struct */
    const char *format;    /* static */
    int64_t entries;       /* with both halves of a symmetric matrix */
    double sum;            /* of their real parts; 0 from a dense writer */
    int64_t side_files;    /* 1 << graph_side_file for each one written */
    char warning[512];     /* what the output does not keep, or "" */
    int64_t metadata_file; /* not 0: there is one, with GRAPH_METADATA_SUFFIX */
} graph_write_report;

/* Every default is 0 or NULL. The tables must last until the writing ends. */
typedef struct graph_write_options {
    uint64_t size;              /* set by graph_write_options_init */
    const char *format;         /* a graph_write_format_name, in place of the extension */
    const char *value_name;     /* the values' header; "distance" marks them so in any format */
    const graph_table *rows;    /* its row ids name the output's rows; by default 0, 1, ... */
    const graph_table *cols;    /* its row ids name the columns; if square, default `rows` */
    const graph_table *labels;  /* its labels label the rows, as GraphML's communities */
    graph_write_report *report; /* filled on success */
    /* Different tables in `rows` and `cols` are taken as different things, such as queries and
     * their matches. If not 0, the rows are a subset of the columns, as in a shard of a kNN
     * graph. */
    int64_t same_ids;
    /* If not 0, row numbers are preserved when the file is read back. By default they then count
     * from the format's own base, which is 1 for Matrix Market and METIS, and otherwise 0. */
    int64_t keep_numbering;
    int64_t no_side_files; /* not 0: no graph_side_file is written; the metadata has the names */
} graph_write_options;

/* Sets the defaults. Call it as graph_write_options_init(&options, sizeof options). */
GRAPH_API void graph_write_options_init(graph_write_options *options, size_t size);

/* The name of each format that can be written, from index 0, and then NULL. Static strings. */
GRAPH_API const char *graph_write_format_name(int32_t index);

/* Checks in advance that the name has a format and that there is permission to write there, so that
 * a long job need not run first. Creates nothing. A `report` gets only the name's `format`. */
GRAPH_CALL graph_status graph_write_check_path(graph_context *context, const char *path,
                                               const graph_write_options *options);

/* Writes a table in its own value type, and by default with its own ids and labels. Opens no
 * device. Formats text on the context's threads. Linear time, or a sort in 16 more bytes an entry
 * where the format wants the entries in order or without repeats. */
GRAPH_CALL graph_status graph_table_write(graph_context *context, const char *path,
                                          const graph_table *table,
                                          const graph_write_options *options);

/* Writes a CSR. TSV and CSV have the header `source target weight`, and a line for each stored
 * entry. GraphML has each edge of an undirected graph once. Linear time, with a copy of 12 bytes an
 * entry on the host. */
GRAPH_CALL graph_status graph_csr_write(graph_context *context, const char *path,
                                        const graph_csr *csr, const graph_write_options *options);

/* The same for lists, under `source target distance`, or `similarity` if they hold those. Edge
 * lists and Matrix Market keep the lists' order. An edge list also has any graph_lists_shared, and
 * the names of both ends if the tables have any. */
GRAPH_CALL graph_status graph_lists_write(graph_context *context, const char *path,
                                          const graph_lists *lists,
                                          const graph_write_options *options);

/* Writes a sparse matrix as graph_csr_write does, and a dense one as a dense writer does, but in
 * float64 if float32 would round any of its values. Linear time, with a copy on the host unless the
 * values lie there packed and in that type. */
GRAPH_CALL graph_status graph_matrix_write(graph_context *context, const char *path,
                                           const graph_matrix *matrix,
                                           const graph_write_options *options);

/* Writes a dense float32 matrix that arrives in tiles of rows, in memory for one tile: as .npy,
 * .fvecs, Matrix Market (coordinate, with every entry), or TSV or CSV with a header of the columns'
 * ids and each row's id first. Without `cols`, columns count from 0, even if it is square. A writer
 * uses the context that opened it. */
typedef struct graph_dense_writer graph_dense_writer;

/* graph_write_check_path, which also fails for a format that a dense writer lacks. */
GRAPH_CALL graph_status graph_dense_writer_check_path(graph_context *context, const char *path,
                                                      const graph_write_options *options);

/* Starts to write a matrix of `rows` x `cols` to `path`. The caller destroys `out`. */
GRAPH_CALL graph_status graph_dense_writer_open(graph_context *context, const char *path,
                                                int64_t rows, int64_t cols,
                                                const graph_write_options *options,
                                                graph_dense_writer **out);

/* Adds the next rows, of any type and stride, from the host or the context's GPU. After a failure
 * the writer can only be destroyed. Linear time. */
GRAPH_CALL graph_status graph_dense_writer_append(graph_dense_writer *writer,
                                                  const graph_array *values);

/* Puts the file in place. Missing rows are GRAPH_ERROR_ARGUMENT. */
GRAPH_CALL graph_status graph_dense_writer_finish(graph_dense_writer *writer);

/* Frees the writer, and removes its file unless it finished. Does nothing if it is NULL. */
GRAPH_API void graph_dense_writer_destroy(graph_dense_writer *writer);

/* For a process that is about to exit without waiting for its calls. Removes the temporary files of
 * up to 32 unfinished or uncommitted writes, in any context, and the new folders of uncommitted
 * groups. Those writes then fail. Safe from a signal handler. */
GRAPH_API void graph_remove_partial_files(void);

#endif
