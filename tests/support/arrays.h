/* Reads arrays from either back end, and puts them there, without CUDA's headers. */
#pragma once

#include "support/edges.h"

/* Views a C array, or a list of numbers, on the host. */
#define HOST_VECTOR(array, type) graph_array_vector(array, COUNT(array), type, GRAPH_HOST)
#define NUMBERS(...) HOST_VECTOR(((const double[]){__VA_ARGS__}), GRAPH_FLOAT64)

/* Zeroed host memory, never NULL. The caller frees it. */
void *host_new(int64_t count, size_t size);

/* A vector's elements as `type`, on the host. The caller frees them. */
void *host_copy(graph_context *context, graph_array vector, graph_type type);

/* Asserts that two vectors, each anywhere and of any type, hold the same numbers. */
void assert_numbers(graph_context *context, const char *name, graph_array actual,
                    graph_array expected);

/* Asserts what a CSR holds. With an empty `values`, it must have none. */
void assert_csr(graph_context *context, const char *name, const graph_csr *csr, graph_array offsets,
                graph_array indices, graph_array values);

/* Writable memory of the context's device, which lasts until `owner` is destroyed. */
typedef struct device_buffer {
    graph_coo *owner;
    void *data;
    int32_t device;
} device_buffer;

device_buffer device_buffer_new(graph_context *context, int64_t bytes);

bool is_on_cpu(const graph_context *context);
