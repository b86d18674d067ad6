/* Builds the validation requests for similarity and nearest neighbours, and samples what to check.
 * It reads the options without the search's code, so that a search that misreads one is caught. */
#include "graph/runtime/array_transfer.h"
#include "graph/sparse/matrix_state.h"
#include "graph/validate/request.h"

#include <float.h>
#include <math.h>

_Static_assert((int)GRAPH_METRIC_TANIMOTO == REFERENCE_TANIMOTO &&
                   (int)GRAPH_METRIC_HAVERSINE_RADIANS == REFERENCE_HAVERSINE_RADIANS,
               "the reference numbers the metrics as the library does");

/* A call's arguments. Each topic uses only some of them. */
typedef struct call_args {
    reference_topic topic;
    const graph_matrix *a;
    const graph_matrix *b;
    const graph_csr *graph;
    const graph_similarity_options *options;
    const graph_knn_options *knn_options;
    int64_t k;
    const double *radius; /* NULL if each list has k rows */
    int64_t first_row;
    claimed_csr result;
    const graph_array *a_rows;
    const graph_array *b_rows;
    const graph_array *values; /* of a tile, or of pairs */
    int64_t sample;
    uint64_t seed;
} call_args;

/* Samples the first and the last of `count` items, and one from each equal stratum between them. */
static graph_status pick_sample(scope *scratch, const call_args *given, int64_t count,
                                reference_search *search) {
    if (given->sample < 0) {
        return FAIL(scratch->context, GRAPH_ERROR_ARGUMENT,
                    "`sample` is %lld; give the number to check, or 0 for all",
                    (long long)given->sample);
    }
    int64_t samples = given->sample == 0 ? count : min64(given->sample, count);
    search->samples = samples;
    TRY(NEW_HOST(scratch, &search->sample, samples));
    uint64_t state = given->seed;
    int64_t next = 0;
    for (int64_t at = 0; at < samples - 1; at++) {
        int64_t stratum = at == 0 ? 1 : (count - 1 - next) / (samples - 1 - at);
        /* Knuth's MMIX generator, whose high bits are the good ones. */
        state = state * 6364136223846793005U + 1442695040888963407U;
        search->sample[at] = next + (int64_t)(state >> 24) % stratum;
        next += stratum;
    }
    if (samples > 0) {
        search->sample[samples - 1] = count - 1;
    }
    return GRAPH_OK;
}

static graph_status read_metric(graph_context *context, int32_t metric, double p,
                                reference_search *search) {
    if (metric < 0 || metric > GRAPH_METRIC_HAVERSINE_RADIANS) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "there is no metric %d; give a graph_metric",
                    metric);
    }
    if (metric == GRAPH_METRIC_MINKOWSKI && !(p >= 1)) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "`p` is %g; minkowski needs at least 1", p);
    }
    if (metric >= GRAPH_METRIC_HAVERSINE && search->a.cols != 2) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "the rows have %lld columns; haversine takes two, latitude and longitude",
                    (long long)search->a.cols);
    }
    search->metric = (reference_metric)metric;
    search->p = p;
    return GRAPH_OK;
}

/* In a search, a value below float32's normal range counts as its nearest float32. */
static graph_status fetch_rows(scope *scratch, const graph_matrix *matrix, const char *name,
                               reference_matrix *out) {
    TRY(request_fetch_rows(scratch, matrix, name, out));
    for (int64_t at = 0; out->dense && at < out->entries; at++) {
        out->dense[at] = fabs(out->dense[at]) < FLT_MIN ? (float)out->dense[at] : out->dense[at];
    }
    return GRAPH_OK;
}

static graph_status fetch_matrices(scope *scratch, const call_args *given,
                                   reference_search *search) {
    search->self_join = !given->b;
    if (given->graph && !given->a) {
        TRY(request_fetch_csr(scratch, given->graph, &search->a));
    } else {
        TRY(fetch_rows(scratch, given->a, given->topic == REFERENCE_NEIGHBORS ? "rows" : "a",
                       &search->a));
    }
    search->b = search->a;
    search->row_count = search->a.rows;
    if (given->b) {
        TRY(fetch_rows(scratch, given->b, "b", &search->b));
    }
    if (search->a.cols != search->b.cols) {
        return FAIL(scratch->context, GRAPH_ERROR_ARGUMENT,
                    "the matrices have %lld and %lld columns; give both the same",
                    (long long)search->a.cols, (long long)search->b.cols);
    }
    return GRAPH_OK;
}

