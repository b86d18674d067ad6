/* Sums over the entries of a level on the CPU, and the table of its operations for communities. */
#include "cpu/community/neighbor_batch.h"
#include "cpu/community/ops.h"

/* The first entry of a sorted row whose column is beyond the diagonal. */
static inline int64_t past_diagonal(const level *graph, int64_t row) {
    int64_t first = graph->offsets[row];
    int64_t length = graph->offsets[row + 1] - first;
    while (length > 0) {
        int64_t half = length / 2;
        first += graph->indices[first + half] <= row ? length - half : 0;
        length = half;
    }
    return first;
}

INLINED int64_t row_volume(const level *graph, int64_t row) {
    if (graph->kind == WEIGHTS_UNIT) {
        int64_t last = past_diagonal(graph, row) - 1;
        bool loop = last >= graph->offsets[row] && graph->indices[last] == row;
        return graph->offsets[row + 1] - graph->offsets[row] + loop;
    }
    int64_t volume = 0;
    for (int64_t entry = graph->offsets[row]; entry < graph->offsets[row + 1]; entry++) {
        volume += level_entry_volume(graph, row, entry);
    }
    return volume;
}

static graph_status sum_volumes(scope *scratch, const level *graph, int64_t *total) {
    int threads = context_threads(scratch->context, graph->entries);
    int64_t sum = 0;
#pragma omp parallel for num_threads(threads) reduction(+ : sum) ROW_SCHEDULE(graph->vertices, threads)
    for (int64_t row = 0; row < graph->vertices; row++) {
        int64_t volume = BY_KIND(graph, row_volume, row);
        if (graph->volumes) {
            graph->volumes[row] = volume;
        }
        sum += volume;
    }
    *total = sum;
    return context_poll(scratch->context);
}

static graph_status sum_inside(scope *scratch, const level *graph, const int32_t *labels,
                               int64_t *inside) {
    int threads = context_threads(scratch->context, graph->entries);
    int64_t sum = 0;
#pragma omp parallel for num_threads(threads) reduction(+ : sum) ROW_SCHEDULE(graph->vertices, threads)
    for (int64_t row = 0; row < graph->vertices; row++) {
        /* An edge is read only at its higher end, and counted twice. */
        for (int64_t entry = graph->offsets[row];
             entry < graph->offsets[row + 1] && graph->indices[entry] <= row; entry++) {
            sum += (labels[graph->indices[entry]] == labels[row]) * level_weight(graph, entry);
        }
    }
    *inside = 2 * sum;
    return context_poll(scratch->context);
}

static graph_status sum_squares(scope *scratch, const clustering *state, int64_t whole,
                                int64_t *squares) {
    *squares = 0;
    for (int64_t label = 0; label < state->label_count; label++) {
        *squares += squared_share(state->volumes[label], whole);
    }
    return context_poll(scratch->context);
}

static graph_status list_entries(scope *scratch, const level *coarse, const coo_view *out) {
    int threads = context_threads(scratch->context, out->entries);
#pragma omp parallel for num_threads(threads) ROW_SCHEDULE(coarse->vertices, threads)
    for (int64_t row = 0; row < coarse->vertices; row++) {
        int64_t inside = coarse->volumes[row];
        for (int64_t entry = coarse->offsets[row]; entry < coarse->offsets[row + 1]; entry++) {
            int64_t weight = level_weight(coarse, entry);
            coo_set(out, entry, row, coarse->indices[entry], weight_to_value(coarse, weight));
            inside -= weight;
        }
        coo_set(out, coarse->entries + row, row, row, weight_to_value(coarse, inside / 2));
    }
    return GRAPH_OK;
}

static graph_status upload(scope *scratch, void *to, byte_maker from, int64_t bytes) {
    make_bytes(from, to, 0, bytes, context_threads(scratch->context, bytes));
    return GRAPH_OK;
}

COMMUNITY_STEPS(CPU_STEP)

/* Every rank makes all ranks' moves, so this does not shrink with more ranks. A rank often has one
 * thread, which needs no atomic additions, and their cache misses can then overlap. */
static graph_status commit(graph_context *context, const moves_job *job, int64_t count) {
    if (job->step.review_moves || context_threads(context, count) > 1) {
        return run_commit_listed_move(context, job, count);
    }
    const clustering state = job->state;
    for (int64_t item = 0; item < count; item++) {
        move made = job->moves[item].made;
        int64_t volume = job->graph.volumes[made.vertex];
        state.volumes[state.labels[made.vertex]] -= volume;
        state.volumes[made.target] += volume;
        state.labels[made.vertex] = made.target;
    }
    return context_poll(context);
}

const community_ops cpu_community_ops = {.sum_volumes = sum_volumes,
                                         .sum_inside = sum_inside,
                                         .sum_squares = sum_squares,
                                         .begin_sweep = cpu_begin_sweep,
                                         .run_pass = cpu_run_pass,
                                         .decide = cpu_decide,
                                         .commit = commit,
                                         .upload = upload,
                                         .contract = cpu_contract,
                                         .list_entries = list_entries,
                                         COMMUNITY_STEPS(STEP_ENTRY)};
