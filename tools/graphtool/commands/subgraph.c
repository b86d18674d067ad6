/* graphtool subgraph: the edges among some vertices, which a file lists or which lie around one. */
#include "cli/input/network_input.h"
#include "cli/output.h"
#include "graphtool/commands/commands.h"

#include <stdlib.h>

enum {
    KEY_HOPS = FIRST_LONG_KEY
};

typedef struct subgraph_command {
    graph_arguments given;
    graph_direction direction;
    matrix_output output;
    const char *list_path;
    graph_vertices_options reading;
    const char *center_id;
    int64_t hops; /* -1 without --hops */
    input_list inputs;

    graph_table *list;
    int64_t center;
    int32_t *around;
    graph_array vertices; /* a view of `list` or of `around` */
    graph_table *subgraph;
    graph_network *network; /* of the whole graph for a while, and then of the subgraph */
} subgraph_command;

static const struct argp_option OPTIONS[] = {
    {"vertices", STORED_IN(subgraph_command, list_path), "FILE", 0,
     "Keep the vertices whose ids this file lists", 0},
    {"id-column", STORED_IN(subgraph_command, reading.id_column), "COLUMN", 0,
     "The column of --vertices that has the ids", 0},
    {"around", STORED_IN(subgraph_command, center_id), "ID", 0,
     "Keep this vertex and those near it, in either direction unless --directed is given", 0},
    {"hops", KEY_HOPS, "H", 0, "How many edges from --around a vertex may be", 0},
    {0},
};

static void check_choice(const struct argp_state *state, const subgraph_command *command) {
    if (!command->list_path == !command->center_id) {
        usage_error(state, "choose the vertices with either --vertices FILE or --around ID");
    }
    if (!command->center_id != (command->hops < 0)) {
        usage_error(state, "--around ID and --hops H go together; give both or neither");
    }
    if (command->reading.id_column && !command->list_path) {
        usage_error(state, "--id-column is for a file of --vertices; leave it out");
    }
}

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    subgraph_command *command = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        command->given.result.validate_help =
            "Check the edges among the chosen vertices against the GraphBLAS reference";
        state->child_inputs[0] = &command->given;
        state->child_inputs[1] = &command->direction;
        state->child_inputs[2] = &command->output;
        return 0;
    case KEY_HOPS:
        command->hops = (int64_t)parse_whole(state, "--hops", argument, INT32_MAX);
        return 0;
    case ARGP_KEY_SUCCESS:
        check_choice(state, command);
        command->output.path = command->given.result.path;
        command->inputs =
            inputs_settle(state, INPUTS_OF(command->given.input.file, command->list_path));
        return 0;
    default:
        return store_argument(key, argument, state);
    }
}

static const struct argp_child CHILDREN[] = {{&NETWORK_ARGUMENTS, 0, NULL, 0},
                                             {&DIRECTION_OPTIONS, 0, NULL, 0},
                                             {&MATRIX_OUTPUT_OPTIONS, 0, NULL, 0},
                                             {0}};

static const struct argp PARSER = {
    .options = OPTIONS,
    .parser = parse_option,
    .children = CHILDREN,
    .doc = "Write some vertices and the edges among them, with their ids, weights and direction.\v"
           "Example:\n  graphtool subgraph datasets/karate.mtx --around 17 --hops 2 -o near.mtx"};

static graph_status choose_vertices(job *run, subgraph_command *command) {
    const graph_table *table = command->given.input.file.table;
    if (command->center_id) {
        TRY(graph_table_find_id(run->context, table, command->center_id, &command->center));
        return JOB_NEW(run, &command->around, graph_table_rows(table));
    }
    TRY(graph_vertices_read(run->context, command->list_path, table, &command->reading,
                            &command->list));
    job_warn_of_table(run, command->list);
    command->vertices = graph_table_row_indices(command->list);
    return GRAPH_OK;
}

static void discard(void *state) {
    subgraph_command *command = state;
    graph_network_destroy(command->network);
    graph_table_destroy(command->subgraph);
    command->network = NULL;
    command->subgraph = NULL;
}

