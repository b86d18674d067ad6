/* graphtool layout: from a graph's file to its vertices' positions, or to a picture. */
#include "graphtool/layout.h"
#include "cli/input/graph_input.h"
#include "cli/input/input_list.h"
#include "cli/paths.h"
#include "graphtool/commands/commands.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    KEY_SEED = FIRST_LONG_KEY
};

/* A GPU's speed in CPU threads, for choosing a device. */
static const double GPU_THREADS = 300;

typedef struct layout_command {
    graph_arguments given;
    layout_options layout;
    const char *labels_path;
    const char *label_column;
    input_list inputs;

    graph_table *labels;
    graph_csr *graph;
    graph_array positions;
} layout_command;

static const struct argp_option OPTIONS[] = {
    {"labels", STORED_IN(layout_command, labels_path), "FILE", 0,
     "Colour the picture by these labels, such as communities", 0},
    {"label-column", STORED_IN(layout_command, label_column), "COLUMN", 0,
     "Colour it by this column of --labels, or without that, this attribute", 0},
    {"seed", KEY_SEED, "N", 0, "Another seed gives another layout (default: 0)", 0},
    {0},
};

static bool draws(const layout_command *command) {
    const char *path = command->given.result.path;
    const char *extension = path ? strrchr(path, '.') : NULL;
    return extension && strcasecmp(extension, ".svg") == 0;
}

static void check_arguments(const struct argp_state *state, layout_command *command) {
    const file_input *file = &command->given.input.file;
    if ((command->labels_path || command->label_column) && !draws(command)) {
        usage_error(state, "labels only colour a picture; name one, as in -o graph.svg");
    }
    command->inputs = inputs_settle(state, INPUTS_OF(*file, command->labels_path));
}

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    layout_command *command = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        command->given.result = (result_options){
            .output_help = "Draw a picture as .svg, or write the positions as .tsv, .csv or .npy "
                           "(default: TSV on standard output)",
            .validate_help =
                "Check the counts of edges and components against the GraphBLAS reference"};
        state->child_inputs[0] = &command->given;
        state->child_inputs[1] = &command->layout;
        return 0;
    case KEY_SEED:
        command->layout.library.seed = parse_whole(state, "--seed", argument, UINT64_MAX);
        return 0;
    case ARGP_KEY_SUCCESS:
        check_arguments(state, command);
        return 0;
    default:
        return store_argument(key, argument, state);
    }
}

static const struct argp_child CHILDREN[] = {
    {&GRAPH_ARGUMENTS, 0, NULL, 0}, {&LAYOUT_OPTIONS, 0, NULL, 0}, {0}};

static const struct argp PARSER = {
    .options = OPTIONS,
    .parser = parse_option,
    .children = CHILDREN,
    .doc =
        "Place a graph's vertices by UMAP's method, so that those with strong edges between them "
        "lie close. Direction is ignored.\v"
        "Example:\n  graphtool leiden datasets/lesmis.tsv -o labels.tsv\n"
        "  graphtool layout datasets/lesmis.tsv --labels labels.tsv -o lesmis.svg"};

static graph_status check_output(job *run, const layout_command *command) {
    const char *path = command->given.result.path;
    if (!path) {
        return GRAPH_OK;
    }
    graph_status status = draws(command) ? graph_text_check_path(run->context, path)
                                         : graph_results_check_path(run->context, path, NULL);
    if (status == GRAPH_ERROR_UNSUPPORTED) {
        return job_fail(run, status,
                        "%s: a layout cannot be written in this format; end the name in .svg, "
                        ".tsv, .csv or .npy",
                        path);
    }
    TRY(status);
    return inputs_protect(run, &command->inputs, path);
}

static graph_status read_labels(job *run, layout_command *command) {
    const graph_table *table = command->given.input.file.table;
    if (command->labels_path) {
        graph_label_read_options options = {.size = sizeof options,
                                            .label_column = command->label_column};
        TRY(graph_labels_read_with(run->context, command->labels_path, table, &options,
                                   &command->labels));
        job_warn_of_table(run, command->labels);
    } else if (command->label_column) {
        TRY(graph_attributes_labels(run->context, table, command->label_column, "(missing)",
                                    &command->labels));
    }
    return GRAPH_OK;
}

static graph_status lay_out(job *run, void *state) {
    layout_command *command = state;
    TRY(graph_input_store(run, &command->given.input, &command->graph));
    summary_count(run->summary, "dimensions", command->layout.dimensions);
    return graph_layout(run->context, command->graph, &command->layout.library,
                        &command->positions);
}

static void discard_graph(void *state) {
    layout_command *command = state;
    graph_csr_destroy(command->graph);
    command->graph = NULL;
}

static graph_status draw(job *run, const layout_command *command) {
    const file_input *file = &command->given.input.file;
    graph_array labels = graph_table_labels(command->labels);
    graph_picture_options options = {.size = sizeof options,
                                     .labels = command->labels ? &labels : NULL,
                                     .classes = command->labels,
                                     .table = file->table,
                                     .title = shown_input(file->path)};
    return graph_picture_write(run->context, command->given.result.path, command->graph,
                               &command->positions, &options);
}

static graph_status run_layout(job *run, layout_command *command) {
    TRY(job_begin(run, &command->given.common));
    TRY(check_output(run, command));
    TRY(job_open_named_device(run));
    TRY(graph_input_read(run, &command->given.input));
    TRY(read_labels(run, command));

    const graph_table *table = command->given.input.file.table;
    int64_t vertices = graph_table_rows(table);
    float *positions = NULL;
    TRY(JOB_NEW(run, &positions, vertices * command->layout.dimensions));
    command->positions = graph_array_matrix(positions, vertices, command->layout.dimensions,
                                            GRAPH_FLOAT32, GRAPH_HOST);
    double seconds = layout_seconds(&command->layout.library, (double)vertices,
                                    2 * (double)graph_table_entries(table));
    TRY(job_compute(run, seconds, seconds / GPU_THREADS, command, lay_out, discard_graph));
    TRY(command->given.result.validate ? graph_input_validate(run, command->graph) : GRAPH_OK);

    const char *path = command->given.result.path;
    if (!path || run->mismatched) {
        return GRAPH_OK;
    }
    progress_erase(&run->bar);
    return draws(command) ? draw(run, command)
                          : layout_write(run, path, table, &command->positions);
}

int layout_main(int argc, char **argv) {
    layout_command command = {0};
    parse_arguments(&PARSER, argc, argv, &command);
    job run;
    graph_status status = run_layout(&run, &command);
    discard_graph(&command);
    free(command.positions.data);
    graph_table_destroy(command.labels);
    graph_table_destroy(command.given.input.file.table);
    return job_end(&run, status);
}
