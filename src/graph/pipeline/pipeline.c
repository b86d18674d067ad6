/* The pipeline: preparation, PCA, nearest neighbours, a graph of them, Leiden and a layout. It
 * chains those steps' public calls, each of which leaves its result on the device for the next. Its
 * own call stays on the host, because calls on a device do not nest. */
#include "graph/layout/options.h"
#include "graph/preprocess/prepare.h"
#include "graph/runtime/array_transfer.h"
#include "graph/search/rules/sphere.h"

#include <graph/pipeline.h>

#include <time.h>

enum {
    STEP_COUNT = GRAPH_STEP_LAYOUT + 1,
    DEFAULT_COMPONENTS = 50,
    DEFAULT_NEIGHBORS = 14,
    SURVEYED_VALUES = 1 << 20, /* how many values holds_counts copies to the host at a time */
    /* A copy of the input on the device must leave three quarters of the memory to the steps. */
    ROOM_PER_COPIED_BYTE = 4
};

static const graph_pipeline_options DEFAULTS = {.size = sizeof DEFAULTS,
                                                .preparation = GRAPH_PIPELINE_DEFAULT,
                                                .kind = GRAPH_KIND_UMAP,
                                                .variable_columns = 2000,
                                                .components = GRAPH_PIPELINE_DEFAULT,
                                                .neighbors = GRAPH_PIPELINE_DEFAULT,
                                                .initialized = 1};

struct graph_pipeline {
    scope memory;
    graph_preparation preparation;
    graph_matrix *prepared;
    int32_t *columns;
    graph_pca *model;
    graph_matrix *scores;
    graph_lists *neighbors;
    graph_csr *graph;
    graph_partition *communities;
    graph_array layout;
    double seconds[STEP_COUNT];
};

typedef struct chain {
    graph_context *context;
    scope *keep;
    graph_pipeline_options options;
    graph_knn_options knn;
    const graph_matrix *rows;  /* what the next step reads */
    graph_matrix *device_copy; /* a copy of the input on the device, or NULL */
    graph_pipeline *result;

    graph_step step;
    graph_progress_function *progress; /* the caller's */
    void *progress_user;
    double done;
} chain;

static bool searches_scores(const chain *run) {
    return run->options.components != 0 && !run->options.search_rows;
}

static graph_status keep_variable_columns(chain *run) {
    int64_t wanted = run->options.variable_columns;
    TRY(NEW_HOST(run->keep, &run->result->columns, min64(wanted, run->rows->cols)));
    TRY(graph_matrix_prepare_variable(run->context, run->rows, wanted, run->result->columns,
                                      &run->result->prepared));
    if (run->result->prepared->cols == 0) {
        return FAIL(run->context, GRAPH_ERROR_DATA,
                    "no column varies once the rows are scaled to one total; give counts of "
                    "several columns, or choose another preparation");
    }
    return GRAPH_OK;
}

static graph_status scale_columns(chain *run) {
    call frame;
    TRY(call_begin_making(run->context, &frame, &run->result->prepared));
    training_data source = training_matrix(run->rows);
    return call_end(&frame, prepare_standardize(&frame, run->rows, &source, true));
}

/* Makes no result if the copy would take too much of the device. The steps then stream the rows. */
static graph_status copy_if_room(call *frame, const graph_matrix *rows) {
    int64_t size = (int64_t)graph_type_size(matrix_value_type(rows));
    int64_t wanted = ROOM_PER_COPIED_BYTE * size * rows->rows * rows->cols;
    if (memory_room(frame->context, wanted) < wanted) {
        return GRAPH_OK;
    }
    graph_matrix *result = NULL;
    csr_view view;
    TRY(matrix_new(frame, rows->rows, rows->cols, &result));
    TRY(prepare_view(&frame->result, rows, true, &view));
    matrix_fill(result, view);
    return GRAPH_OK;
}

/* PCA reads dense rows twice, to fit and to project, so they are copied to the device first. */
static graph_status copy_rows_to_device(chain *run) {
    if (run->rows->csr || run->options.components == 0) {
        return GRAPH_OK;
    }
    call frame;
    TRY(call_begin_making(run->context, &frame, &run->device_copy));
    TRY(call_end(&frame, copy_if_room(&frame, run->rows)));
    run->rows = run->device_copy ? run->device_copy : run->rows;
    return GRAPH_OK;
}

static void free_device_copy(chain *run) {
    graph_matrix_destroy(run->device_copy);
    run->device_copy = NULL;
}

