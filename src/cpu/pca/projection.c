/* Makes a Lanczos block orthogonal to a basis, by classical Gram-Schmidt. OpenBLAS would copy the
 * whole basis for each of the two products, which takes longer than multiplying so few vectors. */
#include "cpu/pca/ops.h"

enum {
    /* A task's rows of the block stay in the L2 cache. Tasks follow the shape alone, so the bits do
     * not depend on the number of threads. */
    TASK_ELEMENTS = 2048,
    /* The basis vectors that are taken at once. Their sums fill half of AVX2's registers. */
    GROUP_VECTORS = 4,
    HALVES = LANCZOS_BLOCK / THIN_WIDTH
};

VECTORISED static void measure_overlaps(const graph_array *basis, int64_t first,
                                        const thin_row *block, thin_row *overlaps) {
    int64_t length = basis->cols;
    int64_t end = min64(length, first + TASK_ELEMENTS);
    for (int64_t vector = 0; vector < basis->rows; vector += GROUP_VECTORS) {
        const double *vectors = (const double *)basis->data + vector * length;
        thin_row sums[GROUP_VECTORS * HALVES] = {0};
        for (int64_t at = first; at < end; at++) {
            for (int sum = 0; sum < GROUP_VECTORS * HALVES; sum++) {
                sums[sum] +=
                    vectors[sum / HALVES * length + at] * block[at * HALVES + sum % HALVES];
            }
        }
        for (int sum = 0; sum < GROUP_VECTORS * HALVES; sum++) {
            overlaps[vector * HALVES + sum] = sums[sum];
        }
    }
}

VECTORISED static void subtract_overlaps(const graph_array *basis, int64_t first,
                                         const thin_row *restrict overlaps,
                                         thin_row *restrict block) {
    int64_t length = basis->cols;
    int64_t end = min64(length, first + TASK_ELEMENTS);
    for (int64_t vector = 0; vector < basis->rows; vector += GROUP_VECTORS) {
        const double *vectors = (const double *)basis->data + vector * length;
        for (int64_t at = first; at < end; at++) {
            for (int half = 0; half < HALVES; half++) {
                thin_row rest = block[at * HALVES + half];
                for (int next = 0; next < GROUP_VECTORS; next++) {
                    rest -= vectors[next * length + at] * overlaps[(vector + next) * HALVES + half];
                }
                block[at * HALVES + half] = rest;
            }
        }
    }
}

graph_status cpu_project_out(scope *scratch, const graph_array *basis, double *block,
                             double *overlaps) {
    graph_context *context = scratch->context;
    int64_t tasks = divide_up(basis->cols, TASK_ELEMENTS);
    int64_t count = basis->rows * LANCZOS_BLOCK;
    int threads = context_threads(context, basis->rows * basis->cols);
    double *parts = NULL;
    TRY(NEW(scratch, &parts, tasks * count));
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (int64_t task = 0; task < tasks; task++) {
        measure_overlaps(basis, task * TASK_ELEMENTS, (const thin_row *)block,
                         (thin_row *)(parts + task * count));
    }
    memset(overlaps, 0, (size_t)count * sizeof *overlaps);
    for (int64_t task = 0; task < tasks; task++) {
        for (int64_t at = 0; at < count; at++) {
            overlaps[at] += parts[task * count + at];
        }
    }
    /* The last tasks' part of the basis may still be in the cache, so they go first. */
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (int64_t task = tasks - 1; task >= 0; task--) {
        subtract_overlaps(basis, task * TASK_ELEMENTS, (const thin_row *)overlaps,
                          (thin_row *)block);
    }
    scope_free(scratch, parts);
    return context_poll(context);
}
