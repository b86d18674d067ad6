/* Chooses how a kernel launches. These are pure functions of what the device and the compiled
 * kernel report, so they can be tested with no GPU. */
#pragma once

#include "cuda/runtime/kernel.h"

#include <stdbool.h>

typedef struct device_limits {
    int multiprocessors;
    int threads_per_multiprocessor;
    int64_t shared_per_block;
    /* From GRAPH_MAX_BLOCK and GRAPH_MAX_SHARED; 0 is no cap. */
    int64_t block_cap;
    int64_t shared_cap;
} device_limits;

/* What makes a multiprocessor slower than an H100's, or a long launch harmful. */
typedef struct device_speed {
    int float64_ratio;  /* how many times slower float64 is than float32 */
    bool has_watchdog;  /* the GPU drives a display, so a launch is ended after a few seconds */
    bool debug_kernels; /* they were compiled with -G */
} device_speed;

/* What the driver reports of a compiled kernel. */
typedef struct kernel_needs {
    int registers;
    int max_block;
    int64_t static_shared;
    int64_t local_bytes;
} kernel_needs;

typedef struct launch_plan {
    int block;
    int resident_blocks; /* on one multiprocessor */
    int64_t dynamic_shared;
    kernel_needs needs;
} launch_plan;

/* The blocks of a candidate that fit on one multiprocessor at once. */
typedef int occupancy_function(const void *user, const launch_plan *candidate);

/* Chooses a kernel's block size, or returns false if no block can run. If every block that can run
 * is over the caps, it chooses the smallest of them. */
bool plan_choose(const kernel *subject, kernel_needs needs, const device_limits *limits,
                 occupancy_function *occupancy, const void *user, launch_plan *plan);

/* The blocks to launch for `items` of work. */
int64_t plan_grid(const kernel *subject, const launch_plan *plan, const device_limits *limits,
                  int64_t items);

/* The share of the work that suits one launch on an H100 which suits one on this device. */
double plan_launch_share(const device_speed *speed, bool is_float64);
