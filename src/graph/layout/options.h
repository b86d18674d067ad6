/* The options of a layout, which the pipeline checks before its long steps. */
#pragma once

#include "graph/runtime/call.h"

#include <graph/layout.h>

/* Fills `out` from the caller's options, which may be NULL, and refuses bad ones. */
MUST_USE graph_status layout_read_options(graph_context *context, const graph_layout_options *given,
                                          int64_t dimensions, graph_layout_options *out);