static graph_status search_around(job *run, subgraph_command *command) {
    const graph_table *table = command->given.input.file.table;
    TRY(network_from_table(run, table,
                           command->direction == GRAPH_DIRECTED ? GRAPH_DIRECTED : GRAPH_UNDIRECTED,
                           GRAPH_UNWEIGHTED, &command->network));
    graph_array room =
        graph_array_vector(command->around, graph_table_rows(table), GRAPH_INT32, GRAPH_HOST);
    command->vertices = room;
    TRY(graph_neighborhood(run->context, command->network, command->center, command->hops, &room,
                           &command->vertices.rows));
    discard(command);
    return GRAPH_OK;
}

/* If the file does not show its direction, the edges are counted as they are listed. */
static graph_direction counted_direction(const subgraph_command *command) {
    return graph_table_direction(command->subgraph) == GRAPH_UNDIRECTED ? GRAPH_UNDIRECTED
                                                                        : GRAPH_AS_LISTED;
}

static graph_status make_subgraph(job *run, void *state) {
    subgraph_command *command = state;
    TRY(command->center_id ? search_around(run, command) : GRAPH_OK);
    TRY(graph_table_subgraph(run->context, command->given.input.file.table, &command->vertices,
                             command->direction, &command->subgraph));
    TRY(network_from_table(run, command->subgraph, counted_direction(command), GRAPH_UNWEIGHTED,
                           &command->network));
    summary_text(run->summary, "weights", graph_table_weights(command->subgraph));
    network_summarize(run, command->network);
    if (graph_table_direction(command->subgraph) == GRAPH_DIRECTION_AUTO) {
        summary_text(run->summary, "direction", "unknown");
    }
    return GRAPH_OK;
}

static graph_status compare_edges(job *run, const subgraph_command *command,
                                  const graph_network *whole) {
    int64_t order = graph_network_vertices(whole);
    graph_array offsets = graph_network_offsets(whole);
    graph_array indices = graph_network_indices(whole);
    graph_csr *graph = NULL;
    TRY(graph_csr_wrap(run->context, order, order, &offsets, &indices, NULL, &graph));
    offsets = graph_network_offsets(command->network);
    indices = graph_network_indices(command->network);
    graph_status status = graph_validate_subgraph(run->context, graph, &command->vertices, &offsets,
                                                  &indices, NULL, &run->validation);
    graph_csr_destroy(graph);
    return job_validated(run, status);
}

static graph_status validate_subgraph(job *run, const subgraph_command *command) {
    graph_network *whole = NULL;
    TRY(network_from_table(run, command->given.input.file.table, counted_direction(command),
                           GRAPH_UNWEIGHTED, &whole));
    graph_status status = compare_edges(run, command, whole);
    graph_network_destroy(whole);
    return status;
}

static graph_status run_subgraph(job *run, subgraph_command *command) {
    graph_input *input = &command->given.input;
    TRY(job_begin(run, &command->given.common));
    TRY(output_check_matrix(run, &command->inputs, &command->output));
    TRY(job_open_named_device(run));
    input->file.options.keep_distances = 1;
    TRY(graph_input_read(run, input));
    TRY(choose_vertices(run, command));
    TRY(command->center_id
            ? network_compute(run, input->file.table, 1, command, make_subgraph, discard)
            : job_compute(run, 0, 0, command, make_subgraph, discard));
    job_warn_of_table(run, command->subgraph);
    TRY(command->given.result.validate ? validate_subgraph(run, command) : GRAPH_OK);
    return run->mismatched ? GRAPH_OK
                           : matrix_output_write_table(run, &command->output, command->subgraph);
}

int subgraph_main(int argc, char **argv) {
    subgraph_command command = {.hops = -1};
    graph_vertices_options_init(&command.reading, sizeof command.reading);
    command.reading.weights = "none";
    parse_arguments(&PARSER, argc, argv, &command);
    job run;
    graph_status status = run_subgraph(&run, &command);
    discard(&command);
    free(command.around);
    graph_table_destroy(command.list);
    graph_table_destroy(command.given.input.file.table);
    return job_end(&run, status);
}
