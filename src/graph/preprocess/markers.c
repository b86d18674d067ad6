/* graph_markers_find: sums each community's values and ranks on the device (rules/markers.h), and
 * ranks its features on the host (marker_ranking.c). A batch has as many communities as have room
 * for their sums, which is usually all of them, and costs one sort of the non-zeros. */
#include "graph/preprocess/markers_state.h"
#include "graph/preprocess/prepare.h"
#include "graph/preprocess/thresholds.h"
#include "graph/primitives/ops.h"
#include "graph/runtime/array_transfer.h"

/* The logarithm of a row's total cannot exceed this, since its values are in float32's range. */
static const double LARGEST_LOG = 128;

void graph_markers_options_init(graph_markers_options *options, size_t size) {
    graph_markers_options defaults = {0};
    sized_struct_write(options, size, &defaults, sizeof defaults);
}

static graph_status read_options(graph_context *context, const graph_markers_options *given,
                                 int64_t communities, graph_markers_options *options) {
    TRY(sized_struct_read(context, given, options, sizeof *options));
    if ((uint32_t)options->test > GRAPH_MARKERS_WELCH ||
        (uint32_t)options->input > GRAPH_MARKERS_LOGS) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "`test` is %d and `input` is %d; give a graph_marker_test and a "
                    "graph_marker_input",
                    options->test, options->input);
    }
    if (communities < 0 || communities > INT32_MAX || options->top < 0) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "`communities` is %lld and `top` is %lld; give 0 or more of each, and fewer "
                    "than 2^31 communities",
                    (long long)communities, (long long)options->top);
    }
    return GRAPH_OK;
}

static graph_status count_members(scope *scratch, const graph_array *labels, int64_t communities,
                                  marker_batch *batch) {
    int32_t *on_host = NULL;
    int64_t *sizes = NULL;
    TRY(array_export(scratch, labels, GRAPH_INT32, "labels", &on_host));
    TRY(NEW_HOST(scratch, &sizes, communities));
    memset(sizes, 0, (size_t)communities * sizeof *sizes);
    for (int64_t row = 0; row < labels->rows; row++) {
        if (on_host[row] >= communities) {
            return FAIL(scratch->context, GRAPH_ERROR_DATA,
                        "row %lld has the label %d, and there are %lld communities; number them "
                        "from 0",
                        (long long)row, on_host[row], (long long)communities);
        }
        if (on_host[row] >= 0) {
            sizes[on_host[row]]++;
            batch->rows++;
        }
    }
    batch->sizes = sizes;
    return GRAPH_OK;
}

static graph_status allocate_table(scope *keep, const marker_batch *batch, graph_markers *markers) {
    int64_t communities = markers->community_count;
    TRY(NEW_HOST(keep, &markers->offsets, communities + 1));
    markers->offsets[0] = 0;
    for (int64_t at = 0; at < communities; at++) {
        bool has_both_sides = batch->sizes[at] > 0 && batch->sizes[at] < batch->rows;
        markers->offsets[at + 1] = markers->offsets[at] + (has_both_sides ? markers->listed : 0);
    }
    int64_t rows = markers->offsets[communities];
    TRY(NEW_HOST(keep, &markers->communities, rows));
    TRY(NEW_HOST(keep, &markers->features, rows));
    for (int figure = 0; figure < MARKER_FIGURES; figure++) {
        TRY(NEW_HOST(keep, &markers->figures[figure], rows));
    }
    TRY(NEW_HOST(keep, &markers->higher, communities * MARKER_EXTREMES));
    TRY(NEW_HOST(keep, &markers->lower, communities * MARKER_EXTREMES));
    for (int64_t at = 0; at < communities * MARKER_EXTREMES; at++) {
        markers->higher[at] = markers->lower[at] = (graph_contrast){.column = -1};
    }
    return GRAPH_OK;
}

/* Finds where each column's keys go, and its largest value. Scaling the rows refuses negative
 * values, so it is done for logarithms too. */
