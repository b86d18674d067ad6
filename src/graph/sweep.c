#include "graph/sweep.h"
#include "graph/knob.h"
#include <omp.h>

/* The graph's weight in the units of a pass's gain. mover_gain's cap is 1.2e-4 of it. */
static const double WHOLE_GAIN = 0x1p44;

static graph_status run_passes(scope *scratch, const level *graph, const clustering *state,
                               const sweep_plan *plan) {
    const louvain_ops *ops = scratch->context->backend->louvain;
    sweep *moves = NULL;
    TRY(ops->begin_sweep(scratch, graph, state, plan->cautious, &moves));
    double stride = (plan->progress_to - plan->progress_from) / plan->passes;
    bool trace = knob("TRACE", 0);
    if (trace) printf("\n%s n=%ld e=%ld c=%ld:", state->bounds ? "refine" : "move", graph->vertices, graph->entries, state->label_count - state->spare_count);
    for (int index = 0; index < plan->passes; index++) {
        TRY(context_progress(scratch->context, plan->step, plan->progress_from + index * stride));
        pass step = {.penalty = plan->penalty,
                     .gain_unit = 2 * WHOLE_GAIN / (double)graph->total,
                     .salt = (uint32_t)mix64(plan->seed + (uint64_t)index),
                     .everyone = index < plan->full_passes,
                     .wake = index + 1 >= plan->full_passes && index + 1 < plan->passes,
                     .cautious = plan->cautious};
        int64_t gain = 0;
        double t = omp_get_wtime();
        TRY(ops->run_pass(moves, &step, &gain));
        if (trace) { printf(" %.5f/%.2f", gain / WHOLE_GAIN, 1e3 * (omp_get_wtime() - t)); fflush(stdout); }
        if ((double)gain < plan->tolerance * WHOLE_GAIN) {
            break;
        }
    }
    return GRAPH_OK;
}

graph_status sweep_level(graph_context *context, const level *graph, const clustering *state,
                         const sweep_plan *plan) {
    if (graph->entries == 0) {
        return GRAPH_OK;
    }
    scope scratch = scope_open(context);
    return scope_finish(&scratch, run_passes(&scratch, graph, state, plan));
}
