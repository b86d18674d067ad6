/* graphtool pca: from a matrix's file to its rows' scores, by a new fit or a saved model. */
#include "cli/input/matrix_input.h"
#include "cli/output.h"
#include "cli/paths.h"
#include "cli/result_options.h"
#include "graphtool/commands/commands.h"
#include "graphtool/reduction.h"

#include <math.h>
#include <string.h>

enum {
    KEY_COMPONENTS = FIRST_LONG_KEY,
    /* The iterative solver multiplies by the matrix about this often for each component. */
    PRODUCTS_PER_COMPONENT = 200
};

/* Multiplications a second by one CPU thread. */
static const double DENSE_RATE = 3e10;
static const double SPARSE_RATE = 2e9;
static const double GPU_SPEEDUP = 100;

typedef struct pca_command {
    common_options common;
    result_options result;
    matrix_input input;
    matrix_output output;
    int64_t components;
    bool whiten;
    const char *model_path;
    const char *apply_path;
    input_list inputs;

    matrix_input aligned; /* with --apply: the input, with the model's columns */
    graph_pca *model;
    graph_matrix *scores;
} pca_command;

static const struct argp_option OPTIONS[] = {
    {"components", KEY_COMPONENTS, "N", 0, "Find the N axes of the largest variance", 0},
    {"whiten", FLAG_IN(pca_command, whiten), NULL, 0, "Scale each component's scores to variance 1",
     0},
    {"model", STORED_IN(pca_command, model_path), "FILE", 0, "Save the fit as .npz", 0},
    {"apply", STORED_IN(pca_command, apply_path), "FILE", 0,
     "Fit nothing, and project X with this saved model", 0},
    {0},
};

static void check_arguments(const struct argp_state *state, pca_command *command) {
    if (!command->input.file.path) {
        usage_error(state, "no matrix was given; name its file, or - for standard input");
    }
    if (command->apply_path && (command->components || command->whiten || command->model_path)) {
        usage_error(state, "--apply takes the fit as it was saved; leave out --components, "
                           "--whiten and --model");
    }
    if (!command->apply_path && command->components == 0) {
        usage_error(state, "no components were asked for; give --components N, or --apply MODEL");
    }
    const char *extension = command->model_path ? strrchr(command->model_path, '.') : ".npz";
    if (!extension || strcmp(extension, ".npz") != 0) {
        usage_error(state, "a model is saved as .npz; give --model a name that ends so");
    }
    command->output.path = command->result.path;
    if (is_same_output(command->output.path, command->model_path)) {
        usage_error(state, "the scores and the model go to one file; give each its own");
    }
    command->inputs = inputs_settle(state, INPUTS_OF(command->input.file, command->apply_path));
}

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    pca_command *command = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        command->result.common = &command->common;
        state->child_inputs[0] = &command->result;
        state->child_inputs[1] = &command->output;
        state->child_inputs[2] = &command->input;
        state->child_inputs[3] = &command->common;
        return 0;
    case KEY_COMPONENTS:
        command->components = (int64_t)parse_whole(state, "--components", argument, INT32_MAX);
        return 0;
    case ARGP_KEY_ARG:
        return take_path(state, &command->input.file.path, argument, "a second matrix; give one");
    case ARGP_KEY_SUCCESS:
        check_arguments(state, command);
        return 0;
    default:
        return store_argument(key, argument, state);
    }
}

static const struct argp_child CHILDREN[] = {
    {&RESULT_OPTIONS, 0, NULL, 0},
    {&MATRIX_OUTPUT_OPTIONS, 0, NULL, 0},
    {&MATRIX_INPUT_OPTIONS, 0, "Reading the matrix:", 1},
    COMMON_SECTION,
    {0},
};

static const struct argp PARSER = {
    .options = OPTIONS,
    .parser = parse_option,
    .args_doc = "X",
    .children = CHILDREN,
    .doc = "Write each row's scores on the principal components of X, which is a dense or sparse "
           "matrix in any format; - is standard input.\v"
           "Example:\n  graphtool pca datasets/iris.csv --components 2 --model iris.npz -o "
           "scores.tsv"};

