/* Looks up a few queries in an index's IVF lists, with the result of probes.c.
 *
 * With few queries no two share a list, so the time goes into reading the rows and into launches.
 * A lookup therefore scans one byte for each value, in a single stage, and waits for the device
 * once. rules/ivf/lookup.h has the bounds. It gives up if a query has too many candidates, as among
 * duplicates or in clusters that are tighter than a byte can resolve. */
#include "graph/search/ivf/kept.h"
#include "graph/search/thresholds.h"

enum {
    /* The candidates that a query may have: this many for each row wanted, and the spare ones. */
    CANDIDATES_PER_ROW = 8,
    SPARE_CANDIDATES = 256
};

static graph_status new_codes(scope *keep, int64_t count, size_t size, encoding_job *job) {
    coded_points *out = &job->out;
    out->width = round_up(job->points.space.width, CODE_GROUP);
    job->points.positions = count;
    TRY(scope_new(keep, &out->codes, count * out->width, size));
    return NEW(keep, &out->terms, count);
}

graph_status lookup_prepare(scope *keep, kept_ivf *kept) {
    const segment *part = &kept->arranged;
    encoding_job job = {.points = {.held = {.how = part->how, .rows = part->rows},
                                   .order = part->order,
                                   .kind = FILTER_PRODUCT,
                                   .space = part->space}};
    TRY(new_codes(keep, part->rows.rows, sizeof(int8_t), &job));
    kept->codes = job.out;
    return keep->context->backend->search->ivf->encode(keep->context, &job);
}

/* Encodes the queries, and chooses their probes. */
static graph_status prepare_queries(scope *scratch, const ivf_index *ivf, lookup_job *lookup) {
    graph_context *context = scratch->context;
    const search_ops *steps = context->backend->search;
    dense_stage *dense = &lookup->dense;
    int64_t count = dense->held.buffers;
    encoding_job job = {
        .points = {dense->held, .of_queries = true, .kind = FILTER_PRODUCT, .space = dense->space}};
    job.lattice = job.points;
    job.lattice.space = ivf->lattice;
    job.lattice.out.width = ivf->lattice.width;
    TRY(new_codes(scratch, count, sizeof(int16_t), &job));
    TRY(NEW(scratch, &job.biases, count * (2 + job.lattice.out.width)));
    job.lattice.out.biases = job.biases + count;
    job.lattice.out.values = job.biases + 2 * count;
    TRY(steps->ivf->encode(context, &job));
    lookup->queries = job.out;
    dense->queries.biases = job.biases;

    TRY(NEW(scratch, &lookup->probes.ivf_lists, count * (lookup->probes.count + 1)));
    nearest_job nearest = nearest_for_probes(&lookup->probes);
    nearest.points = job.lattice.out;
    nearest.centres = (packed_rows){
        .width = ivf->lattice.width, .values = ivf->points, .biases = ivf->centres.biases};
    nearest.buffers = count;
    nearest.ivf_lists = ivf->count;
    TRY(steps->ivf->find_nearest_to_few(scratch, &nearest));
    spare_job spare = {lookup->probes, ivf->sizes, ivf->largest, dense->held.wanted.top};
    return steps->choose_spare(context, &spare, count);
}

/* The counts and the arrays that start as zeros share one allocation, which is cleared at once. */
static graph_status open_lookup(scope *scratch, lookup_job *lookup) {
    candidates *held = &lookup->dense.held;
    int64_t count = held->buffers;
    TRY(NEW_ZEROED(scratch, &lookup->counts, LOOKUP_COUNTS + count * (ESTIMATE_GROUPS + 3)));
    lookup->probes.saturated = lookup->counts + SATURATED_COUNT;
    held->kept = lookup->counts + LOOKUP_COUNTS;
    held->filled = held->kept + count;
    held->bounds = (uint64_t *)(held->filled + count);
    lookup->maxima = held->filled + 2 * count;
    TRY(NEW(scratch, &held->keys, count * held->capacity));
    TRY(NEW(scratch, &lookup->dense.limits, count + count * estimates_of_query(lookup)));
    lookup->estimates = lookup->dense.limits + count;
    return GRAPH_OK;
}

