/* Reads the arguments that all of similarity's calls have. */
#ifndef GRAPH_SRC_SEARCH_SIMILARITY_REQUEST_H
#define GRAPH_SRC_SEARCH_SIMILARITY_REQUEST_H

#include "graph/search/search.h"

#include <graph/similarity.h>

/* The rows of `a` become the job's queries, and those of `b`, or with NULL of `a`, its rows. */
MUST_USE graph_status similarity_request(call *frame, const graph_matrix *a, const graph_matrix *b,
                                         const graph_similarity_options *options, search *job);

#endif
