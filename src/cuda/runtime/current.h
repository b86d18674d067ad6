/* Makes a GPU current on the calling thread, and puts back what the caller had. */
#pragma once

#include <cuda_runtime_api.h>

/* `before` receives the driver's context that was current, which may be NULL. */
cudaError_t gpu_make_current(int index, void **before);
void gpu_restore_current(void *before);
