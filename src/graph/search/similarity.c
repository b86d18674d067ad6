/* The similarity calls that give lists, the values of given pairs, and the values of edges. */
#include "graph/runtime/array_transfer.h"
#include "graph/search/search.h"
#include "graph/search/sets/sets.h"

static const graph_similarity_options DEFAULTS = {.size = sizeof DEFAULTS,
                                                  .metric = GRAPH_METRIC_COSINE,
                                                  .p = 2,
                                                  .row_count = -1,
                                                  .threshold = NAN,
                                                  .initialized = 1};

void graph_similarity_options_init(graph_similarity_options *options, size_t size) {
    sized_struct_write(options, size, &DEFAULTS, sizeof DEFAULTS);
}

static graph_status take_range(graph_context *context, const graph_similarity_options *options,
                               search *job) {
    int64_t rows = job->queries->rows;
    int64_t first = options->first_row;
    if (first < 0 || first > rows || options->row_count < -1 || options->row_count > rows - first) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "the range has %lld rows from row %lld, and the matrix has %lld; give a range "
                    "inside it",
                    (long long)options->row_count, (long long)first, (long long)rows);
    }
    job->first_query = first;
    job->query_count = options->row_count < 0 ? rows - first : options->row_count;
    return GRAPH_OK;
}

static graph_status take_support(graph_context *context, const graph_similarity_options *options,
                                 search *job) {
    if (options->min_shared == 0 && options->shrink == 0) {
        return GRAPH_OK;
    }
    if (options->min_shared < 0 || !(options->shrink >= 0 && options->shrink <= FLT_MAX)) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "`min_shared` is %lld and `shrink` is %g; give each a finite number from 0 up",
                    (long long)options->min_shared, options->shrink);
    }
    if (!job->how.similarities) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "`min_shared` and `shrink` are for similarities, and these are distances; "
                    "choose a metric such as cosine, without `distance`");
    }
    if (options->share) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "`min_shared` and `shrink` need all rows; leave them out, or `share`");
    }
    job->support = (support_options){max64(1, options->min_shared), options->shrink};
    job->how.sparse = job->shared_only = true;
    return GRAPH_OK;
}

static graph_status read_request(call *frame, const graph_matrix *a, const graph_matrix *b,
                                 const graph_similarity_options *options, search *job) {
    graph_context *context = frame->context;
    graph_similarity_options ours = DEFAULTS;
    TRY(sized_struct_read(context, options, &ours, sizeof ours));
    REQUIRE_CHOSEN(context, ours, row_count, graph_similarity_options_init);
    REQUIRE_CHOSEN(context, ours, threshold, graph_similarity_options_init);
    if (ours.metric == GRAPH_METRIC_MINKOWSKI) {
        REQUIRE_CHOSEN(context, ours, p, graph_similarity_options_init);
    }
    TRY(matrix_check(context, a, "a"));
    TRY(b ? matrix_check(context, b, "b") : GRAPH_OK);
    *job = (search){.metric = (graph_metric)ours.metric,
                    .rows = b ? b : a,
                    .queries = a,
                    .top = ours.top,
                    .threshold = ours.threshold,
                    .upper = ours.upper != 0};
    TRY(comparison_begin(&frame->scratch, job->metric, ours.p, NULL, a->cols, &job->how));
    TRY(comparison_fit(context, &job->how, a, b));
    job->how.similarities = is_similarity(job->metric) && !ours.distance;
    job->shared_only = is_similarity(job->metric) && job->top > 0;
    TRY(take_support(context, &ours, job));
    TRY(take_range(context, &ours, job));
    TRY(shard_take(context, ours.share, job));
    TRY(comparison_check_rows(context, &job->how, a, "a"));
    return comparison_check_rows(context, &job->how, b, "b");
}

graph_status similarity_request(call *frame, const graph_matrix *a, const graph_matrix *b,
                                const graph_similarity_options *options, search *job) {
    TRY(read_request(frame, a, b, options, job));
    if (job->support.least > 0) {
        return FAIL(frame->context, GRAPH_ERROR_ARGUMENT,
                    "`min_shared` and `shrink` are only for lists; leave them out");
    }
    return GRAPH_OK;
}

static graph_status refuse_range(graph_context *context, const search *job, const char *what) {
    if (job->query_count != job->queries->rows) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "%s take no range of rows; leave it out", what);
    }
    return GRAPH_OK;
}

/* Counts the columns that each listed pair shares. */
static graph_status count_supports(call *frame, const search *job, graph_lists *lists) {
    graph_context *context = frame->context;
    scope *scratch = &frame->scratch;
    int64_t count = lists->view.entries;
    coo_view ends;
    TRY(csr_as_coo(scratch, &lists->view, &ends));
    support_job counting = {
        .pairs = {as_sets(), .a_rows = ends.row_indices, .b_rows = ends.col_indices, .stride = 1}};
    pairs_job *pairs = &counting.pairs;
    TRY(NEW(scratch, &pairs->values, count));
    TRY(NEW(&frame->result, &lists->supports, count));
    TRY(block_load(scratch, &pairs->how, job->rows, 0, job->rows->rows, &pairs->b));
    pairs->a = pairs->b;
    if (job->queries != job->rows || job->query_count != job->rows->rows) {
        TRY(block_load(scratch, &pairs->how, job->queries, job->first_query, job->query_count,
                       &pairs->a));
    }
    TRY(count > 0 ? partners_compare(scratch, pairs, count, false) : GRAPH_OK);
    counting.supports = lists->supports;
    return context->backend->search->write_support(context, &counting, count);
}

