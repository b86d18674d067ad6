/* Models of GPUs, from their published limits and the CUDA toolkit's occupancy calculator. */
#pragma once

#include "cuda/runtime/plan.h"

typedef struct modelled_gpu {
    int capability; /* 75 for sm_75 */
    device_limits limits;
    int64_t shared_per_multiprocessor;
    int64_t reserved_shared_per_block;
} modelled_gpu;

#ifdef __cplusplus
extern "C" {
#endif

/* For each of the wheel's architectures; else NULL. */
const modelled_gpu *modelled_gpu_find(int capability);

/* An occupancy_function whose `user` is a modelled_gpu. */
int modelled_occupancy(const void *user, const launch_plan *candidate);

#ifdef __cplusplus
}
#endif
