/* Chooses, from the data, to search rows without the filters of their form. No result changes. */
#pragma once

#include "graph/search/search.h"

/* Makes the job a search of sparse rows, if its dense rows are nearly all zeros. */
MUST_USE graph_status shortcut_sparse_rows(graph_context *context, search *job);

/* Makes the job a search of dense rows, if its sparse rows are so full that this is faster. Their
 * copies are allocated in `keep`. */
MUST_USE graph_status shortcut_dense_rows(scope *keep, search *job);

/* Whether the pair function alone is faster than packing the rows for a filter. */
bool shortcut_skips_filters(const graph_context *context, const search *job);
