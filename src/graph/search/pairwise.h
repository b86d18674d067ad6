/* The fast methods for a dense matrix of dense rows. pairwise.c explains them. */
#pragma once

#include "graph/search/segment.h"

/* From the fastest to the slowest. */
typedef enum pairwise_method {
    PAIRWISE_PRODUCT,
    PAIRWISE_PATCHES,
    PAIRWISE_PAIRS /* the operation fill_dense, which needs no memory */
} pairwise_method;

/* What is kept from one block of queries to the next. The arrays are in the segment's memory, and
 * `packed` must be zeroed when another segment is loaded. */
typedef struct pairwise_state {
    pairwise_method method;
    struct pairwise_points {
        double *centre;
        point_set product;
        point_set exact;
    } packed;
} pairwise_state;

/* Chooses the method for a matrix of this shape, which has `room` bytes to work in. */
pairwise_method pairwise_choose(const graph_context *context, const comparison *how,
                                int64_t queries, const graph_matrix *rows, int64_t room);

/* The memory that the two fast methods need for each query. */
int64_t pairwise_query_bytes(const graph_matrix *rows);

/* Fills the part of the matrix that the job's queries make with the segment, by one of the two fast
 * methods. The job needs its comparison, both blocks of rows, `out` and `mirror`. */
MUST_USE graph_status pairwise_fill(pairwise_state *state, segment *part, pairwise_job job);
