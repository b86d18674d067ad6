/* The operations that PageRank and betweenness ask of a back end. */
#pragma once

#include "graph/centrality/rules/steps.h"
#include "graph/sparse/ops.h"

typedef struct centrality_ops {
    /* Adds the dependency of each source on every other vertex to `sums`, and reports progress. */
    graph_status (*add_dependencies)(scope *scratch, const brandes_job *job);
    CENTRALITY_STEPS(STEP_OPERATION)
    CENTRALITY_REDUCTIONS(REDUCTION_OPERATION)
    CENTRALITY_SPMVS(SPMV_OPERATION)
} centrality_ops;
