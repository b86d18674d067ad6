/* All of CUB's instantiations are in this file, since each is slow to compile. */
#include "cuda/primitives/cub_calls.h"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

cudaError_t cub_sort(void *work, size_t *work_bytes, sort_buffers *buffers, int64_t count,
                     sort_order order, cudaStream_t stream) {
    cub::DoubleBuffer<uint64_t> keys(buffers->keys, buffers->spare_keys);
    cub::DoubleBuffer<uint32_t> values(buffers->values, buffers->spare_values);
    cudaError_t error = cudaSuccess;
    if (order.by_values) {
        error = cub::DeviceRadixSort::SortPairs(work, *work_bytes, values, keys, count,
                                                order.low_bit, order.end_bit, stream);
    } else if (buffers->values) {
        error = cub::DeviceRadixSort::SortPairs(work, *work_bytes, keys, values, count,
                                                order.low_bit, order.end_bit, stream);
    } else {
        error = cub::DeviceRadixSort::SortKeys(work, *work_bytes, keys, count, order.low_bit,
                                               order.end_bit, stream);
    }
    *buffers = {keys.Current(), keys.Alternate(), values.Current(), values.Alternate()};
    return error;
}

cudaError_t cub_prefix_sum(void *work, size_t *work_bytes, int64_t *data, int32_t count,
                           cudaStream_t stream) {
    return cub::DeviceScan::InclusiveSum(work, *work_bytes, data, data, count, stream);
}
