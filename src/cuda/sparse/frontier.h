/* The arguments of the kernels that write a frontier. frontier.cuh has the kernels. */
#pragma once

#include "cuda/runtime/kernel.h"
#include "graph/sparse/rules/frontier.h"

/* Round r of a launch adds up the size of its output in sizes[r % ROTATING_SIZES]. Meanwhile slow
 * threads may still be reading the size before it, and the one after it is cleared. */
enum {
    ROTATING_SIZES = 3
};

/* The blocks that wait read this over and over, so it has a cache line to itself. */
typedef struct barrier_counter {
    uint32_t arrivals;
    uint32_t padding[31];
} barrier_counter;

typedef struct frontier_counters {
    barrier_counter barrier;
    frontier_size sizes[ROTATING_SIZES];
    int64_t waiting_count; /* that this launch has added */
    int64_t most_urgency;  /* NOWHERE less the least priority */
    int64_t rounds;        /* that an edge map has run */
    int64_t edges_visited;
} frontier_counters;

typedef struct frontier_args {
    frontier front;
    round_limits limits;
    frontier_counters *counters;
} frontier_args;

#define DECLARE_FRONTIER_KERNEL(rule, job_type)                                                    \
    typedef struct rule##_args {                                                                   \
        frontier_args map;                                                                         \
        job_type job;                                                                              \
    } rule##_args;                                                                                 \
    DECLARE_KERNEL(rule)
