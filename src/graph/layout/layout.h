/* The parts of a layout: its hierarchy of levels, its similarity curve, and the packing of its
 * components. */
#pragma once

#include "graph/components/labels.h"
#include "graph/layout/ops.h"
#include "graph/sparse/sparse_store.h"

typedef struct layout_hierarchy {
    int32_t *numbers; /* of the caller's vertices on the finest level */
    int64_t component_count;
    int64_t *starts; /* each component's first number, largest component first, and then the end */
    /* The finest comes first. Above the last, each component is one vertex. */
    layout_level levels[MAX_LEVELS];
    int depth;
} layout_hierarchy;

/* Coarsens a symmetric matrix of positive weights, none of which is above `heaviest`. */
MUST_USE graph_status layout_coarsen(scope *keep, const csr_view *graph, float heaviest,
                                     uint64_t seed, layout_hierarchy *out);

/* The curve for a spread of 1, and a `min_dist` from 0 to 1. */
similarity_curve layout_fit_curve(double min_dist);

/* Positions on the host, position_floats(dimensions) apart, in consecutive components. */
typedef struct placed_components {
    float *positions;
    int dimensions;
    int64_t count;
    const int64_t *starts;
} placed_components;

/* Scales and moves the components so that they lie side by side, around the first and largest. */
MUST_USE graph_status layout_pack(scope *scratch, const placed_components *components);
