/* The k-nearest-neighbour classifier. Each listed pair is a ballot (query, class, weight).
 * Assembling the ballots into a sparse matrix sums them in a fixed order, for any k and any number
 * of classes. It costs one sort of the labels and one of the ballots. */
#include "graph/neighbors/lists.h"
#include "graph/neighbors/ops.h"
#include "graph/neighbors/thresholds.h"
#include "graph/primitives/ops.h"
#include "graph/runtime/array_transfer.h"
#include "graph/sparse/sparse_store.h"

#include <graph/classify.h>

struct graph_classification {
    scope memory;
    graph_csr probabilities; /* its arrays are in `memory` */
    int64_t *labels;
    int64_t *classes;
};

static graph_status find_classes(scope *scratch, scope *keep, const int64_t *labels, int64_t rows,
                                 int64_t **classes, int64_t *count) {
    graph_context *context = scratch->context;
    const neighbors_ops *steps = context->backend->neighbors;
    classes_job job = {.labels = labels};
    TRY(NEW(scratch, &job.keys, rows));
    TRY(steps->key_label(context, &job, rows));
    segmented_keys all = {.keys = job.keys, .count = rows, .bits = 64, .segments = 1};
    TRY(context->backend->primitives->sort_keys(scratch, &all));
    job.keys = all.keys;
    TRY(NEW_ZEROED(scratch, &job.places, rows + 1));
    TRY(steps->mark_class(context, &job, rows));
    TRY(context->backend->primitives->sum_lengths(scratch, job.places, rows, count));
    TRY(NEW(keep, classes, *count));
    job.classes = *classes;
    return steps->write_class(context, &job, rows);
}

static graph_status refuse_empty_lists(scope *scratch, const csr_view *lists) {
    graph_context *context = scratch->context;
    int64_t *offsets = NULL;
    TRY(NEW_HOST_COPY(scratch, &offsets, lists->offsets, lists->rows + 1));
    for (int64_t query = 0; query < lists->rows; query++) {
        if (offsets[query + 1] == offsets[query]) {
            return FAIL(context, GRAPH_ERROR_DATA,
                        "the list of query %lld, counting from 0, is empty, so nothing votes; "
                        "loosen the threshold, or search for the k nearest",
                        (long long)query);
        }
    }
    return GRAPH_OK;
}

static graph_status check(scope *scratch, const graph_lists *lists, const graph_array *labels,
                          graph_vote vote) {
    graph_context *context = scratch->context;
    REQUIRE(context, lists);
    TRY(store_check_device(context, lists->device));
    TRY(array_check_vector(context, labels, -1, "labels"));
    if (labels->rows != lists->view.cols) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "there are %lld labels for %lld rows; give one for each row that was searched",
                    (long long)labels->rows, (long long)lists->view.cols);
    }
    if ((unsigned)vote > GRAPH_VOTE_DISTANCE) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "there is no vote %d; give a graph_vote",
                    (int)vote);
    }
    if (vote == GRAPH_VOTE_DISTANCE && lists->metric == GRAPH_METRIC_DOT) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "a vote by distance needs distances from 0 up, which dot does not give; use "
                    "cosine, or a uniform vote");
    }
    return lists->k > 0 ? GRAPH_OK : refuse_empty_lists(scratch, &lists->view);
}

static graph_status count_votes(call *frame, vote_job *job, int64_t class_count) {
    graph_context *context = frame->context;
    const neighbors_ops *steps = context->backend->neighbors;
    coo_view *ballots = &job->ballots;
    TRY(csr_as_coo(&frame->scratch, &job->lists.view, ballots));
    ballots->cols = class_count;
    TRY(NEW(&frame->scratch, &ballots->col_indices, ballots->entries));
    TRY(NEW(&frame->scratch, &ballots->values, ballots->entries));
    TRY(steps->cast_ballot(context, job, ballots->entries));
    TRY(csr_assemble(&frame->result, ballots, (assembly){.drop_zeros = true}, &job->votes));
    TRY(NEW(&frame->result, &job->winners, ballots->rows));
    return steps->elect_class(context, job, ballots->rows);
}

