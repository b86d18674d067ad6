/* A block is a range of rows on the host, of a matrix or of a search's lists, in the form in which
 * it passes between ranks. */
#pragma once

#include "cli/job.h"

typedef struct block_shape {
    int64_t first_row; /* in the whole matrix */
    int64_t rows;
    int64_t cols;
    int64_t entries;
    bool dense;
    bool has_values;
    int32_t dense_type; /* a graph_type, so that dense rows keep their precision */
} block_shape;

enum {
    BLOCK_OFFSETS, /* int64, from 0 */
    BLOCK_INDICES, /* int32 */
    BLOCK_VALUES,  /* float32, unless dense */
    BLOCK_ARRAYS
};

/* Zero a block before use, and free it even after a failure. */
typedef struct block {
    block_shape shape;
    void *arrays[BLOCK_ARRAYS];
    bool owns[BLOCK_ARRAYS];
} block;

/* The size of one of the arrays, which is 0 if the block has none. */
int64_t block_bytes(const block *rows, int array);

/* Makes the arrays for the block's shape. */
graph_status block_allocate(job *run, block *rows);

/* These make a block of the arrays. They borrow those that are already on the host in the right
 * layout, and copy the others. */
graph_status block_of_piece(job *run, graph_piece chunk, int64_t cols, int64_t first_row,
                            block *out);
graph_status block_of_matrix(job *run, const graph_matrix *matrix, int64_t first_row, block *out);

/* Makes a block that borrows `count` rows of another, from that block's row `first`. */
graph_status block_cut(job *run, const block *rows, int64_t first, int64_t count, block *out);

graph_piece block_as_piece(const block *rows);

/* A block wrapped as a graph_matrix. It starts zeroed. Call block_unwrap even after a failure. */
typedef struct block_matrix {
    graph_csr *csr;
    graph_matrix *matrix;
} block_matrix;

graph_status block_wrap(job *run, const block *rows, block_matrix *out);
void block_unwrap(block_matrix *wrapped);

void block_free(block *rows);
