/* A small evolutionary algorithm over runs of Louvain or Leiden.
 *
 * An individual is a partition, first found by a run from singletons. It improves by a run from its
 * own labels, or by recombination: the core groups on which two individuals agree are contracted,
 * and that small graph is solved afresh (Ovelgönne and Geyer-Schulz, 2013). The best individual can
 * then have its regions solved again, one by one (see regions.c). Disconnected communities are
 * split after each run, which cannot lower the quality. */
#include "graph/community/evolution.h"

enum {
    IDLE_ROUNDS = 12 /* this many rounds of regions without a gain are the last */
};

/* Two attempts end equal if their qualities differ by less than this share. */
static const double TOLERANCE = 1e-5;

/* Few passes, and no annealing. On a region, many such runs find more than a few long ones. */
static const schedule GREEDY = {.finest = {.coarsening = 3, .refining = 1, .greedy = 2},
                                .above = {.coarsening = 3, .refining = 1, .greedy = 2}};

graph_status connect_and_score(const evolution *self, const int32_t *labels, outcome *out) {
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

/* The next run, with its own seed and its share of the progress. */
static louvain_run next_run(evolution *self) {
    louvain_run run = self->run;
    double span = run.progress_to - run.progress_from;
    run.progress_to = run.progress_from + span * (self->runs_made + 1) / self->runs_planned;
    run.progress_from += span * self->runs_made / self->runs_planned;
    run.seed = mix64(mix64(run.seed) + (uint64_t)self->runs_made);
    if (self->runs_made++ > 0) {
        run.record = NULL;
        run.top_quality = NULL;
    }
    return run;
}

static graph_status make_run(evolution *self, louvain_start start, outcome *out) {
    louvain_run run = next_run(self);
    int32_t *labels = NULL;
    TRY(louvain_solve(self->keep, &run, &start, &labels));
    TRY(connect_and_score(self, labels, out));
    scope_free(self->keep, labels);
    return GRAPH_OK;
}

void keep_better(scope *keep, outcome *kept, outcome rival) {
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
    if (plan->diverse && individual->quality == mate->quality) {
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

/* Recombines a region's communities with those of a run from singletons. */
static graph_status evolve_region(scope *keep, const louvain_run *run, const int32_t *initial,
                                  outcome *best) {
    budget plan = {.follow_ups = run->refine};
    evolution self = {.keep = keep, .run = *run, .runs_planned = 2 + plan.follow_ups};
    self.run.passes = GREEDY;
    TRY(connect_and_score(&self, initial, best));
    outcome fresh = {0};
    TRY(iterate(&self, 1, &fresh));
    TRY(recombine(&self, &plan, best, &fresh));
    keep_better(keep, best, fresh);
    return GRAPH_OK;
}

/* Solves an individual's regions again, round after round. Every second round is followed by a run
 * over the whole graph, in which vertices can move between the regions. */
static graph_status polish(evolution *self, int rounds, outcome *individual) {
    for (int round = 0, idle = 0; round < rounds && idle < IDLE_ROUNDS; round++) {
        double before = individual->quality;
        louvain_run run = next_run(self);
        int32_t *labels = NULL;
        TRY(improve_regions(self->keep, &run, individual->communities, evolve_region, &labels));
        outcome next;
        TRY(connect_and_score(self, labels, &next));
        scope_free(self->keep, labels);
        keep_better(self->keep, individual, next);
        TRY(iterate(self, round % 2, individual));
        idle = individual->quality > before ? 0 : idle + 1;
    }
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

/* Evolves a new population, and polishes its best individual. */
static graph_status make_attempt(evolution *self, const budget *plan, const int32_t *initial,
                                 outcome *best) {
    const louvain_run *run = &self->run;
    outcome individuals[MAX_POPULATION] = {0};
    for (int at = 0; at < plan->population; at++) {
        if (initial && (at == 0 || !plan->diverse)) {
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
    return polish(self, plan->region_rounds, best);
}

int budget_runs(const budget *plan) {
    /* Each attempt but the first ends with one more recombination. */
    int new_individuals = plan->attempts * (plan->population + plan->recombinations + 1) - 1;
    return new_individuals * (1 + plan->follow_ups) +
           plan->attempts * (plan->last_runs + plan->region_rounds + plan->region_rounds / 2);
}

graph_status follow_plan(evolution *self, const budget *plan, const int32_t *initial,
                         outcome *best) {
    TRY(make_attempt(self, plan, initial, best));
    /* Once most of the further attempts have ended equal to the best, it is probably optimal. */
    for (int made = 1, equal = 0; made < plan->attempts && 2 * equal < made; made++) {
        /* Annealing draws some graphs to one poor optimum, so every second attempt is greedy. */
        schedule passes = self->run.passes;
        self->run.passes = made % 2 ? GREEDY : passes;
        outcome rival;
        TRY(make_attempt(self, plan, NULL, &rival));
        self->run.passes = passes;
        if (fabs(rival.quality - best->quality) <= TOLERANCE * fabs(best->quality)) {
            equal++;
        } else {
            TRY(recombine(self, plan, best, &rival));
        }
        keep_better(self->keep, best, rival);
    }
    return plan->few_parts && resembles_random_graph(self->run.finest, best->quality)
               ? try_few_parts(self, best)
               : GRAPH_OK;
}
