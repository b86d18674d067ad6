/* The steps of neighbour graphs and the classifier on the CPU. */
#include "cpu/runtime/loops.h"
#include "graph/neighbors/ops.h"

NEIGHBORS_STEPS(CPU_STEP)

const neighbors_ops cpu_neighbors_ops = {NEIGHBORS_STEPS(STEP_ENTRY)};
