/* The arguments of the steps' kernels. */
#ifndef GRAPH_SRC_CUDA_STEPS_KERNELS_H
#define GRAPH_SRC_CUDA_STEPS_KERNELS_H

#include "graph/rules/steps.h"

#define X(rule, job_type, work)                                                                    \
    typedef struct rule##_args {                                                                   \
        job_type job;                                                                              \
        int64_t items;                                                                             \
    } rule##_args;
ALL_STEPS(X)
#undef X

#endif
