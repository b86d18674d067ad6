/* The elements of an .h5ad. Each group or dataset names its encoding and that encoding's version in
 * two attributes, as anndata's specification of its format on disk lays down. */
#pragma once

#include "io/attributes/attribute_set.h"
#include "io/hdf5/file.h"

typedef enum element_encoding {
    ENCODING_ANNDATA,
    ENCODING_RAW,
    ENCODING_DICT,
    ENCODING_FRAME,
    ENCODING_ARRAY,
    ENCODING_STRINGS,
    ENCODING_CSR,
    ENCODING_CSC,
    ENCODING_CATEGORICAL,
    ENCODING_NULLABLE_INTEGERS,
    ENCODING_NULLABLE_BOOLEANS,
    ENCODING_NULLABLE_STRINGS,
    ENCODING_STRING,
    ENCODING_SCALAR,
    ENCODING_RECORDS
} element_encoding;

/* Fails, naming the encoding and its version, unless both are known. An element of anndata 0.7 that
 * names none is an array or a dict. */
MUST_USE graph_status element_find_encoding(const hdf5_file *file, const hdf5_node *node,
                                            element_encoding *encoding);

MUST_USE graph_status element_set_encoding(scope *owner, hdf5_node *node,
                                           element_encoding encoding);

/* Puts an element that has only its encoding in a group, in the place of any of that name. */
MUST_USE graph_status element_put(scope *owner, hdf5_node *group, const char *name,
                                  element_encoding encoding, hdf5_node **out);

/* Fails unless the file is an AnnData of a known version. Rewrites the tree's data frames of
 * anndata 0.7 in today's encoding. */
MUST_USE graph_status elements_open(hdf5_file *file);

/* Gives the job's table the shape and the values of a dense, CSR or CSC matrix. */
MUST_USE graph_status element_load_matrix(hdf5_file *file, hdf5_node *node);

/* Loads a column of `rows` values, or of any number if that is negative, in the job's scratch. It
 * gets no name. `rows` gets the number. */
MUST_USE graph_status element_load_column(hdf5_file *file, hdf5_node *node, int64_t *rows,
                                          attribute *column);

/* The same as a text for each row, which is empty if the value is missing. */
MUST_USE graph_status element_load_texts(hdf5_file *file, hdf5_node *node, int64_t rows,
                                         id_list *texts);

/* Loads the names of a data frame's rows. */
MUST_USE graph_status frame_load_index(hdf5_file *file, const hdf5_node *frame, id_list *names);

/* The names of a data frame's columns, in order. */
id_list frame_column_names(const hdf5_node *frame);

/* Loads a data frame's columns as the attributes of the job's table, which has its rows. */
MUST_USE graph_status frame_load_attributes(hdf5_file *file, const hdf5_node *frame);
