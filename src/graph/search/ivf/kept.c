/* An index that keeps its IVF lists, and a calibration for queries that it has not seen.
 *
 * The sample is of the rows themselves, each left out of its own list. A fixed number of probes
 * that suits them would fail queries that lie elsewhere, such as between the clusters, since those
 * are about as near to many centres. So what is calibrated is the reach: a query probes every list
 * whose centre is within that ratio of its nearest centre's squared distance. An unusual query then
 * probes more lists. One that fills the whole table of probes is saturated, and if many are, the
 * search is left to the methods that need no earlier calibration.
 *
 * A result depends on the rows, the queries and the options, and not on what fitted the memory. */
#include "graph/search/ivf/kept.h"

#include "graph/search/ivf/calibration.h"
#include "graph/search/thresholds.h"

enum {
    /* With fewer rows, an exact query takes about as long as choosing its probes. */
    FEWEST_KEPT_ROWS = 1 << 13,
    /* This sample serves every later query, so it is larger than that of one search. */
    KEPT_SAMPLE = 3 * FEWEST_SAMPLED,
    /* A recall that needs a larger sample is so high that probes would save little. */
    MOST_KEPT_SAMPLE = 1 << 14,
    MOST_REACH = 64 * REACH_UNIT,
    /* A saturated query still finds most neighbours, so one in this many may be saturated. */
    QUERIES_PER_SATURATED = 16
};

static const uint32_t *keys_of(const calibration *state, int64_t query) {
    return state->keys + query * (state->rules.probes.count + 1);
}

/* Drops the sampled rows that are part of a centre, since no new query is so near to one. */
static void drop_trained_rows(calibration *state, uint64_t seed) {
    row_sample trained = ivf_last_sample(state->job.rows, state->ivf.count, seed);
    int64_t pitch = state->rules.probes.count + 1;
    int64_t top = state->rules.top;
    int64_t kept = 0;
    for (int64_t query = 0; query < state->sample.count; query++) {
        int64_t row = sampled_row(&state->sample, query);
        int64_t stratum = ((row + 1) * trained.count - 1) / trained.rows;
        if (sampled_row(&trained, stratum) != row) {
            memmove(state->keys + kept * pitch, keys_of(state, query),
                    (size_t)pitch * sizeof *state->keys);
            memmove(state->ranks + kept * top, state->ranks + query * top,
                    (size_t)top * sizeof *state->ranks);
            kept++;
        }
    }
    state->sample.count = kept;
}

/* Replaces each neighbour's rank by the largest reach that misses it. The first of a list stands
 * for the sampled row itself, which is never missed. */
static void turn_ranks_into_reaches(const calibration *state) {
    for (int64_t query = 0; query < state->sample.count; query++) {
        const uint32_t *keys = keys_of(state, query);
        int32_t *ranks = state->ranks + query * state->rules.top;
        ranks[0] = 0;
        for (int64_t at = 1; at < state->rules.top; at++) {
            bool probed = ranks[at] < state->rules.probes.count;
            int64_t reach = probed ? reach_of_key(keys[0], keys[ranks[at]]) : INT32_MAX;
            ranks[at] = (int32_t)min64(reach - 1, MOST_REACH);
        }
    }
}

static void price_choice(const calibration *state, const int64_t *sizes, probe_choice *choice) {
    int64_t crowded = crowded_size(state);
    int64_t probes = 0;
    int64_t cost = 0;
    for (int64_t query = 0; query < state->sample.count; query++) {
        const uint32_t *keys = keys_of(state, query);
        uint32_t limit = key_within_reach(keys[0], choice->reach);
        for (int64_t rank = 0; rank < state->rules.probes.count && keys[rank] <= limit; rank++) {
            cost += probe_cost(sizes[keyed_ivf_list(keys[rank])], crowded);
            probes++;
        }
    }
    choice->probes = (double)probes / (double)state->sample.count;
    choice->cost =
        (double)(CENTRE_COST * state->ivf.count) + (double)cost / (double)state->sample.count;
}

static graph_status choose_reaches(scope *scratch, const calibration *state, kept_ivf *kept) {
    graph_context *context = scratch->context;
    int64_t *sizes = NULL;
    TRY(NEW_HOST_COPY(scratch, &sizes, state->ivf.sizes, state->ivf.count));
    turn_ranks_into_reaches(state);
    for (int64_t top = 1; top <= state->others; top++) {
        probe_choice *choice = &kept->choices[top];
        choice->reach = fewest_probes(state, top, REACH_UNIT - 1, MOST_REACH, &choice->missed);
        price_choice(state, sizes, choice);
        if (choice->cost >= (double)state->job.rows->rows &&
            !THRESHOLD(context, recall_at_any_cost)) {
            choice->reach = 0;
        }
        TRY(context_poll(context));
    }
    return GRAPH_OK;
}

