/* A validation request is an operation's inputs and a claimed result, copied to host arrays for the
 * reference module to check. */
#pragma once

#include "graph/sparse/sparse_store.h"
#include "reference/reference.h"

#include <graph/validate.h>

/* Checks a call's arguments, and turns them into a request whose arrays are in `scratch`. */
typedef graph_status request_reader(scope *scratch, const void *arguments,
                                    reference_request *request);

/* Does a whole public call: builds the request with `read`, and reports the reference's verdict. */
MUST_USE graph_status request_validate(graph_context *context, request_reader *read,
                                       const void *arguments, graph_validation *report);

/* The arrays of a claimed CSR, which may be malformed. */
typedef struct claimed_csr {
    const graph_array *offsets;
    const graph_array *indices;
    const graph_array *values;
} claimed_csr;

/* Points `*pointer` at a host copy of a vector, of `count` elements if that is not negative. */
MUST_USE graph_status request_fetch(scope *scratch, const graph_array *array, int64_t count,
                                    graph_type type, const char *name, void *pointer);

/* These copy to the host a sparse matrix's entries, its entries and offsets, or a whole store. */
MUST_USE graph_status request_fetch_entries(scope *scratch, const graph_array *indices,
                                            const graph_array *values, reference_matrix *out);
MUST_USE graph_status request_fetch_csr_arrays(scope *scratch, claimed_csr arrays,
                                               reference_matrix *out);
MUST_USE graph_status request_fetch_csr(scope *scratch, const graph_csr *csr,
                                        reference_matrix *out);

/* Copies a sparse or dense matrix to the host. Errors call it `name`. */
MUST_USE graph_status request_fetch_rows(scope *scratch, const graph_matrix *matrix,
                                         const char *name, reference_matrix *out);