static graph_status survey_columns(scope *scratch, graph_marker_input input, markers_job *job) {
    graph_context *context = scratch->context;
    const preprocess_ops *steps = context->backend->preprocess;
    int64_t cols = job->matrix.cols;
    counts_job counts = {.matrix = job->matrix, .labels = job->labels};
    TRY(scale_rows(scratch, NULL, &counts));
    job->factors = input == GRAPH_MARKERS_LOGS ? NULL : counts.factors;
    TRY(NEW_ZEROED(scratch, &job->has_fraction, 1));
    TRY(NEW_ZEROED(scratch, &job->offsets, cols + 1));
    TRY(NEW_ZEROED(scratch, &job->largest, cols));
    TRY(NEW(scratch, &job->peaks, cols));
    TRY(steps->survey_marker_row(context, job, job->matrix.rows * job->lanes));
    TRY(steps->find_marker_peak(context, job, cols));
    return context->backend->primitives->sum_lengths(scratch, job->offsets, cols, &job->key_count);
}

static graph_status check_values(graph_context *context, graph_marker_input input,
                                 const markers_job *job, const double *peaks) {
    int64_t has_fraction = 0;
    TRY(context->backend->device->copy(context, &has_fraction, job->has_fraction,
                                       sizeof has_fraction));
    if (has_fraction && input == GRAPH_MARKERS_WHOLE_COUNTS) {
        return FAIL(context, GRAPH_ERROR_DATA,
                    "some values are not whole numbers, so they may be normalised already; choose "
                    "the input `counts` to normalise them, or `logs` if log1p has been taken");
    }
    for (int64_t col = 0; col < job->matrix.cols; col++) {
        if (peaks[col] > LARGEST_LOG) {
            return FAIL(context, GRAPH_ERROR_DATA,
                        "column %lld has the value %g, counting from 0, which is too large for the "
                        "logarithm of a count; choose the input `counts`",
                        (long long)col, peaks[col]);
        }
    }
    return GRAPH_OK;
}

/* A batch has four stages: listing the keys, sorting them, summing them, and ranking. */
static graph_status report_stage(graph_context *context, const marker_batch *batch, int stage,
                                 const graph_markers *markers) {
    double done = (double)batch->first_community + (double)batch->groups * stage / 4;
    return context_progress(context, "markers", done / (double)markers->community_count);
}

static graph_status test_batch(scope *scratch, markers_job job, marker_batch batch,
                               graph_markers *markers) {
    graph_context *context = scratch->context;
    const preprocess_ops *steps = context->backend->preprocess;
    int64_t cols = job.matrix.cols;
    job.first_community = batch.first_community;
    job.groups = batch.groups;
    job.group_bits = bits_for(job.groups + 1);
    TRY(NEW_ZEROED(scratch, &job.filled, cols));
    TRY(NEW_ZEROED(scratch, &job.sums, (job.groups + 1) * cols));
    TRY(NEW(scratch, &job.keys, job.key_count));
    TRY(steps->list_marker_keys(context, &job, job.matrix.rows * job.lanes));
    TRY(report_stage(context, &batch, 1, markers));
    if (job.sums_ranks && job.key_count > 0) {
        int bits = bits_for(cols) + MARKER_VALUE_BITS + job.group_bits;
        segmented_keys list = {job.keys, job.key_count, bits, cols, job.offsets};
        TRY(context->backend->primitives->sort_keys(scratch, &list));
        job.keys = list.keys;
    }
    TRY(report_stage(context, &batch, 2, markers));
    TRY(steps->sum_marker_keys(context, &job, divide_up(job.key_count, MARKER_SPAN)));
    TRY(NEW_HOST_COPY(scratch, &batch.sums, job.sums, (job.groups + 1) * cols));
    TRY(report_stage(context, &batch, 3, markers));
    TRY(rank_markers(scratch, &batch, markers));
    return report_stage(context, &batch, 4, markers);
}

