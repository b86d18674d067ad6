/* Reads AnnData's .h5ad files. */
#pragma once

#include "io/hdf5/file.h"

#include <limits.h>
#include <sys/stat.h>

/* Which data frame names the columns of a matrix. */
typedef enum h5ad_columns {
    COLUMNS_OF_VAR,
    COLUMNS_OF_RAW,
    COLUMNS_OF_OBS, /* The matrix is a graph. */
    COLUMNS_UNNAMED
} h5ad_columns;

/* The path of that data frame, for the first two. */
static inline const char *h5ad_frame_of(h5ad_columns columns) {
    return columns == COLUMNS_OF_RAW ? "raw/var" : "var";
}

/* Where a table came from, so that a result can be written with the rest of that file. */
typedef struct h5ad_origin {
    char path[PATH_MAX]; /* absolute; "" for a pipe */
    struct stat about;
    char matrix[MAX_NAME_BYTES];    /* such as "X" or "layers/counts" */
    char others[MESSAGE_BYTES / 4]; /* the other matrices of features, as --layer takes them */
    h5ad_columns columns;
    int32_t *kept; /* for each of the table's columns, its position in the matrix */
} h5ad_origin;

/* Reads the chosen matrix, with its names and with obs, into the job's table. */
MUST_USE graph_status h5ad_read(hdf5_file *file);

/* Reads only obs from the job's open source, as the ids and the attributes of its table. */
MUST_USE graph_status h5ad_read_obs(reading *job);
