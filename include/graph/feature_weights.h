/* Puts the weights in a file in the order of a matrix's columns, as graph_knn takes them. */
#ifndef GRAPH_FEATURE_WEIGHTS_H
#define GRAPH_FEATURE_WEIGHTS_H

#include <graph/table.h>

/* `table` is one row or one column of real numbers. A row's names are its header, and a column's
 * are its ids or else its labels. They are matched to the columns of `like` by the rules of
 * columns.h. `weights` is the caller's, on the host, with an element for each column of `like`.
 * Another shape is GRAPH_ERROR_ARGUMENT, and names that do not match are GRAPH_ERROR_DATA. Opens no
 * device. Linear time. */
GRAPH_CALL graph_status graph_feature_weights_arrange(graph_context *context,
                                                      const graph_table *like,
                                                      const graph_table *table, double *weights);

#endif
