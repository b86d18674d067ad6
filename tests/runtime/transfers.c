/* Large copies between the host and a GPU, which go through pinned buffers. */
#include "support/arrays.h"

#include <stdlib.h>

GPU_TEST(transfers, of_any_length_arrive_whole_in_both_directions) {
    enum {
        CHUNK_BYTES = 300004, /* a few of the threads' pieces, and part of another */
        CHUNK_VALUES = CHUNK_BYTES / sizeof(float)
    };
    ASSERT_OK(context, graph_testing_set(context, "pinned_chunk", CHUNK_BYTES));
    ASSERT_OK(context, graph_context_set_threads(context, 3));
    static const int64_t counts[] = {13 * (int64_t)CHUNK_VALUES + 1, CHUNK_VALUES - 1,
                                     2 * (int64_t)CHUNK_VALUES, 12 * (int64_t)CHUNK_VALUES};
    for (int64_t at = 0; at < COUNT(counts); at++) {
        int64_t count = counts[at];
        int32_t *indices = malloc((size_t)count * sizeof *indices);
        for (int64_t entry = 0; entry < count; entry++) {
            indices[entry] = (int32_t)(entry * 5 + at);
        }
        const int64_t offsets[] = {0, count};
        graph_array starts = graph_array_vector(offsets, 2, GRAPH_INT64, GRAPH_HOST);
        graph_array columns = graph_array_vector(indices, count, GRAPH_INT32, GRAPH_HOST);
        graph_csr *csr = NULL;
        ASSERT_OK(context, graph_csr_wrap(context, 1, INT32_MAX, &starts, &columns, NULL, &csr));
        int32_t *returned = host_copy(context, graph_csr_indices(csr), GRAPH_INT32);
        cr_expect_arr_eq(returned, indices, (size_t)count * sizeof *indices);
        graph_csr_destroy(csr);
        free(returned);
        free(indices);
        if (at == 2) {
            ASSERT_OK(context, graph_context_trim(context));
        }
    }
}
