#include "search/question.h"

#include "support/verdicts.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* No value of these tests, so it shows what a call did not write, or wrote past its end. */
static const float GUARD = -12345.5F;

/* A question as the library takes it. */
typedef struct arguments {
    const graph_matrix *a;
    const graph_matrix *b;
    const graph_matrix *searched; /* kNN's rows and queries */
    const graph_matrix *queries;
    int64_t rows; /* the result's shape */
    int64_t cols;
    graph_similarity_options options;
    graph_knn_options knn;
    graph_array weights;
    graph_array a_rows;
    graph_array b_rows;
} arguments;

bool metric_takes_weights(graph_metric metric) {
    return metric != GRAPH_METRIC_DOT && metric != GRAPH_METRIC_OVERLAP &&
           metric != GRAPH_METRIC_TANIMOTO && metric < GRAPH_METRIC_HELLINGER;
}

const char *question_describe(const question *asked) {
    static const char *const kinds[] = {"kNN",   "index", "lists", "matrix", "matrix on the host",
                                        "tiles", "pairs", "edges"};
    static char words[200];
    snprintf(words, sizeof words, "%s %s, k %lld, threshold %.9g, from row %lld%s%s%s%s",
             graph_metric_name(asked->metric), kinds[asked->kind], (long long)asked->k,
             asked->limited ? asked->threshold : NAN, (long long)asked->first_row,
             asked->upper ? ", upper" : "", asked->distance ? ", distance" : "",
             asked->include_self ? ", with self" : "", asked->weighted ? ", weighted" : "");
    return words;
}

static void choose_pairs(arguments *given) {
    int64_t count = given->cols > 0 ? 2 * given->rows : 0;
    int64_t *a_rows = host_new(count, sizeof *a_rows);
    int32_t *b_rows = host_new(count, sizeof *b_rows);
    for (int64_t at = 0; at < count; at++) {
        a_rows[at] = at / 2;
        b_rows[at] = (int32_t)((at % 2 ? given->cols - 1 + at / 2 * 5 : at / 2) % given->cols);
    }
    given->a_rows = graph_array_vector(a_rows, count, GRAPH_INT64, GRAPH_HOST);
    given->b_rows = graph_array_vector(b_rows, count, GRAPH_INT32, GRAPH_HOST);
}

static void choose_weights(const question *asked, arguments *given) {
    int64_t cols = graph_matrix_cols(given->a);
    float *weights = host_new(cols, sizeof *weights);
    for (int64_t col = 0; col < cols; col++) {
        weights[col] =
            asked->weights ? asked->weights[col] : (float)((col + 1) % 5 * (col % 7 + 1)) / 8;
    }
    given->weights = graph_array_vector(weights, cols, GRAPH_FLOAT32, GRAPH_HOST);
    given->knn.feature_weights = &given->weights;
}

static void arguments_fill(const question *asked, const graph_matrix *a, const graph_matrix *b,
                           arguments *given) {
    *given = (arguments){a, b, .searched = b ? b : a, .queries = b ? a : NULL};
    given->rows = asked->row_count ? asked->row_count : graph_matrix_rows(a) - asked->first_row;
    given->cols = graph_matrix_rows(given->searched);
    graph_similarity_options *options = &given->options;
    graph_similarity_options_init(options, sizeof *options);
    graph_knn_options_init(&given->knn, sizeof given->knn);
    options->metric = given->knn.metric = (int32_t)asked->metric;
    options->p = given->knn.p = asked->p == 0 ? 3 : asked->p;
    options->distance = asked->distance;
    options->first_row = asked->first_row;
    options->row_count = asked->row_count ? asked->row_count : -1;
    options->top = asked->kind == LISTS ? asked->k : 0;
    options->threshold = asked->limited ? asked->threshold : NAN;
    options->upper = asked->upper;
    options->min_shared = asked->min_shared;
    options->shrink = asked->shrink;
    given->knn.recall = asked->recall;
    given->knn.seed = asked->seed;
    given->knn.include_self = asked->include_self;
    if (asked->weighted) {
        choose_weights(asked, given);
    }
    if (asked->kind >= PAIRS) {
        choose_pairs(given);
    }
}

static void arguments_free(arguments *given) {
    free(given->weights.data);
    free(given->a_rows.data);
    free(given->b_rows.data);
}

