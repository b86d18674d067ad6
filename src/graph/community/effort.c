/* Makes as many runs of Louvain or Leiden as an effort allows, and keeps the best partition.
 *
 * This is a small evolutionary algorithm. An individual is a partition, first found by a run from
 * singletons. It improves by a run from its own labels, or by recombination: the core groups on
 * which two individuals agree are contracted, and that small graph is solved afresh (Ovelgönne and
 * Geyer-Schulz, 2013). Disconnected communities are split after each run, and at the end
 * communities are merged while that gains. Neither step can lower the quality.
 *
 * An effort also computes the results of the lower efforts, and so is never worse. The exception is
 * the default on a large graph, where a second run and the merges cost too much. It adds them only
 * if uncoarsening lost quality, as happens when annealing breaks up long, thin communities. */
#include "graph/community/effort.h"

enum {
    MAX_POPULATION = 16,
    /* Together with its longer schedule, this gives the best effort 50 times the default's work. */
    BEST_RUNS_FACTOR = 36,
    /* A smaller population converges too soon, and a larger leaves too few runs to recombine. */
    RUNS_PER_INDIVIDUAL = 9,
    /* Up to this many entries and vertices, a fast run can beat a default one by chance, and a run
     * takes milliseconds. */
    SMALL_GRAPH = 1 << 19,
    /* The fast run's few passes can leave many merges. They are looked for up to this size. */
    LARGE_GRAPH = 1 << 22
};

/* Coarsening gets few passes. That leaves more levels to correct later, which pays better. */
static const schedule SCHEDULES[] = {
    [GRAPH_EFFORT_FAST] = {.finest = {.coarsening = 3, .refining = 1, .greedy = 2},
                           .above = {.coarsening = 3, .refining = 1, .greedy = 2}},
    [GRAPH_EFFORT_DEFAULT] =
        {.finest = {.coarsening = 3, .refining = 2, .annealing = 8, .greedy = 2},
         .above = {.coarsening = 4, .refining = 2, .annealing = 6, .greedy = 1}},
    [GRAPH_EFFORT_BEST] = {.finest = {.coarsening = 4, .refining = 2, .annealing = 16, .greedy = 6},
                           .above = {.coarsening = 4, .refining = 2, .annealing = 8, .greedy = 6}}};

typedef struct budget {
    int population;
    int recombinations;
    int follow_ups; /* further runs from the labels of each new individual */
    int last_runs;  /* final runs from the best individual's labels */
    bool restarts;  /* whether an individual that equals its mate restarts from singletons */
    bool few_parts; /* whether to end with try_few_parts if the graph resembles a random one */
} budget;

typedef struct evolution {
    scope *keep;
    louvain_run run;
    int runs_made;
    int runs_planned;
    bool merges; /* whether each outcome's communities are merged while that gains */
} evolution;

static int64_t graph_size(const louvain_run *run) {
    return run->finest->entries + run->finest->vertices + 1;
}

/* Chance averages out over a large graph, unless the choices of one hub decide much of it. */
static bool depends_on_chance(const louvain_run *run) {
    return graph_size(run) <= SMALL_GRAPH || run->has_hub;
}

/* On a small graph an unlucky order of moves costs up to 0.02 of modularity, and another run costs
 * milliseconds. So runs are made until their graphs add up to a budget of entries. The budget is
 * higher where runs help more: for Leiden, and most for CPM. */
static int default_runs(const louvain_run *run) {
    bool cpm = run->objective == GRAPH_OBJECTIVE_CPM;
    int64_t covered = (int64_t)1 << (cpm ? 23 : run->refine ? 20 : 15);
    return (int)max64(cpm ? 2 : 1, min64(cpm ? 8 : 6, covered / graph_size(run)));
}

/* Divides the runs among the stages. A run from its own labels gives Louvain nothing new to merge,
 * so Louvain spends those runs on recombinations. */
static budget plan_budget(const louvain_run *run, graph_effort effort) {
    /* Further runs would merge beyond the levels that were asked for. */
    if (effort == GRAPH_EFFORT_FAST || run->max_levels < MAX_LEVELS) {
        return (budget){.population = 1};
    }
    int runs = default_runs(run);
    budget plan = {.population = 1};
    if (effort == GRAPH_EFFORT_BEST) {
        runs *= BEST_RUNS_FACTOR;
        plan.population = (int)min64(MAX_POPULATION, runs / RUNS_PER_INDIVIDUAL);
        plan.follow_ups = run->refine;
        plan.restarts = true;
        plan.recombinations = runs / (1 + plan.follow_ups) - plan.population;
    } else if (runs >= (run->refine ? 4 : 3)) {
        plan.population = run->refine ? 2 : (runs + 1) / 2;
        plan.recombinations = run->refine ? 1 : runs - plan.population;
    }
    plan.few_parts = (run->refine || runs > 1) && run->objective == GRAPH_OBJECTIVE_MODULARITY &&
                     run->resolution <= 1;
    plan.last_runs = runs - (plan.population + plan.recombinations) * (1 + plan.follow_ups);
    return plan;
}

