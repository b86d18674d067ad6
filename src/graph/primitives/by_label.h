/* Visits vertices in parallel so that each label belongs to one thread. A histogram or a counting
 * sort by label then needs no atomics, and keeps the order of the vertices. */
#pragma once

#include "graph/runtime/context_state.h"

/* Receives a batch of vertices. Those of one label come to one thread, in ascending order. */
typedef void vertex_visitor(const void *job, const int32_t *vertices, int count);

/* No label may be negative. */
void visit_by_label(graph_context *context, const int32_t *labels, int64_t vertices,
                    vertex_visitor *visit, const void *job);
