/* What the worker that reads a file (serve.c) tells its caller (file.c).
 *
 * It first lists the file. A node is sent as a node_header, its name, and then its values if it is
 * an attribute, or else its attributes and its children, each list closed by a header that has no
 * name. The worker then takes requests, each the length of a dataset's path and that path. It
 * answers with a chunk_plan and the chunks' places, or with a plan of no chunks and the values.
 * Texts are sent as their offsets and then their bytes. */
#pragma once

#include "io/hdf5/tree.h"

enum {
    MAX_NAME_BYTES = 1024,
    /* DEFLATE expands at most 1,032 times, so no dataset can be larger than this many files. */
    MAX_INFLATION = 1100
};

typedef struct node_header {
    int64_t name_bytes; /* with the NUL; 0 closes a list */
    node_form form;
} node_header;

/* A matrix, or a vector taken as one row, in tiles that are listed row by row. */
typedef struct chunk_plan {
    int64_t count;
    int64_t rows; /* of one chunk */
    int64_t cols;
    bool is_padded; /* chunks at the edges have the full size too */
} chunk_plan;

typedef struct chunk_place {
    int64_t offset; /* in the file */
    int64_t bytes;
    bool is_deflated;
    bool is_shuffled; /* it has all the elements' first bytes, then their second ones, and so on */
} chunk_place;

typedef struct served_file {
    int descriptor;
    int64_t size;
} served_file;

/* The worker's whole work. `file` is a served_file. */
void hdf5_serve(void *file);
