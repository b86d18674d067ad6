/* Each rank joins the ends of its own edges in a union-find over all vertices, and the ranks then
 * merge their forests. As in Afforest (Sutton, Ben-Nun and Barak, 2018), a few edges of each vertex
 * come first, after which most rows can be skipped. A tree's root is its smallest member, so the
 * order of the unions does not show. */
#include "graph/components/shard_components.h"

#include "graph/components/ops.h"
#include "graph/primitives/ops.h"
#include "graph/primitives/union_find.h"
#include "graph/runtime/host_work.h"

enum {
    SAMPLED_EDGES = 2,
    ROWS_AT_ONCE = 1024
};

typedef struct forest {
    graph_context *context;
    const graph_team *team;
    const csr_view *rows;
    const int32_t *labels;
    const int32_t *other_labels;
    int32_t *parents;
    int32_t *spare; /* by vertex: another rank's parents, or by label: the tree to skip */
} forest;

static void join_row(const forest *self, int32_t row, int64_t most) {
    const csr_view *rows = self->rows;
    for (int64_t entry = rows->offsets[row]; entry < rows->offsets[row + 1] && most > 0; entry++) {
        if (entry_connects(rows, row, entry, self->labels, self->other_labels)) {
            union_find_join(self->parents, row, rows->indices[entry]);
            most--;
        }
    }
}

/* Merges the forests of the ranks 1, 2, 4 and so on places ahead. All then have the same roots. */
static graph_status merge_forests(const forest *self) {
    int64_t vertices = self->rows->rows;
    int64_t bytes = vertices * (int64_t)sizeof *self->parents;
    for (int64_t distance = 1; distance < self->team->ranks; distance *= 2) {
        TRY(team_shift(self->context, self->team, distance, (graph_parcel){self->parents, bytes},
                       (graph_parcel){self->spare, bytes}));
#pragma omp parallel for num_threads(context_threads(self->context, vertices))
        for (int32_t vertex = 0; vertex < vertices; vertex++) {
            int32_t theirs = self->spare[vertex];
            if (theirs != vertex && theirs != union_find_parent(self->parents, vertex)) {
                union_find_join(self->parents, vertex, theirs);
            }
        }
    }
    union_find_flatten(self->parents, vertices);
    return GRAPH_OK;
}

static int32_t label_of(const forest *self, int32_t vertex) {
    return self->labels ? self->labels[vertex] : 0;
}

/* An edge between two trees is stored at both of its ends, so the rows of one tree of each label
 * can be skipped, if all ranks choose the same. That of any member but a root is probably the
 * largest. */
static void join_other_rows(const forest *self, int threads) {
    int64_t vertices = self->rows->rows;
    int32_t *skipped = memset(self->spare, 0xff, (size_t)vertices * sizeof *skipped);
    for (int32_t vertex = 0; vertex < vertices; vertex++) {
        if (self->parents[vertex] != vertex) {
            skipped[label_of(self, vertex)] = self->parents[vertex];
        }
    }
#pragma omp parallel for num_threads(threads) schedule(dynamic, ROWS_AT_ONCE)
    for (int32_t row = 0; row < vertices; row++) {
        if (csr_degree(self->rows, row) > 0 &&
            union_find_parent(self->parents, row) != skipped[label_of(self, row)]) {
            join_row(self, row, INT64_MAX);
        }
    }
}

graph_status shard_connect(scope *host, const graph_team *team, const csr_view *rows,
                           bool is_sorted, const int32_t *labels, const int32_t *other_labels,
                           int32_t *roots) {
    graph_context *cpu = host->context;
    if (team->ranks == 1) {
        return cpu_backend.components->connect(cpu, rows, is_sorted, labels, other_labels, roots);
    }
    forest self = {cpu, team, rows, labels, other_labels, roots, NULL};
    int threads = context_threads(cpu, rows->entries);
    TRY(NEW(host, &self.spare, rows->rows));
    TRY(cpu_backend.primitives->gather(cpu, NULL, NULL, rows->rows, roots));
#pragma omp parallel for num_threads(threads) schedule(dynamic, ROWS_AT_ONCE)
    for (int32_t row = 0; row < rows->rows; row++) {
        join_row(&self, row, SAMPLED_EDGES);
    }
    TRY(merge_forests(&self));
    join_other_rows(&self, threads);
    return merge_forests(&self);
}

static graph_status count_on_host(scope *host, const graph_shard *shard, int64_t *edges,
                                  int64_t *self_loops, int64_t *components) {
    const csr_view *rows = &shard->view;
    int64_t counts[2] = {rows->entries};
    TRY(cpu_backend.sparse->count_loops(host, rows, &counts[1]));
    TRY(team_sum(host->context, &shard->team, counts, 2));
    int32_t *roots = NULL;
    TRY(NEW(host, &roots, rows->rows));
    TRY(shard_connect(host, &shard->team, rows, true, NULL, NULL, roots));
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