static answer answer_of_arrays(graph_context *context, csr_arrays arrays) {
    cr_assert_eq(arrays.values.rows, arrays.indices.rows);
    return (answer){arrays.offsets.rows - 1, arrays.indices.rows,
                    .offsets = host_copy(context, arrays.offsets, GRAPH_INT64),
                    .indices = host_copy(context, arrays.indices, GRAPH_INT32),
                    .values = host_copy(context, arrays.values, GRAPH_FLOAT32)};
}

answer answer_of_lists(graph_context *context, const graph_lists *lists) {
    csr_arrays arrays = {graph_lists_offsets(lists), graph_lists_indices(lists),
                         graph_lists_values(lists)};
    answer given = answer_of_arrays(context, arrays);
    given.recall = graph_lists_recall(lists);
    return given;
}

static graph_status ask_lists(graph_context *context, const question *asked, const arguments *given,
                              answer *out) {
    graph_lists *lists = NULL;
    graph_index *index = NULL;
    graph_status status = GRAPH_OK;
    if (asked->kind == LISTS) {
        status = graph_similarity_lists(context, given->a, given->b, &given->options, &lists);
    } else if (asked->kind == NEIGHBORS && asked->limited) {
        status = graph_radius_search(context, given->searched, given->queries, asked->threshold,
                                     asked->k, &given->knn, &lists);
    } else if (asked->kind == NEIGHBORS) {
        status = graph_knn(context, given->searched, given->queries, asked->k, &given->knn, &lists);
    } else {
        status = graph_index_create(context, given->searched, &given->knn, &index);
        if (status == GRAPH_OK && asked->limited) {
            status = graph_index_radius_search(context, index, given->queries, asked->threshold,
                                               asked->k, &lists);
        } else if (status == GRAPH_OK) {
            status = graph_index_search(context, index, given->queries, asked->k, &lists);
        }
        graph_index_destroy(index);
    }
    cr_assert_eq(lists != NULL, status == GRAPH_OK, "%s", question_describe(asked));
    if (lists) {
        bool falling =
            asked->kind == LISTS && !asked->distance && asked->metric <= GRAPH_METRIC_TANIMOTO;
        cr_assert(graph_lists_rows(lists) == given->rows &&
                      graph_lists_cols(lists) == given->cols &&
                      graph_lists_metric(lists) == asked->metric &&
                      graph_lists_hold_similarities(lists) == falling,
                  "%s: the lists misdescribe themselves", question_describe(asked));
        *out = answer_of_lists(context, lists);
    }
    graph_lists_destroy(lists);
    return status;
}

/* Room for the values and one more, all of them guards. */
static answer blank_answer(int64_t rows, int64_t entries) {
    answer blank = {rows, entries, .values = host_new(entries + 1, sizeof(float))};
    for (int64_t at = 0; at <= entries; at++) {
        blank.values[at] = GUARD;
    }
    return blank;
}

static graph_status ask_on_device(graph_context *context, const question *asked,
                                  const arguments *given, answer *out) {
    bool pairs = asked->kind == PAIRS;
    *out = blank_answer(given->rows, pairs ? given->a_rows.rows : given->rows * given->cols);
    device_buffer buffer = device_buffer_new(context, (out->entries + 1) * 4);
    graph_array host = graph_array_vector(out->values, out->entries + 1, GRAPH_FLOAT32, GRAPH_HOST);
    graph_array all = graph_array_vector(buffer.data, host.rows, GRAPH_FLOAT32, buffer.device);
    graph_array target = graph_array_matrix(buffer.data, pairs ? out->entries : given->rows,
                                            pairs ? 1 : given->cols, GRAPH_FLOAT32, buffer.device);
    ASSERT_OK(context, graph_array_copy(context, &host, &all));
    graph_status status =
        pairs ? graph_similarity_pairs(context, given->a, given->b, &given->options, &given->a_rows,
                                       &given->b_rows, &target)
              : graph_similarity_dense(context, given->a, given->b, &given->options, &target);
    if (status == GRAPH_OK) {
        ASSERT_OK(context, graph_array_copy(context, &all, &host));
        cr_assert_eq(out->values[out->entries], GUARD, "%s wrote past the end",
                     question_describe(asked));
    }
    graph_coo_destroy(buffer.owner);
    return status;
}

