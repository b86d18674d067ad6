/* The fields of a graph_markers, and the ranking that fills them on the host. */
#pragma once

#include "graph/preprocess/ops.h"

#include <graph/contrast.h>
#include <graph/markers.h>

enum {
    MARKER_EXTREMES = 8
};

typedef enum marker_figure {
    MARKER_SCORE,
    MARKER_FOLD_CHANGE,
    MARKER_SHARE_IN,
    MARKER_SHARE_OUT,
    MARKER_P_ADJUSTED,
    MARKER_FIGURES
} marker_figure;

struct graph_markers {
    scope memory;
    graph_marker_test test;
    int64_t community_count;
    int64_t feature_count;
    int64_t listed;   /* how many features a community lists, if it lists any */
    int64_t *offsets; /* where each community's rows begin */
    int32_t *communities;
    int32_t *features;
    double *figures[MARKER_FIGURES];
    /* For the report, whatever `top` is: MARKER_EXTREMES features for each community, listed as by
     * graph_contrast_groups. */
    graph_contrast *higher;
    graph_contrast *lower;
};

/* The sums of a batch of communities, as in markers_job, and what they refer to. All is on the
 * host.
 */
typedef struct marker_batch {
    int64_t first_community;
    int64_t groups;
    marker_sums *sums;
    double one;
    const double *peaks;
    const int64_t *sizes; /* of all communities */
    int64_t rows;         /* the sum of the sizes */
} marker_batch;

/* Fills the rows of the batch's communities. It overwrites the sums of the last group. */
MUST_USE graph_status rank_markers(scope *scratch, const marker_batch *batch,
                                   graph_markers *markers);
