/* The steps of this topic. runtime/rules/step.h says what a step is. */
#pragma once

#include "graph/neighbors/rules/classify.h"
#include "graph/neighbors/rules/neighbor_graph.h"
#include "graph/neighbors/rules/snn.h"
#include "graph/runtime/rules/step.h"

#define NEIGHBORS_STEPS(X)                                                                         \
    X(weigh_by_distance, weights_job, ENTRY_WORK)                                                  \
    X(weigh_by_similarity, weights_job, ENTRY_WORK)                                                \
    X(weigh_by_umap, weights_job, ROW_WORK)                                                        \
    X(count_wedges, snn_job, ROW_WORK)                                                             \
    X(list_wedges, snn_job, ROW_WORK)                                                              \
    X(mark_snn_edge, snn_job, ENTRY_WORK)                                                          \
    X(write_snn_edge, snn_job, ENTRY_WORK)                                                         \
    X(key_label, classes_job, ENTRY_WORK)                                                          \
    X(mark_class, classes_job, ENTRY_WORK)                                                         \
    X(write_class, classes_job, ENTRY_WORK)                                                        \
    X(cast_ballot, vote_job, ENTRY_WORK)                                                           \
    X(elect_class, vote_job, ROW_WORK)                                                             \
    X(spread_probabilities, spread_job, ROW_WORK)
