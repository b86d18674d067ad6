/* The operations that this topic makes from its rules. runtime/rules/step.h and
 * sparse/rules/frontier.h say what each kind is. */
#pragma once

#include "graph/traversal/rules/shortest_paths.h"

#define TRAVERSAL_STEPS(X)                                                                         \
    X(mark_reached, pull_job, ROW_WORK)                                                            \
    X(hops_to_distance, distances_job, ENTRY_WORK)

#define TRAVERSAL_REDUCTIONS(X)                                                                    \
    X(read_link, tree_job, ENTRY_WORK)                                                             \
    X(count_finite, distances_job, ENTRY_WORK)                                                     \
    X(sample_length, lengths_sample, ENTRY_WORK)

#define TRAVERSAL_VERTEX_MAPS(X)                                                                   \
    X(start_search, tree_job)                                                                      \
    X(start_paths, paths_job)                                                                      \
    X(fill_bucket, paths_job)

#define TRAVERSAL_EDGE_MAPS(X)                                                                     \
    X(push_level, tree_job)                                                                        \
    X(relax_edge, paths_job)                                                                       \
    X(push_tight_level, paths_job)

#define TRAVERSAL_RULES(X)                                                                         \
    TRAVERSAL_STEPS(X) TRAVERSAL_REDUCTIONS(X) TRAVERSAL_VERTEX_MAPS(X) TRAVERSAL_EDGE_MAPS(X)
