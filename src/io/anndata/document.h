/* Writes an .h5ad of a table's rows, to which the caller adds its results. If the table was read
 * from an .h5ad, the new file has all of that one. */
#pragma once

#include "io/anndata/elements.h"
#include "io/anndata/h5ad.h"

typedef struct h5ad_document {
    scope *memory;
    hdf5_file *source; /* of the nodes that are not loaded; NULL if there are none */
    hdf5_node *root;
    hdf5_node *obs;
    hdf5_node *var;
    /* These describe the table's columns. */
    h5ad_columns columns;
    const char *layer;        /* the name of their layer, or NULL */
    id_list names;            /* the index of their data frame, as texts */
    const int32_t *positions; /* of each in that index; NULL if they are the same */
} h5ad_document;

typedef graph_status h5ad_annotator(h5ad_document *document, const void *state);

/* Fails now if h5ad_write would refuse the path, or `table`, which may be NULL. */
MUST_USE graph_status h5ad_check(graph_context *context, const char *path,
                                 const graph_table *table);

/* Writes the table's rows at the rising positions `kept`, or all if that has no data. */
MUST_USE graph_status h5ad_write(scope *scratch, const char *path, const graph_table *table,
                                 graph_array kept, h5ad_annotator *annotate, const void *state);

/* Gives each of `rows` its position among those that are kept, or DROPPED. */
MUST_USE graph_status places_of_kept(scope *owner, int64_t rows, graph_array kept,
                                     int32_t **places);

/* Drops the other rows from every element of a file that has one for each of `rows` cells. */
MUST_USE graph_status h5ad_keep_rows(hdf5_file *file, int64_t rows, graph_array kept);

/* Renames any element `key` of a top group, such as "obsm", to KEY_input, or if that is taken, to
 * KEY_input2 and so on. What refers to it in uns follows it. In obs and var, the caller must then
 * put another column in its place. */
MUST_USE graph_status h5ad_set_aside(const h5ad_document *document, const char *group,
                                     const char *key);

/* The functions below put an element in a group, in the place of any of that name. They copy
 * arrays, which may be on the context's device. */

/* Gives the dict of that name, which is made if there is none. */
MUST_USE graph_status put_dict_unless_there(scope *owner, hdf5_node *group, const char *name,
                                            hdf5_node **dict);

MUST_USE graph_status put_text(scope *owner, hdf5_node *group, const char *name, const char *text);
MUST_USE graph_status put_integer(scope *owner, hdf5_node *group, const char *name, int64_t value);
MUST_USE graph_status put_real(scope *owner, hdf5_node *group, const char *name, double value);
MUST_USE graph_status put_boolean(scope *owner, hdf5_node *group, const char *name, bool value);

/* `rank` is 1 for a vector and 2 for a matrix. */
MUST_USE graph_status put_array(scope *owner, hdf5_node *group, const char *name, graph_array array,
                                int32_t rank);

/* The texts are borrowed. */
MUST_USE graph_status put_texts(scope *owner, hdf5_node *group, const char *name, id_list texts);

/* A code of -1 is a missing value. */
MUST_USE graph_status put_categorical(scope *owner, hdf5_node *group, const char *name,
                                      graph_array codes, id_list categories);

/* If `values` has no data, every entry is 1. */
MUST_USE graph_status put_csr(scope *owner, hdf5_node *group, const char *name, int64_t cols,
                              graph_array offsets, graph_array indices, graph_array values);

/* Puts a view's matrix, which it borrows. A sparse one becomes CSR. */
MUST_USE graph_status put_table(scope *owner, hdf5_node *group, const char *name,
                                graph_table *view);

/* Puts a data frame that has only its index. */
MUST_USE graph_status put_frame(scope *owner, hdf5_node *group, const char *name, id_list index,
                                hdf5_node **frame);

/* Lists a child of a data frame among its columns, unless it is there. */
MUST_USE graph_status frame_list_column(scope *owner, hdf5_node *frame, const char *name);
