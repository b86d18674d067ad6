/* The product of a sparse matrix and a vector in fixed point. Each term is rounded to an integer,
 * so that the sums do not depend on their order. The operation is made from a rule, and calls
 * rule(job, row, sum, &part) for each row, with a tally as in a reduction. */
#pragma once

#include "graph/sparse/rules/sparse.h"

/* A GPU first sums each tile of this many entries that lies within one row, so that a hub's row is
 * shared among warps. */
enum {
    SPMV_TILE = 256
};

typedef struct spmv {
    csr_view matrix; /* its `doubles` are from 0 to 1, or NULL for ones */
    const int64_t *vector;
    bool *in_one_row;   /* on a GPU, for each whole tile */
    int64_t *tile_sums; /* likewise */
} spmv;

/* `value` is not negative. */
RULE int64_t round_to_fixed(double value) {
    return (int64_t)(value + 0.5); /* NOLINT(bugprone-incorrect-roundings) */
}

RULE int64_t spmv_weigh(int64_t element, double value) {
    return round_to_fixed((double)element * value);
}

RULE void find_hub_tile(const spmv *product, int64_t tile) {
    const csr_view *matrix = &product->matrix;
    int32_t row = row_of(matrix->offsets, 0, (int32_t)(matrix->rows - 1), tile * SPMV_TILE);
    product->in_one_row[tile] = matrix->offsets[row + 1] >= (tile + 1) * SPMV_TILE;
}
