/* Louvain (Blondel et al., 2008) and Leiden (Traag et al., 2019), with vertices moved again on the
 * way back down.
 *
 * Going up, the vertices of a level move between communities, and groups of them become the
 * vertices of the next level, until nothing merges. Louvain's groups are the communities, and start
 * the next level alone. Leiden's are connected parts of them, and start in their communities. Going
 * down, each level takes the labels of the one above and moves its vertices again. Every step is a
 * function of the graph, the options and counter-based random numbers alone (see rules/louvain.h).
 * A run visits each entry about ten times, or with Leiden twenty. */
#include "graph/community/louvain_leiden.h"

#include "graph/community/host_level.h"
#include "graph/community/sweep.h"
#include "graph/components/ops.h"
#include "graph/primitives/ops.h"

typedef enum phase {
    COARSENING,
    REFINING,
    UNCOARSENING
} phase;

/* CPM's communities are small, so a vertex is a large share of one even if it is no hub. */
static const pass RULES[] = {
    [GRAPH_OBJECTIVE_MODULARITY] = {.temperature = 0.75, .size_damping = 8},
    [GRAPH_OBJECTIVE_CPM] = {.temperature = 0.4, .size_damping = 1, .review_moves = true}};

/* Refinement that makes less than this share of the possible merges would need too many levels. */
static const double LEAST_MERGED = 0.1;

static double progress_at(const louvain_run *run, phase now, double depth) {
    static const double share_up = 0.7;
    double done = now == UNCOARSENING ? share_up + (1 - share_up) * exp2(-depth)
                                      : share_up * (1 - exp2(-depth));
    return run->progress_from + done * (run->progress_to - run->progress_from);
}

static const char *step_name(const louvain_run *run) {
    return run->refine ? "leiden" : "louvain";
}

double louvain_penalty(const louvain_run *run) {
    return run->objective == GRAPH_OBJECTIVE_CPM ? run->resolution * run->finest->scale
                                                 : run->resolution / (double)run->finest->total;
}

static graph_status move_vertices(graph_context *context, const louvain_run *run,
                                  const level *graph, int depth, phase now,
                                  const clustering *state) {
    const level_passes *most = depth == 0 ? &run->passes.finest : &run->passes.above;
    const int greedy_passes[] = {most->coarsening, most->refining, most->greedy};
    sweep_plan plan = {
        .rules = RULES[run->objective],
        .probe = run->passes.probe,
        .annealing_passes = now == UNCOARSENING ? most->annealing : 0,
        .greedy_passes = greedy_passes[now],
        /* From lone vertices nearly all move, so waking would cost much and spare nobody. */
        .full_passes = state->labels_are_vertices ? 2 : 1,
        .seed = mix64(run->seed + (uint64_t)depth * (UNCOARSENING + 1) + now),
        .step = step_name(run),
        .progress_from = progress_at(run, now, depth + (now != COARSENING)),
        .progress_to = progress_at(run, now, depth + (now != UNCOARSENING))};
    plan.rules.penalty = louvain_penalty(run);
    return sweep_level(context, graph, state, &plan);
}

/* Sums the volumes anew, with as many spare labels as there are others. */
static graph_status add_spare_labels(scope *keep, const level *graph, clustering *state) {
    scope_free(keep, state->volumes);
    state->spare_count = min64(state->label_count, INT32_MAX - state->label_count);
    state->label_count += state->spare_count;
    return level_tally(keep, graph, state);
}

