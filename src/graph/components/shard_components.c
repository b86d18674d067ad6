/* Finds connected components in two steps, so that little of the work is repeated on every rank.
 *
 * First each vertex is hooked to a smaller neighbour. That needs no unions, and leaves several
 * times fewer trees than vertices. Then each rank joins those trees along its own edges, in a
 * union-find, and the ranks merge their forests. As in Afforest (Sutton, Ben-Nun and Barak, 2018),
 * one edge of each vertex comes first, after which most rows can be skipped. Trees are numbered in
 * the order of their smallest vertices, so the order of the unions does not show. */
#include "graph/components/shard_components.h"

#include "graph/components/ops.h"
#include "graph/primitives/ops.h"
#include "graph/primitives/union_find.h"
#include "graph/runtime/host_work.h"

enum {
    ROWS_AT_ONCE = 1024
};

typedef struct forest {
    graph_context *context;
    shard_edges edges;
    int threads;
    int32_t first; /* this rank's rows */
    int32_t end;
    int32_t *tree_of; /* by vertex */
    int32_t trees;
    /* The rest are by tree. */
    int32_t *smallest; /* its smallest vertex */
    int32_t *parents;
    int32_t *received; /* another rank's parents */
} forest;

static bool connects(const shard_edges *edges, int32_t row, int64_t entry) {
    return entry_connects(edges->rows, row, entry, edges->labels, edges->other_labels);
}

/* The first connected neighbour that is smaller than a vertex, or the vertex if it has none. */
static int32_t smaller_neighbour(const shard_edges *edges, int32_t row) {
    const csr_view *rows = edges->rows;
    for (int64_t entry = rows->offsets[row]; entry < rows->offsets[row + 1]; entry++) {
        if (rows->indices[entry] >= row && edges->is_sorted) {
            break;
        }
        if (rows->indices[entry] < row && connects(edges, row, entry)) {
            return rows->indices[entry];
        }
    }
    return row;
}

static graph_status grow_trees(scope *host, forest *self) {
    int32_t *tree_of = self->tree_of;
    int64_t vertices = self->edges.rows->rows;
#pragma omp parallel for num_threads(self->threads) schedule(dynamic, ROWS_AT_ONCE)
    for (int32_t row = self->first; row < self->end; row++) {
        tree_of[row] = smaller_neighbour(&self->edges, row);
    }
    TRY(team_complete(self->context, self->edges.team, tree_of, self->edges.starts,
                      sizeof *tree_of));
    int32_t trees = 0;
    for (int32_t vertex = 0; vertex < vertices; vertex++) {
        trees += tree_of[vertex] == vertex;
    }
    TRY(NEW(host, &self->smallest, trees + (int64_t)1));
    TRY(NEW(host, &self->parents, trees));
    TRY(NEW(host, &self->received, trees));
    /* A parent precedes its children, so it already has its tree's number. Roots are too common for
     * a branch, so every vertex is first written down as the root of the next tree. */
    int32_t next = 0;
    for (int32_t vertex = 0; vertex < vertices; vertex++) {
        int32_t parent = tree_of[vertex];
        self->smallest[next] = vertex;
        tree_of[vertex] = next;
        tree_of[vertex] = tree_of[parent];
        next += parent == vertex;
    }
    self->trees = trees;
    return cpu_backend.primitives->gather(self->context, NULL, NULL, trees, self->parents);
}

/* Joins along a row's last `most` edges, since its first may be the one that it is hooked by. */
static void join_row(const forest *self, int32_t row, int64_t most) {
    const csr_view *rows = self->edges.rows;
    for (int64_t entry = rows->offsets[row + 1] - 1; entry >= rows->offsets[row] && most > 0;
         entry--) {
        if (connects(&self->edges, row, entry)) {
            union_find_join(self->parents, self->tree_of[row], self->tree_of[rows->indices[entry]]);
            most--;
        }
    }
}

/* Merges the forests of the ranks 1, 2, 4 and so on places ahead. All then have the same roots. */
static graph_status merge_forests(const forest *self) {
    const graph_team *team = self->edges.team;
    int64_t bytes = self->trees * (int64_t)sizeof *self->parents;
    for (int64_t distance = 1; distance < team->ranks; distance *= 2) {
        union_find_flatten(self->parents, self->trees);
        TRY(team_shift(self->context, team, distance, (graph_parcel){self->parents, bytes},
                       (graph_parcel){self->received, bytes}));
#pragma omp parallel for num_threads(context_threads(self->context, self->trees))
        for (int32_t tree = 0; tree < self->trees; tree++) {
            int32_t theirs = self->received[tree];
            if (theirs != tree && theirs != union_find_parent(self->parents, tree)) {
                union_find_join(self->parents, tree, theirs);
            }
        }
    }
    union_find_flatten(self->parents, self->trees);
    return GRAPH_OK;
}

