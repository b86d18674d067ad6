/* Recognises rows on which the filters of their form, dense or sparse, only lose time.
 *
 * Rows that are nearly all zeros, such as one-hot rows, tie with most others, and no dense filter
 * can reject a tie. The postings filter knows which rows share no column with a query, and ranks
 * those by index without reading them. It is used where it provably gives the same bytes.
 *
 * Sparse rows that are well filled, as images in svmlight files are, cost the postings filter far
 * more than a dense filter. They are copied to dense rows, again only where the bytes are the same.
 *
 * With few rows or few queries, packing the rows costs more than the pair function does. */
#include "graph/search/shortcuts.h"

#include "graph/search/thresholds.h"

enum {
    /* Narrower rows have so few distinct values that dropping duplicates removes the ties. */
    LEAST_SPARSE_COLUMNS = 32,
    /* Rows count as sparse if none has more than this many entries, or than a quarter of its width.
     */
    MOST_SPARSE_ENTRIES = 1024,
    /* This many rows are surveyed first, which is all that it takes to recognise most dense data.
     */
    FIRST_SURVEYED_ROWS = 16,
    /* On a CPU, packing a row takes about as long as this many pairs do, and a row of the sample
     * whose medians centre the points as long as the second. */
    PACKING_PAIRS = 8,
    MEDIAN_PAIRS = 32,
    /* One shared column costs the postings filter as much as this many columns cost the product
     * filter, and as the second number cost a direct filter. */
    PRODUCT_COLUMNS = 40,
    DIRECT_COLUMNS = 12,
    /* Dense copies may take only one part in this many of the memory that is left. */
    COPY_PARTS = 8
};

static const int64_t SURVEYED_BYTES = (int64_t)1 << 28;

static graph_status survey_block(scope *scratch, const graph_matrix *matrix, int64_t first,
                                 int64_t count, survey_job *job) {
    graph_context *context = scratch->context;
    const comparison plain = {.metric = GRAPH_METRIC_EUCLIDEAN, .term = TERM_SQUARE};
    TRY(block_load(scratch, &plain, matrix, first, count, &job->block));
    return context->backend->search->survey_row(context, job, count);
}

static graph_status survey_rows(graph_context *context, const graph_matrix *matrix, int64_t rows,
                                survey_job *job) {
    int64_t step =
        max64(1, memory_room(context, SURVEYED_BYTES) / 2 / block_row_bytes(context, matrix));
    for (int64_t first = 0; first < rows; first += step) {
        scope scratch = scope_open(context);
        TRY(scope_finish(&scratch,
                         survey_block(&scratch, matrix, first, min64(step, rows - first), job)));
    }
    return GRAPH_OK;
}

/* Whether two rows that share no column get the same float32 from disjoint_sums as from adding
 * their terms in the order of the columns. Every other pair is summed alike by both searches. */
static bool order_is_immaterial(const comparison *how, const survey_totals *found) {
    bool single = found->most_entries <= 1;
    int64_t value_bits = found->highest_bit + found->lowest_bit - 2 * (int64_t)EXPONENT_OFFSET + 1;
    int64_t sum_bits = (how->term == TERM_SQUARE ? 2 : 1) * value_bits;
    switch (how->term) {
    case TERM_POWER:
        return single && !how->weights;
    case TERM_SQUARE:
    case TERM_ABSOLUTE:
        return single ||
               (!how->weights && sum_bits + bits_for(2 * found->most_entries) <= DBL_MANT_DIG);
    case TERM_CANBERRA:
    case TERM_UNEQUAL:
        return single || !how->weights;
    case TERM_PRODUCT:
    case TERM_ROOTS:
    case TERM_ENTROPY:
    case TERM_BRAY:
    case TERM_LARGEST:
        /* The value is a maximum, or a constant that is far from where float32's rounding turns. */
        return true;
    default:
        return false;
    }
}

static graph_status survey(scope *scratch, const search *job, bool *sparse) {
    graph_context *context = scratch->context;
    const device_ops *device = context->backend->device;
    int64_t rows = job->rows->rows;
    int64_t cols = job->rows->cols;
    survey_job plan = {.entry_limit = min64(MOST_SPARSE_ENTRIES, cols / 4),
                       .pairs = (double)rows * (double)job->queries->rows};
    survey_totals found;
    TRY(NEW_ZEROED(scratch, &plan.totals, 1));
    TRY(survey_rows(context, job->rows, min64(rows, FIRST_SURVEYED_ROWS), &plan));
    TRY(device->copy(context, &found, plan.totals, sizeof found));
    if (found.most_entries > plan.entry_limit || !order_is_immaterial(&job->how, &found)) {
        return GRAPH_OK;
    }
    TRY(NEW_ZEROED(scratch, &plan.counts, cols));
    plan.row_counts = plan.query_counts = plan.counts;
    TRY(survey_rows(context, job->rows, rows, &plan));
    if (job->queries != job->rows) {
        TRY(NEW_ZEROED(scratch, &plan.counts, cols));
        plan.query_counts = plan.counts;
        TRY(survey_rows(context, job->queries, job->queries->rows, &plan));
    }
    TRY(context->backend->search->survey_column(context, &plan, cols));
    TRY(device->copy(context, &found, plan.totals, sizeof found));
    /* Up to one shared column a pair, postings cost no more than a product does. */
    *sparse = found.most_entries <= plan.entry_limit && found.shared <= SHARED_STEPS &&
              order_is_immaterial(&job->how, &found);
    return GRAPH_OK;
}

