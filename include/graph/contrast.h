/* The columns that most set a group of rows apart from all the other rows. */
#ifndef GRAPH_CONTRAST_H
#define GRAPH_CONTRAST_H

#include <graph/matrix.h>

typedef struct graph_contrast {
    int64_t column; /* -1 once a group has no more */
    double score;   /* Welch's t, as in scanpy's rank_genes_groups */
    double mean_inside;
    double mean_outside;
} graph_contrast;

/* For each of the groups 0 to `groups` - 1, lists the `top` columns that are most surely higher in
 * its rows than in the rest, and the `top` that are most surely lower: best first, with ties going
 * to the earlier column. `labels` has an integer for each row, and any other number than those is a
 * row of no group. `higher` and `lower` are the caller's, on the host, of `groups` * `top` each.
 * Works on the host, in a pass over the entries for each 2^24 of `groups` * columns. */
GRAPH_CALL graph_status graph_contrast_groups(graph_context *context, const graph_matrix *matrix,
                                              const graph_array *labels, int64_t groups,
                                              int64_t top, graph_contrast *higher,
                                              graph_contrast *lower);

#endif
