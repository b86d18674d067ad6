/* Makes the levels that have a shard, and moves levels between the ranks, the host and the device.
 */
#include "graph/community/level_shard.h"

#include "graph/community/thresholds.h"
#include "graph/runtime/host_work.h"
#include "graph/sparse/shard.h"

level shard_rows(const level *graph) {
    const level_shard *shard = graph->shard;
    return (level){.vertices = graph->vertices,
                   .entries = shard->offsets[graph->vertices],
                   .offsets = shard->offsets,
                   .indices = shard->indices,
                   .weights = shard->weights,
                   .total = graph->total,
                   .scale = graph->scale,
                   .kind = graph->kind};
}

graph_status level_take_shard(scope *keep, const graph_team *team, const int64_t *starts,
                              const level *rows, level *graph) {
    level_shard *shard = NULL;
    TRY(NEW_HOST(keep, &shard, 1));
    *shard = (level_shard){team, NULL, rows->offsets, rows->indices, rows->weights};
    TRY(NEW_HOST(keep, &shard->starts, team->ranks + 1));
    const int64_t all[] = {0, rows->vertices};
    memcpy(shard->starts, starts ? starts : all, (size_t)(team->ranks + 1) * sizeof *all);
    graph->entries = rows->entries;
    graph->offsets = NULL;
    graph->indices = NULL;
    graph->weights = NULL;
    graph->shard = shard;
    graph->is_placed = true;
    return team_sum(keep->context, team, &graph->entries, 1);
}

static graph_status level_from_rows(scope *keep, const graph_team *team, const int64_t *starts,
                                    const csr_view *matrix, value_survey survey, level *out) {
    level rows = level_of_view(matrix);
    *out = rows;
    TRY(level_take_shard(keep, team, starts, &rows, out));
    TRY(level_weigh(keep, survey, out));
    return level_place(keep, out);
}

static graph_status fetch_strengths(scope *host, scope *keep, const graph_csr *graph,
                                    value_survey *survey, csr_view *matrix) {
    graph_csr copy = {
        .view = graph->view, .device = GRAPH_HOST, .holds_distances = graph->holds_distances};
    const graph_csr *on_host = graph;
    if (graph->device != GRAPH_HOST) {
        graph_context *context = keep->context;
        csr_view *view = &copy.view;
        TRY(HOST_VIEW(context, host, &view->offsets, view->offsets, view->rows + 1));
        TRY(HOST_VIEW(context, host, &view->indices, view->indices, view->entries));
        TRY(HOST_VIEW(context, host, &view->values, view->values, view->entries));
        copy.symmetry = graph->symmetry;
        on_host = &copy;
    }
    TRY(csr_as_strengths(host, on_host, COMMUNITIES_NEED, survey, matrix));
    host_hand_over(host, keep, matrix->offsets);
    host_hand_over(host, keep, matrix->indices);
    host_hand_over(host, keep, matrix->values);
    return GRAPH_OK;
}

graph_status level_from_store_on_host(scope *keep, const graph_csr *graph, level *out) {
    TRY(graph->device == GRAPH_HOST ? GRAPH_OK : csr_check(keep->context, graph));
    value_survey survey = value_survey_empty();
    csr_view matrix = {0};
    scope host;
    TRY(host_open(keep->context, &host));
    TRY(host_finish(keep->context, &host, fetch_strengths(&host, keep, graph, &survey, &matrix)));
    return level_from_rows(keep, &SOLO, NULL, &matrix, survey, out);
}

graph_status level_from_shard(scope *keep, const graph_shard *shard, level *out) {
    graph_context *context = keep->context;
    value_survey survey = value_survey_empty();
    scope host;
    TRY(host_open(context, &host));
    TRY(host_finish(context, &host, shard_survey(&host, &shard->team, &shard->view, &survey)));
    TRY(check_strengths(context, shard->holds_distances, &survey, COMMUNITIES_NEED));
    return level_from_rows(keep, &shard->team, shard->starts, &shard->view, survey, out);
}