/* Splits `labels` into connected communities, merges those if `self->merges`, and scores them. */
static graph_status connect_and_score(const evolution *self, const int32_t *labels, outcome *out) {
    const louvain_run *run = &self->run;
    if (self->merges && run->finest->entries > 0) {
        int64_t inside = 0;
        TRY(merge_communities(self->keep, run->finest, labels, louvain_penalty(run),
                              &out->communities, &inside));
        return level_quality_from_inside(self->keep->context, run->finest, out->communities, inside,
                                         run->objective, run->resolution, &out->quality);
    }
    TRY(level_components(self->keep, run->finest, labels, NULL, &out->communities));
    return level_quality(self->keep->context, run->finest, out->communities, run->objective,
                         run->resolution, &out->quality);
}

static graph_status make_run(evolution *self, louvain_start start, outcome *out) {
    louvain_run run = self->run;
    double span = run.progress_to - run.progress_from;
    run.progress_to = run.progress_from + span * (self->runs_made + 1) / self->runs_planned;
    run.progress_from += span * self->runs_made / self->runs_planned;
    run.seed = mix64(mix64(run.seed) + (uint64_t)self->runs_made);
    if (self->runs_made++ > 0) {
        run.record = NULL;
        run.top_quality = NULL;
    }
    int32_t *labels = NULL;
    TRY(louvain_solve(self->keep, &run, &start, &labels));
    TRY(connect_and_score(self, labels, out));
    scope_free(self->keep, labels);
    return GRAPH_OK;
}

/* Keeps the better outcome in `kept`, which may be empty, and frees the other. */
static void keep_better(scope *keep, outcome *kept, outcome rival) {
    bool wins = !kept->communities.labels || rival.quality >= kept->quality;
    scope_free(keep, wins ? kept->communities.labels : rival.communities.labels);
    *kept = wins ? rival : *kept;
}

/* Improves an individual by runs from its own labels, or from singletons if it is empty. */
static graph_status iterate(evolution *self, int runs, outcome *individual) {
    for (int made = 0; made < runs; made++) {
        outcome next;
        TRY(make_run(self, (louvain_start){.communities = individual->communities}, &next));
        keep_better(self->keep, individual, next);
    }
    return GRAPH_OK;
}

static graph_status recombine(evolution *self, const budget *plan, outcome *individual,
                              const outcome *mate) {
    /* Parents of equal quality are probably identical, so restart one from singletons. */
    if (plan->restarts && individual->quality == mate->quality) {
        scope_free(self->keep, individual->communities.labels);
        *individual = (outcome){0};
        return iterate(self, 1 + plan->follow_ups, individual);
    }
    louvain_start start = {0};
    TRY(level_components(self->keep, self->run.finest, individual->communities.labels,
                         mate->communities.labels, &start.cores));
    outcome child;
    TRY(make_run(self, start, &child));
    scope_free(self->keep, start.cores.labels);
    TRY(iterate(self, plan->follow_ups, &child));
    keep_better(self->keep, individual, child);
    return GRAPH_OK;
}

static graph_status try_few_parts(const evolution *self, outcome *best) {
    louvain_run run = self->run;
    run.passes.probe = false;
    run.progress_from = run.progress_to;
    labelling parts;
    TRY(pack_into_few_parts(self->keep, run.finest, best->communities, &parts));
    TRY(louvain_move_borders(self->keep, &run, parts));
    outcome few;
    TRY(connect_and_score(self, parts.labels, &few));
    scope_free(self->keep, parts.labels);
    keep_better(self->keep, best, few);
    return GRAPH_OK;
}

static graph_status follow_plan(evolution *self, const budget *plan, graph_effort effort,
                                const int32_t *initial, outcome *best) {
    const louvain_run *run = &self->run;
    outcome individuals[MAX_POPULATION] = {0};
    for (int at = 0; at < plan->population; at++) {
        /* The best effort gives `initial` to only its first individual, to keep diversity. */
        if (initial && (at == 0 || effort != GRAPH_EFFORT_BEST)) {
            TRY(connect_and_score(self, initial, &individuals[at]));
        }
        TRY(iterate(self, 1 + plan->follow_ups, &individuals[at]));
    }
    for (int made = 0; plan->population > 1 && made < plan->recombinations; made++) {
        int at = made % plan->population;
        uint64_t ahead = 1 + mix64(run->seed + (uint64_t)made) % (uint64_t)(plan->population - 1);
        TRY(recombine(self, plan, &individuals[at],
                      &individuals[(at + (int)ahead) % plan->population]));
    }
    *best = (outcome){0};
    for (int at = 0; at < plan->population; at++) {
        keep_better(self->keep, best, individuals[at]);
    }
    TRY(iterate(self, plan->last_runs, best));
    return plan->few_parts && resembles_random_graph(run->finest, best->quality)
               ? try_few_parts(self, best)
               : GRAPH_OK;
}

