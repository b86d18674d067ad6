/* The local moving phase of Louvain and Leiden: a series of passes over one level. Greedy passes
 * make only moves that gain. Annealing passes also accept small losses, as in simulated annealing.
 * After the first passes only active vertices are visited, which are those near a recent move. */
#include "graph/community/level_shard.h"
#include "graph/community/louvain_leiden.h"

/* Gains are summed in fixed point, in which this is the graph's whole weight. mover_gain caps one
 * vertex's gain at 1.2e-4 of it. */
static const double WHOLE_GAIN = 0x1p44;

/* A pass that gains less than this share of the graph's weight is the last. */
static const double TOLERANCE = 1e-5;

/* Annealing pays only where the communities' borders still shift. The sign of that is a second
 * greedy pass that gains this share of the graph's weight, and this ratio of the first's gain. */
static const double ANNEAL_MIN_GAIN = 1e-4;
static const double ANNEAL_MIN_RATIO = 0.03;

enum {
    PROBES = 2
};

typedef struct sweeper {
    graph_context *context;
    const sweep_plan *plan;
    sweep *moves;
    shard_sweep *shard; /* in place of `moves`, if the level has a shard */
    double gain_unit;
    int made;       /* the number of passes so far */
    double gain;    /* of the last pass, as a share of the graph's weight */
    double earlier; /* the gain of the pass before it */
} sweeper;

static graph_status make_pass(sweeper *self, double temperature, bool visit_all, bool activate) {
    const sweep_plan *plan = self->plan;
    double done = (double)self->made / (PROBES + plan->annealing_passes + plan->greedy_passes);
    TRY(context_progress(self->context, plan->step,
                         plan->progress_from + done * (plan->progress_to - plan->progress_from)));
    pass step = plan->rules;
    step.temperature = temperature;
    step.gain_unit = self->gain_unit;
    step.salt = (uint32_t)mix64(plan->seed + (uint64_t)self->made++);
    step.visit_all = visit_all;
    step.activate = activate;
    int64_t gain = 0;
    TRY(self->shard ? shard_run_pass(self->shard, &step, &gain)
                    : self->context->backend->community->run_pass(self->moves, &step, &gain));
    self->earlier = self->gain;
    self->gain = (double)gain / WHOLE_GAIN;
    return GRAPH_OK;
}

/* The first `full` passes visit all vertices. The last pass activates the neighbours of moved
 * vertices only if more passes follow, which `end` denies. */
static graph_status make_greedy_passes(sweeper *self, int passes, int full, bool end) {
    for (int made = 1; made <= passes; made++) {
        TRY(make_pass(self, 0, made <= full, made >= full && (made < passes || !end)));
        if (self->gain < TOLERANCE) {
            break;
        }
    }
    return GRAPH_OK;
}

static graph_status run_passes(scope *scratch, const level *graph, const clustering *state,
                               sweeper *self) {
    const sweep_plan *plan = self->plan;
    bool review = plan->rules.review_moves;
    TRY(graph->shard ? shard_begin_sweep(scratch, graph, state, review, &self->shard)
                     : self->context->backend->community->begin_sweep(scratch, graph, state, review,
                                                                      &self->moves));
    int annealing = plan->annealing_passes;
    if (annealing == 0) {
        return make_greedy_passes(self, plan->greedy_passes, plan->full_passes, true);
    }
    if (plan->probe) {
        TRY(make_greedy_passes(self, PROBES, plan->full_passes, false));
        if (self->gain < TOLERANCE) {
            return GRAPH_OK;
        }
        annealing = self->gain >= ANNEAL_MIN_GAIN && self->gain >= ANNEAL_MIN_RATIO * self->earlier
                        ? annealing
                        : 0;
    }
    for (int made = 0; made < annealing; made++) {
        TRY(make_pass(self, plan->rules.temperature * (annealing - made) / annealing, made == 0,
                      true));
    }
    return make_greedy_passes(self, plan->greedy_passes, 0, true);
}

graph_status sweep_level(graph_context *context, const level *graph, const clustering *state,
                         const sweep_plan *plan, bool *settled) {
    sweeper self = {.context = context, .plan = plan};
    if (graph->entries > 0) {
        self.gain_unit = 2 * WHOLE_GAIN / (double)graph->total;
        scope scratch = scope_open(context);
        TRY(scope_finish(&scratch, run_passes(&scratch, graph, state, &self)));
    }
    if (settled) {
        *settled = self.made <= 1 && self.gain < TOLERANCE;
    }
    return GRAPH_OK;
}
