/* Chooses, from the data, to search dense rows without the dense filters. No result changes. */
#pragma once

#include "graph/search/search.h"

/* Makes the job a search of sparse rows, if its dense rows are nearly all zeros. */
MUST_USE graph_status shortcut_sparse_rows(graph_context *context, search *job);

/* Whether the pair function alone is faster than packing the rows for a filter. */
bool shortcut_skips_filters(const graph_context *context, const search *job);
