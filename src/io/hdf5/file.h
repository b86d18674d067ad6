/* Reads an HDF5 file: first the tree of its groups and datasets, and then those that are wanted. */
#pragma once

#include "io/hdf5/serve.h"
#include "io/hdf5/worker.h"
#include "io/read/reading.h"

typedef struct hdf5_file {
    reading *job; /* Its scratch holds the tree. */
    served_file stored;
    hdf5_worker worker;
    hdf5_node *root;
} hdf5_file;

/* Fails with the names of the file and the node before the message. */
#define NODE_FAIL(file, node, format, ...)                                                         \
    READ_FAIL((file)->job, "'%s' " format, node_shown(node).text, __VA_ARGS__)

/* A node's path, or the name of a new one, for a message. */
excerpt node_shown(const hdf5_node *node);

typedef graph_status hdf5_reader(hdf5_file *file, void *state);

/* Lists the job's open source, and has `read` read it. HDF5 needs random access, so a source that
 * is a pipe or is compressed is first copied to memory. */
MUST_USE graph_status hdf5_read_with(reading *job, hdf5_reader *read, void *state);

/* Fails if the node has a fault. */
MUST_USE graph_status hdf5_check(const hdf5_file *file, const hdf5_node *node);

/* Gives the child that a group must have. */
MUST_USE graph_status hdf5_require(const hdf5_file *file, const hdf5_node *group, const char *name,
                                   hdf5_node **child);

/* Loads a dataset's numbers or texts into the job's scratch, unless they are there. */
MUST_USE graph_status hdf5_load(hdf5_file *file, hdf5_node *node);

/* Loads a vector of `count` texts, or of any number if that is negative, that a group must have. */
MUST_USE graph_status hdf5_load_texts(hdf5_file *file, const hdf5_node *group, const char *name,
                                      int64_t count, id_list *texts);

/* Gives the job's table the two sizes in a vector of integers. */
MUST_USE graph_status hdf5_load_shape(hdf5_file *file, hdf5_node *shape);

/* Gives the job's table, which has its shape, the entries in a group's `data`, `indices` and
 * `indptr`. They are CSR if `by_rows`, and else CSC. */
MUST_USE graph_status hdf5_load_sparse(hdf5_file *file, const hdf5_node *group, bool by_rows);

/* For hdf5_load: reads and inflates the node's chunks into its `numbers`, on all threads. */
MUST_USE graph_status hdf5_load_chunks(hdf5_file *file, const hdf5_node *node, chunk_plan plan);