graph_status shortcut_sparse_rows(graph_context *context, search *job) {
    int64_t least = THRESHOLD(context, survey_least_queries) * context->backend->device->row_lanes;
    if (job->how.sparse || job->ivf || job->top == 0 || job->query_count <= least ||
        job->rows->rows == 0 || job->rows->cols < LEAST_SPARSE_COLUMNS ||
        job->rows->needs_float64 || job->queries->needs_float64 ||
        THRESHOLD(context, search_skipped_filters) > 0) {
        return GRAPH_OK;
    }
    scope scratch = scope_open(context);
    TRY(scope_finish(&scratch, survey(&scratch, job, &job->how.sparse)));
    job->prepared = job->how.sparse ? NULL : job->prepared;
    return GRAPH_OK;
}

/* The share of a sparse matrix's values that are stored. */
static double density(const graph_matrix *matrix) {
    return (double)matrix->csr->view.entries / fmax(1, (double)matrix->rows * (double)matrix->cols);
}

static bool dense_copies_pay(graph_context *context, const search *job) {
    const graph_matrix *rows = job->rows->csr ? job->rows : job->queries;
    const graph_matrix *queries = job->queries->csr ? job->queries : rows;
    double gain = has_transform(&job->how) ? PRODUCT_COLUMNS : DIRECT_COLUMNS;
    if (!rows->csr || gain * density(rows) * density(queries) < 1) {
        return false;
    }
    int64_t values = (rows->rows + (queries == rows ? 0 : queries->rows)) * rows->cols;
    int64_t bytes = COPY_PARTS * values * (int64_t)sizeof(float);
    return memory_room(context, bytes) >= bytes;
}

/* The forms differ only in pairs that share no column, and two rows over half full share one. */
static graph_status check_forms_agree(scope *scratch, const search *job, bool *agree) {
    graph_context *context = scratch->context;
    survey_job plan = {.entry_limit = INT64_MAX};
    survey_totals found;
    TRY(NEW_ZEROED(scratch, &plan.totals, 1));
    TRY(survey_rows(context, job->rows, job->rows->rows, &plan));
    if (job->queries != job->rows) {
        TRY(survey_rows(context, job->queries, job->queries->rows, &plan));
    }
    TRY(context->backend->device->copy(context, &found, plan.totals, sizeof found));
    bool all_share =
        job->how.weights ? found.most_zeros == 0 : 2 * found.most_zeros < job->rows->cols;
    *agree = all_share || order_is_immaterial(&job->how, &found);
    return GRAPH_OK;
}

static graph_status spread(scope *keep, const graph_matrix **matrix) {
    graph_context *context = keep->context;
    if (!(*matrix)->csr) {
        return GRAPH_OK;
    }
    spread_job job = {(*matrix)->csr->view, .lanes = context->backend->device->row_lanes};
    csr_view view = {job.sparse.rows, job.sparse.cols,
                     .entries = job.sparse.rows * job.sparse.cols};
    graph_matrix *copy = NULL;
    TRY(NEW_HOST(keep, &copy, 1));
    TRY(NEW_ZEROED(keep, &view.values, view.entries));
    *copy = (graph_matrix){.rows = view.rows, .cols = view.cols, .device = context->device};
    matrix_fill(copy, view);
    *matrix = copy;
    job.dense = view.values;
    return context->backend->search->spread_row(context, &job, view.rows * job.lanes);
}

graph_status shortcut_dense_rows(scope *keep, search *job) {
    graph_context *context = keep->context;
    if (!job->how.sparse || job->how.term == TERM_BOTH || job->support.least > 0 ||
        job->rows->needs_float64 || job->queries->needs_float64 ||
        job->query_count < THRESHOLD(context, spread_least_queries) ||
        !dense_copies_pay(context, job)) {
        return GRAPH_OK;
    }
    bool agree = false;
    scope scratch = scope_open(context);
    TRY(scope_finish(&scratch, check_forms_agree(&scratch, job, &agree)));
    if (!agree) {
        return GRAPH_OK;
    }
    bool is_one_matrix = job->queries == job->rows;
    job->how.sparse = false;
    job->prepared = NULL;
    TRY(spread(keep, &job->rows));
    job->queries = is_one_matrix ? job->rows : job->queries;
    return spread(keep, &job->queries);
}

bool shortcut_skips_filters(const graph_context *context, const search *job) {
    double rows = (double)job->rows->rows;
    double queries = (double)job->query_count;
    if (job->how.sparse || job->ivf) {
        return false;
    }
    if (job->top > 0 && isnan(job->threshold) && !job->shard.earlier && rows <= PANEL_ROWS) {
        return true; /* the first stage takes every row without a filter */
    }
    bool is_large = rows * (double)job->rows->cols >= (double)THRESHOLD(context, unpacked_values);
    double packed = queries + (job->prepared ? 0 : rows);
    double sampled = job->prepared || !has_transform(&job->how) ? 0 : fmin(rows, SAMPLED_ROWS);
    double unfiltered = job->top > 0 ? fmin(rows, PANEL_ROWS) * queries : 0;
    bool takes_logarithms = job->how.term == TERM_POWER || job->how.term == TERM_ENTROPY;
    return context->device == GRAPH_HOST && is_large && !takes_logarithms &&
           rows * queries <= PACKING_PAIRS * packed + MEDIAN_PAIRS * sampled + unfiltered;
}
