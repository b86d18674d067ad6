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

/* For each of the groups 0 to `groups` - 1, lists the `top` columns with the most positive t, and
 * the `top` with the most negative. The best comes first, and ties go to the earlier column.
 * `labels` has an integer for each row; a row with a label outside that range is in no group. The
 * caller provides `higher` and `lower` on the host, with `groups` * `top` elements each. Works on
 * the host, in about `groups` * columns / 2^24 passes over the entries, rounded up. */
GRAPH_CALL graph_status graph_contrast_groups(graph_context *context, const graph_matrix *matrix,
                                              const graph_array *labels, int64_t groups,
                                              int64_t top, graph_contrast *higher,
                                              graph_contrast *lower);

#endif
