/* The CPU's operations for Louvain and Leiden. graph/community/ops.h says what each one does. */
#pragma once

#include "cpu/runtime/loops.h"
#include "graph/community/ops.h"

graph_status cpu_begin_sweep(scope *scratch, const level *graph, const clustering *state,
                             bool review_moves, sweep **out);
graph_status cpu_run_pass(sweep *moves, const pass *step, int64_t *gain);
graph_status cpu_decide(sweep *moves, const pass *step, const round_list *list, round_outcome *out);
graph_status cpu_contract(scope *scratch, scope *keep, const level *fine, contraction_labels labels,
                          level *coarse);
