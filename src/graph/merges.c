/* Moving single vertices leaves some communities that would gain by merging. Here the graph is
 * contracted to its communities, and on the host each in turn merges with the neighbour that gains
 * most, until a whole round merges none. Ties go to the smallest label, so the order of a row does
 * not matter. Costs one contraction, and a pass over its entries for each round. */
#include "graph/merges.h"

enum {
    NONE = -1,
    POLL_COMMUNITIES = 1 << 12
};

/* A union-find over the vertices of the contracted graph. A root holds the volume of its set. */
typedef struct merger {
    level graph;
    double penalty;
    int32_t *parents;
    int32_t *next;       /* the members of a set form a ring */
    int64_t *weights;    /* by root: from the set that is choosing, and otherwise 0 */
    int32_t *neighbours; /* the roots that have such a weight */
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

static int32_t best_partner(const merger *self, int32_t root) {
    const int64_t *volumes = self->graph.volumes;
    int32_t best = NONE;
    double best_gain = 0;
    for (int64_t at = weigh_neighbours(self, root) - 1; at >= 0; at--) {
        int32_t other = self->neighbours[at];
        double gain = community_score(self->penalty * (double)volumes[root], self->weights[other],
                                      volumes[other]);
        self->weights[other] = 0;
        if (gain > best_gain || (gain == best_gain && other < best)) {
            best = other;
            best_gain = gain;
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
    self->graph.volumes[root] += self->graph.volumes[child];
    int32_t after_root = self->next[root];
    self->next[root] = self->next[child];
    self->next[child] = after_root;
}

static graph_status merge_round(graph_context *context, const merger *self, int64_t *merges) {
    for (int32_t root = (int32_t)self->graph.vertices - 1; root >= 0; root--) {
        TRY(root % POLL_COMMUNITIES == 0 ? context_poll(context) : GRAPH_OK);
        int32_t partner = self->parents[root] == root ? best_partner(self, root) : NONE;
        if (partner != NONE) {
            unite(self, root, partner);
            ++*merges;
        }
    }
    return GRAPH_OK;
}

static graph_status begin_merger(scope *scratch, const level *graph, labelling communities,
                                 merger *self) {
    clustering state = {.labels = communities.labels, .label_count = communities.count};
    level coarse;
    TRY(level_tally(scratch, graph, &state));
    TRY(level_contract(scratch, graph, &state, &coarse));
    TRY(level_copy_to_host(scratch, &coarse, &self->graph));
    TRY(NEW_HOST(scratch, &self->parents, coarse.vertices));
    TRY(NEW_HOST(scratch, &self->next, coarse.vertices));
    TRY(NEW_HOST(scratch, &self->weights, coarse.vertices));
    TRY(NEW_HOST(scratch, &self->neighbours, coarse.vertices));
    for (int32_t vertex = 0; vertex < coarse.vertices; vertex++) {
        self->parents[vertex] = self->next[vertex] = vertex;
        self->weights[vertex] = 0;
    }
    return GRAPH_OK;
}

static graph_status merge(scope *scratch, scope *keep, const level *graph, labelling communities,
                          double penalty, int32_t **merged) {
    graph_context *context = scratch->context;
    merger self = {.penalty = penalty};
    TRY(begin_merger(scratch, graph, communities, &self));
    int64_t merges = 0;
    for (int64_t before = -1; before < merges;) {
        before = merges;
        TRY(merge_round(context, &self, &merges));
    }
    if (merges == 0) {
        return GRAPH_OK;
    }
    for (int32_t vertex = 0; vertex < communities.count; vertex++) {
        self.parents[vertex] = find_root(&self, vertex);
    }
    int32_t *roots = NULL;
    TRY(NEW(scratch, &roots, communities.count));
    TRY(context->backend->device->copy(context, roots, self.parents,
                                       (size_t)communities.count * sizeof *roots));
    TRY(NEW(keep, merged, graph->vertices));
    return context->backend->partition->look_up(context, roots, communities.labels, graph->vertices,
                                                *merged);
}

graph_status merge_communities(scope *keep, const level *graph, labelling communities,
                               double penalty, int32_t **merged) {
    *merged = NULL;
    if (communities.count < 2 || graph->entries == 0) {
        return GRAPH_OK;
    }
    scope scratch = scope_open(keep->context);
    return scope_finish(&scratch, merge(&scratch, keep, graph, communities, penalty, merged));
}
