/* Uses the symmetry of a dense self-join, so that the product filter multiplies about half of the
 * pairs.
 *
 * The rows join in batches, in their scattered order. A batch first searches itself, and then the
 * rows before it. In that second part each product is also tested against the earlier row's limit,
 * and may make the new row its candidate.
 *
 * Invariant: after each batch, every row so far has the best of all the others so far among its
 * keys and candidates. An earlier row has seen at least as many rows as the batch adds, so it gets
 * about `top` candidates at most, and a small buffer serves. A row whose buffer overflows is left
 * to the ordinary search. */
#include "graph/search/mirror.h"

#include "graph/search/thresholds.h"

enum {
    /* A batch searches itself without symmetry, which adds 1 / (2 * BATCHES) of all pairs. */
    BATCHES = 16,
    SPARE_SHELF = 8,   /* room for chance, on top of twice `top` */
    SCALAR_BYTES = 48, /* of a buffer: its counts, bound, limit and member */
    /* If over this share of the rows overflow, the data defeats the filter, and symmetry is moot.
     */
    MOST_OVERFLOWS_IN = 3,
    MOST_WIDTH = 1 << 20 /* the error bound of the mirrored test needs fewer columns than this */
};

typedef struct mirror_state {
    mirror_job *job;
    candidates shelf; /* the small buffers, of the rows so far */
    float *limits;
    int64_t refined; /* the rows that all small buffers had seen when they were last refined */
} mirror_state;

static int64_t shelf_capacity(const mirror_job *job) {
    return 2 * job->wanted.top + SPARE_SHELF;
}

/* The rows of a batch, or 0 if the ordinary search is better. */
static int64_t choose_batch(graph_context *context, const mirror_job *job) {
    const segment *part = job->part;
    int64_t rows = part->rows.rows;
    double terms = (double)rows * (double)part->entries;
    if (terms < part->shape.mirror_terms * (double)THRESHOLD(context, search_mirror_work) ||
        part->space.width >= MOST_WIDTH) {
        return 0;
    }
    double quick = fmin(part->shape.product_terms / (double)part->entries, INT32_MAX);
    int64_t most = max64(1, min64(part->shape.batch_queries / 2, (int64_t)quick));
    int64_t batch = round_up(divide_up(rows, max64(BATCHES, divide_up(rows, most))), PANEL_ROWS);
    int64_t key_bytes = sizeof *job->results->pairs.keys;
    int64_t bytes = rows * (shelf_capacity(job) * key_bytes + SCALAR_BYTES) +
                    batch * (job->capacity * key_bytes + SCALAR_BYTES + 4 * part->space.width);
    bool fits = memory_room(context, 2 * bytes) == 2 * bytes;
    return fits && batch < rows && batch >= 4 * job->wanted.top ? batch : 0;
}

/* Takes a batch, which has searched itself, through the rows before it. */
static graph_status search_earlier(scope *scratch, const mirror_state *state, mirror_stage *stage) {
    graph_context *context = scratch->context;
    const search_ops *steps = context->backend->search;
    dense_stage *dense = &stage->dense;
    int64_t earlier = state->shelf.buffers;
    dense_stage reversed = *dense;
    reversed.held = state->shelf;
    reversed.queries = dense->rows;
    reversed.limits = state->limits;
    TRY(steps->set_limit(context, &reversed, earlier));
    stage_plan plan = state->job->plan;
    int64_t own = round_up(dense->held.buffers, PANEL_ROWS);
    for (dense->begin = 0; dense->begin < earlier; dense->begin = dense->end) {
        dense->end =
            min64(earlier, stages_next(plan, dense->held.wanted.top, own + dense->begin) - own);
        TRY(steps->set_limit(context, dense, own));
        TRY(steps->filter_mirrored(context, stage));
        TRY(stages_refine(context, plan, dense->held, dense->held.buffers + dense->end));
    }
    return GRAPH_OK;
}

