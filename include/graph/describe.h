/* What a table holds, in numbers. */
#ifndef GRAPH_DESCRIBE_H
#define GRAPH_DESCRIBE_H

#include <graph/table.h>

/* Describes the whole matrix, so both halves of a symmetric table count. From `nonzeros` on,
 * duplicates are merged first. Fields for a square table are 0 unless graph_table_is_graph
 * holds. */
typedef struct graph_description {
    uint64_t size;      /* the caller sets it to sizeof the struct */
    int64_t entries;    /* with repeats and stored zeros; rows * cols if dense */
    int64_t duplicates; /* the entries that repeat an earlier one */
    int64_t nonzeros;

    /* Of the values, or their real parts; a pattern's are 1. All are 0 if there are no entries. */
    double sum;
    double least;
    double greatest;
    double absolute_sum;
    double imaginary_sum;

    /* A vertex's neighbours, in either direction, with a self-loop counted twice. If the table is
     * not square, a row's non-zeros. The median is the lower one. */
    int64_t least_degree;
    int64_t median_degree;
    int64_t greatest_degree;
    double mean_degree;
    int64_t isolated; /* of degree 0 */

    /* For a square table. */
    int64_t is_symmetric; /* it equals its transpose, whatever the file declares */
    int64_t edges;        /* unordered pairs that a non-zero joins, self-loops included */
    int64_t self_loops;
    int64_t components;
    int64_t largest_component; /* the number of vertices in it */
} graph_description;

/* Works on the host, on the file's own values, and opens no device. Repeats whose sum overflows are
 * GRAPH_ERROR_DATA. Costs a sort, in a copy of the entries. */
GRAPH_CALL graph_status graph_table_describe(graph_context *context, const graph_table *table,
                                             graph_description *description);

#endif