/* The rows as the index holds them, which spares a second copy of rows that are on the host. */
static graph_status find_resident_rows(scope *scratch, const search *job, graph_matrix *rows) {
    if (!job->prepared) {
        return matrix_make_resident(scratch, job->rows, rows);
    }
    const row_block *block = &job->prepared->rows;
    *rows = (graph_matrix){
        .rows = block->rows, .cols = block->cols, .device = scratch->context->device};
    matrix_fill(rows, (csr_view){block->rows, block->cols, .values = block->values,
                                 .doubles = block->doubles});
    return GRAPH_OK;
}

static graph_status build_lists(scope *scratch, scope *keep, calibration state, uint64_t seed,
                                kept_ivf *kept) {
    graph_matrix rows;
    TRY(find_resident_rows(scratch, &state.job, &rows));
    state.job.rows = state.job.queries = &rows;
    TRY(ivf_build(keep, &rows, seed, &state.ivf));
    state.by_reach = true;
    TRY(calibrate(scratch, &state));
    drop_trained_rows(&state, seed);
    kept->ivf = state.ivf;
    kept->most_probes = state.rules.probes.count;
    return choose_reaches(scratch, &state, kept);
}

/* As the index itself does, this takes up to half of the memory that is left. */
static graph_status arrange_rows(scope *keep, const segment *whole, kept_ivf *kept) {
    enum {
        VALUE_BYTES = sizeof(float) + sizeof(int8_t),
        ROW_BYTES = 128
    };
    int64_t wanted = 2 * (VALUE_BYTES * whole->entries + ROW_BYTES * whole->rows.rows);
    if (memory_room(keep->context, wanted) < wanted) {
        return GRAPH_OK;
    }
    segment *part = &kept->arranged;
    *part = (segment){.memory = scope_open(keep->context),
                      .how = whole->how,
                      .shape = whole->shape,
                      .rows = whole->rows,
                      .entries = whole->entries,
                      .stride = whole->stride,
                      .space = whole->space};
    graph_status status = probes_arrange_rows(&kept->ivf, part);
    status = status == GRAPH_OK ? segment_prepare(part, FILTER_PRODUCT) : status;
    scope_move_all(&part->memory, keep);
    TRY(status);
    return lookup_prepare(keep, kept);
}

graph_status kept_build(scope *keep, search job, double recall, uint64_t seed,
                        const kept_ivf **out) {
    graph_context *context = keep->context;
    int64_t rows = job.rows->rows;
    int64_t ivf_lists = count_ivf_lists(rows, 1);
    if (recall == 0 || recall == 1 || ivf_lists == 0 ||
        (rows < FEWEST_KEPT_ROWS && !THRESHOLD(context, recall_at_any_cost))) {
        return GRAPH_OK;
    }
    /* Up to this k, graph_knn would make the same lists. */
    job.top = min64(MOST_KEPT_TOP, rows / (2 * ivf_lists) - 1);
    calibration state = calibration_begin(&job, recall, seed, KEPT_SAMPLE);
    if (!can_probe(context, &state) || state.sample.count > MOST_KEPT_SAMPLE) {
        return GRAPH_OK;
    }
    kept_ivf *kept = NULL;
    TRY(NEW_HOST(keep, &kept, 1));
    memset(kept, 0, sizeof *kept);
    *out = kept;
    scope scratch = scope_open(context);
    TRY(scope_finish(&scratch, build_lists(&scratch, keep, state, seed, kept)));
    return job.prepared ? arrange_rows(keep, job.prepared, kept) : GRAPH_OK;
}

static graph_status probe(scope *memory, search job, csr_view *lists, int64_t *saturated) {
    graph_context *context = memory->context;
    const kept_ivf *kept = job.kept;
    job.ivf = &kept->ivf;
    job.prepared = kept_segment(kept);
    job.probes = (probe_table){.count = kept->most_probes, .reach = kept->choices[job.top].reach};
    TRY(lookup_lists(memory, &job, lists, saturated));
    if (lists->offsets) {
        return GRAPH_OK;
    }
    TRY(NEW_ZEROED(memory, &job.probes.saturated, 1));
    TRY(search_lists(memory, &job, lists));
    TRY(context->backend->device->copy(context, saturated, job.probes.saturated,
                                       sizeof *saturated));
    scope_free(memory, job.probes.saturated);
    return GRAPH_OK;
}

static graph_status search_if_covered(call *frame, scope *memory, const search *job,
                                      graph_lists **out) {
    csr_view lists = {0};
    int64_t saturated = 0;
    TRY(probe(memory, *job, &lists, &saturated));
    if (saturated * QUERIES_PER_SATURATED > job->query_count) {
        return GRAPH_OK;
    }
    TRY(search_new_lists(frame, job, out));
    (*out)->view = lists;
    (*out)->missed = job->kept->choices[job->top].missed;
    scope_move_all(memory, &frame->result);
    return GRAPH_OK;
}

graph_status kept_search(call *frame, const search *job, graph_lists **out) {
    *out = NULL;
    scope memory = scope_open(frame->context);
    return scope_finish(&memory, search_if_covered(frame, &memory, job, out));
}
