/* Finds the files of a count folder. Each may be compressed, and may have a prefix, as GEO gives.
 */
#pragma once

#include "io/stream/source.h"

#include <limits.h>

typedef struct tenx_files {
    char matrix[PATH_MAX];
    char barcodes[PATH_MAX];
    char features[PATH_MAX];
    char symbols[PATH_MAX]; /* "" unless they have a file of their own */
    bool cells_are_rows;    /* of the matrix as it is stored */
} tenx_files;

MUST_USE graph_status tenx_find_in_folder(graph_context *context, const char *folder,
                                          tenx_files *files);

/* Finds the files that belong to a matrix, but does not set `files->matrix`. */
bool tenx_find_beside(const char *matrix, tenx_files *files);
