/* The product of a sparse matrix and a vector on the CPU, as a reduction over the rows.
 * graph/sparse/rules/spmv.h says what it does. */
#pragma once

#include "cpu/runtime/loops.h"
#include "graph/sparse/rules/spmv.h"

static inline int64_t spmv_row(const spmv *product, int64_t row) {
    enum {
        AHEAD = 48 /* entries, which hides the time that a large vector's element takes to come */
    };
    const csr_view *matrix = &product->matrix;
    int64_t sum = 0;
    for (int64_t entry = matrix->offsets[row]; entry < matrix->offsets[row + 1]; entry++) {
        __builtin_prefetch(
            &product->vector[matrix->indices[min64(entry + AHEAD, matrix->entries - 1)]]);
        int64_t element = product->vector[matrix->indices[entry]];
        sum += matrix->doubles ? spmv_weigh(element, matrix->doubles[entry]) : element;
    }
    return sum;
}

#define CPU_SPMV(rule, job_type)                                                                   \
    typedef struct rule##_args {                                                                   \
        job_type job;                                                                              \
        spmv product;                                                                              \
    } rule##_args;                                                                                 \
    static void range_##rule(const void *args, int64_t begin, int64_t end, tally *part) {          \
        const rule##_args own = *(const rule##_args *)args;                                        \
        tally own_part = *part;                                                                    \
        for (int64_t row = begin; row < end; row++) {                                              \
            rule(&own.job, row, spmv_row(&own.product, row), &own_part);                           \
        }                                                                                          \
        *part = own_part;                                                                          \
    }                                                                                              \
    static graph_status run_##rule(graph_context *context, const job_type *job,                    \
                                   const spmv *product, tally *total) {                            \
        const csr_view *matrix = &product->matrix;                                                 \
        return cpu_reduce(context, range_##rule, &(rule##_args){*job, *product}, matrix->rows,     \
                          matrix->rows + matrix->entries, total);                                  \
    }
