/* The kernels for a dense matrix of dense rows. */
#pragma once

#include "cuda/runtime/kernel.h"
#include "graph/search/rules/pairwise/elements.h"

enum {
    /* A block computes a square of the result with this side. */
    SQUARE_ROWS = 4 * PATCH_ROWS,
    /* The product holds this many fragments of columns in registers: one in use, and two loading.
     */
    HELD_FRAGMENTS = 3,
    PRODUCT_COLUMNS = HELD_FRAGMENTS * FRAGMENT_COLUMNS,
    /* A smaller matrix is done sooner with a thread for each element. */
    LEAST_PATCHES = 256,
    /* Squares are taken in bands this many queries high, whose points stay in the L2 cache. */
    BAND_SQUARES = 16
};

RULE int64_t band_squares(const pairwise_job *job) {
    int64_t down = divide_up(job->queries.rows, SQUARE_ROWS);
    return divide_up(down, divide_up(down, BAND_SQUARES));
}

RULE int64_t count_squares(const pairwise_job *job) {
    return round_up(divide_up(job->queries.rows, SQUARE_ROWS), band_squares(job)) *
           divide_up(job->rows.rows, SQUARE_ROWS);
}

/* The first element of a square. That of the last band's padding is past the last query. */
RULE void find_square(const pairwise_job *job, int64_t square, int64_t *query, int64_t *row) {
    int64_t band = band_squares(job);
    int64_t across = divide_up(job->rows.rows, SQUARE_ROWS);
    *query = (square / band / across * band + square % band) * SQUARE_ROWS;
    *row = square / band % across * SQUARE_ROWS;
}

#define DECLARE_PATCH_KERNEL(term, name) DECLARE_KERNEL(name)
#define PATCH_KERNEL_ENTRY(term, name) KERNEL_ENTRY(name)
#define PAIRWISE_KERNEL_ENTRIES                                                                    \
    KERNEL_ENTRY(multiply_points) PATCH_TERMS(PATCH_KERNEL_ENTRY) PAIRWISE_STEPS(STEP_KERNEL_ENTRY)

DECLARE_KERNEL(multiply_points)
PATCH_TERMS(DECLARE_PATCH_KERNEL)
PAIRWISE_STEPS(DECLARE_STEP_KERNEL)