graph_status shard_join_rows(scope *keep, const level *graph, level *out) {
    const graph_team *team = graph->shard->team;
    const level own = *out = shard_rows(graph);
    if (team->ranks == 1) {
        return GRAPH_OK;
    }
    /* The ranks' rows follow one another, so their offsets add up to those of the whole. */
    TRY(NEW_HOST(keep, &out->offsets, own.vertices + 1));
    memcpy(out->offsets, own.offsets, (size_t)(own.vertices + 1) * sizeof *own.offsets);
    TRY(team_sum(keep->context, team, out->offsets, own.vertices + 1));
    TRY(team_join(keep, team, own.indices, own.entries, sizeof *own.indices, &out->indices,
                  &out->entries));
    return own.weights ? team_join(keep, team, own.weights, own.entries, level_weight_bytes(&own),
                                   (void *)&out->weights, &out->entries)
                       : GRAPH_OK;
}

static graph_status upload(scope *keep, void *pointer, int64_t count, size_t size) {
    void *from = NULL;
    void *to = NULL;
    memcpy(&from, pointer, sizeof from);
    TRY(scope_new(keep, &to, count, size));
    memcpy(pointer, &to, sizeof to);
    return keep->context->backend->device->copy(keep->context, to, from, (size_t)count * size);
}

graph_status rows_to_device(scope *keep, level *rows) {
    if (keep->context->backend == &cpu_backend) {
        return GRAPH_OK;
    }
    TRY(upload(keep, (void *)&rows->offsets, rows->vertices + 1, sizeof *rows->offsets));
    TRY(upload(keep, (void *)&rows->indices, rows->entries, sizeof *rows->indices));
    return rows->weights
               ? upload(keep, (void *)&rows->weights, rows->entries, level_weight_bytes(rows))
               : GRAPH_OK;
}

/* Frees the arrays that a level has moved out of. */
static void free_old_rows(scope *keep, const level *old, const level *moved) {
    if (old->offsets != moved->offsets) {
        scope_free(keep, old->offsets);
        scope_free(keep, old->indices);
        scope_free(keep, old->weights);
    }
}

static graph_status join_on_every_rank(scope *keep, level *graph) {
    level own = shard_rows(graph);
    level all;
    TRY(shard_join_rows(keep, graph, &all));
    free_old_rows(keep, &own, &all);
    return level_take_shard(keep, &SOLO, NULL, &all, graph);
}

static graph_status move_to_device(scope *keep, level *graph) {
    level on_host = shard_rows(graph);
    level rows = on_host;
    TRY(rows_to_device(keep, &rows));
    free_old_rows(keep, &on_host, &rows);
    rows.volumes = graph->volumes;
    rows.is_placed = true;
    *graph = rows;
    return GRAPH_OK;
}

static graph_status move_to_host(scope *keep, level *graph) {
    level rows;
    TRY(level_rows_to_host(keep, graph, &rows));
    free_old_rows(keep, graph, &rows);
    return level_take_shard(keep, &SOLO, NULL, &rows, graph);
}

/* A level stays on the device only if it takes a small share of the room. Its contraction then fits
 * too, and so does the next level, either whole or in chunks. */
static bool fits_device(graph_context *context, const level *graph) {
    enum {
        SHARES = 4,
        VERTEX_BYTES = 32 /* its offset, volume and label, and the volumes of two labels */
    };
    int64_t chunk_entries = THRESHOLD(context, chunk_entries);
    if (chunk_entries > 0 && graph->entries > chunk_entries) {
        return false;
    }
    int64_t entry_bytes = level_is_wide(graph) ? 12 : 8;
    int64_t bytes = graph->entries * entry_bytes + graph->vertices * VERTEX_BYTES;
    int64_t wanted = bytes * (graph->shard ? SHARES : SHARES - 1);
    return memory_room(context, wanted) == wanted;
}

graph_status level_place(scope *keep, level *graph) {
    if (graph->shard && graph->shard->team->ranks > 1) {
        if (graph->entries > THRESHOLD(keep->context, shared_entries)) {
            return GRAPH_OK;
        }
        TRY(join_on_every_rank(keep, graph));
    }
    bool fits = fits_device(keep->context, graph);
    if (graph->shard) {
        return fits ? move_to_device(keep, graph) : GRAPH_OK;
    }
    return fits ? GRAPH_OK : move_to_host(keep, graph);
}
