/* Builds the graph of shared nearest neighbours (Jarvis and Patrick, 1973), weighted as Seurat
 * does.
 *
 * A wedge is two rows and a neighbour that both list. A neighbour that h rows list makes
 * h (h - 1) / 2 wedges, and the cost is a sort of them all. Most give no edge, so the rows are
 * taken in batches with a bounded number of wedges, and only the edges are kept. */
#include "graph/neighbors/lists.h"

#include "graph/neighbors/ops.h"
#include "graph/neighbors/thresholds.h"
#include "graph/primitives/ops.h"
#include "graph/sparse/ops.h"

enum {
    /* A wedge takes 16 bytes. Under a memory limit, this leaves most of the room for the edges. */
    LIMIT_BYTES_PER_WEDGE = 128
};

/* Builds each row's set of neighbours, which includes the row itself, and the transpose. */
static graph_status make_sets(scope *scratch, const csr_view *lists, snn_job *job) {
    graph_context *context = scratch->context;
    const backend *ops = context->backend;
    int64_t count = lists->entries + lists->rows;
    int32_t *rows = NULL;
    int32_t *cols = NULL;
    TRY(NEW(scratch, &rows, count));
    TRY(NEW(scratch, &cols, count));
    TRY(ops->sparse->expand_rows(context, lists, rows));
    TRY(ops->device->copy(context, cols, lists->indices, (size_t)lists->entries * sizeof *cols));
    TRY(ops->primitives->gather(context, NULL, NULL, lists->rows, rows + lists->entries));
    TRY(ops->primitives->gather(context, NULL, NULL, lists->rows, cols + lists->entries));
    coo_view pairs = {lists->rows, lists->rows, count, rows, cols, NULL};
    coo_view swapped = {lists->rows, lists->rows, count, cols, rows, NULL};
    TRY(csr_assemble(scratch, &pairs, (assembly){0}, &job->sets));
    TRY(csr_assemble(scratch, &swapped, (assembly){0}, &job->holders));
    scope_free(scratch, rows);
    scope_free(scratch, cols);
    return GRAPH_OK;
}

/* Counts every row's wedges, and copies their offsets to the host. */
static graph_status plan_wedges(scope *scratch, snn_job *job, int64_t **on_host) {
    graph_context *context = scratch->context;
    const neighbors_ops *steps = context->backend->neighbors;
    int64_t rows = job->sets.rows;
    TRY(NEW(scratch, &job->earlier, job->sets.entries));
    TRY(NEW_ZEROED(scratch, &job->wedges, rows + 1));
    TRY(steps->count_wedges(context, job, rows));
    int64_t total = 0;
    TRY(context->backend->primitives->sum_lengths(scratch, job->wedges, rows, &total));
    return NEW_HOST_COPY(scratch, on_host, job->wedges, rows + 1);
}

/* Moves `count` elements of four bytes to an array with room for `capacity`. */
static graph_status enlarge(scope *keep, void *pointer, int64_t count, int64_t capacity) {
    int32_t *old = NULL;
    memcpy(&old, pointer, sizeof old);
    int32_t *larger = NULL;
    TRY(NEW(keep, &larger, capacity));
    if (count > 0) {
        TRY(keep->context->backend->device->copy(keep->context, larger, old,
                                                 (size_t)count * sizeof *old));
    }
    scope_free(keep, old);
    memcpy(pointer, &larger, sizeof larger);
    return GRAPH_OK;
}

typedef struct snn_run {
    snn_job job;
    scope *keep;      /* owns the edges */
    int64_t capacity; /* of the edges' arrays */
} snn_run;

static graph_status make_room(snn_run *run, int64_t more) {
    coo_view *edges = &run->job.edges;
    if (edges->values && edges->entries + more <= run->capacity) {
        return GRAPH_OK;
    }
    run->capacity = edges->entries + max64(more, edges->entries);
    TRY(enlarge(run->keep, &edges->row_indices, edges->entries, run->capacity));
    TRY(enlarge(run->keep, &edges->col_indices, edges->entries, run->capacity));
    return enlarge(run->keep, &edges->values, edges->entries, run->capacity);
}

static graph_status run_batch(scope *scratch, snn_run *run, int64_t rows, int64_t wedges) {
    graph_context *context = scratch->context;
    const neighbors_ops *steps = context->backend->neighbors;
    snn_job *job = &run->job;
    if (wedges > INT32_MAX) {
        return FAIL(context, GRAPH_ERROR_MEMORY,
                    "row %lld shares neighbours 2^31 times or more; use shorter lists for snn",
                    (long long)job->first_row);
    }
    job->list.count = wedges;
    TRY(NEW(scratch, &job->list.keys, wedges));
    TRY(steps->list_wedges(context, job, rows * job->lanes));
    segmented_keys by_row = {job->list.keys, wedges, bits_for(rows) + job->list.col_bits, rows,
                             job->wedges + job->first_row};
    TRY(context->backend->primitives->sort_keys(scratch, &by_row));
    job->list.keys = by_row.keys;
    TRY(NEW_ZEROED(scratch, &job->places, wedges + 1));
    TRY(steps->mark_snn_edge(context, job, wedges));
    int64_t found = 0;
    TRY(context->backend->primitives->sum_lengths(scratch, job->places, wedges, &found));
    TRY(make_room(run, found));
    TRY(steps->write_snn_edge(context, job, wedges));
    job->edges.entries += found;
    return GRAPH_OK;
}

static int64_t batch_wedges(const graph_context *context) {
    int64_t room = (context->memory_limit - context->memory_used) / LIMIT_BYTES_PER_WEDGE;
    return context->memory_limit > 0 ? min64(room, THRESHOLD(context, snn_wedges))
                                     : THRESHOLD(context, snn_wedges);
}

static graph_status find_edges(scope *scratch, const csr_view *lists, snn_run *run) {
    graph_context *context = scratch->context;
    snn_job *job = &run->job;
    int64_t *offsets = NULL;
    TRY(make_sets(scratch, lists, job));
    TRY(plan_wedges(scratch, job, &offsets));
    TRY(make_room(run, 0));
    for (int64_t first = 0, end = 0; first < lists->rows; first = end) {
        int64_t last_offset = offsets[first] + batch_wedges(context);
        do {
            end++;
        } while (end < lists->rows && offsets[end + 1] <= last_offset);
        job->first_row = first;
        scope batch = scope_open(context);
        TRY(scope_finish(&batch,
                         run_batch(&batch, run, end - first, offsets[end] - offsets[first])));
        TRY(context_progress(context, "snn",
                             (double)(offsets[end] + 1) / (double)(offsets[lists->rows] + 1)));
    }
    return GRAPH_OK;
}

graph_status snn_build(scope *scratch, scope *keep, const csr_view *lists, csr_view *out) {
    snn_run run = {.job = {.lanes = scratch->context->backend->device->row_lanes,
                           .list = {.col_bits = bits_for(lists->rows)},
                           .edges = {.rows = lists->rows, .cols = lists->rows}},
                   .keep = scratch};
    scope sets = scope_open(scratch->context);
    TRY(scope_finish(&sets, find_edges(&sets, lists, &run)));
    return csr_assemble(keep, &run.job.edges, (assembly){.mirror = true}, out);
}
