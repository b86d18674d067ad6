/* Improves a partition by solving its regions again. A region is a few neighbouring communities,
 * chosen at random.
 *
 * The objective is a sum over communities, so each region can keep or drop its new communities on
 * its own. A run over the whole graph cannot: its gains in one place hide behind its losses in
 * another. Regions are small, so each is solved by one thread of the host, and every rank solves
 * them all. Besides the solver's work, this costs a copy of the graph and a few passes over it. */
#include "graph/community/evolution.h"

#include "graph/runtime/host_work.h"

enum {
    NONE = -1,
    /* Fewer communities leave too little to rearrange, and more are too hard for one run. */
    FEWEST_COMMUNITIES = 3,
    MOST_COMMUNITIES = 10,
    /* A region of fewer entries and vertices takes in more communities, wherever they lie, since
     * a run has a fixed cost. */
    LEAST_SIZE = 1 << 10
};

typedef struct division {
    louvain_run run; /* on a copy of the graph on the host */
    int32_t *labels;
    int64_t count;      /* of regions */
    int32_t *regions;   /* by community */
    int64_t *starts;    /* by region: where it starts in `members`, with one more for the end */
    int32_t *members;   /* the vertices by region, and ascending within each */
    int32_t *places;    /* by vertex: its number within its region */
    int32_t *delegates; /* by community: the place of one of its vertices */
    int32_t *improved;  /* by vertex: its new label */
} division;

/* A neighbour of the `chosen` communities that is in no region yet, or NONE. A heavy edge makes it
 * more likely. Ties go to the smallest label, so the order of a row does not matter. */
static int32_t draw_neighbour(const division *self, const level *coarse, const int32_t *chosen,
                              int count, uint32_t salt) {
    int32_t best = NONE;
    double highest = 0;
    for (int at = 0; at < count; at++) {
        const int64_t *row = &coarse->offsets[chosen[at]];
        for (int64_t entry = row[0]; entry < row[1]; entry++) {
            int32_t other = coarse->indices[entry];
            double bid =
                (double)level_weight(coarse, entry) / (1 - vertex_uniform(salt + at, other));
            if (self->regions[other] == NONE &&
                (bid > highest || (bid == highest && other < best))) {
                best = other;
                highest = bid;
            }
        }
    }
    return best;
}

/* Adds `first` and some communities around it to the last region, and returns their size. */
static int64_t grow_region(const division *self, const level *coarse, const int64_t *sizes,
                           int32_t first) {
    uint64_t random = mix64(self->run.seed + (uint64_t)first);
    int wanted = FEWEST_COMMUNITIES + (int)(random % (MOST_COMMUNITIES - FEWEST_COMMUNITIES + 1));
    int32_t chosen[MOST_COMMUNITIES];
    int count = 0;
    int64_t size = 0;
    for (int32_t next = first; next != NONE;) {
        self->regions[next] = (int32_t)self->count - 1;
        size += sizes[next];
        chosen[count++] = next;
        random = mix64(random);
        next =
            count < wanted ? draw_neighbour(self, coarse, chosen, count, (uint32_t)random) : NONE;
    }
    return size;
}

/* Grows regions from the communities that are in none yet, in a random order. */
static graph_status choose_regions(scope *host, division *self, int64_t communities) {
    const level *graph = self->run.finest;
    level coarse;
    TRY(level_contract(host, graph, (labelling){self->labels, communities}, &coarse));
    int64_t *sizes = NULL;
    TRY(NEW_ZEROED(host, &sizes, communities));
    for (int64_t vertex = 0; vertex < graph->vertices; vertex++) {
        sizes[self->labels[vertex]] += 1 + graph->offsets[vertex + 1] - graph->offsets[vertex];
    }
    int32_t *order = NULL;
    TRY(NEW_ZEROED(host, &order, communities));
    TRY(NEW(host, &self->regions, communities));
    for (int64_t at = 0; at < communities; at++) {
        int64_t other = (int64_t)(mix64(~self->run.seed + (uint64_t)at) % (uint64_t)(at + 1));
        order[at] = order[other];
        order[other] = (int32_t)at;
        self->regions[at] = NONE;
    }
    int64_t size = LEAST_SIZE;
    for (int64_t at = 0; at < communities; at++) {
        if (self->regions[order[at]] != NONE) {
            continue;
        }
        if (size >= LEAST_SIZE) {
            self->count++;
            size = 0;
        }
        size += grow_region(self, &coarse, sizes, order[at]);
    }
    return GRAPH_OK;
}

static int32_t region_of(const division *self, int64_t vertex) {
    return self->regions[self->labels[vertex]];
}

static graph_status list_members(scope *host, division *self, int64_t communities) {
    int64_t vertices = self->run.finest->vertices;
    TRY(NEW_ZEROED(host, &self->starts, self->count + 1));
    TRY(NEW(host, &self->members, vertices));
    TRY(NEW(host, &self->places, vertices));
    TRY(NEW(host, &self->delegates, communities));
    for (int64_t vertex = 0; vertex < vertices; vertex++) {
        self->places[vertex] = (int32_t)self->starts[region_of(self, vertex) + 1]++;
        self->delegates[self->labels[vertex]] = self->places[vertex];
    }
    for (int64_t region = 0; region < self->count; region++) {
        self->starts[region + 1] += self->starts[region];
    }
    for (int32_t vertex = 0; vertex < vertices; vertex++) {
        self->members[self->starts[region_of(self, vertex)] + self->places[vertex]] = vertex;
    }
    return GRAPH_OK;
}

