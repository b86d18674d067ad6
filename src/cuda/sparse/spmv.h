/* The arguments of the kernels that multiply a sparse matrix and a vector. */
#pragma once

#include "cuda/runtime/kernel.h"
#include "graph/sparse/rules/spmv.h"

typedef struct spmv_args {
    spmv product;
    tally *counters;
} spmv_args;

#define DECLARE_SPMV_KERNEL(rule, job_type)                                                        \
    typedef struct rule##_args {                                                                   \
        spmv_args rows;                                                                            \
        job_type job;                                                                              \
    } rule##_args;                                                                                 \
    DECLARE_KERNEL(rule)