static graph_status check_distributions(graph_context *context, const reference_matrix *matrix) {
    for (int64_t row = 0; row < matrix->rows; row++) {
        int64_t first = matrix->offsets ? matrix->offsets[row] : row * matrix->cols;
        int64_t end = matrix->offsets ? matrix->offsets[row + 1] : first + matrix->cols;
        bool positive = false;
        bool negative = false;
        for (int64_t entry = first; entry < end; entry++) {
            double value = matrix->dense ? matrix->dense[entry] : value_at(matrix->values, entry);
            positive |= value > 0;
            negative |= value < 0;
        }
        if (negative || !positive) {
            return FAIL(context, GRAPH_ERROR_DATA,
                        "row %lld is empty or has a negative value, so it is no distribution; "
                        "drop the row, or choose another metric",
                        (long long)row);
        }
    }
    return GRAPH_OK;
}

static graph_status fetch_weights(scope *scratch, const graph_array *weights,
                                  reference_search *search) {
    reference_metric metric = search->metric;
    bool allowed = metric != REFERENCE_DOT && metric != REFERENCE_OVERLAP &&
                   metric != REFERENCE_TANIMOTO && metric < REFERENCE_HELLINGER;
    TRY(request_fetch(scratch, weights, search->a.cols, GRAPH_FLOAT64, "feature_weights",
                      &search->weights));
    double total = 0;
    for (int64_t col = 0; col < search->a.cols; col++) {
        allowed &= search->weights[col] >= 0;
        total += search->weights[col];
    }
    if (!allowed || total == 0 || !isfinite(total)) {
        return FAIL(scratch->context, GRAPH_ERROR_ARGUMENT,
                    "no search takes these `feature_weights`; give finite ones, none negative and "
                    "not all 0, to a metric that has weights");
    }
    return GRAPH_OK;
}

static graph_status refuse_share(graph_context *context, const graph_share *share) {
    if (share) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "validation takes no `share`; leave it out, and give all rows");
    }
    return GRAPH_OK;
}

static graph_status read_knn_options(scope *scratch, const call_args *given,
                                     reference_search *search) {
    graph_context *context = scratch->context;
    graph_knn_options options = {.metric = GRAPH_METRIC_EUCLIDEAN, .p = 2};
    TRY(sized_struct_read(context, given->knn_options, &options, sizeof options));
    TRY(read_metric(context, options.metric, options.p, search));
    TRY(refuse_share(context, options.share));
    search->distance = true;
    search->top = given->k;
    search->recall = given->radius ? 0 : options.recall;
    search->threshold = given->radius ? *given->radius : NAN;
    search->include_self = search->self_join && options.include_self;
    int64_t available = search->b.rows - (search->self_join && !search->include_self);
    if (given->radius && (isnan(*given->radius) || given->k < 0)) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "`radius` is %g and `k` is %lld; give a number, and a k from 0 up",
                    *given->radius, (long long)given->k);
    }
    if (!given->radius && (given->k < 1 || given->k > available)) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "`k` is %lld; give 1 to %lld",
                    (long long)given->k, (long long)available);
    }
    return options.feature_weights ? fetch_weights(scratch, options.feature_weights, search)
                                   : GRAPH_OK;
}

/* Narrows the result to `count` of its rows from `first`. */
static graph_status take_range(graph_context *context, int64_t first, int64_t count,
                               reference_search *search) {
    if (first < 0 || count < 0 || count > search->row_count - first) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "%lld rows from row %lld do not lie among %lld; give a range that does",
                    (long long)count, (long long)first, (long long)search->row_count);
    }
    search->first_row += first;
    search->row_count = count;
    return GRAPH_OK;
}

static graph_status read_support(graph_context *context, const graph_similarity_options *options,
                                 reference_topic topic, reference_search *search) {
    search->min_shared = options->min_shared;
    search->shrink = options->shrink;
    bool allowed = topic == REFERENCE_SIMILARITY_LISTS && search->metric <= REFERENCE_TANIMOTO &&
                   !search->distance && search->min_shared >= 0 && search->shrink >= 0 &&
                   search->shrink <= FLT_MAX;
    if (!allowed && (search->min_shared != 0 || search->shrink != 0)) {
        return FAIL(
            context, GRAPH_ERROR_ARGUMENT,
            "no search takes this `min_shared` and `shrink`; give finite numbers from 0 up, "
            "and only for lists of similarities");
    }
    return GRAPH_OK;
}

