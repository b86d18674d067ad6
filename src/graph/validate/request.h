/* Loads the reference module, and hands it a request as arrays on the host. */
#ifndef GRAPH_SRC_VALIDATE_REQUEST_H
#define GRAPH_SRC_VALIDATE_REQUEST_H

#include "graph/sparse/sparse_store.h"
#include "reference/reference.h"

#include <graph/validate.h>

/* Checks a call's arguments, and turns them into a request whose arrays are in `scratch`. */
typedef graph_status request_reader(scope *scratch, const void *arguments,
                                    reference_request *request);

/* The whole of a public call: reads the request, and writes the reference's verdict to the report.
 */
MUST_USE graph_status request_validate(graph_context *context, request_reader *read,
                                       const void *arguments, graph_validation *report);

/* A CSR as a caller gives it, which may be anything. */
typedef struct claimed_csr {
    const graph_array *offsets;
    const graph_array *indices;
    const graph_array *values;
} claimed_csr;

/* Points `*pointer` at a host copy of a vector, of `count` elements if that is not negative. */
MUST_USE graph_status request_fetch(scope *scratch, const graph_array *array, int64_t count,
                                    graph_type type, const char *name, void *pointer);

/* The same for a matrix's entries, for them and its offsets, and for a whole store. */
MUST_USE graph_status request_fetch_entries(scope *scratch, const graph_array *indices,
                                            const graph_array *values, reference_matrix *out);
MUST_USE graph_status request_fetch_csr_arrays(scope *scratch, claimed_csr arrays,
                                               reference_matrix *out);
MUST_USE graph_status request_fetch_csr(scope *scratch, const graph_csr *csr,
                                        reference_matrix *out);

/* The same for a matrix, sparse or dense, which is the argument called `name`. */
MUST_USE graph_status request_fetch_rows(scope *scratch, const graph_matrix *matrix,
                                         const char *name, reference_matrix *out);

#endif
