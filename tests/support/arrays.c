#include "support/arrays.h"

#include <stdlib.h>
#include <string.h>

void *host_new(int64_t count, size_t size) {
    void *data = calloc((size_t)count + 1, size);
    if (!data) {
        abort();
    }
    return data;
}

void *host_copy(graph_context *context, graph_array vector, graph_type type) {
    void *data = host_new(vector.rows, graph_type_size(type));
    graph_array copy = graph_array_vector(data, vector.rows, type, GRAPH_HOST);
    if (vector.rows > 0) {
        ASSERT_OK(context, graph_array_copy(context, &vector, &copy));
    }
    return data;
}

void assert_numbers(graph_context *context, const char *name, graph_array actual,
                    graph_array expected) {
    cr_assert_eq(actual.rows, expected.rows, "%s: %lld elements, not %lld", name,
                 (long long)actual.rows, (long long)expected.rows);
    double *found = host_copy(context, actual, GRAPH_FLOAT64);
    double *wanted = host_copy(context, expected, GRAPH_FLOAT64);
    for (int64_t at = 0; at < actual.rows; at++) {
        cr_assert(found[at] == wanted[at], "%s: element %lld is %.17g, not %.17g", name,
                  (long long)at, found[at], wanted[at]);
    }
    free(found);
    free(wanted);
}

void assert_csr(graph_context *context, const char *name, const graph_csr *csr, graph_array offsets,
                graph_array indices, graph_array values) {
    assert_numbers(context, name, graph_csr_offsets(csr), offsets);
    assert_numbers(context, name, graph_csr_indices(csr), indices);
    assert_numbers(context, name, graph_csr_values(csr), values);
}

/* The buffer is the row indices of a COO that nothing else reads. They are given as int8, so that
 * the library copies them into the device's memory and does not borrow them. */
device_buffer device_buffer_new(graph_context *context, int64_t bytes) {
    static const int8_t zero = 0;
    graph_array zeros = graph_array_vector(&zero, bytes / 4 + 1, GRAPH_INT8, GRAPH_HOST);
    zeros.row_stride = 0;
    device_buffer buffer = {0};
    ASSERT_OK(context, graph_coo_wrap(context, 1, 1, &zeros, &zeros, NULL, &buffer.owner));
    graph_array rows = graph_coo_row_indices(buffer.owner);
    buffer.data = rows.data;
    buffer.device = rows.device;
    return buffer;
}

bool is_on_cpu(const graph_context *context) {
    return strcmp(graph_context_device(context), "cpu") == 0;
}
