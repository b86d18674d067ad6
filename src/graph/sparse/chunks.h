/* Streams a matrix that the caller supplies in chunks of rows (the public API's graph_pieces). */
#pragma once

#include "graph/runtime/call.h"

#include <graph/share.h>

/* Copies the caller's description, and checks it. */
MUST_USE graph_status chunks_import(graph_context *context, const graph_pieces *given,
                                    graph_pieces *pieces);

/* The chunk is on the host and fits the shape of the matrix, but its contents are not checked.
 * `scratch` is closed after each chunk. */
typedef graph_status chunk_visitor(scope *scratch, const graph_piece *piece, int64_t first_row,
                                   int64_t rows, void *state);

/* Calls `visit` on each chunk in order. A matrix of no rows has one empty chunk. */
MUST_USE graph_status chunks_visit(graph_context *context, const graph_pieces *pieces,
                                   chunk_visitor *visit, void *state);
