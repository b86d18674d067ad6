/* Sums, connects and contracts a level that has a shard. Each rank runs the usual operation on its
 * own rows, and the ranks then combine their results. Only a contraction repays sending the rows to
 * a GPU, so the rest runs on the host. */
#include "graph/community/level_shard.h"

#include "graph/community/row_list.h"
#include "graph/community/thresholds.h"
#include "graph/components/shard_components.h"
#include "graph/primitives/ops.h"
#include "graph/runtime/host_work.h"

static graph_status sum_volumes(graph_context *context, scope *host, const level *graph,
                                int64_t *total) {
    const level_shard *shard = graph->shard;
    level rows = shard_rows(graph);
    TRY(graph->volumes ? NEW(host, &rows.volumes, rows.vertices) : GRAPH_OK);
    TRY(cpu_backend.community->sum_volumes(host, &rows, total));
    TRY(team_sum(context, shard->team, total, 1));
    if (!graph->volumes) {
        return GRAPH_OK;
    }
    TRY(team_complete(context, shard->team, rows.volumes, shard->starts, sizeof *rows.volumes));
    return COPY_ELEMENTS(context, graph->volumes, rows.volumes, rows.vertices);
}

graph_status shard_sum_volumes(graph_context *context, const level *graph, int64_t *total) {
    scope host;
    TRY(host_open(context, &host));
    return host_finish(context, &host, sum_volumes(context, &host, graph, total));
}

static graph_status sum_inside(graph_context *context, scope *host, const level *graph,
                               const int32_t *labels, int64_t *inside) {
    level rows = shard_rows(graph);
    TRY(HOST_VIEW(context, host, &labels, labels, rows.vertices));
    TRY(cpu_backend.community->sum_inside(host, &rows, labels, inside));
    return team_sum(context, graph->shard->team, inside, 1);
}

graph_status shard_sum_inside(graph_context *context, const level *graph, const int32_t *labels,
                              int64_t *inside) {
    scope host;
    TRY(host_open(context, &host));
    return host_finish(context, &host, sum_inside(context, &host, graph, labels, inside));
}

static graph_status connect(graph_context *context, scope *host, const level *graph, bool symmetric,
                            const int32_t *labels, const int32_t *other_labels, int32_t *roots) {
    level rows = shard_rows(graph);
    csr_view pattern = level_pattern(&rows);
    int32_t *found = NULL;
    TRY(HOST_VIEW(context, host, &labels, labels, rows.vertices));
    TRY(HOST_VIEW(context, host, &other_labels, other_labels, rows.vertices));
    TRY(NEW(host, &found, rows.vertices));
    shard_edges edges = {graph->shard->team, graph->shard->starts, &pattern, symmetric, labels,
                         other_labels};
    TRY(shard_connect(host, &edges, found));
    return COPY_ELEMENTS(context, roots, found, rows.vertices);
}

graph_status shard_connect_level(graph_context *context, const level *graph, bool symmetric,
                                 const int32_t *labels, const int32_t *other_labels,
                                 int32_t *roots) {
    scope host;
    TRY(host_open(context, &host));
    return host_finish(context, &host,
                       connect(context, &host, graph, symmetric, labels, other_labels, roots));
}

static graph_status contract_rows(scope *host, const level *rows, contraction_labels labels,
                                  level *coarse) {
    scope scratch = scope_open(host->context);
    return scope_finish(&scratch,
                        cpu_backend.community->contract(&scratch, host, rows, labels, coarse));
}

/* What one rank's members add to a coarse row. */
typedef struct partial_row {
    int32_t group;
    int32_t length;
} partial_row;

/* Divides the coarse rows among the ranks, and sends each partial row to its owner. `parts` then
 * has the rows that arrived, and `groups` says whose they are. */