static graph_status read_similarity_options(graph_context *context, const call_args *given,
                                            reference_search *search) {
    graph_similarity_options options = {.p = 2, .row_count = -1, .threshold = NAN};
    TRY(sized_struct_read(context, given->options, &options, sizeof options));
    TRY(read_metric(context, options.metric, options.p, search));
    search->distance = options.distance != 0;
    bool to_end = options.row_count == -1 && options.first_row >= 0;
    TRY(take_range(context, options.first_row,
                   to_end ? search->a.rows - options.first_row : options.row_count, search));
    TRY(read_support(context, &options, given->topic, search));
    if (given->topic != REFERENCE_SIMILARITY_LISTS) {
        return GRAPH_OK;
    }
    TRY(refuse_share(context, options.share));
    search->top = options.top;
    search->threshold = options.threshold;
    search->upper = options.upper != 0;
    bool whole = search->row_count == search->a.rows;
    if (options.top < 0 || (search->upper && (!search->self_join || (options.top && !whole)))) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "no search takes these options; give no negative `top`, and `upper` only to a "
                    "self-join, which with `top` must be of all rows");
    }
    return GRAPH_OK;
}

static graph_status fetch_tile(scope *scratch, const call_args *given, reference_search *search) {
    graph_context *context = scratch->context;
    const graph_array *tile = given->values;
    TRY(array_check(context, tile, "tile"));
    if (tile->cols != search->b.rows) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "`tile` has %lld columns; give whole rows, of %lld", (long long)tile->cols,
                    (long long)search->b.rows);
    }
    TRY(take_range(context, given->first_row, tile->rows, search));
    TRY(pick_sample(scratch, given, tile->rows, search));
    TRY(NEW_HOST(scratch, &search->values, search->samples * tile->cols));
    graph_array host =
        graph_array_matrix(search->values, search->samples, tile->cols, GRAPH_FLOAT32, GRAPH_HOST);
    for (int64_t at = 0; at < search->samples; at++) {
        graph_array from = array_rows(tile, search->sample[at], 1);
        graph_array to = array_rows(&host, at, 1);
        TRY(array_copy(context, &from, &to, "tile"));
    }
    return GRAPH_OK;
}

static graph_status fetch_pairs(scope *scratch, const call_args *given, reference_search *search) {
    TRY(request_fetch(scratch, given->a_rows, -1, GRAPH_INT64, "a_rows", &search->a_rows));
    int64_t count = given->a_rows->rows;
    TRY(request_fetch(scratch, given->b_rows, count, GRAPH_INT64, "b_rows", &search->b_rows));
    int32_t *in_range = NULL;
    TRY(store_import_indices(scratch, given->a_rows, search->a.rows, true, "a_rows", &in_range));
    TRY(store_import_indices(scratch, given->b_rows, search->b.rows, true, "b_rows", &in_range));
    TRY(request_fetch(scratch, given->values, count, GRAPH_FLOAT32, "values", &search->values));
    return pick_sample(scratch, given, count, search);
}

static graph_status fetch_edges(scope *scratch, const call_args *given, reference_request *out) {
    TRY(request_fetch_csr(scratch, given->graph, &out->input));
    if (out->search.a.rows != out->input.rows) {
        return FAIL(scratch->context, GRAPH_ERROR_ARGUMENT,
                    "`features` has %lld rows; give one for each of the %lld vertices",
                    (long long)out->search.a.rows, (long long)out->input.rows);
    }
    return pick_sample(scratch, given, out->input.entries, &out->search);
}

static graph_status fetch_result(scope *scratch, const call_args *given, reference_request *out) {
    switch (given->topic) {
    case REFERENCE_SIMILARITY_DENSE:
        return fetch_tile(scratch, given, &out->search);
    case REFERENCE_SIMILARITY_PAIRS:
        return fetch_pairs(scratch, given, &out->search);
    case REFERENCE_SIMILARITY_EDGES:
        TRY(fetch_edges(scratch, given, out));
        break;
    default:
        TRY(pick_sample(scratch, given, out->search.row_count, &out->search));
    }
    return request_fetch_csr_arrays(scratch, given->result, &out->result);
}