static graph_status add_batch(scope *scratch, mirror_state *state, int64_t count) {
    graph_context *context = scratch->context;
    const mirror_job *job = state->job;
    int64_t first = state->shelf.buffers;
    mirror_stage stage = {{state->shelf, .kind = FILTER_PRODUCT}, state->shelf, state->limits};
    candidates *held = &stage.dense.held;
    held->buffers = count;
    held->members += first;
    held->capacity = job->capacity;
    TRY(buffers_open(scratch, held));
    TRY(segment_stage(scratch, job->part, &stage.dense));
    TRY(stages_run_dense(scratch, stage.dense, first, first + count, job->plan));
    TRY(search_earlier(scratch, state, &stage));
    TRY(context->backend->search->shelve_buffer(context, &stage, count));
    state->shelf.buffers += count;

    /* Refining a few candidates costs as much as a few dozen, so they are left to pile up. */
    int64_t seen = first + count;
    if (seen < job->part->rows.rows && 2 * (seen + count) <= 3 * state->refined) {
        return GRAPH_OK;
    }
    state->refined = seen;
    return stages_refine(context, job->plan, state->shelf, seen);
}

static graph_status open_shelf(scope *scratch, mirror_state *state) {
    const mirror_job *job = state->job;
    const segment *part = job->part;
    int64_t rows = part->rows.rows;
    positions_job positions = {.rows = part->rows, .stride = part->stride};
    TRY(NEW(scratch, &positions.order, rows));
    TRY(scratch->context->backend->search->list_position(scratch->context, &positions, rows));
    state->shelf = (candidates){part->how,
                                job->wanted,
                                part->rows,
                                part->rows,
                                .buffers = rows,
                                .members = positions.order,
                                .capacity = shelf_capacity(job)};
    TRY(buffers_open(scratch, &state->shelf));
    state->shelf.buffers = 0;
    return NEW(scratch, &state->limits, rows);
}

/* Stops early, with fewer than all rows on the shelf, if too many overflow. */
static graph_status add_batches(mirror_state *state, int64_t batch, bool silent) {
    graph_context *context = state->job->part->memory.context;
    int64_t rows = state->job->part->rows.rows;
    tally overflows = {0};
    while (state->shelf.buffers < rows &&
           MOST_OVERFLOWS_IN * overflows.sums[0] <= state->shelf.buffers) {
        double seen = (double)state->shelf.buffers / (double)rows;
        TRY(silent ? context_poll(context) : context_progress(context, "search", seen * seen));
        scope scratch = scope_open(context);
        TRY(scope_finish(&scratch,
                         add_batch(&scratch, state, min64(batch, rows - state->shelf.buffers))));
        TRY(context->backend->search->count_overflow(context, &state->shelf, state->shelf.buffers,
                                                     &overflows));
    }
    return GRAPH_OK;
}

/* The small buffers take the place of the results' arrays until the end. */
static graph_status search_in_batches(scope *scratch, scope *keep, mirror_job *job, int64_t batch,
                                      bool silent) {
    int64_t reserved = job->results->capacity;
    TRY(results_assign(job->results, &job->results->pairs, 0));
    mirror_state state = {.job = job};
    TRY(open_shelf(scratch, &state));
    TRY(add_batches(&state, batch, silent));
    TRY(results_reserve(job->results, reserved));
    if (state.shelf.buffers < job->part->rows.rows) {
        return GRAPH_OK;
    }
    TRY(NEW(keep, &job->left, state.shelf.buffers));
    gather_job gathering = {.held = state.shelf, .overflowed = job->left};
    return results_gather(job->results, scratch, &gathering, &job->left_count);
}

graph_status mirror_search(scope *keep, mirror_job *job, bool silent) {
    graph_context *context = keep->context;
    job->left = NULL;
    job->left_count = job->part->rows.rows;
    TRY(segment_prepare(job->part, FILTER_PRODUCT));
    int64_t batch = choose_batch(context, job);
    scope scratch = scope_open(context);
    return batch > 0 ? scope_finish(&scratch, search_in_batches(&scratch, keep, job, batch, silent))
                     : GRAPH_OK;
}
