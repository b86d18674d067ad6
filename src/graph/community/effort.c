/* Decides how many runs of Louvain or Leiden an effort makes, and has evolution.c make them. At the
 * end, communities are merged while that gains.
 *
 * An effort also computes the results of the lower efforts, and so is never worse. The exception is
 * the default on a large graph, where a second run and the merges cost too much. It adds them only
 * if uncoarsening lost quality, as happens when annealing breaks up long, thin communities. */
#include "graph/community/effort.h"

enum {
    /* Together with its longer schedule, this gives the best effort 50 times the default's work. */
    BEST_RUNS_FACTOR = 36,
    /* Where regions are solved again, each attempt has these factors of runs and of rounds, but no
     * fewer runs than a large graph gets. A round costs about three runs. */
    ATTEMPT_RUNS_FACTOR = 12,
    ATTEMPT_ROUNDS_FACTOR = 8,
    FULL_ATTEMPTS = BEST_RUNS_FACTOR / ATTEMPT_RUNS_FACTOR,
    /* Attempts are made until their graphs add up to this size, which takes a few seconds. Each
     * counts as larger by the fixed cost of its runs. */
    ATTEMPTS_SIZE = 240000,
    FIXED_SIZE = 20000,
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

/* Louvain is chosen to save time, so its attempts only make up the usual number of runs. */
static int best_attempts(const louvain_run *run) {
    int64_t affordable = max64(1, ATTEMPTS_SIZE / (graph_size(run) + FIXED_SIZE));
    return (int)(run->refine ? affordable : min64(affordable, FULL_ATTEMPTS));
}

/* Regions are solved on the host, so a large graph does without. A graph that resembles a random
 * one gains more from recombination, so it gives up no runs for them. */
static bool suits_regions(const louvain_run *run, bool looks_random) {
    return run->finest->entries > 0 && graph_size(run) <= SMALL_GRAPH &&
           (!looks_random || best_attempts(run) >= FULL_ATTEMPTS);
}

/* Divides the runs among the stages. A run from its own labels gives Louvain nothing new to merge,
 * so Louvain spends those runs on recombinations. */
static budget plan_budget(const louvain_run *run, graph_effort effort, bool looks_random) {
    /* Further runs would merge beyond the levels that were asked for. */
    if (effort == GRAPH_EFFORT_FAST || run->max_levels < MAX_LEVELS) {
        return (budget){.attempts = 1, .population = 1};
    }
    int runs = default_runs(run);
    budget plan = {.attempts = 1, .population = 1};
    if (effort == GRAPH_EFFORT_BEST) {
        if (suits_regions(run, looks_random)) {
            plan.attempts = best_attempts(run);
            plan.region_rounds = runs * ATTEMPT_ROUNDS_FACTOR;
        }
        runs *= plan.region_rounds > 0 ? ATTEMPT_RUNS_FACTOR : BEST_RUNS_FACTOR;
        runs = (int)max64(runs, BEST_RUNS_FACTOR);
        plan.population = (int)min64(MAX_POPULATION, runs / RUNS_PER_INDIVIDUAL);
        plan.follow_ups = run->refine;
        plan.diverse = true;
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
                                   bool looks_random, const int32_t *initial, outcome *best) {
    budget plan = plan_budget(&run, effort, looks_random);
    evolution self = {.keep = keep, .run = run, .runs_planned = budget_runs(&plan)};
    self.run.passes = SCHEDULES[effort];
    self.run.passes.probe = self.runs_planned == 1;
    /* Merges would go beyond the levels that were asked for. */
    if (run.max_levels < MAX_LEVELS || run.finest->entries == 0) {
        return follow_plan(&self, &plan, initial, best);
    }
    /* The fast run needs its own seed to be a second chance beside a single default run. */
    if (effort == GRAPH_EFFORT_FAST && depends_on_chance(&run) && default_runs(&run) == 1) {
        self.run.seed = mix64(run.seed);
    }
    bool merges = depends_on_chance(&run) || effort == GRAPH_EFFORT_BEST ||
                  (effort == GRAPH_EFFORT_FAST && graph_size(&run) <= LARGE_GRAPH);
    /* With a single run, merging while its outcome is scored saves a pass over the entries. */
    self.merges = merges && self.runs_planned == 1 && !initial;
    TRY(follow_plan(&self, &plan, initial, best));
    if (!self.merges && (merges || best->quality < undivided_quality(&run))) {
        TRY(try_merged(self, best->communities.labels, best));
    }
    /* Once no merge gains, only rounding can put the undivided graph ahead. */
    return best->quality < undivided_quality(&run) ? try_merged(self, NULL, best) : GRAPH_OK;
}

/* Keeps the result of the fast effort if it is better. The progress stays at its end meanwhile. */
static graph_status compare_with_fast(scope *keep, louvain_run run, const int32_t *initial,
                                      outcome *best) {
    run.record = NULL;
    run.progress_from = run.progress_to;
    outcome rival;
    TRY(run_one_effort(keep, run, GRAPH_EFFORT_FAST, false, initial, &rival));
    keep_better(keep, best, rival);
    return GRAPH_OK;
}

/* Makes up for the work that the default effort may have skipped on a large graph. */
static graph_status add_fast_and_merges(scope *keep, louvain_run run, const int32_t *initial,
                                        outcome *best) {
    TRY(compare_with_fast(keep, run, initial, best));
    return try_merged((evolution){.keep = keep, .run = run}, best->communities.labels, best);
}

static graph_status run_default_effort(scope *keep, louvain_run run, const int32_t *initial,
                                       outcome *best) {
    bool always_fast = depends_on_chance(&run);
    double top_quality = -INFINITY;
    louvain_run own = run;
    own.top_quality = always_fast ? NULL : &top_quality;
    TRY(run_one_effort(keep, own, GRAPH_EFFORT_DEFAULT, false, initial, best));
    if (always_fast) {
        return compare_with_fast(keep, run, initial, best);
    }
    return best->quality < top_quality ? add_fast_and_merges(keep, run, initial, best) : GRAPH_OK;
}

/* The default effort comes first, since its quality shows whether the graph resembles a random one.
 * The progress stays at its start meanwhile. */
static graph_status run_best_effort(scope *keep, louvain_run run, const int32_t *initial,
                                    outcome *best) {
    louvain_run first = run;
    first.record = NULL;
    first.progress_to = first.progress_from;
    outcome rival;
    TRY(run_default_effort(keep, first, initial, &rival));
    bool looks_random = run.objective == GRAPH_OBJECTIVE_MODULARITY &&
                        resembles_random_graph(run.finest, rival.quality);
    TRY(run_one_effort(keep, run, GRAPH_EFFORT_BEST, looks_random, initial, best));
    keep_better(keep, best, rival);
    return depends_on_chance(&run) ? GRAPH_OK : add_fast_and_merges(keep, run, initial, best);
}

graph_status effort_run(scope *keep, louvain_run run, graph_effort effort, const int32_t *initial,
                        outcome *best) {
    if (effort == GRAPH_EFFORT_FAST || run.max_levels < MAX_LEVELS || run.finest->entries == 0) {
        return run_one_effort(keep, run, effort, false, initial, best);
    }
    return (effort == GRAPH_EFFORT_BEST ? run_best_effort : run_default_effort)(keep, run, initial,
                                                                                best);
}