static matrix_input *projected(pca_command *command) {
    return command->apply_path ? &command->aligned : &command->input;
}

static graph_status read_model(job *run, pca_command *command) {
    TRY(graph_pca_read(run->context, command->apply_path, &command->model));
    char title[ERROR_BYTES];
    snprintf(title, sizeof title, "the model %s", shown_input(command->apply_path));
    graph_table *columns = NULL;
    TRY(graph_columns_of_pca(run->context, title, command->model, &columns));
    graph_status status = graph_columns_align(run->context, columns, command->input.file.table,
                                              &command->aligned.file.table);
    graph_table_destroy(columns);
    return status;
}

static graph_status find_scores(job *run, void *state) {
    pca_command *command = state;
    matrix_input *input = projected(command);
    TRY(command->apply_path ? read_model(run, command) : GRAPH_OK);
    TRY(matrix_input_store(run, input, graph_table_cols(input->file.table)));
    if (!command->apply_path) {
        graph_pca_options options = {.size = sizeof options, .whiten = command->whiten};
        TRY(graph_pca_fit(run->context, input->matrix, command->components, &options,
                          &command->model));
    }
    return graph_pca_transform(run->context, command->model, input->matrix, &command->scores);
}

static void discard_scores(void *state) {
    pca_command *command = state;
    graph_matrix_destroy(command->scores);
    graph_pca_destroy(command->model);
    command->scores = NULL;
    command->model = NULL;
    matrix_input_discard(projected(command));
    graph_table_destroy(command->aligned.file.table);
    command->aligned.file.table = NULL;
}

/* Estimates the time of the fit. Applying a model counts as no time, since copying the rows to a
 * GPU would take as long as projecting them. */
static double cpu_seconds(const pca_command *command) {
    const graph_table *table = command->input.file.table;
    double order = fmin((double)graph_table_rows(table), (double)graph_table_cols(table));
    double products = fmin(order, PRODUCTS_PER_COMPONENT * (double)command->components);
    double rate = graph_table_is_dense(table) ? DENSE_RATE : SPARSE_RATE;
    return (double)graph_table_entries(table) * products / rate;
}

static graph_status write_results(job *run, pca_command *command) {
    if (command->model_path) {
        TRY(graph_pca_write(run->context, command->model_path, command->model,
                            command->input.file.table));
    }
    matrix_output *output = &command->output;
    if (!output->path) {
        return GRAPH_OK;
    }
    output->options.rows = command->input.file.table;
    progress_erase(&run->bar);
    TRY(reduction_write_scores(run, command->scores, output->path, &output->options));
    matrix_output_report(run, output);
    return GRAPH_OK;
}

static graph_status run_pca(job *run, pca_command *command) {
    TRY(job_begin(run, &command->common));
    TRY(output_check_dense(run, &command->inputs, &command->output));
    if (command->model_path) {
        TRY(graph_write_check_path(run->context, command->model_path, NULL));
        TRY(inputs_protect(run, &command->inputs, command->model_path));
    }
    TRY(job_open_named_device(run));
    TRY(matrix_input_read(run, &command->input));
    double seconds = cpu_seconds(command);
    run->needs_pca = true;
    TRY(job_compute(run, seconds, GPU_LOADING_SECONDS + seconds / GPU_SPEEDUP, command, find_scores,
                    discard_scores));
    job_warn_of_table(run, command->aligned.file.table);
    summary_count(run->summary, "principal_components", graph_pca_components(command->model));
    reduction_summarize(run->summary, command->model);
    summary_real(run->summary, "total_variance", graph_pca_total_variance(command->model));
    if (command->result.validate) {
        TRY(reduction_validate(run, projected(command)->matrix, command->model,
                               !command->apply_path, command->scores));
    }
    return run->mismatched ? GRAPH_OK : write_results(run, command);
}

int pca_main(int argc, char **argv) {
    pca_command command = {.input.file.options.expect = GRAPH_EXPECT_FEATURES};
    parse_arguments(&PARSER, argc, argv, &command);
    job run;
    graph_status status = run_pca(&run, &command);
    discard_scores(&command);
    graph_table_destroy(command.input.file.table);
    return job_end(&run, status);
}
