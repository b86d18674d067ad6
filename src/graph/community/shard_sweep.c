/* The passes over a level that has a shard.
 *
 * The vertices of a round all decide from the same labels and volumes, so it does not matter which
 * rank decides for a vertex, or in which chunk. Every rank then makes all ranks' moves, which keeps
 * its labels and volumes the same as theirs. Only the moves are sent, and a bit for each vertex. */
#include "graph/community/round_rows.h"

struct shard_sweep {
    graph_context *context;
    const graph_team *team;
    level graph; /* without entries */
    clustering state;
    round_rows chosen;
    sweep *resident;    /* NULL if the rows come in chunks */
    int64_t flag_count; /* the vertices, rounded up to whole words of bits */
    uint8_t *activated; /* by vertex, on the device; all 0 between rounds */
    uint8_t *fetched;   /* its copy on the host, which on the CPU is itself */
    int64_t *inflows;
};

graph_status shard_begin_sweep(scope *scratch, const level *graph, const clustering *state,
                               bool review_moves, shard_sweep **out) {
    graph_context *context = scratch->context;
    TRY(NEW_HOST(scratch, out, 1));
    shard_sweep *self = *out;
    *self = (shard_sweep){.context = context,
                          .team = graph->shard->team,
                          .graph = *graph,
                          .state = *state,
                          .flag_count = round_up(graph->vertices, 64)};
    self->graph.shard = NULL;
    TRY(round_rows_open(scratch, graph, &self->chosen));
    TRY(NEW_ZEROED(scratch, &self->activated, self->flag_count));
    self->fetched = self->activated;
    TRY(context->backend == &cpu_backend ? GRAPH_OK
                                         : NEW_HOST(scratch, &self->fetched, self->flag_count));
    TRY(review_moves ? NEW_ZEROED(scratch, &self->inflows, state->label_count) : GRAPH_OK);
    if (!round_rows_fit(context, &self->chosen)) {
        return GRAPH_OK;
    }
    level rows = self->chosen.list.rows;
    rows.volumes = graph->volumes;
    TRY(rows_to_device(scratch, &rows));
    return context->backend->community->begin_sweep(scratch, &rows, state, review_moves,
                                                    &self->resident);
}

/* Decides for the listed vertices from `*next` on, or for as many as one chunk holds. */
static graph_status decide_next(scope *scratch, const shard_sweep *self, const pass *step,
                                round_list list, int64_t *next, round_outcome *total) {
    const community_ops *ops = self->context->backend->community;
    sweep *rows = self->resident;
    if (rows) {
        TRY(round_rows_load_vertices(scratch, &self->chosen, *next, self->chosen.list.count,
                                     &list));
    } else {
        level chunk = self->graph;
        TRY(round_rows_load_chunk(scratch, &self->chosen, *next, &chunk, &list));
        TRY(ops->begin_sweep(scratch, &chunk, &self->state, step->review_moves, &rows));
    }
    list.moves += total->moves;
    round_outcome found;
    TRY(ops->decide(rows, step, &list, &found));
    *next += list.count;
    total->moves += found.moves;
    total->gain += found.gain;
    return GRAPH_OK;
}

/* Replaces this rank's moves by those of all ranks. */
static graph_status share_moves(scope *scratch, const graph_team *team, listed_move **moves,
                                int64_t *count) {
    if (scratch->context->backend == &cpu_backend) {
        return team_join(scratch, team, *moves, *count, sizeof **moves, (void *)moves, count);
    }
    listed_move *on_host = NULL;
    TRY(NEW_HOST_COPY(scratch, &on_host, *moves, *count));
    scope_free(scratch, *moves);
    TRY(team_join(scratch, team, on_host, *count, sizeof *on_host, (void *)&on_host, count));
    TRY(NEW(scratch, moves, *count));
    return COPY_ELEMENTS(scratch->context, *moves, on_host, *count);
}

static graph_status make_moves(const shard_sweep *self, const pass *step, listed_move *moves,
                               int64_t count) {
    const community_ops *ops = self->context->backend->community;
    moves_job job = {self->graph, self->state, *step, self->inflows, moves};
    if (step->review_moves) {
        TRY(ops->add_listed_inflow(self->context, &job, count));
        TRY(ops->review_listed_move(self->context, &job, count));
    }
    return ops->commit(self->context, &job, count);
}

static graph_status note_activated(const shard_sweep *self) {
    graph_context *context = self->context;
    if (self->fetched != self->activated) {
        TRY(COPY_ELEMENTS(context, self->fetched, self->activated, self->flag_count));
    }
    TRY(round_rows_activate(context, self->team, &self->chosen, self->fetched));
    return context->backend->device->fill(context, self->activated, 0, (size_t)self->flag_count);
}

static graph_status run_round(scope *scratch, shard_sweep *self, const pass *step, int round,
                              int64_t *gain) {
    round_rows_list(self->context, &self->chosen, step, round);
    round_list list = {.round = round, .activated = self->activated};
    round_outcome total = {0};
    TRY(NEW(scratch, &list.moves, self->chosen.list.count));
    for (int64_t next = 0; next < self->chosen.list.count;) {
        scope chunk = scope_open(self->context);
        TRY(scope_finish(&chunk, decide_next(&chunk, self, step, list, &next, &total)));
    }
    *gain += total.gain;
    TRY(self->team->ranks > 1 ? share_moves(scratch, self->team, &list.moves, &total.moves)
                              : GRAPH_OK);
    TRY(make_moves(self, step, list.moves, total.moves));
    return step->activate ? note_activated(self) : GRAPH_OK;
}

graph_status shard_run_pass(shard_sweep *self, const pass *step, int64_t *gain) {
    *gain = 0;
    for (int round = 0; round < ROUNDS; round++) {
        scope scratch = scope_open(self->context);
        TRY(scope_finish(&scratch, run_round(&scratch, self, step, round, gain)));
    }
    return team_sum(self->context, self->team, gain, 1);
}