static graph_status run_lookup(scope *scratch, const search *job, lookup_job *lookup,
                               int64_t *counts) {
    graph_context *context = scratch->context;
    const search_ops *steps = context->backend->search;
    candidates *held = &lookup->dense.held;
    int64_t count = held->buffers;
    TRY(block_load(scratch, &job->how, job->queries, 0, count, &held->queries));
    TRY(open_lookup(scratch, lookup));
    TRY(prepare_queries(scratch, job->ivf, lookup));
    TRY(steps->ivf->scan_codes(context, lookup));
    TRY(steps->ivf->guess_from_maximum(context, lookup, count * ESTIMATE_GROUPS));
    TRY(steps->ivf->emit_scanned_rows(context, lookup,
                                      count * (lookup->probes.count + 1) * lookup->lanes));
    TRY(steps->refine(context, held));
    TRY(steps->ivf->list_kept_key(context, lookup, count * job->top));
    return context->backend->device->copy(context, counts, lookup->counts,
                                          LOOKUP_COUNTS * sizeof *counts);
}

static graph_status look_up(scope *scratch, scope *keep, const search *job, lookup_job *lookup,
                            csr_view *lists, int64_t *saturated) {
    csr_view *found = &lookup->lists;
    int64_t counts[LOOKUP_COUNTS];
    TRY(NEW(scratch, &found->offsets, found->rows + 1));
    TRY(NEW(scratch, &found->indices, found->entries));
    TRY(NEW(scratch, &found->values, found->entries));
    TRY(run_lookup(scratch, job, lookup, counts));
    if (counts[FAILED_COUNT] > 0) {
        return GRAPH_OK;
    }
    scope_move(scratch, keep, found->offsets);
    scope_move(scratch, keep, found->indices);
    scope_move(scratch, keep, found->values);
    *lists = *found;
    *saturated = counts[SATURATED_COUNT];
    return context_progress(scratch->context, "search", 1);
}

/* At least twice the memory that a lookup takes. */
static int64_t lookup_bytes(const graph_context *context, const search *job,
                            const lookup_job *lookup) {
    enum {
        ROUNDING_BYTES = 1 << 14 /* for the rounding up of the arrays */
    };
    int64_t words = estimates_of_query(lookup) + 3 * lookup->dense.held.capacity +
                    2 * (lookup->rows.width + job->ivf->count + ESTIMATE_GROUPS);
    int64_t bytes = words * (int64_t)sizeof(float) + block_row_bytes(context, job->queries);
    return 2 * job->query_count * bytes + ROUNDING_BYTES;
}

graph_status lookup_lists(scope *keep, const search *job, csr_view *lists, int64_t *saturated) {
    graph_context *context = keep->context;
    const segment *part = job->prepared;
    int64_t count = job->query_count;
    double visitors = (double)count * job->kept->choices[job->top].probes / (double)job->ivf->count;
    if (!part || visitors > (double)THRESHOLD(context, ivf_lookup_visitors)) {
        return GRAPH_OK;
    }
    int64_t capacity = min64(CANDIDATES_PER_ROW * job->top + SPARE_CANDIDATES,
                             max64(1, THRESHOLD(context, search_capacity)));
    candidates held = {job->how,
                       {.top = job->top, .bound = make_key(INFINITY, UINT32_MAX)},
                       .rows = part->rows,
                       .buffers = count,
                       .capacity = capacity};
    lookup_job lookup = {
        .dense = {held, .kind = FILTER_PRODUCT, .space = part->space, .rounding = 0x1p-24},
        .probes = job->probes,
        .starts = part->starts,
        .order = part->order,
        .longest_list = job->ivf->largest_size,
        .rows = job->kept->codes,
        .lanes = context->backend->device->row_lanes,
        .lists = {.rows = count, .cols = part->rows.rows, .entries = count * job->top}};
    int64_t bytes = lookup_bytes(context, job, &lookup);
    if (bytes > SEGMENT_BYTES || memory_room(context, bytes) < bytes) {
        return GRAPH_OK;
    }
    scope scratch = scope_open(context);
    return scope_finish(&scratch, look_up(&scratch, keep, job, &lookup, lists, saturated));
}
