/* Hooks for the library's own tests. The names that they take may change in any release, and
 * graph.h does not include this header. */
#ifndef GRAPH_TESTING_H
#define GRAPH_TESTING_H

#include <graph/context.h>

/* Sets a threshold by its name (src/graph/all_thresholds.h). Thresholds choose between paths that
 * give the same bytes, so that small data can reach each of them. Setting "fail_allocation" or
 * "fail_launch" to n makes the nth allocation or launch from now fail, once. */
GRAPH_CALL graph_status graph_testing_set(graph_context *context, const char *name, int64_t value);

/* The number of live allocations of the context, on the host and the device. */
GRAPH_API int64_t graph_testing_live_allocations(const graph_context *context);

/* The static name of the kernel `index` if the context has launched it, and else NULL. */
GRAPH_API const char *graph_testing_launched_kernel(const graph_context *context, int32_t index);

#endif
