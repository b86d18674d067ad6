/* graphtool classify: labels each query by the votes of its nearest rows. */
#include "cli/output.h"
#include "graphtool/commands/classify_input.h"
#include "graphtool/commands/commands.h"

#include <stdlib.h>

enum {
    KEY_VOTE = FIRST_LONG_KEY
};

enum {
    TILE_ELEMENTS = 1 << 22 /* Probabilities are written in tiles of this many. */
};

typedef struct classify_command {
    classify_input input;
    graph_vote vote;
    input_list inputs;
    matrix_output probabilities;

    graph_lists *lists;
    graph_classification *result;
} classify_command;

static const struct argp_option OPTIONS[] = {
    {"labels", STORED_IN(classify_command, input.labels_path), "FILE", 0,
     "The labels of X, as text or .npy, in order or by id (default: X's label column). "
     "--label-column chooses among its columns",
     0},
    {"vote", KEY_VOTE, "HOW", 0, "uniform (the default), or distance for 1 / distance", 0},
    {"probabilities", STORED_IN(classify_command, probabilities.path), "FILE", 0,
     "Also write each class's share of each vote, as .tsv, .csv, .npy or .mtx", 0},
    {"truth", STORED_IN(classify_command, input.truth_path), "FILE", 0,
     "Report the accuracy against these labels (default: the queries' own, if they have any)", 0},
    {0},
};

static void check_arguments(const struct argp_state *state, classify_command *command) {
    const search_options *search = &command->input.options.search;
    result_check_extra(state, &search->result, "--probabilities", command->probabilities.path);
    if (command->vote == GRAPH_VOTE_DISTANCE && search->metric == GRAPH_METRIC_DOT) {
        usage_error(state, "--vote distance needs distances from 0 up, which dot does not give; "
                           "use cosine, or a uniform vote");
    }
    command->inputs =
        inputs_settle(state, INPUTS_OF(search->first.file, search->second_path,
                                       command->input.options.weights_path,
                                       command->input.labels_path, command->input.truth_path));
}

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    classify_command *command = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &command->input.options;
        matrix_output_init(&command->probabilities);
        command->input.options.search.result.output_help = LABELS_OUTPUT_HELP;
        return 0;
    case KEY_VOTE:
        command->vote = parse_choice(state, "--vote", argument, "uniform|distance");
        return 0;
    case ARGP_KEY_SUCCESS:
        check_arguments(state, command);
        return 0;
    default:
        return store_argument(key, argument, state);
    }
}

static const struct argp_child CHILDREN[] = {{&NEIGHBOR_OPTIONS, 0, NULL, 0}, {0}};

static const struct argp PARSER = {
    .options = OPTIONS,
    .parser = parse_option,
    .children = CHILDREN,
    .doc = "Label each query by the votes of its K nearest rows of X, by euclidean distance unless "
           "--metric says otherwise. Without --queries, each row is labelled by the others.\v"
           "Example:\n  graphtool classify datasets/iris.csv -k 5 --vote distance -o labels.tsv"};

/* A table numbers its classes in ascending order, so ties go to the smallest name. */
static graph_status classify(job *run, void *state) {
    classify_command *command = state;
    TRY(neighbors_find(run, &command->input.search, &command->lists));
    graph_array labels = graph_table_labels(command->input.labels);
    return graph_classify(run->context, command->lists, &labels, command->vote, &command->result);
}

static void discard_result(void *state) {
    classify_command *command = state;
    graph_classification_destroy(command->result);
    graph_lists_destroy(command->lists);
    command->result = NULL;
    command->lists = NULL;
    search_input_unload(&command->input.search.input);
}

/* `ours` gets the index among the rows' classes of each class of the truth, and `chosen` gets each
 * query's predicted class. The caller allocates both. */
static graph_status count_correct(job *run, const classify_command *command, int32_t *ours,
                                  int32_t *chosen) {
    graph_array labels = graph_classification_labels(command->result);
    graph_array on_host = graph_array_vector(chosen, labels.rows, GRAPH_INT32, GRAPH_HOST);
    TRY(graph_array_copy(run->context, &labels, &on_host));
    TRY(graph_names_find(run->context, command->input.truth, GRAPH_AXIS_CLASSES,
                         command->input.labels, GRAPH_AXIS_CLASSES, ours));
    const int32_t *truth = graph_table_labels(command->input.truth).data;
    int64_t correct = 0;
    int64_t unknown = 0;
    for (int64_t query = 0; query < labels.rows; query++) {
        correct += ours[truth[query]] == chosen[query];
        unknown += ours[truth[query]] < 0;
    }
    summary_count(run->summary, "correct", correct);
    summary_real(run->summary, "accuracy", (double)correct / (double)labels.rows);
    if (unknown > 0) {
        char warning[160];
        snprintf(warning, sizeof warning,
                 "the true label of %lld of the queries is spelled like no row's, so they count as "
                 "wrong",
                 (long long)unknown);
        job_warn(run, warning);
    }
    return GRAPH_OK;
}