static graph_status ask_on_host(graph_context *context, const arguments *given, answer *out) {
    *out = blank_answer(given->rows, given->rows * given->cols);
    double *cells = host_new(out->entries, sizeof *cells);
    graph_array target = {cells,       given->rows,   given->cols, 1,
                          given->rows, GRAPH_FLOAT64, GRAPH_HOST};
    graph_status status =
        graph_similarity_dense(context, given->a, given->b, &given->options, &target);
    for (int64_t at = 0; at < out->entries; at++) {
        out->values[at] = (float)cells[at % given->cols * given->rows + at / given->cols];
    }
    free(cells);
    return status;
}

/* The answer's `rows` counts those that have come. */
static graph_status keep_tile(void *user, int64_t first_row, const graph_array *tile) {
    answer *out = user;
    cr_assert(first_row == out->rows && (first_row + tile->rows) * tile->cols <= out->entries,
              "a tile of %lld rows starts at %lld, after %lld", (long long)tile->rows,
              (long long)first_row, (long long)out->rows);
    cr_assert(tile->type == GRAPH_FLOAT32 && tile->device == GRAPH_HOST);
    if (tile->rows * tile->cols > 0) {
        memcpy(out->values + first_row * tile->cols, tile->data,
               (size_t)(tile->rows * tile->cols) * sizeof(float));
    }
    out->rows += tile->rows;
    return GRAPH_OK;
}

static graph_status ask_tiles(graph_context *context, const arguments *given, answer *out) {
    *out = blank_answer(0, given->rows * given->cols);
    graph_status status =
        graph_similarity_tiles(context, given->a, given->b, &given->options, keep_tile, out);
    cr_assert(status != GRAPH_OK || out->rows == given->rows || out->entries == 0,
              "tiles are missing");
    out->rows = given->rows;
    return status;
}

static graph_csr *graph_of_pairs(graph_context *context, const arguments *given) {
    graph_coo *pairs = NULL;
    graph_csr *graph = NULL;
    ASSERT_OK(context, graph_coo_wrap(context, given->rows, given->rows, &given->a_rows,
                                      &given->b_rows, NULL, &pairs));
    ASSERT_OK(context, graph_csr_from_coo(context, pairs, &graph));
    graph_coo_destroy(pairs);
    return graph;
}

static graph_status ask_edges(graph_context *context, const arguments *given, answer *out) {
    graph_csr *graph = graph_of_pairs(context, given);
    graph_csr *weighted = NULL;
    graph_status status =
        graph_similarity_edges(context, graph, given->a, &given->options, &weighted);
    graph_csr_destroy(graph);
    if (status == GRAPH_OK) {
        *out = answer_of_arrays(context, arrays_of(weighted));
    }
    graph_csr_destroy(weighted);
    return status;
}

graph_status question_try(graph_context *context, const question *asked, const graph_matrix *a,
                          const graph_matrix *b, answer *out) {
    arguments given;
    arguments_fill(asked, a, b, &given);
    *out = (answer){0};
    graph_status status = GRAPH_OK;
    switch (asked->kind) {
    case MATRIX:
    case PAIRS:
        status = ask_on_device(context, asked, &given, out);
        break;
    case MATRIX_ON_HOST:
        status = ask_on_host(context, &given, out);
        break;
    case TILES:
        status = ask_tiles(context, &given, out);
        break;
    case EDGES:
        status = ask_edges(context, &given, out);
        break;
    default:
        status = ask_lists(context, asked, &given, out);
    }
    if (status != GRAPH_OK) {
        answer_free(out);
    }
    arguments_free(&given);
    return status;
}

answer question_ask(graph_context *context, const question *asked, const graph_matrix *a,
                    const graph_matrix *b) {
    answer found;
    graph_status status = question_try(context, asked, a, b, &found);
    cr_assert_eq(status, GRAPH_OK, "%s: %s", question_describe(asked),
                 graph_context_error(context));
    return found;
}

