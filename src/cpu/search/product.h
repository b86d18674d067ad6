/* The CPU's product of packed points, which the product filter and the IVF search share. */
#pragma once

#include "cpu/primitives/blas.h"
#include "cpu/search/ops.h"

/* Call these around cpu_multiply. The first returns how many of `threads` may call it at once. */
int cpu_multiply_begin(int64_t threads);
void cpu_multiply_end(void);

/* Multiplies `count` queries by the panel of rows at `position`. Each gets PANEL_ROWS sums. */
void cpu_multiply(const graph_context *context, const float *queries, int64_t count,
                  const packed_rows *rows, int64_t position, float *sums);

/* Returns a bit for each of a panel's sums that reaches the limit. Usually none does. */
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