static graph_status report_accuracy(job *run, const classify_command *command) {
    int64_t classes = graph_table_class_count(command->input.truth);
    int32_t *numbers = NULL;
    TRY(JOB_NEW(run, &numbers, classes + graph_lists_rows(command->lists)));
    graph_status status = count_correct(run, command, numbers, numbers + classes);
    free(numbers);
    return status;
}

static graph_status append_probabilities(job *run, const graph_classification *result,
                                         graph_dense_writer *writer) {
    int64_t queries = graph_classification_labels(result).rows;
    int64_t classes = graph_classification_classes(result).rows;
    int64_t step = TILE_ELEMENTS / (classes + 1) + 1;
    float *elements = NULL;
    TRY(JOB_NEW(run, &elements, step * classes));
    graph_status status = GRAPH_OK;
    for (int64_t first = 0; first < queries && status == GRAPH_OK; first += step) {
        int64_t rows = queries - first < step ? queries - first : step;
        graph_array tile = graph_array_matrix(elements, rows, classes, GRAPH_FLOAT32, GRAPH_HOST);
        status = graph_classification_copy_probabilities(run->context, result, first, &tile);
        status = status == GRAPH_OK ? graph_dense_writer_append(writer, &tile) : status;
    }
    free(elements);
    return status == GRAPH_OK ? graph_dense_writer_finish(writer) : status;
}

static graph_status write_probabilities(job *run, classify_command *command) {
    matrix_output *file = &command->probabilities;
    const graph_table *queries = search_second_table(&command->input.search.input);
    int64_t count = graph_table_class_count(command->input.labels);
    graph_table *classes = NULL;
    TRY(graph_names_select(run->context, command->input.labels, GRAPH_AXIS_CLASSES, 0, count,
                           &classes));
    file->options.rows = queries;
    file->options.cols = classes;
    graph_dense_writer *writer = NULL;
    graph_status status = graph_dense_writer_open(
        run->context, file->path, graph_table_rows(queries), count, &file->options, &writer);
    if (status == GRAPH_OK) {
        status = append_probabilities(run, command->result, writer);
    }
    graph_dense_writer_destroy(writer);
    graph_table_destroy(classes);
    matrix_output_report(run, file);
    return status;
}

static graph_status write_result(job *run, classify_command *command) {
    progress_erase(&run->bar);
    TRY(command->probabilities.path ? write_probabilities(run, command) : GRAPH_OK);
    const char *path = command->input.options.search.result.path;
    if (!path) {
        return GRAPH_OK;
    }
    graph_labels_options options = {.size = sizeof options,
                                    .id_name = "row",
                                    .names = (const char *const[]){"label"},
                                    .classes = command->input.labels};
    graph_array labels = graph_classification_labels(command->result);
    return graph_labels_write(run->context, path, search_second_table(&command->input.search.input),
                              &labels, 1, &options);
}

static graph_status run_classify(job *run, classify_command *command) {
    TRY(job_begin(run, &command->input.options.search.common));
    TRY(output_check_labels(run, &command->inputs, command->input.options.search.result.path));
    TRY(output_check_dense(run, &command->inputs, &command->probabilities));
    TRY(job_open_named_device(run));
    TRY(classify_input_read(run, &command->input));
    TRY(search_compute(run, &command->input.search.input,
                       search_seconds(&command->input.search.input), command, classify,
                       discard_result));
    summary_count(run->summary, "rows", graph_lists_rows(command->lists));
    TRY(command->input.truth ? report_accuracy(run, command) : GRAPH_OK);
    if (command->input.options.search.result.validate) {
        TRY(neighbors_validate(run, &command->input.search, command->lists));
    }
    return run->mismatched ? GRAPH_OK : write_result(run, command);
}

int classify_main(int argc, char **argv) {
    classify_command command = {0};
    parse_arguments(&PARSER, argc, argv, &command);
    job run;
    graph_status status = run_classify(&run, &command);
    discard_result(&command);
    classify_input_free(&command.input);
    return job_end(&run, status);
}