static graph_status classify(call *frame, const graph_lists *lists, const graph_array *labels,
                             graph_vote vote) {
    TRY(check(&frame->scratch, lists, labels, vote));
    graph_classification *result = NULL;
    TRY(NEW_RESULT(frame, &result));
    vote_job job = {.lists = lists_valued(lists), .by_distance = vote == GRAPH_VOTE_DISTANCE};
    TRY(array_import(&frame->scratch, labels, GRAPH_INT64, true, "labels", &job.labels));
    int64_t class_count = 0;
    scope sorting = scope_open(frame->context);
    TRY(scope_finish(&sorting, find_classes(&sorting, &frame->result, job.labels, labels->rows,
                                            &result->classes, &class_count)));
    job.classes = result->classes;
    TRY(count_votes(frame, &job, class_count));
    result->labels = job.winners;
    result->probabilities.view = job.votes;
    result->probabilities.device = lists->device;
    return GRAPH_OK;
}

graph_status graph_classify(graph_context *context, const graph_lists *lists,
                            const graph_array *labels, graph_vote vote,
                            graph_classification **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, classify(&frame, lists, labels, vote));
}

void graph_classification_destroy(graph_classification *classification) {
    if (classification) {
        scope_close(&classification->memory);
    }
}

graph_array graph_classification_labels(const graph_classification *classification) {
    const graph_csr *votes = graph_classification_probabilities(classification);
    return votes ? array_view(classification->labels, votes->view.rows, GRAPH_INT64, votes->device)
                 : (graph_array){0};
}

graph_array graph_classification_classes(const graph_classification *classification) {
    const graph_csr *votes = graph_classification_probabilities(classification);
    return votes ? array_view(classification->classes, votes->view.cols, GRAPH_INT64, votes->device)
                 : (graph_array){0};
}

const graph_csr *graph_classification_probabilities(const graph_classification *classification) {
    return classification ? &classification->probabilities : NULL;
}

static graph_status copy_probabilities(call *frame, const graph_classification *classification,
                                       int64_t first_query, const graph_array *out) {
    graph_context *context = frame->context;
    REQUIRE(context, classification);
    TRY(csr_check(context, &classification->probabilities));
    TRY(array_check(context, out, "out"));
    spread_job job = {.probabilities = classification->probabilities.view};
    int64_t cols = job.probabilities.cols;
    if (out->cols != cols || first_query < 0 || first_query > job.probabilities.rows - out->rows) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "`out` is %lld x %lld from query %lld; there are %lld queries and %lld classes",
                    (long long)out->rows, (long long)out->cols, (long long)first_query,
                    (long long)job.probabilities.rows, (long long)cols);
    }
    int64_t step = divide_up(THRESHOLD(context, probability_elements), max64(cols, 1));
    for (int64_t row = 0; row < out->rows; row += step) {
        TRY(context_poll(context));
        graph_array to = array_rows(out, row, min64(step, out->rows - row));
        job.first_row = first_query + row;
        TRY(NEW_ZEROED(&frame->scratch, &job.tile, to.rows * cols));
        TRY(context->backend->neighbors->spread_probabilities(context, &job, to.rows));
        graph_array tile =
            graph_array_matrix(job.tile, to.rows, cols, GRAPH_FLOAT32, context->device);
        TRY(array_copy(context, &tile, &to, "probabilities"));
        scope_free(&frame->scratch, job.tile);
    }
    return GRAPH_OK;
}

graph_status graph_classification_copy_probabilities(graph_context *context,
                                                     const graph_classification *classification,
                                                     int64_t first_query, const graph_array *out) {
    call frame;
    TRY(call_begin(context, &frame));
    return call_end(&frame, copy_probabilities(&frame, classification, first_query, out));
}