/* Counts are integers from 0 up, and not all 0 or 1, which would only mark presence. */
static graph_status holds_counts(call *frame, const graph_csr *csr, bool *counts) {
    graph_array values = graph_csr_values(csr);
    float *chunk = NULL;
    TRY(NEW_HOST(&frame->scratch, &chunk, min64(values.rows, SURVEYED_VALUES)));
    bool integers = true;
    bool above_one = false;
    for (int64_t first = 0; integers && first < values.rows; first += SURVEYED_VALUES) {
        int64_t count = min64(values.rows - first, SURVEYED_VALUES);
        graph_array from = array_rows(&values, first, count);
        graph_array to = graph_array_vector(chunk, count, GRAPH_FLOAT32, GRAPH_HOST);
        TRY(array_copy(frame->context, &from, &to, "matrix"));
        for (int64_t at = 0; at < count; at++) {
            integers &= chunk[at] >= 0 && chunk[at] == floorf(chunk[at]);
            above_one |= chunk[at] > 1;
        }
        TRY(context_poll(frame->context));
    }
    *counts = integers && above_one;
    return GRAPH_OK;
}

static graph_status choose_preparation(chain *run) {
    if (run->options.preparation != GRAPH_PIPELINE_DEFAULT) {
        run->result->preparation = (graph_preparation)run->options.preparation;
        return GRAPH_OK;
    }
    bool counts = false;
    if (run->rows->csr) {
        call frame;
        TRY(call_begin(run->context, &frame));
        TRY(call_end(&frame, holds_counts(&frame, run->rows->csr, &counts)));
    }
    run->result->preparation = counts ? GRAPH_PREPARE_COUNTS : GRAPH_PREPARE_NONE;
    return GRAPH_OK;
}

static graph_status prepare_rows(chain *run) {
    TRY(choose_preparation(run));
    graph_preparation preparation = run->result->preparation;
    if (preparation == GRAPH_PREPARE_NONE) {
        return copy_rows_to_device(run);
    }
    if (preparation == GRAPH_PREPARE_COUNTS && run->options.variable_columns > 0) {
        TRY(keep_variable_columns(run));
    } else if (preparation == GRAPH_PREPARE_STANDARDIZE && searches_scores(run)) {
        TRY(scale_columns(run));
    } else {
        TRY(graph_matrix_prepare(run->context, run->rows, preparation, NULL,
                                 &run->result->prepared));
    }
    run->rows = run->result->prepared;
    return GRAPH_OK;
}

static graph_status reduce_rows(chain *run) {
    int64_t components = run->options.components;
    if (components == 0) {
        return GRAPH_OK;
    }
    if (components == GRAPH_PIPELINE_DEFAULT) {
        components = min64(DEFAULT_COMPONENTS, min64(run->rows->rows - 1, run->rows->cols));
    }
    TRY(graph_pca_fit(run->context, run->rows, components, run->options.pca, &run->result->model));
    if (graph_pca_total_variance(run->result->model) == 0) {
        return FAIL(run->context, GRAPH_ERROR_DATA,
                    "no column varies, so the rows have no communities; check the input, and how "
                    "it is prepared");
    }
    return graph_pca_transform(run->context, run->result->model, run->rows, &run->result->scores);
}

static graph_status find_neighbors(chain *run) {
    if (searches_scores(run)) {
        free_device_copy(run);
        run->rows = run->result->scores;
    }
    return graph_knn(run->context, run->rows, NULL, run->options.neighbors, &run->knn,
                     &run->result->neighbors);
}

static graph_status make_graph(chain *run) {
    return graph_csr_from_lists(run->context, run->result->neighbors, (graph_kind)run->options.kind,
                                &run->result->graph);
}

static graph_status find_communities(chain *run) {
    return graph_leiden(run->context, run->result->graph, run->options.leiden,
                        &run->result->communities);
}

static graph_status lay_out_graph(chain *run) {
    int64_t rows = graph_csr_rows(run->result->graph);
    int64_t dimensions = run->options.layout_dimensions;
    float *positions = NULL;
    TRY(NEW_HOST(run->keep, &positions, rows * dimensions));
    run->result->layout =
        graph_array_matrix(positions, rows, dimensions, GRAPH_FLOAT32, GRAPH_HOST);
    return graph_layout(run->context, run->result->graph, run->options.layout,
                        &run->result->layout);
}

