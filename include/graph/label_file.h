/* Files that give each row of a table a label. */
#ifndef GRAPH_LABEL_FILE_H
#define GRAPH_LABEL_FILE_H

#include <graph/table.h>

typedef struct graph_labels_options {
    uint64_t size;            /* set by graph_labels_options_init */
    const char *format;       /* "tsv", "csv" or "npy"; the default, NULL, goes by the extension */
    const char *id_name;      /* the header of the ids; default "vertex" */
    const char *const *names; /* the header of each column; may be NULL for one, "community" */
    const graph_table *classes; /* if set, label i is written as the name of its class i */
} graph_labels_options;

/* Sets the defaults. Call it as graph_labels_options_init(&options, sizeof options). */
GRAPH_API void graph_labels_options_init(graph_labels_options *options, size_t size);

/* Writes `count` vectors of integers, on the host or the context's GPU, beside the ids of `table`.
 * With no table, ids count from 0. "-" is standard output, and a name that ends in .gz or .zst is
 * compressed. A file appears only when it is whole: after GRAPH_ERROR_IO, or any other failure,
 * what was at `path` is unchanged. `options` may be NULL. Linear time. */
GRAPH_CALL graph_status graph_labels_write(graph_context *context, const char *path,
                                           const graph_table *table, const graph_array *columns,
                                           int32_t count, const graph_labels_options *options);

/* Checks in advance that graph_labels_write accepts the name and has permission to write there, so
 * that a long job need not run first. Creates nothing. */
GRAPH_CALL graph_status graph_labels_check_path(graph_context *context, const char *path,
                                                const graph_labels_options *options);

/* Reads a label for each row of `table`: from text with ids and labels in any order, or from text
 * or .npy with labels alone in row order. `out`, which the caller destroys, holds only the labels
 * and any warnings. A row with no label, or two, is GRAPH_ERROR_DATA. Opens no device. Linear
 * time. */
GRAPH_CALL graph_status graph_labels_read(graph_context *context, const char *path,
                                          const graph_table *table, graph_table **out);

/* The same, but an id that `table` lacks is GRAPH_ERROR_DATA too, and not a warning. */
GRAPH_CALL graph_status graph_labels_read_strict(graph_context *context, const char *path,
                                                 const graph_table *table, graph_table **out);

/* A column is given by its name in the header, its number from 1, or as "last". Every default is 0
 * or NULL. */
typedef struct graph_label_read_options {
    uint64_t size;            /* set by graph_label_read_options_init */
    const char *label_column; /* for a file in which several columns could hold the labels */
    const char *id_column;    /* or "none", for labels in the order of the rows */
    int64_t strict;           /* not 0: an id that the table lacks is an error */
    /* Not 0: a row whose id the file lacks gets a class of its own, as a new vertex should in a
     * warm start. A file that has none of the ids is still an error. */
    int64_t new_rows_alone;
    /* Not 0: such a row gets the label -1 instead, and is in no class. */
    int64_t allow_missing;
} graph_label_read_options;

/* Sets the defaults. Call it as graph_label_read_options_init(&options, sizeof options). */
GRAPH_API void graph_label_read_options_init(graph_label_read_options *options, size_t size);

/* graph_labels_read with options, which may be NULL. */
GRAPH_CALL graph_status graph_labels_read_with(graph_context *context, const char *path,
                                               const graph_table *table,
                                               const graph_label_read_options *options,
                                               graph_table **out);

#endif
