/* The arrays of NumPy's .npy, alone or in an .npz. */
#pragma once

#include "io/read/reading.h"
#include "io/stream/sink.h"

enum {
    NPY_HEADER_BYTES = 128 /* the format wants a multiple of 64, and any shape fits in this one */
};

typedef struct npy_header {
    char kind;       /* NumPy's: b, i, u, f, c, S or U */
    graph_type type; /* of a number, or of each part of a complex one */
    int64_t item_bytes;
    bool big_endian;
    bool by_columns;
    int dimensions;
    int64_t rows; /* the first dimension */
    int64_t cols; /* the product of the others */
} npy_header;

/* Reads the header, and leaves the source at the first element. */
MUST_USE graph_status npy_header_read(reading *job, npy_header *header);

/* Writes NPY_HEADER_BYTES for an array of up to two dimensions. */
MUST_USE graph_status npy_header_write(byte_sink *sink, const npy_header *header);

/* The header of a matrix stored row after row. */
npy_header npy_header_of(graph_type type, bool complex, int64_t rows, int64_t cols);

typedef struct npy_array {
    npy_header header;
    graph_array values; /* in our byte order; for strings, only the data and shape are set */
    graph_array imaginary;
} npy_array;

/* Reads the whole source into `owner`. */
MUST_USE graph_status npy_array_read(reading *job, scope *owner, npy_array *array);

/* Makes the job's table from an array that lies in the job's `keep`. */
MUST_USE graph_status npy_fill_table(reading *job, const npy_array *array);
