/* The operations that this topic makes from its rules. runtime/rules/step.h and
 * sparse/rules/frontier.h say what each kind is. */
#pragma once

#include "graph/cohesion/rules/cohesion.h"

#define COHESION_STEPS(X) X(count_neighbors, degrees_job, ENTRY_WORK)

#define COHESION_REDUCTIONS(X) X(find_clustering, triangles_job, ENTRY_WORK)

#define COHESION_VERTEX_MAPS(X) X(start_peeling, cores_job)

#define COHESION_EDGE_MAPS(X) X(peel_edge, cores_job)

#define COHESION_RULES(X)                                                                          \
    COHESION_STEPS(X) COHESION_REDUCTIONS(X) COHESION_VERTEX_MAPS(X) COHESION_EDGE_MAPS(X)
