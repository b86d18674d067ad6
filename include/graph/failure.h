/* Lets code that wraps the library, as graphblas.h does, report an error through the context. */
#ifndef GRAPH_FAILURE_H
#define GRAPH_FAILURE_H

#include <graph/context.h>

/* Makes a copy of `message` the text of graph_context_error, and returns `status`. With GRAPH_OK it
 * only clears that text. */
GRAPH_CALL graph_status graph_context_fail(graph_context *context, graph_status status,
                                           const char *message);

#endif
