/* graphtool markers: from a file of counts and its rows' labels to each community's marker genes.
 */
#include "cli/input/input_list.h"
#include "cli/input/matrix_input.h"
#include "cli/paths.h"
#include "cli/result_options.h"
#include "graphtool/commands/commands.h"
#include "graphtool/communities_file.h"
#include "graphtool/reduction.h"

#include <string.h>

enum {
    KEY_TEST = FIRST_LONG_KEY,
    KEY_INPUT,
    KEY_TOP
};

/* Rough figures for choosing a device: one CPU thread's entries per second, and a GPU's speed in
 * CPU threads. */
static const double ENTRY_RATE = 1e7;
static const double GPU_THREADS = 100;

typedef struct markers_command {
    common_options common;
    matrix_input input;
    graph_markers_options options;
    const char *path;
    const char *labels_path;
    input_list inputs;

    communities_file labels;
    graph_markers *markers;
} markers_command;

static const struct argp_option OPTIONS[] = {
    {"output", 'o', "FILE", 0,
     "Write the markers as .tsv or .csv, with .gz or .zst to compress (default: TSV on standard "
     "output)",
     0},
    {"test", KEY_TEST, "wilcoxon|t", 0, "Score by Wilcoxon's z (default) or by Welch's t", 0},
    {"input", KEY_INPUT, "whole-counts|counts|logs", 0,
     "What X holds: whole counts (default), counts that may have fractions, or values that are "
     "normalised and through log1p already",
     0},
    {"top", KEY_TOP, "N", 0, "List only each community's N highest scores (default: all)", 0},
    {"community-column", STORED_IN(markers_command, labels.options.label_column), "COLUMN", 0,
     "The column of LABELS that has the communities: a name, a number from 1, or last", 0},
    {"only-labelled", FLAG_IN(markers_command, labels.options.allow_missing), NULL, 0,
     "Leave out the rows that LABELS lacks, such as cells that were filtered out", 0},
    {0},
};

static void check_arguments(const struct argp_state *state, markers_command *command) {
    if (!command->labels_path) {
        usage_error(state, "two files are needed; name the counts, and then their rows' labels");
    }
    file_input_cells_as_rows(&command->input.file);
    command->path = output_settle_path(state, &command->common, command->path);
    command->inputs = inputs_settle(state, INPUTS_OF(command->input.file, command->labels_path));
}

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    markers_command *command = state->input;
    graph_markers_options *options = &command->options;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &command->input;
        state->child_inputs[1] = &command->common;
        return 0;
    case 'o':
        command->path = argument;
        return 0;
    case KEY_TEST:
        options->test = parse_choice(state, "--test", argument, "wilcoxon|t");
        return 0;
    case KEY_INPUT:
        options->input = parse_choice(state, "--input", argument, "whole-counts|counts|logs");
        return 0;
    case KEY_TOP:
        options->top = parse_count(state, "--top", argument);
        return 0;
    case ARGP_KEY_ARG:
        return take_path(
            state, command->input.file.path ? &command->labels_path : &command->input.file.path,
            argument, "a third file; name it with -o");
    case ARGP_KEY_SUCCESS:
        check_arguments(state, command);
        return 0;
    default:
        return store_argument(key, argument, state);
    }
}

static const struct argp_child CHILDREN[] = {
    {&MATRIX_INPUT_OPTIONS, 0, "Reading the matrix:", 1},
    COMMON_SECTION,
    {0},
};

static const struct argp PARSER = {
    .options = OPTIONS,
    .parser = parse_option,
    .args_doc = "X LABELS",
    .children = CHILDREN,
    .doc = "Test every gene for each community against the other cells, after normalising and "
           "log1p. X is a 10x folder or any matrix of counts. LABELS has an id and a label on each "
           "line, or labels alone in the order of the rows; - is standard input.\v"
           "Example:\n  graphtool pipeline datasets/iris.csv --prepare counts -o result\n"
           "  graphtool markers datasets/iris.csv result/communities.tsv --input counts --top 2"};

static graph_status find_markers(job *run, void *state) {
    markers_command *command = state;
    matrix_input *input = &command->input;
    TRY(matrix_input_store(run, input, graph_table_cols(input->file.table)));
    return graph_markers_find(run->context, input->matrix, &command->labels.labels,
                              graph_table_rows(command->labels.names), &command->options,
                              &command->markers);
}

static void discard_markers(void *state) {
    markers_command *command = state;
    graph_markers_destroy(command->markers);
    command->markers = NULL;
    matrix_input_discard(&command->input);
}

/* Names this command's options in the library's messages. Here --label-column belongs to X. */
static graph_status read_labels(job *run, markers_command *command) {
    static const char option[] = "--label-column";
    graph_status status = communities_file_read(run, command->labels_path,
                                                command->input.file.table, &command->labels);
    const char *message = status == GRAPH_OK ? "" : graph_context_error(run->context);
    const char *named = strstr(message, option);
    if (named) {
        return job_fail(run, status, "%.*s--community-column%s", (int)(named - message), message,
                        named + strlen(option));
    }
    if (!command->labels.options.allow_missing && strstr(message, "there is no label for")) {
        return job_fail(run, status, "%s, or leave out such rows with --only-labelled", message);
    }
    return status;
}

static graph_status run_markers(job *run, markers_command *command) {
    TRY(job_begin(run, &command->common));
    if (command->path) {
        TRY(graph_markers_check_path(run->context, command->path));
        TRY(inputs_protect(run, &command->inputs, command->path));
    }
    TRY(job_open_named_device(run));
    TRY(matrix_input_read(run, &command->input));
    const graph_table *table = command->input.file.table;
    TRY(read_labels(run, command));
    if (summary_get_count(run->summary, "communities") < 2) {
        return job_fail(run, GRAPH_ERROR_DATA,
                        "%s: there are no other rows to compare a community with; give two "
                        "communities or more",
                        shown_input(command->labels_path));
    }
    double seconds = (double)graph_table_entries(table) / ENTRY_RATE;
    TRY(job_compute(run, seconds, GPU_LOADING_SECONDS + seconds / GPU_THREADS, command,
                    find_markers, discard_markers));
    summary_text(run->summary, "test",
                 command->options.test == GRAPH_MARKERS_WELCH ? "t" : "wilcoxon");
    summary_count(run->summary, "markers", graph_markers_scores(command->markers).rows);
    progress_erase(&run->bar);
    return command->path ? graph_markers_write(run->context, command->path, command->markers, table,
                                               command->labels.names)
                         : GRAPH_OK;
}

int markers_main(int argc, char **argv) {
    markers_command command = {.input.file.options.expect = GRAPH_EXPECT_FEATURES,
                               .options.size = sizeof command.options};
    parse_arguments(&PARSER, argc, argv, &command);
    job run;
    graph_status status = run_markers(&run, &command);
    discard_markers(&command);
    communities_file_free(&command.labels);
    graph_table_destroy(command.input.file.table);
    return job_end(&run, status);
}
