/* Assertions on what the GraphBLAS reference says of a result. */
#pragma once

#include "support/harness.h"

/* `call` is a graph_validate_* call whose last argument is `&report`. */
#define ASSERT_VERDICT(context, name, call, words)                                                 \
    do {                                                                                           \
        graph_validation report = {.size = sizeof report};                                         \
        ASSERT_OK(context, call);                                                                  \
        assert_report(name, #call, &report, words);                                                \
    } while (0)

#define ASSERT_VALID(context, name, call) ASSERT_VERDICT(context, name, call, NULL)

/* With `words`, the first mismatch must have them. With NULL, there must be none. */
void assert_report(const char *name, const char *call, const graph_validation *report,
                   const char *words);

/* The three arrays of a CSR that is to be validated. */
typedef struct csr_arrays {
    graph_array offsets;
    graph_array indices;
    graph_array values;
} csr_arrays;

#define CSR_ARGUMENTS(arrays) &(arrays).offsets, &(arrays).indices, &(arrays).values

csr_arrays arrays_of(const graph_csr *csr);

/* Asserts that communities are connected, numbered as promised and rightly scored. */
void assert_valid_communities(graph_context *context, const char *name, const graph_csr *graph,
                              const graph_partition *communities, double resolution);
