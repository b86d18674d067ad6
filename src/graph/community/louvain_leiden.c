/* Finds communities of high modularity or CPM by Louvain (Blondel et al., 2008) or Leiden (Traag et
 * al., 2019), with multilevel refinement (Rotta and Noack, 2011).
 *
 * Coarsening moves a level's vertices between communities, and contracts groups of them into the
 * vertices of the next level, until nothing merges. Louvain's groups are the communities, and start
 * the next level as singletons. Leiden refines each community into connected groups, which start
 * the next level in that community. Uncoarsening then gives each level the labels of the coarser
 * one, and moves its vertices again.
 *
 * The result depends only on the graph, the options and the seed (see rules/louvain_leiden.h). A
 * run visits each entry about ten times, or twenty with Leiden. */
#include "graph/community/louvain_leiden.h"

#include "graph/components/ops.h"
#include "graph/primitives/ops.h"

typedef enum phase {
    COARSENING,
    REFINING,
    UNCOARSENING
} phase;

/* CPM's communities are small, so even an ordinary vertex is a large share of one. It therefore
 * needs less damping by size, and its simultaneous moves need a review. */
static const pass RULES[] = {
    [GRAPH_OBJECTIVE_MODULARITY] = {.temperature = 0.75, .size_damping = 8},
    [GRAPH_OBJECTIVE_CPM] = {.temperature = 0.4, .size_damping = 1, .review_moves = true}};

/* If refinement makes less than this share of the possible merges, coarsening would need too many
 * levels, so the connected components of the communities become the groups instead. */
static const double LEAST_MERGED = 0.1;

static double progress_at(const louvain_run *run, phase now, double depth) {
    static const double share_up = 0.7;
    double done = now == UNCOARSENING ? share_up + (1 - share_up) * exp2(-depth)
                                      : share_up * (1 - exp2(-depth));
    return run->progress_from + done * (run->progress_to - run->progress_from);
}

const char *louvain_step_name(const louvain_run *run) {
    return run->refine ? "leiden" : "louvain";
}

double louvain_penalty(const louvain_run *run) {
    return run->objective == GRAPH_OBJECTIVE_CPM ? run->resolution * run->finest->scale
                                                 : run->resolution / (double)run->finest->total;
}

static graph_status move_vertices(graph_context *context, const louvain_run *run,
                                  const level *graph, int depth, phase now, const clustering *state,
                                  bool *settled) {
    const level_passes *most = depth == 0 ? &run->passes.finest : &run->passes.above;
    const int greedy_passes[] = {most->coarsening, most->refining, most->greedy};
    sweep_plan plan = {
        .rules = RULES[run->objective],
        .probe = run->passes.probe,
        .annealing_passes = now == UNCOARSENING ? most->annealing : 0,
        .greedy_passes = greedy_passes[now],
        /* From singletons nearly every vertex moves, so tracking the active ones saves nothing. */
        .full_passes = state->labels_are_vertices ? 2 : 1,
        .seed = mix64(run->seed + (uint64_t)depth * (UNCOARSENING + 1) + now),
        .step = louvain_step_name(run),
        .progress_from = progress_at(run, now, depth + (now != COARSENING)),
        .progress_to = progress_at(run, now, depth + (now != UNCOARSENING))};
    plan.rules.penalty = louvain_penalty(run);
    return sweep_level(context, graph, state, &plan, settled);
}

/* Doubles the number of labels, so that a vertex can leave for an empty community, and sums the
 * volumes again. */
static graph_status add_spare_labels(scope *keep, const level *graph, clustering *state) {
    scope_free(keep, state->volumes);
    state->spare_count = min64(state->label_count, INT32_MAX - state->label_count);
    state->label_count += state->spare_count;
    return level_tally(keep, graph, state);
}