/* The quality of all vertices in one community. */
static double undivided_quality(const louvain_run *run) {
    const level *graph = run->finest;
    double pairs = (double)graph->vertices * (double)(graph->vertices - 1) / 2;
    return run->objective == GRAPH_OBJECTIVE_CPM
               ? (double)graph->total / 2 / graph->scale - run->resolution * pairs
               : 1 - run->resolution;
}

/* Merges the communities of `labels`, and keeps the result if it is better than `best`. NULL labels
 * stand for the graph's connected components. */
static graph_status try_merged(evolution self, const int32_t *labels, outcome *best) {
    self.merges = true;
    outcome merged;
    TRY(connect_and_score(&self, labels, &merged));
    keep_better(self.keep, best, merged);
    return GRAPH_OK;
}

/* The best outcome of one effort's own runs. */
static graph_status run_one_effort(scope *keep, louvain_run run, graph_effort effort,
                                   const int32_t *initial, outcome *best) {
    budget plan = plan_budget(&run, effort);
    evolution self = {.keep = keep, .run = run};
    self.runs_planned =
        (plan.population + plan.recombinations) * (1 + plan.follow_ups) + plan.last_runs;
    self.run.passes = SCHEDULES[effort];
    self.run.passes.probe = self.runs_planned == 1;
    /* Merges would go beyond the levels that were asked for. */
    if (run.max_levels < MAX_LEVELS || run.finest->entries == 0) {
        return follow_plan(&self, &plan, effort, initial, best);
    }
    /* The fast run needs its own seed to be a second chance beside a single default run. */
    if (effort == GRAPH_EFFORT_FAST && depends_on_chance(&run) && default_runs(&run) == 1) {
        self.run.seed = mix64(run.seed);
    }
    bool merges = depends_on_chance(&run) || effort == GRAPH_EFFORT_BEST ||
                  (effort == GRAPH_EFFORT_FAST && graph_size(&run) <= LARGE_GRAPH);
    /* With a single run, merging while its outcome is scored saves a pass over the entries. */
    self.merges = merges && self.runs_planned == 1 && !initial;
    TRY(follow_plan(&self, &plan, effort, initial, best));
    if (!self.merges && (merges || best->quality < undivided_quality(&run))) {
        TRY(try_merged(self, best->communities.labels, best));
    }
    /* Once no merge gains, only rounding can put the undivided graph ahead. */
    return best->quality < undivided_quality(&run) ? try_merged(self, NULL, best) : GRAPH_OK;
}

/* Keeps the result of a lower effort if it is better. The progress stays at its end meanwhile. */
static graph_status compare_with(scope *keep, louvain_run run, graph_effort lower,
                                 const int32_t *initial, outcome *best) {
    run.record = NULL;
    run.progress_from = run.progress_to;
    outcome rival;
    TRY(effort_run(keep, run, lower, initial, &rival));
    keep_better(keep, best, rival);
    return GRAPH_OK;
}

graph_status effort_run(scope *keep, louvain_run run, graph_effort effort, const int32_t *initial,
                        outcome *best) {
    bool always_fast = depends_on_chance(&run);
    double top_quality = -INFINITY;
    louvain_run own = run;
    own.top_quality = effort == GRAPH_EFFORT_DEFAULT && !always_fast ? &top_quality : NULL;
    TRY(run_one_effort(keep, own, effort, initial, best));
    if (effort == GRAPH_EFFORT_FAST || run.max_levels < MAX_LEVELS || run.finest->entries == 0) {
        return GRAPH_OK;
    }
    if (always_fast) {
        graph_effort lower = effort == GRAPH_EFFORT_BEST ? GRAPH_EFFORT_DEFAULT : GRAPH_EFFORT_FAST;
        return compare_with(keep, run, lower, initial, best);
    }
    if (effort == GRAPH_EFFORT_BEST) {
        TRY(compare_with(keep, run, GRAPH_EFFORT_DEFAULT, initial, best));
    } else if (best->quality >= top_quality) {
        return GRAPH_OK;
    }
    /* The lower efforts may not have merged the communities of a large graph. */
    TRY(compare_with(keep, run, GRAPH_EFFORT_FAST, initial, best));
    return try_merged((evolution){.keep = keep, .run = run}, best->communities.labels, best);
}
