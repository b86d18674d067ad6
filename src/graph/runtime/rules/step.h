/* A step applies one rule to a number of independent items, in any order. Each topic lists its
 * steps in rules/steps.h, as X(rule, the type of its job, an item's work). From that list the CPU
 * makes an OpenMP loop for each, and the GPU a kernel. */
#ifndef GRAPH_SRC_RUNTIME_RULES_STEP_H
#define GRAPH_SRC_RUNTIME_RULES_STEP_H

/* Roughly an item's work, by which the CPU decides whether threads repay waking. */
enum {
    ENTRY_WORK = 1,
    ROW_WORK = 64,
    TILE_WORK = 4096
};

#endif