static graph_status start_from_singletons(scope *keep, const level *graph, clustering *state) {
    *state = (clustering){.label_count = graph->vertices, .labels_are_vertices = true};
    TRY(singleton_labels(keep, graph->vertices, &state->labels));
    TRY(NEW(keep, &state->volumes, graph->vertices));
    return COPY_ELEMENTS(keep->context, state->volumes, graph->volumes, graph->vertices);
}

/* Renumbers the groups from 0, and drops their volumes. */
static graph_status close_gaps(scope *keep, const level *graph, clustering *state) {
    scope_free(keep, state->volumes);
    *state = (clustering){.labels = state->labels, .label_count = state->label_count};
    scope scratch = scope_open(keep->context);
    return scope_finish(&scratch,
                        keep->context->backend->components->compact(
                            &scratch, state->labels, graph->vertices, &state->label_count));
}

/* Leiden's refinement: splits each community into connected parts, which grow from singletons. */
static graph_status leiden_refine(scope *keep, const louvain_run *run, const level *graph,
                                  int depth, const clustering *communities, clustering *parts) {
    TRY(start_from_singletons(keep, graph, parts));
    parts->enclosing = communities->labels;
    TRY(move_vertices(keep->context, run, graph, depth, REFINING, parts, NULL));
    TRY(close_gaps(keep, graph, parts));
    if ((double)(graph->vertices - parts->label_count) >=
        LEAST_MERGED * (double)(graph->vertices - communities->label_count)) {
        return GRAPH_OK;
    }
    parts->label_count = graph->vertices;
    TRY(level_connect(keep->context, graph, depth == 0, communities->labels, NULL, parts->labels));
    return close_gaps(keep, graph, parts);
}

static graph_status record_level(const louvain_run *run, const int32_t *labels) {
    hierarchy *record = run->record;
    if (!record) {
        return GRAPH_OK;
    }
    graph_context *context = record->keep->context;
    int32_t **merged = &record->merged[record->count];
    int64_t vertices = run->finest->vertices;
    TRY(NEW(record->keep, merged, vertices));
    return record->count++ == 0 ? COPY_ELEMENTS(context, *merged, labels, vertices)
                                : context->backend->primitives->gather(context, labels, merged[-1],
                                                                       vertices, *merged);
}

static level_solver optimize;

/* Contracts `groups`, solves the coarser level, and projects its labels onto `state`. The coarse
 * vertices start in `communities`, or as singletons if that is NULL. `state` may share its array of
 * labels with either. */
static graph_status merge_above(scope *scratch, const louvain_run *run, const level *graph,
                                int depth, labelling groups, const clustering *communities,
                                clustering *state) {
    graph_context *context = scratch->context;
    level coarse;
    TRY(level_contract(scratch, graph, groups, &coarse));
    clustering above = {0};
    if (communities) {
        above.label_count = communities->label_count;
        TRY(NEW(scratch, &above.labels, coarse.vertices));
        TRY(context->backend->primitives->scatter(context, above.labels, groups.labels,
                                                  graph->vertices, communities->labels));
    }
    TRY(optimize(scratch, run, &coarse, depth + 1, &above));

    state->label_count = above.label_count;
    return context->backend->primitives->gather(context, above.labels, groups.labels,
                                                graph->vertices, state->labels);
}

static graph_status group_and_merge(scope *scratch, const louvain_run *run, const level *graph,
                                    int depth, clustering *state) {
    clustering groups = *state;
    if (run->refine) {
        TRY(leiden_refine(scratch, run, graph, depth, state, &groups));
    }
    if (groups.label_count == graph->vertices) {
        return GRAPH_OK;
    }
    TRY(record_level(run, groups.labels));
    if (depth + 1 == run->max_levels) {
        return GRAPH_OK;
    }
    labelling parts = {groups.labels, groups.label_count};
    return merge_above(scratch, run, graph, depth, parts, run->refine ? state : NULL, state);
}

/* Uncoarsening on one level: moves its vertices again, from the labels of the coarser level. */
static graph_status move_again(scope *keep, const louvain_run *run, const level *graph, int depth,
                               clustering *state) {
    TRY(add_spare_labels(keep, graph, state));
    TRY(move_vertices(keep->context, run, graph, depth, UNCOARSENING, state, NULL));
    return close_gaps(keep, graph, state);
}

