/* Numbers vertices that have arbitrary 64-bit ids, such as database keys or hashes.
 *
 * A numbering gives the distinct ids the numbers from 0, in ascending order of id. Its sources and
 * targets are what graph_network_create and graph_coo_wrap take, and element v of any result then
 * belongs to element v of its ids. It is immutable, and lies in the memory of the context's device.
 * Any context on that device may read it. */
#ifndef GRAPH_NUMBERING_H
#define GRAPH_NUMBERING_H

#include <graph/array.h>

typedef struct graph_numbering graph_numbering;

/* Numbers the ends of a list of edges, and `more_ids`, which may be NULL. That is the way to add
 * vertices that have no edge. The vectors may have any type, on the host or the context's GPU. Ids
 * are uint64 if any of the vectors is, and else int64. A value that this type cannot hold, or more
 * than 2^31 - 1 distinct ids, is GRAPH_ERROR_DATA. The caller destroys `out`. Costs a sort, and a
 * binary search for each end, in about 32 bytes an edge. */
GRAPH_CALL graph_status graph_numbering_create(graph_context *context, const graph_array *sources,
                                               const graph_array *targets,
                                               const graph_array *more_ids, graph_numbering **out);

/* Frees a numbering, or does nothing if it is NULL. */
GRAPH_API void graph_numbering_destroy(graph_numbering *numbering);

/* The number of distinct ids; 0 for NULL. */
GRAPH_API int64_t graph_numbering_vertices(const graph_numbering *numbering);

/* Read-only views that last as long as the numbering: the id of each vertex, and the int32 numbers
 * of the two ends of each edge, in the order in which the edges were given. */
GRAPH_API graph_array graph_numbering_ids(const graph_numbering *numbering);
GRAPH_API graph_array graph_numbering_sources(const graph_numbering *numbering);
GRAPH_API graph_array graph_numbering_targets(const graph_numbering *numbering);

/* Writes the number of each of `ids` to the caller's vector `vertices`, or -1 if no vertex has that
 * id. A value that the type of the numbering's ids cannot hold is GRAPH_ERROR_DATA. Costs a binary
 * search for each. */
GRAPH_CALL graph_status graph_numbering_find(graph_context *context,
                                             const graph_numbering *numbering,
                                             const graph_array *ids, const graph_array *vertices);

#endif
