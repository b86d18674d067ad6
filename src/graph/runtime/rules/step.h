/* A step is a parallel loop that calls rule(job, item) for independent items, in any order. The job
 * is a struct of arguments. Each topic lists its steps in rules/steps.h, as X(rule, job type, work
 * for an item). From that list the CPU makes OpenMP loops, and the GPU makes kernels. */
#pragma once

/* The rough cost of an item, from which the CPU decides whether to use several threads. */
enum {
    ENTRY_WORK = 1,
    ROW_WORK = 64,
    TILE_WORK = 4096
};
