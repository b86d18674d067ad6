/* The undirected graph of lists that are divided among the ranks of a team. A pair is sent to the
 * rank that owns the listed row. Each rank then has both directions of all its rows' edges, and
 * joins them as one process would, on the host. */
#include "graph/neighbors/lists.h"
#include "graph/runtime/host_work.h"
#include "graph/runtime/team.h"
#include "graph/sparse/ops.h"

typedef struct listed_pair {
    int32_t row;
    int32_t col;
    float weight;
} listed_pair;

typedef struct divided_lists {
    graph_team team;
    int64_t *starts; /* by rank: its first row, with one more for the end */
    int64_t first;
    int64_t end;
    csr_view pairs; /* with their weights; the rows before `first` are empty */
} divided_lists;

static int32_t owner_of(const divided_lists *own, int32_t row) {
    return row_of(own->starts, 0, (int32_t)own->team.ranks - 1, row);
}

static void put_pair(coo_view *entries, listed_pair pair) {
    entries->row_indices[entries->entries] = pair.row;
    entries->col_indices[entries->entries] = pair.col;
    if (entries->values) {
        entries->values[entries->entries] = pair.weight;
    }
    entries->entries++;
}

/* Lists once each pair of any rank that has an end among this rank's rows. */
static graph_status gather_pairs(scope *host, const divided_lists *own, coo_view *out) {
    const csr_view *pairs = &own->pairs;
    int64_t *cuts = NULL;
    listed_pair *sent = NULL;
    TRY(NEW_ZEROED(host, &cuts, own->team.ranks + 2));
    TRY(NEW(host, &sent, pairs->entries));
    for (int64_t entry = 0; entry < pairs->entries; entry++) {
        cuts[owner_of(own, pairs->indices[entry]) + 2]++;
    }
    for (int64_t rank = 0; rank < own->team.ranks; rank++) {
        cuts[rank + 2] += cuts[rank + 1];
    }
    for (int64_t row = own->first; row < own->end; row++) {
        for (int64_t entry = pairs->offsets[row]; entry < pairs->offsets[row + 1]; entry++) {
            listed_pair pair = {(int32_t)row, pairs->indices[entry],
                                value_at(pairs->values, entry)};
            sent[cuts[owner_of(own, pair.col) + 1]++] = pair;
        }
    }
    listed_pair *arrived = NULL;
    int64_t count = 0;
    TRY(team_deal(host, &own->team, sent, cuts, sizeof *sent, (void *)&arrived, &count));
    *out = (coo_view){.rows = pairs->cols, .cols = pairs->cols};
    TRY(NEW(host, &out->row_indices, pairs->entries + count));
    TRY(NEW(host, &out->col_indices, pairs->entries + count));
    TRY(pairs->values ? NEW(host, &out->values, pairs->entries + count) : GRAPH_OK);
    for (int64_t at = 0; at < count; at++) {
        put_pair(out, arrived[at]);
    }
    for (int64_t at = 0; at < pairs->entries; at++) {
        if (sent[at].col < own->first || sent[at].col >= own->end) {
            put_pair(out, sent[at]);
        }
    }
    scope_free(host, sent);
    scope_free(host, arrived);
    return GRAPH_OK;
}

static graph_status join_directions(scope *host, scope *keep, divided_lists own, assembly how,
                                    csr_view *out) {
    graph_context *context = keep->context;
    csr_view *pairs = &own.pairs;
    TRY(HOST_VIEW(context, host, &pairs->offsets, pairs->offsets, pairs->rows + 1));
    TRY(HOST_VIEW(context, host, &pairs->indices, pairs->indices, pairs->entries));
    TRY(HOST_VIEW(context, host, &pairs->values, pairs->values, pairs->entries));
    coo_view entries;
    csr_view all;
    TRY(gather_pairs(host, &own, &entries));
    TRY(csr_assemble(host, &entries, how, &all));
    int64_t begin = all.offsets[own.first];
    for (int64_t row = own.first; row <= own.end; row++) {
        all.offsets[row] -= begin;
    }
    *out =
        (csr_view){.rows = own.end - own.first, .cols = all.cols, .entries = all.offsets[own.end]};
    TRY(csr_allocate(keep, out, all.values != NULL));
    const device_ops *device = context->backend->device;
    size_t count = (size_t)out->entries;
    TRY(device->copy(context, out->offsets, all.offsets + own.first,
                     (size_t)(out->rows + 1) * sizeof *out->offsets));
    TRY(device->copy(context, out->indices, all.indices + begin, count * sizeof *out->indices));
    return all.values
               ? device->copy(context, out->values, all.values + begin, count * sizeof *out->values)
               : GRAPH_OK;
}

static graph_status find_range(scope *scratch, const graph_lists *lists, divided_lists *own) {
    TRY(team_starts(scratch, &own->team, lists->view.rows, &own->starts));
    own->first = own->starts[own->team.rank];
    own->end = own->first + lists->view.rows;
    if (!lists->self_join || lists->upper || lists->first_row != own->first ||
        own->starts[own->team.ranks] != lists->view.cols) {
        return FAIL(scratch->context, GRAPH_ERROR_ARGUMENT,
                    "the ranks' lists are not those of all rows, in order; give each rank the "
                    "finished lists of its shard of a self-join without `upper`");
    }
    return GRAPH_OK;
}

/* A list's weights depend on which of its entries is the row itself, so it must be at its own row.
 */
static graph_status weigh_in_place(scope *scratch, const graph_lists *lists, graph_kind kind,
                                   divided_lists *own) {
    graph_lists placed = *lists;
    TRY(lists_place_at(scratch, &lists->view, own->first, &placed.view));
    own->pairs = placed.view;
    return lists_weigh(scratch, &placed, kind, &own->pairs.values);
}

static graph_status from_team_lists(call *frame, const graph_lists *lists, graph_kind kind,
                                    const graph_team *team) {
    graph_context *context = frame->context;
    TRY(lists_check_kind(context, lists, kind));
    divided_lists own;
    TRY(team_import(context, team, &own.team));
    if (kind != GRAPH_KIND_MUTUAL && kind != GRAPH_KIND_UMAP) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "a team does not make a graph of the kind %s; choose mutual or umap, or call "
                    "graph_csr_from_lists",
                    graph_kind_name(kind));
    }
    TRY(find_range(&frame->scratch, lists, &own));
    TRY(weigh_in_place(&frame->scratch, lists, kind, &own));
    graph_csr *graph = NULL;
    TRY(csr_new(frame, &graph));
    scope host;
    TRY(host_open(context, &host));
    return host_finish(
        context, &host,
        join_directions(&host, &frame->result, own, kind_assembly(kind), &graph->view));
}

graph_status graph_csr_from_team_lists(graph_context *context, const graph_lists *lists,
                                       graph_kind kind, const graph_team *team, graph_csr **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, from_team_lists(&frame, lists, kind, team));
}
