/* Merges communities greedily until no two gain by it, which moving single vertices cannot ensure.
 * A merge gains the weight between the two, less the penalty times the product of their volumes.
 * The graph is contracted to its communities, and on the host each one merges with the neighbour
 * that gains most. Ties go to the smallest label, so the order of a row does not matter.
 *
 * The gain of merging with a union is the sum of the gains of merging with its parts. So a
 * community that has found no partner will find none later, and only those that have just merged
 * choose again. Costs one contraction, and usually little more than one pass over its entries. */
#include "graph/community/level.h"

#include "graph/components/ops.h"
#include "graph/primitives/ops.h"

enum {
    NONE = -1,
    POLL_COMMUNITIES = 1 << 12
};

/* A union-find over the vertices of the contracted graph. A root holds the volume of its set. */
typedef struct merger {
    level graph;
    double penalty;
    int64_t inside; /* twice the weight inside the sets */
    int32_t *parents;
    bool *active;        /* the roots that have yet to choose */
    int32_t *next;       /* the members of a set form a ring */
    int64_t *weights;    /* by root: the weight from the set that is choosing; else all 0 */
    int32_t *neighbours; /* the roots whose element of `weights` is not 0 */
} merger;

static int32_t find_root(const merger *self, int32_t vertex) {
    while (self->parents[vertex] != vertex) {
        vertex = self->parents[vertex] = self->parents[self->parents[vertex]];
    }
    return vertex;
}

static int64_t weigh_neighbours(const merger *self, int32_t root) {
    const level *graph = &self->graph;
    int64_t count = 0;
    int32_t member = root;
    do {
        for (int64_t entry = graph->offsets[member]; entry < graph->offsets[member + 1]; entry++) {
            int32_t other = find_root(self, graph->indices[entry]);
            if (other != root) {
                self->neighbours[count] = other;
                count += self->weights[other] == 0;
                self->weights[other] += level_weight(graph, entry);
            }
        }
        member = self->next[member];
    } while (member != root);
    return count;
}

typedef struct partner {
    int32_t root; /* or NONE */
    int64_t weight;
    double gain;
} partner;

static partner best_partner(const merger *self, int32_t root) {
    const int64_t *volumes = self->graph.volumes;
    double penalty = self->penalty * (double)volumes[root];
    partner best = {.root = NONE};
    for (int64_t at = weigh_neighbours(self, root) - 1; at >= 0; at--) {
        int32_t other = self->neighbours[at];
        int64_t weight = self->weights[other];
        double gain = community_score(penalty, weight, volumes[other]);
        self->weights[other] = 0;
        if (gain > best.gain || (gain == best.gain && other < best.root)) {
            best = (partner){other, weight, gain};
        }
    }
    return best;
}

/* The smaller label stays the root. Rounds go from the largest label down, and communities are
 * numbered largest first, so small ones choose before large ones. */
static void unite(const merger *self, int32_t one, int32_t other) {
    int32_t root = one < other ? one : other;
    int32_t child = one < other ? other : one;
    self->parents[child] = root;
    self->active[child] = false;
    self->active[root] = true;
    self->graph.volumes[root] += self->graph.volumes[child];
    int32_t after_root = self->next[root];
    self->next[root] = self->next[child];
    self->next[child] = after_root;
}

static graph_status merge_round(graph_context *context, merger *self, int64_t *merges) {
    for (int32_t root = (int32_t)self->graph.vertices - 1; root >= 0; root--) {
        TRY(root % POLL_COMMUNITIES == 0 ? context_poll(context) : GRAPH_OK);
        if (!self->active[root]) {
            continue;
        }
        self->active[root] = false;
        partner best = best_partner(self, root);
        if (best.root != NONE) {
            unite(self, root, best.root);
            self->inside += 2 * best.weight;
            ++*merges;
        }
    }
    return GRAPH_OK;
}

static graph_status begin_merger(scope *scratch, const level *graph, labelling communities,
                                 merger *self) {
    level coarse;
    TRY(level_contract(scratch, graph, communities, &coarse));
    TRY(level_copy_to_host(scratch, &coarse, &self->graph));
    TRY(NEW_HOST(scratch, &self->parents, coarse.vertices));
    TRY(NEW_HOST(scratch, &self->active, coarse.vertices));
    TRY(NEW_HOST(scratch, &self->next, coarse.vertices));
    TRY(NEW_HOST(scratch, &self->weights, coarse.vertices));
    TRY(NEW_HOST(scratch, &self->neighbours, coarse.vertices));
    for (int32_t vertex = 0; vertex < coarse.vertices; vertex++) {
        self->parents[vertex] = self->next[vertex] = vertex;
        self->active[vertex] = true;
        self->weights[vertex] = 0;
    }
    self->inside = coarse.total;
    for (int64_t entry = 0; entry < coarse.entries; entry++) {
        self->inside -= level_weight(&self->graph, entry);
    }
    return GRAPH_OK;
}

/* Numbers the merged communities. `firsts` maps a vertex to the smallest of its old community. */
static graph_status renumber(scope *scratch, const merger *self, const int32_t *firsts,
                             int64_t vertices, labelling *communities) {
    graph_context *context = scratch->context;
    const backend *ops = context->backend;
    int64_t count = communities->count;
    int32_t *table = NULL;
    int32_t *smallest = NULL;
    TRY(NEW(scratch, &table, count));
    TRY(ops->primitives->scatter(context, table, communities->labels, vertices, firsts));
    TRY(NEW_HOST_COPY(scratch, &smallest, table, count));
    for (int32_t old = 0; old < count; old++) {
        int32_t root = find_root(self, old);
        smallest[root] = (int32_t)min64(smallest[root], smallest[old]);
    }
    for (int32_t old = 0; old < count; old++) {
        smallest[old] = smallest[find_root(self, old)];
    }
    TRY(COPY_ELEMENTS(context, table, smallest, count));
    TRY(ops->primitives->gather(context, table, communities->labels, vertices,
                                communities->labels));
    return ops->components->rank(scratch, communities->labels, vertices, &communities->count);
}

static graph_status merge(scope *scratch, const level *graph, const int32_t *labels, double penalty,
                          labelling *out, int64_t *inside) {
    graph_context *context = scratch->context;
    const backend *ops = context->backend;
    int32_t *firsts = NULL;
    TRY(NEW(scratch, &firsts, graph->vertices));
    TRY(level_connect(context, graph, true, labels, NULL, firsts));
    TRY(COPY_ELEMENTS(context, out->labels, firsts, graph->vertices));
    scope step = scope_open(context);
    TRY(scope_finish(&step,
                     ops->components->rank(&step, out->labels, graph->vertices, &out->count)));
    merger self = {.penalty = penalty};
    TRY(begin_merger(scratch, graph, *out, &self));
    int64_t merges = 0;
    for (int64_t before = -1; before < merges;) {
        before = merges;
        TRY(merge_round(context, &self, &merges));
    }
    *inside = self.inside;
    return merges > 0 ? renumber(scratch, &self, firsts, graph->vertices, out) : GRAPH_OK;
}

graph_status merge_communities(scope *keep, const level *graph, const int32_t *labels,
                               double penalty, labelling *out, int64_t *inside) {
    TRY(NEW(keep, &out->labels, graph->vertices));
    scope scratch = scope_open(keep->context);
    return scope_finish(&scratch, merge(&scratch, graph, labels, penalty, out, inside));
}
