/* A step is a parallel loop that calls rule(job, item) for independent items, in any order. The job
 * is a struct of arguments. Each topic lists its steps in rules/steps.h, as X(rule, job type, work
 * for an item). From that list the CPU makes OpenMP loops, and the GPU makes kernels. */
#pragma once

#include <stdint.h>

/* The rough cost of an item, from which the CPU decides whether to use several threads. */
enum {
    ENTRY_WORK = 1,
    ROW_WORK = 64,
    TILE_WORK = 4096
};

/* A reduction is a step that calls rule(job, item, &part), where `part` is the thread's own tally.
 * The tallies start at zero, and their combination is returned. Integers make it independent of the
 * order. A topic lists its reductions as it does its steps. */
enum {
    TALLY_SUMS = 3
};

typedef struct tally {
    int64_t sums[TALLY_SUMS];
    int64_t most; /* combined by taking the largest */
} tally;
