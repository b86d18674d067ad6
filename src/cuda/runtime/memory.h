/* A context's memory on its GPU. */
#pragma once

#include "cuda/runtime/gpu.h"

/* Gives the context a stream-ordered pool of its own. Without one, every allocation goes to the
 * driver, which is slower. */
MUST_USE graph_status gpu_create_pool(graph_context *context);

/* These implement the device_ops of the same names. */
void *gpu_allocate(graph_context *context, size_t bytes);
void gpu_release(graph_context *context, void *data, size_t bytes);
graph_status gpu_trim(graph_context *context);
int64_t gpu_room(graph_context *context, int64_t wanted);
