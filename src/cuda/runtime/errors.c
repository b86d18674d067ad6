/* Says what a CUDA error means for the caller. */
#include "cuda/runtime/gpu.h"

static const char *remedy(cudaError_t error) {
    switch (error) {
    case cudaErrorInsufficientDriver:
    case cudaErrorStubLibrary:
    case cudaErrorSystemDriverMismatch:
    case cudaErrorUnsupportedPtxVersion:
        return "install or update the NVIDIA driver, or use the device cpu";
    case cudaErrorNoDevice:
    case cudaErrorInvalidDevice:
        return "check the number and CUDA_VISIBLE_DEVICES, or use the device cpu";
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
        return "build libgraph for this GPU (CMAKE_CUDA_ARCHITECTURES), or use the device cpu";
    case cudaErrorInitializationError:
        return "CUDA does not work in a child that was forked after its parent used it, so start "
               "a new process or use the device cpu";
    case cudaErrorMemoryAllocation:
    case cudaErrorDevicesUnavailable:
        return "the GPU is full or taken, so free it or use another device";
    default:
        return "GRAPH_SYNC=1 names the kernel at fault, and the device cpu gives the same result";
    }
}

graph_status cuda_check(graph_context *context, cudaError_t error, const char *doing) {
    if (error == cudaSuccess) {
        return GRAPH_OK;
    }
    cudaGetLastError(); /* so that no later call is blamed */
    const char *cause = error == cudaErrorInsufficientDriver
                            ? "the NVIDIA driver is missing or too old"
                            : cudaGetErrorString(error);
    return FAIL(context,
                error == cudaErrorMemoryAllocation ? GRAPH_ERROR_MEMORY : GRAPH_ERROR_DEVICE,
                "cannot %s: %s; %s", doing, cause, remedy(error));
}
