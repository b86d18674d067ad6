/* The CPU's product of packed points, for the filters and for the IVF lists. */
#ifndef GRAPH_SRC_CPU_SEARCH_PRODUCT_H
#define GRAPH_SRC_CPU_SEARCH_PRODUCT_H

#include "cpu/primitives/blas.h"
#include "cpu/search/ops.h"

/* Calls of cpu_multiply go between these two. The first gives how many of `threads` may make them.
 */
int cpu_multiply_begin(int64_t threads);
void cpu_multiply_end(void);

/* Writes a panel of sums for each of `count` queries, with the rows from `position`. */
void cpu_multiply(const graph_context *context, const float *queries, int64_t count,
                  const packed_rows *rows, int64_t position, float *sums);

/* A bit for each of a panel's sums that reaches the limit. */
FOLDED_RULE uint64_t cpu_passing_sums(const float *sums, float limit) {
    uint32_t bits = 0;
#pragma omp simd reduction(| : bits)
    for (int at = 0; at < PANEL_ROWS; at++) {
        bits |= sums[at] >= limit;
    }
    if (bits == 0) {
        return 0;
    }
    uint32_t low = 0;
    uint32_t high = 0;
#pragma omp simd reduction(| : low, high)
    for (int at = 0; at < PANEL_ROWS / 2; at++) {
        low |= (uint32_t)(sums[at] >= limit) << at;
        high |= (uint32_t)(sums[PANEL_ROWS / 2 + at] >= limit) << at;
    }
    return (uint64_t)high << 32 | low;
}

#endif