/* Coarsening ends when nothing merges. Small communities, such as CPM's, can leave a large level on
 * which a few vertices go on merging. Each further level would cost as much as that one. So it is
 * the last if its merges gain next to nothing, and are few beside those of the finer levels too. */
static bool is_coarsest(const louvain_run *run, const level *graph, const clustering *state,
                        bool settled) {
    enum {
        LARGE_LEVEL = 1 << 19,
        VERTICES_PER_MERGE = 100,
        EARLIER_PER_MERGE = 1000
    };
    int64_t merges = graph->vertices - state->label_count;
    bool are_few = merges * VERTICES_PER_MERGE < graph->vertices &&
                   merges * EARLIER_PER_MERGE < run->finest->vertices - graph->vertices;
    return merges == 0 || (settled && are_few && graph->entries > LARGE_LEVEL);
}

static graph_status optimize_here(scope *keep, const louvain_run *run, const level *graph,
                                  int depth, clustering *state) {
    if (!state->labels) {
        TRY(start_from_singletons(keep, graph, state));
    }
    /* Under modularity, a vertex that has just left its singleton seldom gains by returning. */
    if (!state->labels_are_vertices || run->objective == GRAPH_OBJECTIVE_CPM) {
        TRY(add_spare_labels(keep, graph, state));
    }
    bool settled = false;
    TRY(move_vertices(keep->context, run, graph, depth, COARSENING, state, &settled));
    TRY(close_gaps(keep, graph, state));
    if (is_coarsest(run, graph, state, settled)) {
        return run->top_quality && depth > 0
                   ? level_contracted_quality(keep, graph, run->finest->vertices, run->objective,
                                              run->resolution, run->top_quality)
                   : GRAPH_OK;
    }
    scope scratch = scope_open(keep->context);
    TRY(scope_finish(&scratch, group_and_merge(&scratch, run, graph, depth, state)));
    return depth + 1 == run->max_levels ? GRAPH_OK : move_again(keep, run, graph, depth, state);
}

/* Solves a level on the context's device, or on the host if that is quicker. */
static graph_status optimize(scope *keep, const louvain_run *run, const level *graph, int depth,
                             clustering *state) {
    if (run->record || !level_suits_host(keep->context, graph)) {
        return optimize_here(keep, run, graph, depth, state);
    }
    TRY(context_progress(keep->context, louvain_step_name(run),
                         progress_at(run, COARSENING, depth)));
    return level_solve_on_host(keep, run, graph, depth, state, optimize_here);
}

static graph_status solve_from_cores(scope *keep, const louvain_run *run, labelling cores,
                                     clustering *state) {
    scope scratch = scope_open(keep->context);
    TRY(scope_finish(&scratch, merge_above(&scratch, run, run->finest, 0, cores, NULL, state)));
    return move_again(keep, run, run->finest, 0, state);
}

graph_status louvain_solve(scope *keep, const louvain_run *run, const louvain_start *start,
                           int32_t **labels) {
    int64_t vertices = run->finest->vertices;
    clustering state = {.label_count = start->communities.count};
    if (start->communities.labels || start->cores.labels) {
        TRY(NEW(keep, &state.labels, vertices));
    }
    if (start->communities.labels) {
        TRY(COPY_ELEMENTS(keep->context, state.labels, start->communities.labels, vertices));
    }
    TRY(start->cores.labels ? solve_from_cores(keep, run, start->cores, &state)
                            : optimize(keep, run, run->finest, 0, &state));
    *labels = state.labels;
    return GRAPH_OK;
}

graph_status louvain_move_borders(scope *keep, const louvain_run *run, labelling groups) {
    clustering state = {.labels = groups.labels, .label_count = groups.count};
    return move_again(keep, run, run->finest, 0, &state);
}