static graph_status test_communities(scope *scratch, graph_marker_input input, markers_job job,
                                     marker_batch batch, graph_markers *markers) {
    graph_context *context = scratch->context;
    int64_t communities = markers->community_count;
    double *peaks = NULL;
    TRY(context_progress(context, "markers", 0));
    TRY(survey_columns(scratch, input, &job));
    TRY(NEW_HOST_COPY(scratch, &peaks, job.peaks, job.matrix.cols));
    TRY(check_values(context, input, &job, peaks));
    batch.peaks = peaks;
    batch.one = job.one = two_to_the(61 - bits_for(batch.rows + 1));
    /* The limit on the sums also keeps a key's column and group within its 33 spare bits. */
    int64_t step = divide_up(THRESHOLD(context, contrast_sums), job.matrix.cols);
    for (; batch.first_community < communities; batch.first_community += step) {
        batch.groups = min64(step, communities - batch.first_community);
        scope own = scope_open(context);
        TRY(scope_finish(&own, test_batch(&own, job, batch, markers)));
    }
    return GRAPH_OK;
}

static graph_status find_markers(call *frame, const graph_matrix *matrix, const graph_array *labels,
                                 int64_t communities, const graph_markers_options *given) {
    graph_context *context = frame->context;
    scope *scratch = &frame->scratch;
    graph_markers_options options = {0};
    TRY(matrix_check(context, matrix, "matrix"));
    TRY(array_check_vector(context, labels, matrix->rows, "labels"));
    TRY(read_options(context, given, communities, &options));
    marker_batch batch = {0};
    TRY(count_members(scratch, labels, communities, &batch));
    graph_markers *markers = NULL;
    TRY(NEW_RESULT(frame, &markers));
    markers->test = (graph_marker_test)options.test;
    markers->community_count = communities;
    markers->feature_count = matrix->cols;
    markers->listed = options.top > 0 ? min64(options.top, matrix->cols) : matrix->cols;
    TRY(allocate_table(&frame->result, &batch, markers));
    if (markers->offsets[communities] == 0) {
        return GRAPH_OK;
    }
    markers_job job = {.lanes = context->backend->device->row_lanes,
                       .sums_ranks = options.test == GRAPH_MARKERS_WILCOXON};
    TRY(prepare_view(scratch, matrix, true, &job.matrix));
    TRY(array_import(scratch, labels, GRAPH_INT32, true, "labels", (void *)&job.labels));
    return test_communities(scratch, (graph_marker_input)options.input, job, batch, markers);
}

graph_status graph_markers_find(graph_context *context, const graph_matrix *matrix,
                                const graph_array *labels, int64_t communities,
                                const graph_markers_options *options, graph_markers **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, find_markers(&frame, matrix, labels, communities, options));
}

void graph_markers_destroy(graph_markers *markers) {
    if (markers) {
        scope_close(&markers->memory);
    }
}

int64_t graph_markers_community_count(const graph_markers *markers) {
    return markers ? markers->community_count : 0;
}

int64_t graph_markers_feature_count(const graph_markers *markers) {
    return markers ? markers->feature_count : 0;
}

static graph_array column_view(const graph_markers *markers, const void *data, graph_type type) {
    return array_view(data, markers ? markers->offsets[markers->community_count] : 0, type,
                      GRAPH_HOST);
}

static graph_array figure_view(const graph_markers *markers, marker_figure figure) {
    return column_view(markers, markers ? markers->figures[figure] : NULL, GRAPH_FLOAT64);
}

graph_array graph_markers_communities(const graph_markers *markers) {
    return column_view(markers, markers ? markers->communities : NULL, GRAPH_INT32);
}

graph_array graph_markers_features(const graph_markers *markers) {
    return column_view(markers, markers ? markers->features : NULL, GRAPH_INT32);
}

graph_array graph_markers_scores(const graph_markers *markers) {
    return figure_view(markers, MARKER_SCORE);
}

graph_array graph_markers_fold_changes(const graph_markers *markers) {
    return figure_view(markers, MARKER_FOLD_CHANGE);
}

graph_array graph_markers_shares_in(const graph_markers *markers) {
    return figure_view(markers, MARKER_SHARE_IN);
}

graph_array graph_markers_shares_out(const graph_markers *markers) {
    return figure_view(markers, MARKER_SHARE_OUT);
}

graph_array graph_markers_p_adjusted(const graph_markers *markers) {
    return figure_view(markers, MARKER_P_ADJUSTED);
}
