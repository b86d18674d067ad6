/* Adjacent rows on the host, as they pass between ranks: of a matrix, or of a search's lists. */
#ifndef GRAPHTOOL_MPI_BLOCK_H
#define GRAPHTOOL_MPI_BLOCK_H

#include "cli/job.h"

typedef struct block_shape {
    int64_t first_row; /* among all */
    int64_t rows;
    int64_t cols;
    int64_t entries;
    bool dense;
    bool has_values;
    int32_t dense_type; /* a graph_type: dense rows keep their own, and so their precision */
} block_shape;

enum {
    BLOCK_OFFSETS, /* int64, from 0 */
    BLOCK_INDICES, /* int32 */
    BLOCK_VALUES,  /* float32, unless dense */
    BLOCK_ARRAYS
};

/* It starts zeroed, and is to be freed even after a failure. */
typedef struct block {
    block_shape shape;
    void *arrays[BLOCK_ARRAYS];
    bool owns[BLOCK_ARRAYS];
} block;

/* The size of one of the arrays, which is 0 if the block has none. */
int64_t block_bytes(const block *rows, int array);

/* Makes the arrays for the block's shape. */
graph_status block_allocate(job *run, block *rows);

/* Borrows what lies on the host as a block has it, and copies the rest. */
graph_status block_of_piece(job *run, graph_piece piece, int64_t cols, int64_t first_row,
                            block *out);
graph_status block_of_matrix(job *run, const graph_matrix *matrix, int64_t first_row, block *out);

/* Borrows `count` rows from `first`, which counts within the block. */
graph_status block_cut(job *run, const block *rows, int64_t first, int64_t count, block *out);

graph_piece block_as_piece(const block *rows);

/* A block in the library's hands. It starts zeroed, and is to be discarded even after a failure. */
typedef struct block_matrix {
    graph_csr *csr;
    graph_matrix *matrix;
} block_matrix;

graph_status block_wrap(job *run, const block *rows, block_matrix *out);
void block_unwrap(block_matrix *wrapped);

void block_free(block *rows);

#endif
