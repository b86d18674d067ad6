/* Launches the kernels of one local moving pass of Louvain or Leiden. The lengths of the lists of
 * vertices stay on the device, so the host waits only once a pass, to read the gain. */
#include "cuda/community/ops.h"
#include "graph/community/thresholds.h"

static const row_kernels KERNELS[] = {
    ROW_KERNEL_TABLE(move, 32, &move_thread_32_kernel, hub_choose),
    ROW_KERNEL_TABLE(move, 64, &move_thread_64_kernel, hub_choose)};

typedef struct pass_counters {
    row_counts rounds[ROUNDS];
    round_outcome outcome; /* only cuda_decide counts the moves */
} pass_counters;

struct sweep {
    graph_context *context;
    row_kernels kernels;
    /* if not 0, the kernel of ROWS_BLOCK is move_mixed, with this many blocks */
    int64_t mixed_blocks;
    move_args args;
    row_counts totals;
    int64_t listed;
    pass_counters *counters;
};

/* The items to launch a round for: its expected share of `total`, with a margin for chance. */
static int64_t round_share(int64_t total) {
    enum {
        SPARE_ITEMS = 16
    };
    return min64(total, divide_up(total, ROUNDS - 1) + SPARE_ITEMS);
}

static graph_status share_out_blocks(sweep *self) {
    launch_plan plan;
    TRY(launch_prepare(self->context, self->kernels.by_class[ROWS_BLOCK], &plan));
    const int team_sizes[ROWS_LARGE] = {1, FEW_LANES, WARP_THREADS, plan.block};
    for (int kind = 0; kind < ROWS_LARGE; kind++) {
        int64_t blocks =
            divide_up(round_share(self->totals.rows[kind]), plan.block / team_sizes[kind]);
        self->args.class_blocks[kind] = (uint32_t)blocks;
        self->mixed_blocks += blocks;
    }
    return GRAPH_OK;
}

graph_status cuda_begin_sweep(scope *scratch, const level *graph, const clustering *state,
                              bool review_moves, sweep **out) {
    TRY(NEW_HOST(scratch, out, 1));
    sweep *self = *out;
    *self = (sweep){.context = scratch->context,
                    .kernels = KERNELS[level_is_wide(graph)],
                    .args = {.graph = *graph, .state = *state}};
    move_args *args = &self->args;
    args->lists = (row_lists){
        .offsets = graph->offsets, .rows = graph->vertices, .label_count = state->label_count};
    bool mixed = graph->entries <= THRESHOLD(scratch->context, mixed_entries);
    if (mixed) {
        self->kernels.by_class[ROWS_BLOCK] =
            self->kernels.wide ? &move_mixed_64_kernel : &move_mixed_32_kernel;
    }
    TRY(rows_classify(scratch, &self->kernels, &args->lists, &self->totals));
    TRY(rows_new_hub_tables(scratch, self->totals.slots, self->kernels.wide, &args->lists));
    if (mixed) {
        TRY(share_out_blocks(self));
    }
    self->listed = args->lists.starts[ROWS_HUB] + self->totals.rows[ROWS_HUB];
    TRY(NEW(scratch, &args->moves, self->listed));
    if (review_moves) {
        TRY(NEW_ZEROED(scratch, &args->proposed.inflows, state->label_count));
        TRY(NEW(scratch, &args->proposed.slack, self->listed));
    }
    TRY(NEW_ZEROED(scratch, &args->active, graph->vertices));
    TRY(NEW(scratch, &self->counters, 1));
    args->gain = &self->counters->outcome.gain;
    return GRAPH_OK;
}

static graph_status decide(const sweep *self, const move_args *args) {
    TRY(LAUNCH(self->context, self->kernels.by_class[ROWS_BLOCK], self->mixed_blocks, args));
    for (int kind = self->mixed_blocks ? ROWS_LARGE : 0; kind < ROWS_HUB; kind++) {
        TRY(LAUNCH(self->context, self->kernels.by_class[kind],
                   round_share(self->totals.rows[kind]), args));
    }
    int64_t chunks = self->totals.chunks;
    TRY(LAUNCH(self->context, self->kernels.by_class[ROWS_HUB], chunks, args));
    TRY(LAUNCH(self->context, self->kernels.hub_tables, chunks, args));
    return LAUNCH(self->context, &move_hub_activate_kernel, args->step.activate ? chunks : 0, args);
}

graph_status cuda_run_pass(sweep *moves, const pass *step, int64_t *gain) {
    graph_context *context = moves->context;
    move_args *args = &moves->args;
    row_counts *rounds = moves->counters->rounds;
    args->step = *step;
    TRY(gpu_fill(context, moves->counters, 0, sizeof *moves->counters));
    for (int round = 0; round <= ROUNDS; round++) {
        args->round = round;
        args->done = round > 0 ? &rounds[round - 1] : NULL;
        args->lists.counts = round < ROUNDS ? &rounds[round] : NULL;
        TRY(LAUNCH(context, &next_round_kernel, round_share(args->graph.vertices), args));
        if (round < ROUNDS) {
            TRY(decide(moves, args));
            TRY(LAUNCH(context, &review_moves_kernel,
                       step->review_moves ? round_share(moves->listed) : 0, args));
        }
    }
    return DOWNLOAD(context, gain, args->gain);
}

/* The sweep's own flags say which vertices to list, and next_round clears them again. */
graph_status cuda_decide(sweep *moves, const pass *step, const round_list *list,
                         round_outcome *out) {
    graph_context *context = moves->context;
    pass_counters *counters = moves->counters;
    decide_args args = {moves->args, *list, &counters->outcome.moves};
    move_args *moving = &args.moving;
    moving->step = *step;
    moving->step.visit_all = false;
    moving->round = list->round;
    moving->done = NULL;
    moving->lists.counts = counters->rounds;
    TRY(gpu_fill(context, counters, 0, sizeof *counters));
    TRY(LAUNCH(context, &mark_vertices_kernel, list->count, &args));
    TRY(LAUNCH(context, &next_round_kernel, round_share(moving->graph.vertices), moving));
    moving->active = list->activated;
    TRY(decide(moves, moving));
    TRY(LAUNCH(context, &collect_moves_kernel, list->count, &args));
    return DOWNLOAD(context, out, &counters->outcome);
}