static int32_t label_of(const forest *self, int32_t vertex) {
    return self->edges.labels ? self->edges.labels[vertex] : 0;
}

/* The state of Boyer and Moore's majority vote. */
typedef struct vote {
    int32_t leader;
    int32_t lead;
} vote;

/* Finds for each label the root that most of its trees have, if there is a majority. */
static graph_status elect_roots(scope *host, const forest *self, vote **votes) {
    int64_t labels = 0;
    for (int32_t tree = 0; tree < self->trees; tree++) {
        labels = max64(labels, label_of(self, self->smallest[tree]) + (int64_t)1);
    }
    TRY(NEW_ZEROED(host, votes, labels));
    for (int32_t tree = 0; tree < self->trees; tree++) {
        vote *own = *votes + label_of(self, self->smallest[tree]);
        own->leader = own->lead == 0 ? self->parents[tree] : own->leader;
        own->lead += own->leader == self->parents[tree] ? 1 : -1;
    }
    return GRAPH_OK;
}

/* An edge between two sets of trees is stored at both of its ends, so the rows of one set of each
 * label can be skipped, if all ranks choose the same. */
static graph_status join_other_rows(scope *host, const forest *self) {
    vote *skipped = NULL;
    TRY(elect_roots(host, self, &skipped));
#pragma omp parallel for num_threads(self->threads) schedule(dynamic, ROWS_AT_ONCE)
    for (int32_t row = self->first; row < self->end; row++) {
        if (union_find_parent(self->parents, self->tree_of[row]) !=
            skipped[label_of(self, row)].leader) {
            join_row(self, row, INT64_MAX);
        }
    }
    return merge_forests(self);
}

graph_status shard_connect(scope *host, const shard_edges *edges, int32_t *roots) {
    graph_context *cpu = host->context;
    const primitives_ops *primitives = cpu_backend.primitives;
    if (edges->team->ranks == 1) {
        return cpu_backend.components->connect(cpu, edges->rows, edges->is_sorted, edges->labels,
                                               edges->other_labels, roots);
    }
    const int64_t *range = edges->starts + edges->team->rank;
    forest self = {cpu,
                   *edges,
                   context_threads(cpu, edges->rows->entries),
                   .first = (int32_t)range[0],
                   .end = (int32_t)range[1],
                   .tree_of = roots};
    TRY(grow_trees(host, &self));
#pragma omp parallel for num_threads(self.threads) schedule(dynamic, ROWS_AT_ONCE)
    for (int32_t row = self.first; row < self.end; row++) {
        join_row(&self, row, 1);
    }
    TRY(merge_forests(&self));
    TRY(join_other_rows(host, &self));
    TRY(primitives->gather(cpu, self.smallest, self.parents, self.trees, self.parents));
    return primitives->gather(cpu, self.parents, self.tree_of, edges->rows->rows, roots);
}

static graph_status count_on_host(scope *host, const graph_shard *shard, int64_t *edges,
                                  int64_t *self_loops, int64_t *components) {
    const csr_view *rows = &shard->view;
    int64_t counts[2] = {rows->entries};
    TRY(cpu_backend.sparse->count_loops(host, rows, &counts[1]));
    TRY(team_sum(host->context, &shard->team, counts, 2));
    int32_t *roots = NULL;
    TRY(NEW(host, &roots, rows->rows));
    shard_edges all = {&shard->team, shard->starts, rows, .is_sorted = true};
    TRY(shard_connect(host, &all, roots));
    *edges = (counts[0] + counts[1]) / 2;
    *self_loops = counts[1];
    *components = 0;
    for (int64_t vertex = 0; vertex < rows->rows; vertex++) {
        *components += roots[vertex] == vertex;
    }
    return GRAPH_OK;
}

static graph_status count(graph_context *context, const graph_shard *shard, int64_t *edges,
                          int64_t *self_loops, int64_t *components) {
    REQUIRE(context, shard);
    REQUIRE(context, edges);
    REQUIRE(context, self_loops);
    REQUIRE(context, components);
    scope host;
    TRY(host_open(context, &host));
    return host_finish(context, &host, count_on_host(&host, shard, edges, self_loops, components));
}

graph_status graph_shard_count(graph_context *context, const graph_shard *shard, int64_t *edges,
                               int64_t *self_loops, int64_t *components) {
    call frame;
    TRY(call_begin_host(context, &frame));
    return call_end(&frame, count(context, shard, edges, self_loops, components));
}
