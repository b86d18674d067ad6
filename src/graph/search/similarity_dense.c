/* Computes the value of every pair, in tiles of whole result rows. Dense rows get the pair
 * function's values, mostly by pairwise.c, and sparse rows the estimates of rules/estimate.h where
 * those are precise enough. Tiles are written in place if the caller's matrix allows it. It costs
 * queries x rows. */
#include "graph/runtime/array_transfer.h"
#include "graph/search/pairwise.h"
#include "graph/search/search.h"

/* Large enough to fill a GPU, and small enough to keep a file's writer fed. */
static const int64_t TILE_BYTES = (int64_t)1 << 27;

typedef struct dense_state {
    graph_context *context;
    search job;
    int64_t segment_bytes;
    segment part; /* the last segment loaded, which is reused if it is the only one */
    pairwise_state pairwise;
    bool mirrored; /* one triangle is computed, and written to both */
    /* The tiles go to `out`, or to `receive` if that is NULL. */
    const graph_array *out;
    graph_tile_function *receive;
    void *user;
} dense_state;

static graph_status hold_segment(dense_state *state, int64_t first) {
    segment *part = &state->part;
    if (part->rows.rows > 0 && part->rows.first == first) {
        return GRAPH_OK;
    }
    scope_close(&part->memory);
    state->pairwise.packed = (struct pairwise_points){0};
    const search *job = &state->job;
    int64_t count = 0;
    TRY(segment_fit(state->context, &job->how, job->rows, first, state->segment_bytes, false,
                    &count));
    TRY(segment_load(state->context, &job->how, job->rows, first, count, part));
    return segment_prepare(part, job->how.sparse ? FILTER_POSTINGS : FILTER_EXACT);
}

static graph_status fill_dense(dense_state *state, const candidates *held, result_tile out) {
    graph_context *context = state->context;
    if (state->pairwise.method == PAIRWISE_PAIRS) {
        return context->backend->search->fill_dense(context, held, out);
    }
    pairwise_job job = {held->how, held->queries, held->rows, .out = out};
    if (state->mirrored) {
        job.mirror = (float *)state->out->data + held->rows.first * out.pitch + held->queries.first;
    }
    return rectangle_is_wanted(&job, 0, 0, job.rows.rows)
               ? pairwise_fill(&state->pairwise, &state->part, job)
               : GRAPH_OK;
}

static graph_status fill_tile(dense_state *state, scope *scratch, int64_t first, int64_t count,
                              result_tile tile) {
    graph_context *context = state->context;
    const search *job = &state->job;
    sparse_stage stage = {.held = {job->how, .buffers = count}};
    candidates *held = &stage.held;
    TRY(block_load(scratch, &job->how, job->queries, job->first_query + first, count,
                   &held->queries));
    if (job->how.sparse) {
        TRY(NEW(scratch, &stage.queries, count));
        TRY(context->backend->search->describe_query(context, &stage, count));
    }
    for (int64_t row = 0; row < job->rows->rows; row += held->rows.rows) {
        TRY(hold_segment(state, row));
        held->rows = state->part.rows;
        stage.index = state->part.index;
        stage.end = stage.index.tiles;
        result_tile part = {tile.values + row, tile.pitch};
        TRY(job->how.sparse ? context->backend->search->fill_sparse(scratch, &stage, part)
                            : fill_dense(state, held, part));
    }
    return GRAPH_OK;
}

static graph_status hand_over(const dense_state *state, int64_t first, const graph_array *tile,
                              void *on_host) {
    graph_context *context = state->context;
    if (state->out) {
        graph_array to = array_rows(state->out, first, tile->rows);
        return array_copy(context, tile, &to, "the result");
    }
    graph_array handed = *tile;
    if (on_host) {
        handed = graph_array_matrix(on_host, tile->rows, tile->cols, GRAPH_FLOAT32, GRAPH_HOST);
        TRY(array_copy(context, tile, &handed, "the result"));
    }
    graph_status status = state->receive(state->user, first, &handed);
    if (status != GRAPH_OK) {
        return FAIL(context, status, "the function that receives the tiles stopped at row %lld",
                    (long long)first);
    }
    return GRAPH_OK;
}

static bool writes_in_place(const dense_state *state) {
    const graph_array *out = state->out;
    return out && out->device == state->context->device && out->type == GRAPH_FLOAT32 &&
           (out->col_stride == 1 || out->cols <= 1);
}