static graph_status read_request(scope *scratch, const void *args, reference_request *out) {
    graph_context *context = scratch->context;
    const call_args *given = args;
    reference_search *search = &out->search;
    out->topic = given->topic;
    if (given->topic == REFERENCE_SIMILARITY_EDGES) {
        TRY(csr_check_graph(context, given->graph));
    }
    TRY(fetch_matrices(scratch, given, search));
    TRY(given->topic == REFERENCE_NEIGHBORS ? read_knn_options(scratch, given, search)
                                            : read_similarity_options(context, given, search));
    if (search->metric == REFERENCE_HELLINGER || search->metric == REFERENCE_JENSENSHANNON) {
        TRY(check_distributions(context, &search->a));
        TRY(check_distributions(context, &search->b));
    }
    return fetch_result(scratch, given, out);
}

graph_status graph_validate_knn(graph_context *context, const graph_matrix *rows,
                                const graph_matrix *queries, int64_t k,
                                const graph_knn_options *options, const graph_array *offsets,
                                const graph_array *indices, const graph_array *values,
                                int64_t sample, uint64_t seed, graph_validation *report) {
    call_args given = {REFERENCE_NEIGHBORS,
                       .a = rows && queries ? queries : rows,
                       .b = queries ? rows : NULL,
                       .knn_options = options,
                       .k = k,
                       .result = {offsets, indices, values},
                       .sample = sample,
                       .seed = seed};
    return request_validate(context, read_request, &given, report);
}

graph_status graph_validate_radius_search(graph_context *context, const graph_matrix *rows,
                                          const graph_matrix *queries, double radius, int64_t k,
                                          const graph_knn_options *options,
                                          const graph_array *offsets, const graph_array *indices,
                                          const graph_array *values, int64_t sample, uint64_t seed,
                                          graph_validation *report) {
    call_args given = {REFERENCE_NEIGHBORS,
                       .a = rows && queries ? queries : rows,
                       .b = queries ? rows : NULL,
                       .knn_options = options,
                       .k = k,
                       .radius = &radius,
                       .result = {offsets, indices, values},
                       .sample = sample,
                       .seed = seed};
    return request_validate(context, read_request, &given, report);
}

graph_status graph_validate_similarity_lists(graph_context *context, const graph_matrix *a,
                                             const graph_matrix *b,
                                             const graph_similarity_options *options,
                                             const graph_array *offsets, const graph_array *indices,
                                             const graph_array *values, int64_t sample,
                                             uint64_t seed, graph_validation *report) {
    call_args given = {
        REFERENCE_SIMILARITY_LISTS,           .a = a,           .b = b,      .options = options,
        .result = {offsets, indices, values}, .sample = sample, .seed = seed};
    return request_validate(context, read_request, &given, report);
}

graph_status graph_validate_similarity_dense(graph_context *context, const graph_matrix *a,
                                             const graph_matrix *b,
                                             const graph_similarity_options *options,
                                             int64_t first_row, const graph_array *tile,
                                             int64_t sample, uint64_t seed,
                                             graph_validation *report) {
    call_args given = {
        REFERENCE_SIMILARITY_DENSE, .a = a,         .b = b,           .options = options,
        .first_row = first_row,     .values = tile, .sample = sample, .seed = seed};
    return request_validate(context, read_request, &given, report);
}

graph_status graph_validate_similarity_pairs(graph_context *context, const graph_matrix *a,
                                             const graph_matrix *b,
                                             const graph_similarity_options *options,
                                             const graph_array *a_rows, const graph_array *b_rows,
                                             const graph_array *values, int64_t sample,
                                             uint64_t seed, graph_validation *report) {
    call_args given = {REFERENCE_SIMILARITY_PAIRS, .a = a,           .b = b,
                       .options = options,         .a_rows = a_rows, .b_rows = b_rows,
                       .values = values,           .sample = sample, .seed = seed};
    return request_validate(context, read_request, &given, report);
}

graph_status graph_validate_similarity_edges(graph_context *context, const graph_csr *graph,
                                             const graph_matrix *features,
                                             const graph_similarity_options *options,
                                             const graph_array *offsets, const graph_array *indices,
                                             const graph_array *values, int64_t sample,
                                             uint64_t seed, graph_validation *report) {
    call_args given = {
        REFERENCE_SIMILARITY_EDGES,           .a = features,    .graph = graph, .options = options,
        .result = {offsets, indices, values}, .sample = sample, .seed = seed};
    return request_validate(context, read_request, &given, report);
}