static const struct {
    const char *name;
    graph_status (*run)(chain *run);
} STEPS[STEP_COUNT] = {{"prepare", prepare_rows},    {"pca", reduce_rows},
                       {"knn", find_neighbors},      {"graph", make_graph},
                       {"leiden", find_communities}, {"layout", lay_out_graph}};

const char *graph_step_name(graph_step step) {
    return (unsigned)step < STEP_COUNT ? STEPS[step].name : NULL;
}

/* A step may have several parts that each report progress from 0 to 1. The caller sees one fraction
 * for the step, which never falls and reaches 1 only at its end. */
static void relay_progress(void *user, const char *part, double done) {
    (void)part;
    chain *run = user;
    run->done = done < 1 ? fmax(run->done, done) : run->done;
    if (run->progress) {
        run->progress(run->progress_user, STEPS[run->step].name, run->done);
    }
}

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static graph_status run_steps(chain *run) {
    graph_step last = run->options.layout_dimensions ? GRAPH_STEP_LAYOUT : GRAPH_STEP_LEIDEN;
    for (run->step = GRAPH_STEP_PREPARE; run->step <= last; run->step++) {
        run->done = 0;
        TRY(context_progress(run->context, "", 0));
        double began = seconds_now();
        TRY(STEPS[run->step].run(run));
        run->result->seconds[run->step] = seconds_now() - began;
        run->done = 1;
        TRY(context_progress(run->context, "", 1));
    }
    return GRAPH_OK;
}

static graph_status check_sizes(chain *run) {
    graph_pipeline_options *options = &run->options;
    int64_t rows = run->rows->rows;
    if (rows < 2 || run->rows->cols < 1) {
        return FAIL(run->context, GRAPH_ERROR_DATA,
                    "the matrix has %lld rows and %lld columns; give at least 2 rows and 1 column",
                    (long long)rows, (long long)run->rows->cols);
    }
    if (options->variable_columns < 0 || options->components < GRAPH_PIPELINE_DEFAULT) {
        return FAIL(run->context, GRAPH_ERROR_ARGUMENT,
                    "variable_columns is %lld and components is %lld; give 0 or more of each",
                    (long long)options->variable_columns, (long long)options->components);
    }
    if (options->neighbors == GRAPH_PIPELINE_DEFAULT) {
        options->neighbors = min64(DEFAULT_NEIGHBORS, rows - 1);
    }
    if (options->neighbors < 1 || options->neighbors > rows - (run->knn.include_self == 0)) {
        return FAIL(
            run->context, GRAPH_ERROR_ARGUMENT,
            "%lld neighbours are asked for, and each row has %lld others; ask for 1 to that",
            (long long)options->neighbors, (long long)(rows - 1));
    }
    return GRAPH_OK;
}

static graph_status check_chosen(graph_context *context, const graph_pipeline_options *options) {
    REQUIRE_CHOSEN(context, *options, preparation, graph_pipeline_options_init);
    REQUIRE_CHOSEN(context, *options, kind, graph_pipeline_options_init);
    REQUIRE_CHOSEN(context, *options, components, graph_pipeline_options_init);
    REQUIRE_CHOSEN(context, *options, neighbors, graph_pipeline_options_init);
    if (options->preparation == GRAPH_PREPARE_COUNTS ||
        options->preparation == GRAPH_PIPELINE_DEFAULT) {
        REQUIRE_CHOSEN(context, *options, variable_columns, graph_pipeline_options_init);
    }
    return GRAPH_OK;
}

/* Prepared rows and their scores would pass for places, and give wrong distances. */
static graph_status check_places(const chain *run) {
    const graph_pipeline_options *options = &run->options;
    bool unprepared = options->preparation == GRAPH_PREPARE_NONE ||
                      (options->preparation == GRAPH_PIPELINE_DEFAULT && !run->rows->csr);
    bool searches_rows = options->search_rows || options->components == 0;
    if (measures_arcs((graph_metric)run->knn.metric) && !(unprepared && searches_rows)) {
        return FAIL(run->context, GRAPH_ERROR_ARGUMENT,
                    "haversine takes the places as they are; search the rows instead of their "
                    "scores, and do not prepare them");
    }
    return GRAPH_OK;
}