/* Chooses the method, the number of rows in a tile, and the memory for a segment. */
static graph_status plan_tiles(dense_state *state, int64_t *step) {
    graph_context *context = state->context;
    const search *job = &state->job;
    search_shape shape;
    TRY(segment_shape(context, &shape));
    int64_t room = memory_room(context, 2 * SEGMENT_BYTES);
    state->pairwise.method = pairwise_choose(context, &job->how, job->query_count, job->rows, room);
    bool packs = state->pairwise.method != PAIRWISE_PAIRS;
    state->mirrored = packs && job->how.self_join && job->query_count == job->rows->rows &&
                      writes_in_place(state);
    /* Two float64 copies of the rows take twice what a search's two float32 copies do. */
    state->segment_bytes = room / (packs ? 4 : 2);
    int64_t row_bytes = block_row_bytes(context, job->queries) + (int64_t)sizeof(sparse_query);
    row_bytes += writes_in_place(state) ? 0 : job->rows->rows * (int64_t)sizeof(float);
    row_bytes += packs ? pairwise_query_bytes(job->rows) : 0;
    *step = max64(1, min64(shape.batch_queries, min64(TILE_BYTES, room / 8) / row_bytes));
    if (packs) {
        /* Each launch must end soon enough to cancel, and should have only whole patches. */
        double terms = (double)job->rows->rows * (double)job->rows->cols;
        *step = (int64_t)fmin((double)*step, PADDED_POINTS + 2 * shape.exact_terms / terms);
        *step -= *step > PADDED_POINTS ? *step % PADDED_POINTS : 0;
    }
    return GRAPH_OK;
}

static graph_status fill_tiles(dense_state *state, scope *scratch) {
    graph_context *context = state->context;
    int64_t rows = state->job.query_count;
    int64_t cols = state->job.rows->rows;
    int64_t step = 0;
    TRY(plan_tiles(state, &step));
    float *buffer = NULL;
    float *on_host = NULL;
    if (!writes_in_place(state)) {
        TRY(NEW(scratch, &buffer, min64(step, rows) * cols));
    }
    if (!state->out && context->device != GRAPH_HOST) {
        TRY(NEW_HOST(scratch, &on_host, min64(step, rows) * cols));
    }
    for (int64_t first = 0; first < rows; first += step) {
        double done = (double)first / (double)rows;
        TRY(context_progress(context, "similarity", state->mirrored ? done * (2 - done) : done));
        int64_t count = min64(step, rows - first);
        graph_array tile =
            buffer ? graph_array_matrix(buffer, count, cols, GRAPH_FLOAT32, context->device)
                   : array_rows(state->out, first, count);
        scope queries = scope_open(context);
        TRY(scope_finish(&queries, fill_tile(state, &queries, first, count,
                                             (result_tile){tile.data, tile.row_stride})));
        TRY(buffer ? hand_over(state, first, &tile, on_host) : GRAPH_OK);
    }
    return context_progress(context, "similarity", 1);
}

static graph_status check_out(graph_context *context, const search *job, const graph_array *out) {
    TRY(array_check(context, out, "out"));
    if (out->rows != job->query_count || out->cols != job->rows->rows) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "`out` is %lld x %lld; give %lld x %lld",
                    (long long)out->rows, (long long)out->cols, (long long)job->query_count,
                    (long long)job->rows->rows);
    }
    return GRAPH_OK;
}

static graph_status fill(call *frame, const graph_matrix *a, const graph_matrix *b,
                         const graph_similarity_options *options, dense_state *state) {
    if (!state->out && !state->receive) {
        return FAIL(frame->context, GRAPH_ERROR_ARGUMENT,
                    "`out` or `receive` is NULL; say where the result goes");
    }
    TRY(similarity_request(frame, a, b, options, &state->job));
    TRY(state->out ? check_out(frame->context, &state->job, state->out) : GRAPH_OK);
    return scope_finish(&state->part.memory, fill_tiles(state, &frame->scratch));
}

graph_status graph_similarity_dense(graph_context *context, const graph_matrix *a,
                                    const graph_matrix *b, const graph_similarity_options *options,
                                    const graph_array *out) {
    call frame;
    TRY(call_begin(context, &frame));
    return call_end(&frame, fill(&frame, a, b, options, &(dense_state){context, .out = out}));
}

graph_status graph_similarity_tiles(graph_context *context, const graph_matrix *a,
                                    const graph_matrix *b, const graph_similarity_options *options,
                                    graph_tile_function *receive, void *user) {
    call frame;
    TRY(call_begin(context, &frame));
    dense_state state = {context, .receive = receive, .user = user};
    return call_end(&frame, fill(&frame, a, b, options, &state));
}
