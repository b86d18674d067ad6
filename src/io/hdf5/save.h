/* Writes a tree as an HDF5 file. */
#pragma once

#include "io/hdf5/file.h"

/* Writes a file that appears only when it is whole, and whose bytes depend only on the tree and on
 * the release of libhdf5. A dataset that is not loaded is copied from `source` as it is stored
 * there, and the others are not compressed. `source` may be NULL if all are loaded. */
MUST_USE graph_status hdf5_save(graph_context *context, const char *path, const hdf5_node *root,
                                const hdf5_file *source);
