/* Cleans a table on the host, in its own value type. */
#ifndef GRAPH_CLEAN_H
#define GRAPH_CLEAN_H

#include <graph/table.h>

/* The steps run in this order. Each is off by default, and all but the first need a square table
 * and give a sparse one. `symmetrize` leaves a symmetric table as it is. */
typedef struct graph_clean_options {
    uint64_t size;             /* set by graph_clean_options_init */
    int64_t transpose;         /* swaps rows and columns; a feature table loses its labels */
    int64_t drop_values;       /* sums duplicates, drops weights of 0, and then the values */
    int64_t drop_loops;        /* removes the diagonal */
    int64_t symmetrize;        /* sums duplicates, then merges the two directions of each pair */
    int64_t merge;             /* a graph_merge, for `symmetrize` */
    int64_t largest_component; /* weakly connected; a tie goes to the one with the first vertex */
    const graph_table *labels; /* gives the rows its labels, after any transpose; may be NULL */
} graph_clean_options;

/* Sets the defaults. Call it as graph_clean_options_init(&options, sizeof options). */
GRAPH_API void graph_clean_options_init(graph_clean_options *options, size_t size);

/* Makes a cleaned copy, whose vertices keep their ids and labels. Values get a wider type only if a
 * sum or a mean needs it. A table that a step cannot take is GRAPH_ERROR_DATA. Opens no device. The
 * caller destroys `out`. Each step but the transpose and `drop_loops` costs a sort. */
GRAPH_CALL graph_status graph_table_clean(graph_context *context, const graph_table *table,
                                          const graph_clean_options *options, graph_table **out);

#endif
