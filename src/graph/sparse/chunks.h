/* Goes through a matrix that a caller hands over in pieces. */
#ifndef GRAPH_SRC_SPARSE_CHUNKS_H
#define GRAPH_SRC_SPARSE_CHUNKS_H

#include "graph/runtime/call.h"

#include <graph/share.h>

/* Copies the caller's description, and checks it. */
MUST_USE graph_status chunks_import(graph_context *context, const graph_pieces *given,
                                    graph_pieces *pieces);

/* The piece is on the host and within the matrix's shape, but its contents are not checked.
 * `scratch` is closed after each. */
typedef graph_status chunk_visitor(scope *scratch, const graph_piece *piece, int64_t first_row,
                                   int64_t rows, void *state);

/* Visits at least one piece. */
MUST_USE graph_status chunks_visit(graph_context *context, const graph_pieces *pieces,
                                   chunk_visitor *visit, void *state);

#endif
