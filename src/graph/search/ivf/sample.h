/* Copies samples of a dense matrix's rows, wherever it lies. */
#ifndef GRAPH_SRC_SEARCH_IVF_SAMPLE_H
#define GRAPH_SRC_SEARCH_IVF_SAMPLE_H

#include "graph/search/comparison.h"

/* Each `purpose` gives another sample. It has `count` rows, or all if there are fewer. */
row_sample sample_begin(const graph_matrix *matrix, int64_t count, uint64_t seed, uint64_t purpose);

/* How many of `count` items to take at a time, if each needs `item_bytes` for a while. */
int64_t items_at_once(graph_context *context, int64_t count, int64_t item_bytes);

/* Makes a matrix in `keep` of `count` of the sample's rows, from its `first`. */
MUST_USE graph_status sample_copy_rows(scope *keep, const graph_matrix *matrix,
                                       const row_sample *sample, int64_t first, int64_t count,
                                       graph_matrix *out);

/* The same matrix, but copied into `keep` if that spares each pass a copy, and there is room. */
MUST_USE graph_status matrix_make_resident(scope *keep, const graph_matrix *matrix,
                                           graph_matrix *out);

#endif
