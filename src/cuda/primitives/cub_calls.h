/* CUB's device-wide calls, for C. With `work` NULL, each only sets `work_bytes`. */
#pragma once

#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* CUB's double buffers. A sort may swap each pointer with its spare. */
typedef struct sort_buffers {
    uint64_t *keys;
    uint64_t *spare_keys;
    uint32_t *values; /* may be NULL */
    uint32_t *spare_values;
} sort_buffers;

typedef struct sort_order {
    bool by_values; /* sort by the values, and carry the keys along */
    int low_bit;
    int end_bit;
} sort_order;

cudaError_t cub_sort(void *work, size_t *work_bytes, sort_buffers *buffers, int64_t count,
                     sort_order order, cudaStream_t stream);

/* An inclusive prefix sum, in place. */
cudaError_t cub_prefix_sum(void *work, size_t *work_bytes, int64_t *data, int32_t count,
                           cudaStream_t stream);

#ifdef __cplusplus
}
#endif