static graph_status list(call *frame, const graph_matrix *a, const graph_matrix *b,
                         const graph_similarity_options *options) {
    graph_context *context = frame->context;
    search job;
    TRY(read_request(frame, a, b, options, &job));
    if (job.top < 0 || (job.top == 0 && isnan(job.threshold))) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "`top` is %lld; give a `top` above 0, a `threshold`, or both",
                    (long long)job.top);
    }
    if (job.upper && b && !job.shard.earlier) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "`upper` is for a self-join; leave it out, or the second matrix");
    }
    TRY(job.upper && job.top > 0 ? refuse_range(context, &job, "`top` and `upper` together")
                                 : GRAPH_OK);
    graph_lists *lists = NULL;
    TRY(search_run(frame, &job, &lists));
    return job.support.least > 0 ? count_supports(frame, &job, lists) : GRAPH_OK;
}

graph_status graph_similarity_lists(graph_context *context, const graph_matrix *a,
                                    const graph_matrix *b, const graph_similarity_options *options,
                                    graph_lists **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, list(&frame, a, b, options));
}

/* Fills the values of `pairs`, whose rows are set. `are_entries` is partners_compare's. */
static graph_status compare_pairs(scope *scratch, const search *job, pairs_job *pairs,
                                  int64_t count, bool are_entries) {
    graph_context *context = scratch->context;
    TRY(refuse_range(context, job, "pairs and edges"));
    pairs->how = job->how;
    pairs->stride = 1;
    TRY(block_load(scratch, &job->how, job->queries, 0, job->queries->rows, &pairs->a));
    pairs->b = pairs->a;
    if (job->rows != job->queries) {
        TRY(block_load(scratch, &job->how, job->rows, 0, job->rows->rows, &pairs->b));
    }
    return partners_compare(scratch, pairs, count, are_entries);
}

static graph_status write_pairs(call *frame, const search *job, const graph_array *a_rows,
                                const graph_array *b_rows, const graph_array *out) {
    graph_context *context = frame->context;
    scope *scratch = &frame->scratch;
    TRY(array_check_vector(context, a_rows, -1, "a_rows"));
    int64_t count = a_rows->rows;
    TRY(array_check_vector(context, b_rows, count, "b_rows"));
    TRY(array_check_vector(context, out, count, "out"));
    pairs_job pairs = {0};
    TRY(store_import_indices(scratch, a_rows, job->queries->rows, true, "a_rows", &pairs.a_rows));
    TRY(store_import_indices(scratch, b_rows, job->rows->rows, true, "b_rows", &pairs.b_rows));
    TRY(NEW(scratch, &pairs.values, count));
    TRY(compare_pairs(scratch, job, &pairs, count, false));
    graph_array values = graph_array_vector(pairs.values, count, GRAPH_FLOAT32, context->device);
    return array_copy(context, &values, out, "the result");
}

graph_status graph_similarity_pairs(graph_context *context, const graph_matrix *a,
                                    const graph_matrix *b, const graph_similarity_options *options,
                                    const graph_array *a_rows, const graph_array *b_rows,
                                    const graph_array *out) {
    call frame;
    TRY(call_begin(context, &frame));
    search job;
    graph_status status = similarity_request(&frame, a, b, options, &job);
    return call_end(&frame,
                    status == GRAPH_OK ? write_pairs(&frame, &job, a_rows, b_rows, out) : status);
}

static graph_status weigh_edges(call *frame, const graph_csr *graph, const graph_matrix *features,
                                const graph_similarity_options *options) {
    graph_context *context = frame->context;
    TRY(csr_check_graph(context, graph));
    csr_view edges = graph->view;
    graph_matrix own = {
        .rows = edges.rows, .cols = edges.cols, .device = graph->device, .csr = graph};
    search job;
    TRY(similarity_request(frame, features ? features : &own, NULL, options, &job));
    if (job.rows->rows != edges.rows) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "the graph has %lld vertices and the features %lld rows; give a row for each",
                    (long long)edges.rows, (long long)job.rows->rows);
    }
    graph_csr *result = NULL;
    TRY(csr_new(frame, &result));
    result->holds_distances = !job.how.similarities;
    result->view = edges;
    result->view.values = NULL;
    graph_array offsets = graph_csr_offsets(graph);
    TRY(array_import(&frame->result, &offsets, GRAPH_INT64, false, "graph", &result->view.offsets));
    TRY(csr_copy_entries(&frame->result, &result->view));
    TRY(NEW(&frame->result, &result->view.values, edges.entries));
    coo_view ends;
    TRY(csr_as_coo(&frame->scratch, &edges, &ends));
    pairs_job pairs = {
        .a_rows = ends.row_indices, .b_rows = ends.col_indices, .values = result->view.values};
    return compare_pairs(&frame->scratch, &job, &pairs, edges.entries, job.rows->csr == graph);
}

graph_status graph_similarity_edges(graph_context *context, const graph_csr *graph,
                                    const graph_matrix *features,
                                    const graph_similarity_options *options, graph_csr **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, weigh_edges(&frame, graph, features, options));
}
