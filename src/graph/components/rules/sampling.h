/* A dense graph that is split by labels is connected as in Afforest (Sutton, Ben-Nun and Barak,
 * 2018). A few edges of each vertex are sampled, after which most vertices of a label are in one
 * large tree. An edge between two trees is stored at both of its ends, so the rows of one tree of
 * each label can be skipped. The tree of an arbitrary member is chosen, since that is probably the
 * large one. */
#pragma once

#include "graph/sparse/rules/sparse.h"

enum {
    SAMPLED_EDGES = 2, /* of each vertex, which is enough to join most of a dense community */
    DENSE_ROW = 10     /* sampling is used if the mean row is longer than this */
};

RULE bool sampling_pays(const csr_view *graph, bool symmetric, const int32_t *labels,
                        const int32_t *other_labels) {
    return symmetric && labels && !other_labels && graph->entries > DENSE_ROW * graph->rows;
}
