/* Searches dense rows that are divided among the ranks of a team. A rank keeps its queries, and
 * searches its own shard first. It then receives the other shards a block at a time, and searches
 * each as shard.c describes, so the lists are those of one process. An IVF search chooses each
 * query's probes once, and finds a block's IVF lists in the index of the whole matrix. */
#include "graph/search/search.h"

#include "graph/runtime/array_transfer.h"

enum {
    /* With fewer ranks than this, each shard is sent in several blocks, so that no rank holds all
     * the rows at once. */
    LEAST_BLOCKS = 8
};

typedef struct shard_form {
    int64_t cols;
    int64_t needs_float64;
} shard_form;

graph_status team_divide_rows(scope *keep, const graph_team *team, const graph_matrix *matrix,
                              const char *name, graph_matrix *out) {
    graph_context *context = keep->context;
    row_division *division = NULL;
    TRY(matrix_check(context, matrix, name));
    TRY(NEW_HOST(keep, &division, 1));
    TRY(team_import(context, team, &division->team));
    if (matrix->csr) {
        return FAIL(context, GRAPH_ERROR_UNSUPPORTED,
                    "`%s` are sparse, and a team searches only dense rows; search each shard with "
                    "graph_knn and a `share`",
                    name);
    }
    *out = *matrix;
    out->division = division;
    shard_form own = {matrix->cols, matrix->needs_float64};
    shard_form *forms = NULL;
    TRY(team_collect(keep, &division->team, &own, sizeof own, (void *)&forms));
    for (int64_t rank = 0; rank < division->team.ranks; rank++) {
        if (forms[rank].cols != forms[0].cols) {
            return FAIL(context, GRAPH_ERROR_DATA,
                        "`%s` have %lld columns on rank 0 and %lld on rank %lld; give all ranks "
                        "shards of one matrix",
                        name, (long long)forms[0].cols, (long long)forms[rank].cols,
                        (long long)rank);
        }
        out->needs_float64 |= forms[rank].needs_float64;
    }
    TRY(team_starts(keep, &division->team, matrix->rows, &division->starts));
    if (matrix_all_rows(out) > INT32_MAX) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "the shards of `%s` have %lld rows in all; give at most 2^31 - 1", name,
                    (long long)matrix_all_rows(out));
    }
    return GRAPH_OK;
}

typedef struct team_search {
    const search *whole;
    search of_block;  /* the same search, for the rows of one block */
    scope memory;     /* of the lists so far */
    graph_lists best; /* those lists, as the next block's `earlier` */
    int64_t blocks_per_shard;
} team_search;

typedef struct row_range {
    int64_t first; /* in the whole matrix */
    int64_t count;
} row_range;

static row_range block_of_rank(const team_search *state, int64_t rank, int64_t block) {
    const int64_t *starts = state->whole->rows->division->starts;
    int64_t rows = starts[rank + 1] - starts[rank];
    int64_t first = rows * block / state->blocks_per_shard;
    return (row_range){starts[rank] + first, rows * (block + 1) / state->blocks_per_shard - first};
}

static graph_status search_block(team_search *state, graph_matrix rows, int64_t first_row) {
    search job = state->of_block;
    rows.division = NULL;
    job.rows = &rows;
    job.queries = job.how.self_join ? &rows : job.queries;
    job.shard.first_row = first_row;
    ivf_index ivf;
    if (job.ivf) {
        ivf = *job.ivf;
        ivf.assignments += first_row;
        job.ivf = &ivf;
    }
    scope earlier = state->memory;
    csr_view lists = {0};
    state->memory = scope_open(earlier.context);
    TRY(scope_finish(&earlier, search_lists(&state->memory, &job, &lists)));
    state->best.view = lists;
    return GRAPH_OK;
}

/* Sends a block to rank - distance, and searches the one received from rank + distance. */
static graph_status swap_and_search(scope *scratch, team_search *state, int64_t distance,
                                    int64_t block) {
    const graph_matrix *own = state->whole->rows;
    const graph_team *team = matrix_team(own);
    graph_type type = matrix_value_type(own);
    int64_t row_bytes = own->cols * (int64_t)graph_type_size(type);
    row_range leaving = block_of_rank(state, team->rank, block);
    row_range coming = block_of_rank(state, (team->rank + distance) % team->ranks, block);
    graph_array rows =
        array_rows(&own->dense, leaving.first - matrix_first_row(own), leaving.count);
    graph_parcel sent = {.bytes = leaving.count * row_bytes};
    graph_parcel received = {.bytes = coming.count * row_bytes};
    TRY(array_export(scratch, &rows, type, "rows", &sent.data));
    TRY(scope_new_host(scratch, &received.data, received.bytes, 1));
    TRY(team_shift(scratch->context, team, distance, sent, received));
    scope_free(scratch, sent.data);
    graph_matrix theirs = *own;
    theirs.rows = coming.count;
    theirs.dense = graph_array_matrix(received.data, theirs.rows, theirs.cols, type, GRAPH_HOST);
    return theirs.rows > 0 ? search_block(state, theirs, coming.first) : GRAPH_OK;
}

static graph_status report_progress(const team_search *state, double shards_done) {
    graph_context *context = state->memory.context;
    double ranks = (double)matrix_team(state->whole->rows)->ranks;
    return state->whole->silent ? GRAPH_OK
                                : context_progress(context, "search", shards_done / ranks);
}

static graph_status search_all_shards(scope *scratch, team_search *state) {
    const search *whole = state->whole;
    search *of_block = &state->of_block;
    TRY(report_progress(state, 0));
    if (whole->ivf) {
        TRY(probes_choose_all(scratch, whole->ivf, whole->queries, whole->top - whole->include_self,
                              &of_block->probes));
    }
    TRY(search_block(state, *whole->rows, matrix_first_row(whole->rows)));
    /* The other shards do not hold the queries, and each list already has its own row. */
    of_block->how.self_join = of_block->include_self = false;
    of_block->shard.earlier = &state->best;
    int64_t blocks = state->blocks_per_shard * (matrix_team(whole->rows)->ranks - 1);
    for (int64_t at = 0; at < blocks; at++) {
        TRY(report_progress(state, 1 + (double)at / (double)state->blocks_per_shard));
        scope transfer = scope_open(scratch->context);
        TRY(scope_finish(&transfer,
                         swap_and_search(&transfer, state, 1 + at / state->blocks_per_shard,
                                         at % state->blocks_per_shard)));
    }
    return report_progress(state, 1 + (double)blocks / (double)state->blocks_per_shard);
}

graph_status team_search_lists(scope *keep, const search *job, csr_view *lists) {
    team_search state = {
        job, *job, scope_open(keep->context),
        .best = {.include_self = job->include_self, .first_row = matrix_first_row(job->rows)},
        .blocks_per_shard = divide_up(LEAST_BLOCKS, matrix_team(job->rows)->ranks)};
    state.of_block.silent = true;
    state.of_block.shard =
        (graph_share){sizeof(graph_share), .all_rows = matrix_all_rows(job->rows)};
    scope scratch = scope_open(keep->context);
    graph_status status = scope_finish(&scratch, search_all_shards(&scratch, &state));
    scope_move_all(&state.memory, keep);
    *lists = state.best.view;
    return status;
}
