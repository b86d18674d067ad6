/* Builds the subgraph of the vertices that have an edge. In a symmetric graph these are the ones
 * that occur as a column index, so compacting the indices renumbers them. Takes linear time. */
#include "graph/community/isolated.h"

#include "graph/community/level_shard.h"
#include "graph/components/ops.h"
#include "graph/primitives/ops.h"
#include "graph/sparse/ops.h"

enum {
    /* Up to this many entries, the number of runs depends on the graph's size, so even one isolated
     * vertex could change the result and must be dropped. */
    SMALL_ENTRIES = 1 << 19,
    /* In a larger graph, dropping them pays if there is one for every this many entries. */
    ENTRIES_PER_ISOLATED = 8
};

int64_t fewest_worth_dropping(const level *whole) {
    return whole->entries <= SMALL_ENTRIES ? 1 : whole->entries / ENTRIES_PER_ISOLATED;
}

static graph_status gather_rows(scope *scratch, scope *keep, const level *whole, subgraph *out) {
    graph_context *context = scratch->context;
    const backend *ops = context->backend;
    level *graph = &out->graph;
    TRY(NEW(keep, &out->originals, graph->vertices));
    TRY(NEW_ZEROED(keep, &out->numbers, whole->vertices));
    TRY(ops->primitives->scatter(context, out->originals, graph->indices, graph->entries,
                                 whole->indices));
    TRY(ops->primitives->scatter(context, out->numbers, whole->indices, graph->entries,
                                 graph->indices));
    csr_view pattern = level_pattern(whole);
    int64_t *lengths = NULL;
    double *sums = NULL;
    TRY(NEW(scratch, &lengths, whole->vertices));
    TRY(NEW(scratch, &sums, whole->vertices));
    TRY(ops->sparse->sum_rows(context, &pattern, false, lengths, sums));
    /* Isolated vertices map to vertex 0, to whose length and volume they add nothing. */
    TRY(NEW_ZEROED(keep, &graph->offsets, graph->vertices + 1));
    TRY(NEW_ZEROED(keep, &graph->volumes, graph->vertices));
    TRY(ops->primitives->sum_by_label(context, out->numbers, lengths, whole->vertices,
                                      graph->offsets + 1));
    TRY(ops->primitives->sum_by_label(context, out->numbers, whole->volumes, whole->vertices,
                                      graph->volumes));
    return ops->primitives->sum_lengths(scratch, graph->offsets, graph->vertices, NULL);
}

static graph_status renumber(scope *scratch, scope *keep, const level *whole, subgraph *out) {
    graph_context *context = scratch->context;
    level *graph = &out->graph;
    TRY(NEW(keep, &graph->indices, whole->entries));
    TRY(COPY_ELEMENTS(context, graph->indices, whole->indices, whole->entries));
    TRY(context->backend->components->compact(scratch, graph->indices, whole->entries,
                                              &graph->vertices));
    return gather_rows(scratch, keep, whole, out);
}

/* The same for a level that has a shard, whose isolated vertices are known by their volumes. */
static graph_status renumber_shard(scope *scratch, scope *keep, const level *whole, subgraph *out) {
    graph_context *context = keep->context;
    const graph_team *team = whole->shard->team;
    const level old = shard_rows(whole);
    level rows = old;
    int64_t *volumes = NULL;
    int32_t *numbers = NULL;
    int32_t *originals = NULL;
    int64_t *starts = NULL;
    TRY(NEW_HOST_COPY(scratch, &volumes, whole->volumes, old.vertices));
    TRY(NEW_HOST(scratch, &numbers, old.vertices));
    TRY(NEW_HOST(scratch, &originals, old.vertices));
    TRY(NEW_HOST(scratch, &starts, team->ranks + 1));
    TRY(NEW_HOST(keep, &rows.offsets, old.vertices + 1));
    TRY(NEW_HOST(keep, &rows.indices, old.entries));
    rows.vertices = rows.offsets[0] = starts[0] = 0;
    for (int64_t rank = 0, vertex = 0; rank < team->ranks; starts[++rank] = rows.vertices) {
        for (; vertex < whole->shard->starts[rank + 1]; vertex++) {
            numbers[vertex] = volumes[vertex] > 0 ? (int32_t)rows.vertices : 0;
            if (volumes[vertex] > 0) {
                originals[rows.vertices] = (int32_t)vertex;
                volumes[rows.vertices] = volumes[vertex];
                rows.offsets[++rows.vertices] = old.offsets[vertex + 1];
            }
        }
    }
    TRY(cpu_backend.primitives->gather(context, numbers, old.indices, old.entries, rows.indices));
    out->graph.vertices = rows.vertices;
    TRY(NEW(keep, &out->numbers, old.vertices));
    TRY(NEW(keep, &out->originals, rows.vertices));
    TRY(NEW(keep, &out->graph.volumes, rows.vertices));
    TRY(COPY_ELEMENTS(context, out->numbers, numbers, old.vertices));
    TRY(COPY_ELEMENTS(context, out->originals, originals, rows.vertices));
    TRY(COPY_ELEMENTS(context, out->graph.volumes, volumes, rows.vertices));
    return level_take_shard(keep, team, starts, &rows, &out->graph);
}

graph_status drop_isolated(scope *keep, const level *whole, int64_t isolated, subgraph *out) {
    *out = (subgraph){.graph = *whole};
    if (whole->entries == 0 || isolated < fewest_worth_dropping(whole)) {
        return GRAPH_OK;
    }
    scope scratch = scope_open(keep->context);
    return scope_finish(&scratch,
                        (whole->shard ? renumber_shard : renumber)(&scratch, keep, whole, out));
}

graph_status subgraph_restrict(scope *keep, const subgraph *part, const level *whole,
                               int32_t **labels) {
    if (!part->originals) {
        return GRAPH_OK;
    }
    const components_ops *ops = keep->context->backend->components;
    const int32_t *given = *labels;
    TRY(NEW(keep, labels, part->graph.vertices));
    TRY(keep->context->backend->primitives->gather(keep->context, given, part->originals,
                                                   part->graph.vertices, *labels));
    int64_t count = whole->vertices;
    scope scratch = scope_open(keep->context);
    return scope_finish(&scratch, ops->compact(&scratch, *labels, part->graph.vertices, &count));
}

graph_status subgraph_extend(scope *keep, const subgraph *part, const level *whole,
                             labelling *communities) {
    if (!part->numbers) {
        return GRAPH_OK;
    }
    int32_t *labels = NULL;
    TRY(NEW(keep, &labels, whole->vertices));
    TRY(keep->context->backend->primitives->gather(keep->context, communities->labels,
                                                   part->numbers, whole->vertices, labels));
    scope_free(keep, communities->labels);
    /* Isolated vertices now have the label of vertex 0. Splitting into components frees them. */
    TRY(level_components(keep, whole, labels, NULL, communities));
    scope_free(keep, labels);
    return GRAPH_OK;
}