static graph_status send_partial_rows(scope *host, const graph_team *team, level *parts,
                                      int64_t **starts, int32_t **groups) {
    const level sent = *parts;
    row_census census;
    partial_row *listed = NULL;
    TRY(census_open(host, team, sent.vertices, &census));
    for (int64_t group = 0; group < sent.vertices; group++) {
        census.weights[group >> census.shift] += sent.offsets[group + 1] - sent.offsets[group];
    }
    TRY(census_divide(host, team, &census, starts));
    int64_t *row_cuts = NULL;
    int64_t *entry_cuts = NULL;
    TRY(NEW(host, &listed, sent.vertices));
    TRY(NEW_ZEROED(host, &row_cuts, team->ranks + 1));
    TRY(NEW_ZEROED(host, &entry_cuts, team->ranks + 1));
    for (int64_t rank = 0, count = 0; rank < team->ranks; rank++) {
        for (int64_t group = (*starts)[rank]; group < (*starts)[rank + 1]; group++) {
            int64_t length = sent.offsets[group + 1] - sent.offsets[group];
            listed[count] = (partial_row){(int32_t)group, (int32_t)length};
            count += length > 0;
        }
        row_cuts[rank + 1] = count;
        entry_cuts[rank + 1] = sent.offsets[(*starts)[rank + 1]];
    }
    scope_free(host, sent.offsets);
    partial_row *arrived = NULL;
    TRY(team_deal(host, team, listed, row_cuts, sizeof *listed, &arrived, &parts->vertices));
    scope_free(host, listed);
    TRY(team_deal(host, team, sent.indices, entry_cuts, sizeof *sent.indices, &parts->indices,
                  &parts->entries));
    scope_free(host, sent.indices);
    TRY(team_deal(host, team, sent.weights, entry_cuts, level_weight_bytes(&sent),
                  (void *)&parts->weights, &parts->entries));
    scope_free(host, sent.weights);
    if (parts->vertices > INT32_MAX) {
        return FAIL(host->context, GRAPH_ERROR_MEMORY,
                    "a rank has more than 2^31 - 1 rows to contract; use more ranks");
    }
    TRY(NEW(host, groups, parts->vertices));
    TRY(NEW(host, &parts->offsets, parts->vertices + 1));
    parts->offsets[0] = 0;
    for (int64_t row = 0; row < parts->vertices; row++) {
        (*groups)[row] = arrived[row].group;
        parts->offsets[row + 1] = parts->offsets[row] + arrived[row].length;
    }
    scope_free(host, arrived);
    return GRAPH_OK;
}

/* A group's members may be on any rank. Their partial rows are summed by a second contraction, on
 * the rank that owns the group. */
static graph_status sum_partial_rows(scope *host, const graph_team *team, level *rows,
                                     int64_t **starts) {
    level parts = *rows;
    int32_t *groups = NULL;
    int32_t *themselves = NULL;
    TRY(send_partial_rows(host, team, &parts, starts, &groups));
    TRY(singleton_labels(host, rows->vertices, &themselves));
    return contract_rows(host, &parts, (contraction_labels){groups, themselves}, rows);
}

static graph_status contract_own(graph_context *context, scope *host, const level *fine,
                                 const int32_t *labels, level *rows) {
    const int32_t *on_host = NULL;
    TRY(HOST_VIEW(context, host, &on_host, labels, fine->vertices));
    if (context->backend != &cpu_backend || THRESHOLD(context, chunk_entries) > 0) {
        TRY(contract_in_chunks(context, host, fine, labels, on_host, rows));
    }
    if (rows->offsets) {
        return GRAPH_OK;
    }
    const int64_t *range = fine->shard->starts + fine->shard->team->rank;
    level own = shard_rows(fine);
    own.offsets += range[0];
    own.vertices = range[1] - range[0];
    return contract_rows(host, &own, (contraction_labels){on_host + range[0], on_host}, rows);
}

static graph_status contract(scope *host, scope *keep, const level *fine, const int32_t *labels,
                             level *coarse) {
    const graph_team *team = fine->shard->team;
    level rows = *coarse;
    rows.volumes = NULL;
    TRY(contract_own(keep->context, host, fine, labels, &rows));
    int64_t *starts = NULL;
    TRY(team->ranks > 1 ? sum_partial_rows(host, team, &rows, &starts) : GRAPH_OK);
    host_hand_over(host, keep, rows.offsets);
    host_hand_over(host, keep, rows.indices);
    host_hand_over(host, keep, rows.weights);
    return level_take_shard(keep, team, starts, &rows, coarse);
}

graph_status shard_contract(scope *keep, const level *fine, const int32_t *labels, level *coarse) {
    scope host;
    TRY(host_open(keep->context, &host));
    return host_finish(keep->context, &host, contract(&host, keep, fine, labels, coarse));
}
