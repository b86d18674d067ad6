#include "graph/effort.h"
#include "graph/knob.h"

enum {
    MOST_LINES = 32
};

typedef struct budget {
    int lines;
    int iterations;
    int crossings;
} budget;

typedef struct campaign {
    scope *keep;
    louvain_run run;
    int runs_made;
    int runs_planned;
} campaign;

static graph_status settle(const campaign *self, const int32_t *labels, outcome *out) {
    const louvain_run *run = &self->run;
    csr_view pattern = level_pattern(run->finest);
    TRY(labels_connect(self->keep, &pattern, true, labels, NULL, &out->communities));
    return level_quality(self->keep->context, run->finest, out->communities, run->objective,
                         run->resolution, &out->quality);
}

static graph_status make_run(campaign *self, louvain_start start, outcome *out) {
    louvain_run run = self->run;
    double share = (run.progress_to - run.progress_from) / self->runs_planned;
    run.progress_from += share * self->runs_made;
    run.progress_to = run.progress_from + share;
    run.seed = mix64(mix64(run.seed) + (uint64_t)self->runs_made);
    run.record = self->runs_made++ == 0 ? run.record : NULL;
    int32_t *labels = NULL;
    TRY(louvain_solve(self->keep, &run, &start, &labels));
    TRY(settle(self, labels, out));
    scope_free(self->keep, labels);
    if (knob("QTRACE", 0)) printf("%c%.5f ", start.cores.labels ? 'x' : start.communities.labels ? 'i' : 'n', out->quality);
    return GRAPH_OK;
}

/* Frees the worse of two outcomes. */
static void keep_better(const campaign *self, outcome *kept, outcome rival) {
    bool wins = !kept->communities.labels || rival.quality >= kept->quality;
    scope_free(self->keep, wins ? kept->communities.labels : rival.communities.labels);
    *kept = wins ? rival : *kept;
}

static graph_status iterate(campaign *self, int iterations, outcome *line) {
    for (int made = 0; made < iterations; made++) {
        outcome next;
        TRY(make_run(self, (louvain_start){.communities = line->communities}, &next));
        keep_better(self, line, next);
    }
    return GRAPH_OK;
}

static graph_status cross(campaign *self, const outcome *a, const outcome *b, bool fresh, outcome *child) {
    csr_view pattern = level_pattern(self->run.finest);
    louvain_start start = {0};
    if (!fresh) start.communities = (a->quality >= b->quality ? a : b)->communities;
    TRY(labels_connect(self->keep, &pattern, true, a->communities.labels, b->communities.labels,
                       &start.cores));
    TRY(make_run(self, start, child));
    scope_free(self->keep, start.cores.labels);
    return GRAPH_OK;
}

graph_status effort_spend(scope *keep, louvain_run run, graph_effort effort, const int32_t *initial,
                          outcome *best) {
    run.passes_up = knob("UP", 6);
    run.passes_down = knob("DOWN", 6);
    budget plan = {knob("LINES", 1), knob("ITER", 1), knob("CROSS", 0)};
    int polish = knob("POLISH", 1), last = knob("LAST", 0);
    (void)effort;
    campaign self = {keep, run, 0, plan.lines * plan.iterations + plan.crossings * (1 + polish) + last};
    outcome lines[MOST_LINES] = {0};
    if (initial) {
        TRY(settle(&self, initial, &lines[0]));
    }
    for (int line = 0; line < plan.lines; line++) {
        TRY(iterate(&self, plan.iterations, &lines[line]));
    }
    for (int made = 0; made < plan.crossings; made++) {
        int a = made % plan.lines;
        int b = (a + 1 + mix64(run.seed + made) % (plan.lines - 1)) % plan.lines;
        outcome child;
        TRY(cross(&self, &lines[a], &lines[b], made % (int)knob("FRESH", 1) == 0 && knob("FRESH", 1) < 99, &child));
        TRY(iterate(&self, polish, &child));
        keep_better(&self, &lines[knob("WORSE", 0) && lines[b].quality < lines[a].quality ? b : a], child);
    }
    *best = lines[0];
    for (int line = 1; line < plan.lines; line++) {
        keep_better(&self, best, lines[line]);
    }
    return iterate(&self, last, best);
}
