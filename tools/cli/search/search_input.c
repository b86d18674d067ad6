#include "cli/search/search_input.h"

#include "cli/paths.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Rough rates for one CPU thread, in operations a second. The first two are for one column of a
 * pair of dense rows, with and without a matrix product. The third is for multiplying two sparse
 * entries, and the last for handling a pair of rows. */
static const double PRODUCT_RATE = 20e9;
static const double COLUMN_RATE = 3e9;
static const double SPARSE_RATE = 5e8;
static const double PAIR_RATE = 1e9;
static const double GPU_THREADS = 500; /* A GPU is as fast as about this many threads. */

enum {
    COLUMN_BUCKETS = 1 << 18,
    VALIDATED_ENTRIES = 200 * 1000 * 1000,
    LEAST_SAMPLE = 8,
    MOST_SAMPLE = 256
};

graph_status search_input_read(job *run, const search_options *options, search_input *input) {
    *input = (search_input){.options = options, .first = options->first};
    TRY(matrix_input_read(run, &input->first));
    if (options->second_path) {
        TRY(matrix_input_read_second(run, &input->first, options->second_path, &input->second));
    }
    input->cols = graph_table_cols(search_second_table(input));
    /* In a search's summary, `rows` and `cols` describe the result and not the input. */
    json_object_del(run->summary, "rows");
    json_object_del(run->summary, "cols");
    summary_count(run->summary, "features", input->cols);
    summary_text(run->summary, "metric", graph_metric_name(options->metric));
    return GRAPH_OK;
}

static graph_status load_side(job *run, matrix_input *side, int64_t cols) {
    graph_status status = matrix_input_store(run, side, cols);
    bool lacks_file_name = status == GRAPH_ERROR_DATA && graph_table_is_dense(side->file.table) &&
                           !graph_table_imaginary(side->file.table).data;
    return lacks_file_name ? job_fail(run, status, "%s: %s", shown_input(side->file.path),
                                      matrix_input_error(run, side).text)
                           : status;
}

static graph_status prepare_side(job *run, graph_preparation preparation,
                                 const matrix_input *training, matrix_input *side) {
    graph_matrix *prepared = NULL;
    TRY(graph_matrix_prepare(run->context, side->matrix, preparation, training->matrix, &prepared));
    matrix_input_discard(side);
    side->matrix = prepared;
    return GRAPH_OK;
}

graph_status search_input_store(job *run, search_input *input) {
    TRY(load_side(run, &input->first, input->cols));
    return input->options->second_path ? load_side(run, &input->second, input->cols) : GRAPH_OK;
}

graph_status search_input_load(job *run, search_input *input, matrix_input *training) {
    graph_preparation preparation = input->options->preparation;
    bool self_join = !input->options->second_path;
    TRY(search_input_store(run, input));
    if (preparation == GRAPH_PREPARE_NONE) {
        return GRAPH_OK;
    }
    if (self_join) {
        return prepare_side(run, preparation, &input->first, &input->first);
    }
    TRY(prepare_side(run, preparation, training,
                     training == &input->first ? &input->second : &input->first));
    return prepare_side(run, preparation, training, training);
}

void search_input_unload(search_input *input) {
    matrix_input_discard(&input->first);
    matrix_input_discard(&input->second);
}

void search_input_free(search_input *input) {
    search_input_unload(input);
    graph_table_destroy(input->first.file.table);
    graph_table_destroy(input->second.file.table);
    *input = (search_input){0};
}

/* The number of products in a sparse search: the pairs of entries that share a column. A few
 * popular columns make most of them, so an estimate from the density would be far too low. */
static double count_products(const graph_table *first, const graph_table *second) {
    float *counts = calloc(COLUMN_BUCKETS, sizeof *counts);
    graph_array ours = graph_table_col_indices(first);
    graph_array theirs = graph_table_col_indices(second);
    double products = 0;
    for (int64_t entry = 0; counts && entry < ours.rows; entry++) {
        counts[((const int32_t *)ours.data)[entry] % COLUMN_BUCKETS]++;
    }
    for (int64_t entry = 0; counts && entry < theirs.rows; entry++) {
        products += counts[((const int32_t *)theirs.data)[entry] % COLUMN_BUCKETS];
    }
    free(counts);
    return products;
}

double search_seconds(const search_input *input) {
    const graph_table *first = search_first_table(input);
    const graph_table *second = search_second_table(input);
    graph_metric metric = input->options->metric;
    bool product = graph_metric_is_similarity(metric) || metric == GRAPH_METRIC_EUCLIDEAN ||
                   metric == GRAPH_METRIC_SQEUCLIDEAN || metric == GRAPH_METRIC_HELLINGER;
    double pairs = (double)graph_table_rows(first) * (double)graph_table_rows(second);
    double seconds = pairs / PAIR_RATE;
    if (graph_table_is_dense(first) || graph_table_is_dense(second)) {
        seconds += pairs * (double)input->cols / (product ? PRODUCT_RATE : COLUMN_RATE);
    } else {
        seconds += count_products(first, second) / SPARSE_RATE;
    }
    return seconds;
}

graph_status search_input_explain(job *run, const search_input *input, graph_status status) {
    static const char *const arguments[] = {"`a`", "`rows`", "`b`", "`queries`"};
    bool has_second = input->options->second_path;
    for (int index = 0; index < 4 && status == GRAPH_ERROR_DATA && !run->error[0]; index++) {
        const matrix_input *side = index >= 2 && has_second ? &input->second : &input->first;
        shown_error message = matrix_input_error(run, side);
        const char *name = strstr(message.text, arguments[index]);
        if (name) {
            job_fail(run, status, "%.*s%s%s", (int)(name - message.text), message.text,
                     shown_input(side->file.path), name + strlen(arguments[index]));
        }
    }
    return status;
}

graph_status search_compute(job *run, const search_input *input, double seconds, void *state,
                            job_step *compute, job_discard *discard) {
    graph_status status = job_compute(run, seconds, seconds / GPU_THREADS, state, compute, discard);
    return search_input_explain(run, input, status);
}

int64_t validation_sample(const graph_table *searched) {
    double work = (double)(graph_table_entries(searched) + graph_table_rows(searched) + 1);
    return (int64_t)fmax(LEAST_SAMPLE, fmin(MOST_SAMPLE, VALIDATED_ENTRIES / work));
}
