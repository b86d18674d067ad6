/* The runtime reports device 0 as current on a thread that has used no GPU, and since CUDA 12,
 * selecting a device creates a context on it. Going back by number would therefore take memory on a
 * GPU that nobody asked for, or fail if that GPU is exclusive. So the driver's context is saved and
 * restored instead, and a thread that had none is left with none. */
#include "cuda/runtime/current.h"

#include "graph/runtime/loading.h"

#include <cuda.h>
#include <pthread.h>

static __typeof__(&cuCtxGetCurrent) get_current;
static __typeof__(&cuCtxSetCurrent) set_current;

/* The library links only the runtime, so that it starts on a machine without a driver. */
static void find_driver(void) {
    void *driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (driver && find_function(driver, "cuCtxSetCurrent", &set_current)) {
        find_function(driver, "cuCtxGetCurrent", &get_current);
    }
}

cudaError_t gpu_make_current(int index, void **before) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_driver);
    CUcontext current = NULL;
    if (!get_current || get_current(&current) != CUDA_SUCCESS) {
        return cudaErrorInitializationError;
    }
    *before = current;
    return cudaSetDevice(index);
}

void gpu_restore_current(void *before) {
    set_current(before);
}