/* The subgraph of a region. Its volumes and total still count the edges that leave it. */
static graph_status extract(scope *keep, const division *self, int64_t region, level *part) {
    const level *graph = self->run.finest;
    const int32_t *members = self->members + self->starts[region];
    *part = (level){.vertices = self->starts[region + 1] - self->starts[region],
                    .scale = graph->scale,
                    .kind = graph->kind};
    for (int64_t at = 0; at < part->vertices; at++) {
        part->entries += graph->offsets[members[at] + 1] - graph->offsets[members[at]];
    }
    TRY(NEW_ZEROED(keep, &part->offsets, part->vertices + 1));
    TRY(NEW(keep, &part->volumes, part->vertices));
    TRY(level_new_entries(keep, part));
    size_t width = graph->kind == WEIGHTS_UNIT ? 0 : level_weight_bytes(graph);
    part->entries = 0;
    for (int64_t at = 0; at < part->vertices; at++) {
        int32_t vertex = members[at];
        for (int64_t entry = graph->offsets[vertex]; entry < graph->offsets[vertex + 1]; entry++) {
            part->total += level_entry_volume(graph, vertex, entry);
            if (region_of(self, graph->indices[entry]) != region) {
                continue;
            }
            if (width > 0) {
                memcpy((char *)part->weights + (size_t)part->entries * width,
                       (const char *)graph->weights + (size_t)entry * width, width);
            }
            part->indices[part->entries++] = self->places[graph->indices[entry]];
        }
        part->offsets[at + 1] = part->entries;
        part->volumes[at] = graph->volumes[vertex];
    }
    return GRAPH_OK;
}

/* Replaces the labels of a region's vertices, which are below their number, by ones no worse. */
static graph_status solve_region(scope *scratch, const division *self, int64_t region,
                                 region_solver *solve, int32_t **labels) {
    level part;
    TRY(extract(scratch, self, region, &part));
    if (part.entries == 0) {
        return GRAPH_OK;
    }
    louvain_run run = self->run;
    run.finest = &part;
    run.seed = mix64(mix64(run.seed) + (uint64_t)region);
    /* This keeps the penalty for joining two communities what it is in the whole graph. */
    if (run.objective == GRAPH_OBJECTIVE_MODULARITY) {
        run.resolution *= (double)part.total / (double)self->run.finest->total;
    }
    outcome best;
    TRY(solve(scratch, &run, *labels, &best));
    *labels = best.communities.labels;
    return GRAPH_OK;
}

static graph_status improve_region(scope *scratch, const division *self, int64_t region,
                                   region_solver *solve) {
    const int32_t *members = self->members + self->starts[region];
    int64_t count = self->starts[region + 1] - self->starts[region];
    int32_t *labels = NULL;
    TRY(NEW(scratch, &labels, count));
    for (int64_t at = 0; at < count; at++) {
        labels[at] = self->delegates[self->labels[members[at]]];
    }
    TRY(solve_region(scratch, self, region, solve, &labels));
    /* No other region has these labels, since they are the numbers of this one's vertices. */
    for (int64_t at = 0; at < count; at++) {
        self->improved[members[at]] = members[labels[at]];
    }
    return GRAPH_OK;
}

/* The threads share the context `cpu`, and each runs its operations alone. */
static graph_status improve_all(graph_context *context, graph_context *cpu, const division *self,
                                region_solver *solve) {
    cpu->threads = 1;
    _Atomic graph_status status = GRAPH_OK;
#pragma omp parallel for num_threads(context_threads(context, self->run.finest->entries))          \
    schedule(dynamic)
    for (int64_t region = 0; region < self->count; region++) {
        if (status != GRAPH_OK || context_cancelled(context)) {
            continue;
        }
        scope scratch = scope_open(cpu);
        graph_status own = scope_finish(&scratch, improve_region(&scratch, self, region, solve));
        if (own != GRAPH_OK) {
            status = own;
        }
    }
    TRY(status);
    return context_poll(context);
}

static graph_status improve_on_host(scope *host, scope *scratch, const louvain_run *run,
                                    labelling communities, region_solver *solve, int32_t *labels) {
    graph_context *context = scratch->context;
    level graph;
    TRY(level_copy_to_host(scratch, run->finest, &graph));
    graph.is_placed = false;
    division self = {.run = *run};
    self.run.finest = &graph;
    TRY(HOST_VIEW(context, host, &self.labels, communities.labels, graph.vertices));
    TRY(choose_regions(host, &self, communities.count));
    TRY(list_members(host, &self, communities.count));
    TRY(NEW(host, &self.improved, graph.vertices));
    TRY(improve_all(context, host->context, &self, solve));
    return COPY_ELEMENTS(context, labels, self.improved, graph.vertices);
}

graph_status improve_regions(scope *keep, const louvain_run *run, labelling communities,
                             region_solver *solve, int32_t **labels) {
    TRY(context_progress(keep->context, louvain_step_name(run), run->progress_from));
    TRY(NEW(keep, labels, run->finest->vertices));
    scope host;
    TRY(host_open(keep->context, &host));
    scope scratch = scope_open(keep->context);
    graph_status status = improve_on_host(&host, &scratch, run, communities, solve, *labels);
    return host_finish(keep->context, &host, scope_finish(&scratch, status));
}
