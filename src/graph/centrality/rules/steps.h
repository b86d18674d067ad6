/* The operations that this topic makes from its rules. runtime/rules/step.h and sparse/rules/spmv.h
 * say what each kind is. */
#pragma once

#include "graph/centrality/rules/betweenness.h"
#include "graph/centrality/rules/pagerank.h"

#define CENTRALITY_STEPS(X)                                                                        \
    X(sum_strength, transitions_job, ROW_WORK)                                                     \
    X(find_probability, transitions_job, ENTRY_WORK)                                               \
    X(place_teleport, teleports_job, ENTRY_WORK)                                                   \
    X(write_rank, pagerank_job, ENTRY_WORK)                                                        \
    X(write_betweenness, brandes_job, ENTRY_WORK)

#define CENTRALITY_REDUCTIONS(X) X(start_rank, pagerank_job, ENTRY_WORK)

#define CENTRALITY_SPMVS(X) X(update_rank, pagerank_job)

#define CENTRALITY_RULES(X) CENTRALITY_STEPS(X) CENTRALITY_REDUCTIONS(X) CENTRALITY_SPMVS(X)
