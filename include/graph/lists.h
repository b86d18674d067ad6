/* What a search finds: for each query a list of rows and their values, best first, with ties going
 * to the smaller row. Lists are immutable, and lie in the memory of the context's device. */
#ifndef GRAPH_LISTS_H
#define GRAPH_LISTS_H

#include <graph/metric.h>
#include <graph/store.h>

typedef struct graph_lists graph_lists;

/* Frees lists. Does nothing if `lists` is NULL. */
GRAPH_API void graph_lists_destroy(graph_lists *lists);

/* The numbers of queries, of rows that were searched, and of listed pairs; 0 for NULL. */
GRAPH_API int64_t graph_lists_rows(const graph_lists *lists);
GRAPH_API int64_t graph_lists_cols(const graph_lists *lists);
GRAPH_API int64_t graph_lists_entries(const graph_lists *lists);

/* Read-only views in CSR layout, with int64 offsets, int32 indices and float32 values, that last as
 * long as the lists. After a kNN search the last two are also row-major matrices of k columns. */
GRAPH_API graph_array graph_lists_offsets(const graph_lists *lists);
GRAPH_API graph_array graph_lists_indices(const graph_lists *lists);
GRAPH_API graph_array graph_lists_values(const graph_lists *lists);

/* After a search with `min_shared` or `shrink`, an int32 view of the number of columns that each
 * pair shares. For other lists it is all zeros, with NULL for its data. */
GRAPH_API graph_array graph_lists_shared(const graph_lists *lists);

GRAPH_API graph_metric graph_lists_metric(const graph_lists *lists);

/* Whether the values are similarities, listed largest first, or distances, listed smallest
 * first. */
GRAPH_API bool graph_lists_hold_similarities(const graph_lists *lists);

/* The recall that a search measured on a sample of its queries: 1 if it was exact, 0 for NULL. */
GRAPH_API double graph_lists_recall(const graph_lists *lists);

#endif
