/* Launches the kernels of one local moving pass of Louvain or Leiden. The lengths of the lists of
 * vertices stay on the device, so the host waits at most once a pass, to read the gain. */
#include "cuda/community/ops.h"
#include "graph/community/thresholds.h"

static const row_kernels KERNELS[] = {ROW_KERNEL_TABLE(move, 32, hub_choose),
                                      ROW_KERNEL_TABLE(move, 64, hub_choose)};

struct sweep {
    graph_context *context;
    row_kernels kernels;
    /* if not 0, the kernel of ROWS_BLOCK is move_mixed, with this many blocks */
    int64_t mixed_blocks;
    move_args args;
    row_counts totals;
    int64_t listed;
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
    return NEW(scratch, &args->counters, 1);
}

static queued_kernel launch_of_class(const sweep *self, row_class kind) {
    queued_kernel alone = {self->kernels.by_class[kind], round_share(self->totals.rows[kind]),
                           class_stream(kind)};
    queued_kernel mixed = {alone.subject, kind == ROWS_BLOCK ? self->mixed_blocks : 0, 0};
    return self->mixed_blocks > 0 && kind < ROWS_LARGE ? mixed : alone;
}

/* The longest rows start first. */
static graph_status decide(const sweep *self, const move_args *args) {
    int64_t chunks = self->totals.chunks;
    int hubs = class_stream(ROWS_HUB);
    const queued_kernel launches[] = {
        {self->kernels.by_class[ROWS_HUB], chunks, hubs},
        launch_of_class(self, ROWS_LARGE),
        launch_of_class(self, ROWS_BLOCK),
        launch_of_class(self, ROWS_WARP),
        launch_of_class(self, ROWS_LANES),
        launch_of_class(self, ROWS_THREAD),
        {self->kernels.hub_tables, chunks, hubs},
        {&move_hub_activate_kernel, args->step.activate ? chunks : 0, hubs}};
    return launch_side_by_side(self->context, launches, sizeof launches / sizeof *launches, args,
                               sizeof *args);
}

/* The blocks of a whole pass also list the vertices, of which most may have no edge. */
static graph_status run_in_one_kernel(const sweep *self, const move_args *args) {
    int64_t listers = divide_up(args->graph.vertices, ROWS_PER_LISTER);
    int64_t blocks = max64(self->mixed_blocks, divide_up(listers, TABLE_BLOCK));
    return launch_cooperative(self->context, self->kernels.by_class[ROWS_BLOCK], blocks, args,
                              sizeof *args);
}

static graph_status run_rounds(const sweep *self, move_args args) {
    graph_context *context = self->context;
    for (args.round = 0; args.round <= ROUNDS; args.round++) {
        TRY(LAUNCH(context, &next_round_kernel, round_share(args.graph.vertices), &args));
        if (args.round < ROUNDS) {
            TRY(decide(self, &args));
            TRY(LAUNCH(context, &review_moves_kernel,
                       args.step.review_moves ? round_share(self->listed) : 0, &args));
        }
    }
    return GRAPH_OK;
}

graph_status cuda_run_pass(sweep *moves, const pass *step, int64_t *gain) {
    graph_context *context = moves->context;
    move_args args = moves->args;
    args.step = *step;
    args.whole_pass = moves->mixed_blocks > 0 && moves->listed == args.lists.starts[ROWS_LARGE];
    TRY(gpu_fill(context, args.counters, 0, sizeof *args.counters));
    TRY(args.whole_pass ? run_in_one_kernel(moves, &args) : run_rounds(moves, args));
    /* An annealing pass needs no gain, so on a small level the host does not wait. On a large one
     * it waits, so that it can notice a cancellation. */
    return step->temperature > 0 && moves->mixed_blocks > 0
               ? GRAPH_OK
               : DOWNLOAD(context, gain, &args.counters->outcome.gain);
}

/* The sweep's own flags say which vertices to list, and next_round clears them again. It finds no
 * moves to make, since the counts of the other rounds are 0. */
graph_status cuda_decide(sweep *moves, const pass *step, const round_list *list,
                         round_outcome *out) {
    graph_context *context = moves->context;
    decide_args args = {moves->args, *list};
    move_args *moving = &args.moving;
    moving->step = *step;
    moving->step.visit_all = false;
    moving->round = list->round;
    TRY(gpu_fill(context, moving->counters, 0, sizeof *moving->counters));
    TRY(LAUNCH(context, &mark_vertices_kernel, list->count, &args));
    TRY(LAUNCH(context, &next_round_kernel, round_share(moving->graph.vertices), moving));
    moving->active = list->activated;
    TRY(decide(moves, moving));
    TRY(LAUNCH(context, &collect_moves_kernel, list->count, &args));
    return DOWNLOAD(context, out, &moving->counters->outcome);
}