graph_validation question_judge(graph_context *context, const question *asked,
                                const graph_matrix *a, const graph_matrix *b, const answer *given,
                                int64_t sample) {
    arguments call;
    arguments_fill(asked, a, b, &call);
    graph_validation report = {.size = sizeof report};
    csr_arrays claim = {
        graph_array_vector(given->offsets, given->rows + 1, GRAPH_INT64, GRAPH_HOST),
        graph_array_vector(given->indices, given->entries, GRAPH_INT32, GRAPH_HOST),
        graph_array_vector(given->values, given->entries, GRAPH_FLOAT32, GRAPH_HOST)};
    if (asked->kind < LISTS && asked->limited) {
        ASSERT_OK(context, graph_validate_radius_search(context, call.searched, call.queries,
                                                        asked->threshold, asked->k, &call.knn,
                                                        CSR_ARGUMENTS(claim), sample, 1, &report));
    } else if (asked->kind < LISTS) {
        ASSERT_OK(context, graph_validate_knn(context, call.searched, call.queries, asked->k,
                                              &call.knn, CSR_ARGUMENTS(claim), sample, 1, &report));
    } else if (asked->kind == LISTS) {
        ASSERT_OK(context,
                  graph_validate_similarity_lists(context, a, b, &call.options,
                                                  CSR_ARGUMENTS(claim), sample, 1, &report));
    } else if (asked->kind == PAIRS) {
        ASSERT_OK(context,
                  graph_validate_similarity_pairs(context, a, b, &call.options, &call.a_rows,
                                                  &call.b_rows, &claim.values, sample, 1, &report));
    } else if (asked->kind == EDGES) {
        graph_csr *graph = graph_of_pairs(context, &call);
        ASSERT_OK(context,
                  graph_validate_similarity_edges(context, graph, a, &call.options,
                                                  CSR_ARGUMENTS(claim), sample, 1, &report));
        graph_csr_destroy(graph);
    } else {
        graph_array tile =
            graph_array_matrix(given->values, call.rows, call.cols, GRAPH_FLOAT32, GRAPH_HOST);
        ASSERT_OK(context, graph_validate_similarity_dense(context, a, b, &call.options, 0, &tile,
                                                           sample, 1, &report));
    }
    arguments_free(&call);
    return report;
}

static int64_t bits_of(float value) {
    int32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

void expect_same_answer(const question *asked, const answer *expected, answer actual,
                        bool across_devices, const char *circumstance) {
    int64_t leeway = across_devices && (asked->metric == GRAPH_METRIC_MINKOWSKI ||
                                        asked->metric == GRAPH_METRIC_JENSENSHANNON);
    bool same_shape = actual.rows == expected->rows && actual.entries == expected->entries &&
                      (!actual.offsets || memcmp(actual.offsets, expected->offsets,
                                                 (size_t)(actual.rows + 1) * sizeof(int64_t)) == 0);
    cr_expect(same_shape, "%s; %s: %lld entries lie otherwise than the right %lld", circumstance,
              question_describe(asked), (long long)actual.entries, (long long)expected->entries);
    for (int64_t at = 0; same_shape && at < actual.entries; at++) {
        int32_t found = actual.indices ? actual.indices[at] : -1;
        int32_t wanted = actual.indices ? expected->indices[at] : -1;
        if (found != wanted ||
            llabs(bits_of(actual.values[at]) - bits_of(expected->values[at])) > leeway) {
            cr_expect_fail("%s; %s: entry %lld is (%d, %.9g), not (%d, %.9g)", circumstance,
                           question_describe(asked), (long long)at, found, actual.values[at],
                           wanted, expected->values[at]);
            break;
        }
    }
    answer_free(&actual);
}

void answer_free(answer *given) {
    free(given->offsets);
    free(given->indices);
    free(given->values);
    *given = (answer){0};
}

double expect_recall(graph_context *context, const char *name, const question *asked,
                     const graph_matrix *a, const graph_matrix *b) {
    question exactly = *asked;
    exactly.recall = 0;
    answer truth = question_ask(context, &exactly, a, b);
    answer found = question_ask(context, asked, a, b);
    cr_assert_eq(found.entries, truth.entries, "%s: some list is short", name);
    int64_t hits = 0;
    for (int64_t entry = 0; entry < found.entries; entry++) {
        hits += found.values[entry] <= truth.values[(entry / asked->k + 1) * asked->k - 1];
    }
    double recall = (double)hits / (double)found.entries;
    /* Four standard errors of 1,000 lists that are each wholly right or wrong. */
    double leeway = 4 * sqrt(recall * (1 - recall) / 1000);
    cr_expect(recall >= asked->recall && found.recall >= asked->recall &&
                  fabs(found.recall - recall) <= leeway,
              "%s; %s: the recall is %g, with %g asked and %g reported", name,
              question_describe(asked), recall, asked->recall, found.recall);
    answer_free(&truth);
    answer_free(&found);
    return recall;
}