/* Reads the options, and refuses bad ones now rather than after the long steps. */
static graph_status read_options(chain *run, const graph_pipeline_options *given) {
    graph_context *context = run->context;
    TRY(context_open_device(context));
    TRY(matrix_check(context, run->rows, "matrix"));
    TRY(sized_struct_read(context, given, &run->options, sizeof run->options));
    TRY(check_chosen(context, &run->options));
    graph_knn_options_init(&run->knn, sizeof run->knn);
    run->knn.recall = GRAPH_PIPELINE_RECALL;
    TRY(sized_struct_read(context, run->options.knn, &run->knn, sizeof run->knn));
    if (run->knn.share) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "the pipeline takes no `share`; leave it out, and give all rows");
    }
    TRY(graph_kind_check(context, (graph_kind)run->options.kind, (graph_metric)run->knn.metric));
    if (run->options.kind == GRAPH_KIND_DISTANCE) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "distances are not strengths; choose the kind connectivity, mutual, snn, umap "
                    "or similarity");
    }
    if (run->options.layout_dimensions != 0) {
        graph_layout_options layout;
        TRY(layout_read_options(context, run->options.layout, run->options.layout_dimensions,
                                &layout));
    }
    TRY(check_places(run));
    return check_sizes(run);
}

static void destroy_results(graph_pipeline *pipeline) {
    graph_partition_destroy(pipeline->communities);
    graph_csr_destroy(pipeline->graph);
    graph_lists_destroy(pipeline->neighbors);
    graph_matrix_destroy(pipeline->scores);
    graph_pca_destroy(pipeline->model);
    graph_matrix_destroy(pipeline->prepared);
}

static graph_status run_chain(call *frame, const graph_matrix *matrix,
                              const graph_pipeline_options *options) {
    graph_context *context = frame->context;
    chain run = {context,
                 &frame->result,
                 DEFAULTS,
                 .rows = matrix,
                 .progress = context->progress,
                 .progress_user = context->progress_user};
    TRY(read_options(&run, options));
    TRY(NEW_RESULT(frame, &run.result));
    context->progress = relay_progress;
    context->progress_user = &run;
    graph_status status = run_steps(&run);
    free_device_copy(&run);
    context->progress = run.progress;
    context->progress_user = run.progress_user;
    if (status != GRAPH_OK) {
        destroy_results(run.result);
    }
    return status;
}

void graph_pipeline_options_init(graph_pipeline_options *options, size_t size) {
    sized_struct_write(options, size, &DEFAULTS, sizeof DEFAULTS);
}

graph_status graph_pipeline_run(graph_context *context, const graph_matrix *matrix,
                                const graph_pipeline_options *options, graph_pipeline **out) {
    call frame;
    TRY(call_begin_making_host(context, &frame, out));
    return call_end(&frame, run_chain(&frame, matrix, options));
}

void graph_pipeline_destroy(graph_pipeline *pipeline) {
    if (pipeline) {
        destroy_results(pipeline);
        scope_close(&pipeline->memory);
    }
}

graph_preparation graph_pipeline_preparation(const graph_pipeline *pipeline) {
    return pipeline ? pipeline->preparation : GRAPH_PREPARE_NONE;
}

const graph_matrix *graph_pipeline_prepared(const graph_pipeline *pipeline) {
    return pipeline ? pipeline->prepared : NULL;
}

graph_array graph_pipeline_columns(const graph_pipeline *pipeline) {
    return array_view(pipeline ? pipeline->columns : NULL,
                      graph_matrix_cols(graph_pipeline_prepared(pipeline)), GRAPH_INT32,
                      GRAPH_HOST);
}

const graph_pca *graph_pipeline_model(const graph_pipeline *pipeline) {
    return pipeline ? pipeline->model : NULL;
}

const graph_matrix *graph_pipeline_scores(const graph_pipeline *pipeline) {
    return pipeline ? pipeline->scores : NULL;
}

const graph_lists *graph_pipeline_neighbors(const graph_pipeline *pipeline) {
    return pipeline ? pipeline->neighbors : NULL;
}

const graph_csr *graph_pipeline_graph(const graph_pipeline *pipeline) {
    return pipeline ? pipeline->graph : NULL;
}

const graph_partition *graph_pipeline_communities(const graph_pipeline *pipeline) {
    return pipeline ? pipeline->communities : NULL;
}

graph_array graph_pipeline_layout(const graph_pipeline *pipeline) {
    bool exists = pipeline && pipeline->layout.data;
    return exists ? pipeline->layout : array_view(NULL, 0, GRAPH_FLOAT32, GRAPH_HOST);
}

double graph_pipeline_seconds(const graph_pipeline *pipeline, graph_step step) {
    return pipeline && graph_step_name(step) ? pipeline->seconds[step] : 0;
}