static graph_status start_from_singletons(scope *keep, const level *graph, clustering *state) {
    const backend *ops = keep->context->backend;
    *state = (clustering){.label_count = graph->vertices, .labels_are_vertices = true};
    TRY(NEW(keep, &state->labels, graph->vertices));
    TRY(ops->primitives->gather(keep->context, NULL, NULL, graph->vertices, state->labels));
    TRY(NEW(keep, &state->volumes, graph->vertices));
    return ops->device->copy(keep->context, state->volumes, graph->volumes,
                             (size_t)graph->vertices * sizeof *graph->volumes);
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

static graph_status refine(scope *keep, const louvain_run *run, const level *graph, int depth,
                           const clustering *communities, clustering *parts) {
    TRY(start_from_singletons(keep, graph, parts));
    parts->enclosing = communities->labels;
    TRY(move_vertices(keep->context, run, graph, depth, REFINING, parts));
    TRY(close_gaps(keep, graph, parts));
    if ((double)(graph->vertices - parts->label_count) >=
        LEAST_MERGED * (double)(graph->vertices - communities->label_count)) {
        return GRAPH_OK;
    }
    csr_view pattern = level_pattern(graph);
    parts->label_count = graph->vertices;
    TRY(keep->context->backend->components->connect(keep->context, &pattern, depth == 0,
                                                    communities->labels, NULL, parts->labels));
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
    return record->count++ == 0 ? context->backend->device->copy(context, *merged, labels,
                                                                 (size_t)vertices * sizeof *labels)
                                : context->backend->primitives->gather(context, labels, merged[-1],
                                                                       vertices, *merged);
}

static graph_status optimize(scope *keep, const louvain_run *run, const level *graph, int depth,
                             clustering *state);

/* Makes `groups` the vertices of the level above, which start in `communities` or with NULL alone.
 * Gives `state` the labels that they end with. Its labels may be those of either. */
static graph_status merge_above(scope *scratch, const louvain_run *run, const level *graph,
                                int depth, clustering groups, const clustering *communities,
                                clustering *state) {
    graph_context *context = scratch->context;
    level coarse;
    TRY(level_tally(scratch, graph, &groups));
    TRY(level_contract(scratch, graph, &groups, &coarse));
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
        TRY(refine(scratch, run, graph, depth, state, &groups));
    }
    if (groups.label_count == graph->vertices) {
        return GRAPH_OK;
    }
    TRY(record_level(run, groups.labels));
    return depth + 1 == run->max_levels
               ? GRAPH_OK
               : merge_above(scratch, run, graph, depth, groups, run->refine ? state : NULL, state);
}

static graph_status move_again(scope *keep, const louvain_run *run, const level *graph, int depth,
                               clustering *state) {
    TRY(add_spare_labels(keep, graph, state));
    TRY(move_vertices(keep->context, run, graph, depth, UNCOARSENING, state));
    return close_gaps(keep, graph, state);
}

static graph_status optimize_here(scope *keep, const louvain_run *run, const level *graph,
                                  int depth, clustering *state) {
    if (!state->labels) {
        TRY(start_from_singletons(keep, graph, state));
    }
    /* For modularity, a vertex that has just chosen company seldom wants to be alone again. */
    if (!state->labels_are_vertices || run->objective == GRAPH_OBJECTIVE_CPM) {
        TRY(add_spare_labels(keep, graph, state));
    }
    TRY(move_vertices(keep->context, run, graph, depth, COARSENING, state));
    TRY(close_gaps(keep, graph, state));
    if (state->label_count == graph->vertices) {
        return run->top_quality && depth > 0
                   ? level_contracted_quality(keep->context, graph, run->finest->vertices,
                                              run->objective, run->resolution, run->top_quality)
                   : GRAPH_OK;
    }
    scope scratch = scope_open(keep->context);
    TRY(scope_finish(&scratch, group_and_merge(&scratch, run, graph, depth, state)));
    return depth + 1 == run->max_levels ? GRAPH_OK : move_again(keep, run, graph, depth, state);
}

static graph_status optimize_on_host(scope *keep, host_level *copy, const louvain_run *run,
                                     const level *graph, int depth, clustering *state) {
    TRY(context_progress(keep->context, step_name(run), progress_at(run, COARSENING, depth)));
    TRY(host_level_fetch(keep->context, graph, state, copy));
    TRY(optimize_here(&copy->memory, run, &copy->graph, depth, &copy->state));
    return host_level_return(keep, copy, state);
}

/* Improves `state`, whose labels are in `keep` or NULL for lone vertices, on this level and all
 * above it. It ends with labels and no volumes. */
static graph_status optimize(scope *keep, const louvain_run *run, const level *graph, int depth,
                             clustering *state) {
    if (run->record || !level_suits_host(keep->context, graph)) {
        return optimize_here(keep, run, graph, depth, state);
    }
    host_level copy = {0};
    return host_level_close(keep->context, &copy,
                            optimize_on_host(keep, &copy, run, graph, depth, state));
}

static graph_status solve_from_cores(scope *keep, const louvain_run *run, labelling cores,
                                     clustering *state) {
    clustering groups = {.labels = cores.labels, .label_count = cores.count};
    scope scratch = scope_open(keep->context);
    TRY(scope_finish(&scratch, merge_above(&scratch, run, run->finest, 0, groups, NULL, state)));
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
        TRY(keep->context->backend->device->copy(keep->context, state.labels,
                                                 start->communities.labels,
                                                 (size_t)vertices * sizeof *state.labels));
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
