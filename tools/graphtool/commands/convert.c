/* graphtool convert: from one format to another, cleaned on request, all on the host. */
#include "cli/input/graph_input.h"
#include "cli/input/matrix_input.h"
#include "cli/output.h"
#include "graphtool/commands/commands.h"

#include <string.h>

enum {
    KEY_MERGE = FIRST_LONG_KEY
};

typedef struct convert_command {
    common_options common;
    matrix_input input;
    matrix_output output;
    graph_clean_options cleaning;
    bool has_merge;
    const char *labels_path;
    input_list inputs;
    graph_table *labels;
} convert_command;

static const struct argp_option OPTIONS[] = {
    {"output", 'o', "FILE", 0, "Another way to give OUT", 0},
    {"symmetrize", FLAG_IN(convert_command, cleaning.symmetrize), NULL, 0,
     "Make the graph undirected", 0},
    {"merge", KEY_MERGE, "RULE", 0,
     "Symmetrize, merging a pair's two directions by max, sum, min, mean or mutual (default: max, "
     "or sum with --weights count)",
     0},
    {"drop-loops", FLAG_IN(convert_command, cleaning.drop_loops), NULL, 0, "Remove the self-loops",
     0},
    {"largest-component", FLAG_IN(convert_command, cleaning.largest_component), NULL, 0,
     "Keep only the largest connected component, with its ids", 0},
    {"labels", STORED_IN(convert_command, labels_path), "FILE", 0,
     "The rows' labels, matched by id: GraphML's communities, or a feature table's classes", 0},
    {0},
};

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    convert_command *command = state->input;
    const char **in = &command->input.file.path;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &command->input;
        state->child_inputs[1] = &command->output;
        state->child_inputs[2] = &command->input.file;
        state->child_inputs[3] = &command->common;
        return 0;
    case KEY_MERGE:
        command->cleaning.merge = parse_choice(state, "--merge", argument, MERGE_RULES);
        command->cleaning.symmetrize = command->has_merge = true;
        return 0;
    case 'o':
    case ARGP_KEY_ARG:
        return take_path(state, key == 'o' || *in ? &command->output.path : in, argument,
                         "one file too many; give IN and OUT");
    case ARGP_KEY_SUCCESS:
        if (!*in || !command->output.path) {
            usage_error(state, "two files are needed; give IN and OUT, either of which may be -");
        }
        output_settle_path(state, &command->common, command->output.path);
        command->inputs =
            inputs_settle(state, INPUTS_OF(command->input.file, command->labels_path));
        return 0;
    default:
        return store_argument(key, argument, state);
    }
}

static const struct argp_child CHILDREN[] = {
    {&MATRIX_INPUT_OPTIONS, 0, "Reading:", 1},
    {&MATRIX_OUTPUT_OPTIONS, 0, "Writing:", 2},
    {&NODES_OPTIONS, 0, "Attributes, for GraphML:", 3},
    COMMON_SECTION,
    {0},
};

static const struct argp PARSER = {
    .options = OPTIONS,
    .parser = parse_option,
    .children = CHILDREN,
    .args_doc = "IN OUT",
    .doc =
        "Write a graph or a matrix in the format of OUT's extension, with its value type. Names, "
        "labels and isolated vertices read back with no option, from OUT or from OUT.libgraph "
        "beside it. No GPU is opened.\v"
        "Example:\n  graphtool convert datasets/lesmis.tsv lesmis.mtx.gz --symmetrize"};

static bool holds_only_graphs(const char *format) {
    return strcmp(format, "graphml") == 0 || strcmp(format, "metis") == 0;
}

static graph_status read_and_clean(job *run, convert_command *command) {
    file_input *file = &command->input.file;
    graph_clean_options *cleaning = &command->cleaning;
    bool cleans = cleaning->symmetrize || cleaning->drop_loops || cleaning->largest_component;
    bool needs_graph = cleans || holds_only_graphs(command->output.report.format);
    file->options.expect = needs_graph ? GRAPH_EXPECT_GRAPH : GRAPH_EXPECT_ANY;
    file->options.keep_distances = 1;
    graph_label_read_options labelling = {.size = sizeof labelling};
    /* "none" still means that the matrix has no labels of its own. */
    const char *column = file->options.label_column;
    if (command->labels_path && column && strcmp(column, "none") != 0) {
        labelling.label_column = file->options.label_column;
        file->options.label_column = NULL;
    }
    TRY(matrix_input_read(run, &command->input));
    cleaning->merge = command->has_merge ? cleaning->merge : graph_table_merge_rule(file->table);
    if (command->labels_path) {
        TRY(graph_labels_read_with(run->context, command->labels_path, file->table, &labelling,
                                   &command->labels));
        job_warn_of_table(run, command->labels);
    }
    *(cleans ? &cleaning->labels : &command->output.options.labels) = command->labels;
    return cleans ? file_input_clean(run, file, cleaning) : GRAPH_OK;
}

static graph_status run_convert(job *run, convert_command *command) {
    TRY(job_begin_on_host(run, &command->common));
    matrix_output *output = &command->output;
    TRY(output_check_matrix(run, &command->inputs, output));
    TRY(read_and_clean(run, command));
    summary_text(run->summary, "weights", graph_table_weights(command->input.file.table));
    return matrix_output_write_table(run, output, command->input.file.table);
}

int convert_main(int argc, char **argv) {
    convert_command command = {0};
    graph_clean_options_init(&command.cleaning, sizeof command.cleaning);
    parse_arguments(&PARSER, argc, argv, &command);
    job run;
    graph_status status = run_convert(&run, &command);
    graph_table_destroy(command.labels);
    graph_table_destroy(command.input.file.table);
    return job_end(&run, status);
}
