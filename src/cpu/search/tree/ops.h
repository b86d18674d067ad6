/* The CPU's operations on a spatial tree. */
#pragma once

#include "cpu/runtime/loops.h"
#include "graph/search/tree/ops.h"

enum {
    /* A group of boxes fills the widest SIMD register, and a cache line, for each column. */
    CPU_GROUP_BITS = 3,
    CPU_GROUP_BOXES = 1 << CPU_GROUP_BITS
};

extern const tree_ops cpu_tree_ops;

graph_status cpu_walk_tree(scope *scratch, const walk_job *job, int64_t items);
