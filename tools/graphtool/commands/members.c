/* graphtool members: from a graph's file and labels to who leads each community, and who joins it
 * to the others. */
#include "cli/input/graph_input.h"
#include "cli/input/network_input.h"
#include "graphtool/commands/commands.h"
#include "graphtool/communities_file.h"
#include "graphtool/member_tables.h"

/* Roughly how often PageRank visits each edge, which is most of the work. */
static const double PASSES = 40;

typedef struct members_command {
    graph_arguments given;
    member_tables tables;
    const char *labels_path;
    input_list inputs;

    communities_file labels;
    graph_csr *graph;
} members_command;

static const struct argp_option OPTIONS[] = {
    {"label-column", STORED_IN(members_command, labels.options.label_column), "COLUMN", 0,
     "The column of LABELS, or without that the attribute, that has the communities: a name, a "
     "number "
     "from 1, or last",
     0},
    {0},
};

static void check_arguments(const struct argp_state *state, members_command *command) {
    const graph_arguments *given = &command->given;
    if (!command->labels_path && !command->labels.options.label_column) {
        usage_error(state, "no labels were given; name their file after the graph's, or choose an "
                           "attribute with --label-column");
    }
    command->inputs = inputs_settle(state, INPUTS_OF(given->input.file, command->labels_path));
    command->tables.members_path = given->result.path;
    member_tables_settle(state, &command->tables, &given->common, (input_list){0});
}

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    members_command *command = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        command->given.result = (result_options){
            .output_help = "Write the members as .tsv or .csv, with .gz or .zst to compress "
                           "(default: TSV on standard output)",
            .validate_help = "Check the counts and PageRank against the GraphBLAS reference"};
        state->child_inputs[0] = &command->given;
        state->child_inputs[1] = &command->tables;
        return 0;
    case ARGP_KEY_ARG:
        if (!command->given.input.file.path) {
            return ARGP_ERR_UNKNOWN;
        }
        return take_path(state, &command->labels_path, argument,
                         "a third file; name it with -o or --bridges");
    case ARGP_KEY_SUCCESS:
        check_arguments(state, command);
        return 0;
    default:
        return store_argument(key, argument, state);
    }
}

/* GRAPH belongs to a child, so LABELS needs a later child to follow it in the usage line. */
static const struct argp LABELS_USAGE = {.args_doc = "[LABELS]"};

static const struct argp_child CHILDREN[] = {
    {&GRAPH_ARGUMENTS, 0, NULL, 0},
    {&MEMBER_TABLE_OPTIONS, 0, NULL, 0},
    {&LABELS_USAGE, 0, NULL, 0},
    {0},
};

static const struct argp PARSER = {
    .options = OPTIONS,
    .parser = parse_option,
    .children = CHILDREN,
    .doc = "For any communities, give each vertex's degree, degree inside its community, PageRank, "
           "participation coefficient and rank. LABELS has an id and a label on each line, or "
           "labels alone in the order of the vertices; - is standard input.\v"
           "Example:\n  graphtool louvain datasets/lesmis.tsv -o labels.tsv\n"
           "  graphtool members datasets/lesmis.tsv labels.tsv --top-members 3 --bridges "
           "bridges.tsv"};

static graph_status find_members(job *run, void *state) {
    members_command *command = state;
    member_tables *tables = &command->tables;
    graph_array labels = command->labels.labels;
    int64_t communities = graph_table_rows(command->labels.names);
    TRY(graph_input_store(run, &command->given.input, &command->graph));
    TRY(member_tables_find(run, tables, command->graph, labels, communities));
    return command->given.result.validate && !tables->members
               ? graph_members_find(run->context, command->graph, &labels, communities,
                                    &tables->members)
               : GRAPH_OK;
}

static void discard_members(void *state) {
    members_command *command = state;
    member_tables_discard(&command->tables);
    graph_csr_destroy(command->graph);
    command->graph = NULL;
}

static graph_status validate(job *run, const members_command *command) {
    TRY(graph_input_validate(run, command->graph));
    graph_network_options options = {.size = sizeof options, .direction = GRAPH_UNDIRECTED};
    graph_network *network = NULL;
    TRY(graph_network_from_csr(run->context, command->graph, NULL, &options, &network));
    graph_array pageranks = graph_members_pageranks(command->tables.members);
    graph_status status =
        graph_validate_pagerank(run->context, network, NULL, &pageranks, &run->validation);
    graph_network_destroy(network);
    return job_validated(run, status);
}

static graph_status run_members(job *run, members_command *command) {
    TRY(job_begin(run, &command->given.common));
    TRY(member_tables_check(run, &command->tables, &command->inputs));
    TRY(job_open_named_device(run));
    TRY(graph_input_read(run, &command->given.input));
    const graph_table *table = command->given.input.file.table;
    TRY(communities_file_read(run, command->labels_path, table, &command->labels));
    TRY(network_compute(run, table, PASSES, command, find_members, discard_members));
    TRY(command->given.result.validate ? validate(run, command) : GRAPH_OK);
    return run->mismatched
               ? GRAPH_OK
               : member_tables_write(run, &command->tables, table, command->labels.names);
}

int members_main(int argc, char **argv) {
    members_command command = {0};
    parse_arguments(&PARSER, argc, argv, &command);
    job run;
    graph_status status = run_members(&run, &command);
    discard_members(&command);
    communities_file_free(&command.labels);
    graph_table_destroy(command.given.input.file.table);
    return job_end(&run, status);
}
