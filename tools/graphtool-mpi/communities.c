/* graphtool-mpi louvain and leiden. Each rank reads a part of the file and holds a shard of the
 * graph. All ranks end with all labels, and rank 0 writes them. */
#include "graphtool-mpi/communities.h"

#include "cli/community/community.h"
#include "cli/output.h"
#include "graphtool-mpi/team.h"

typedef graph_status shard_method(graph_context *context, const graph_shard *shard,
                                  const graph_community_options *options, graph_partition **out);

typedef struct community_command {
    shard_method *find;
    graph_arguments given;
    method_options method;

    graph_shard *shard;
    graph_partition *communities;
} community_command;

static const struct argp_option OPTIONS[] = {
    {"label-column", STORED_IN(community_command, method.initial_column), "COLUMN", 0,
     "The column of --initial to read: a name, a number from 1, or last", 0},
    {0},
};

static void check_arguments(const struct argp_state *state, const community_command *command) {
    const method_options *method = &command->method;
    if (inputs_count_standard(&INPUTS_OF(command->given.input.file, method->initial_path)) > 0) {
        refuse_option(state->name, "standard input", "name a file that all can read");
    }
    if (command->given.result.validate) {
        refuse_option(state->name, "--validate", "validate a smaller graph with graphtool");
    }
    method_check_usage(state, method);
}

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    community_command *command = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        command->given.result.output_help = LABELS_OUTPUT_HELP;
        state->child_inputs[0] = &command->given;
        state->child_inputs[1] = &command->method;
        return 0;
    case ARGP_KEY_SUCCESS:
        check_arguments(state, command);
        return 0;
    default:
        return store_argument(key, argument, state);
    }
}

static const struct argp_child CHILDREN[] = {
    {&GRAPH_ARGUMENTS, 0, NULL, 0}, {&METHOD_OPTIONS, 0, NULL, 0}, {0}};

static graph_status check_alike(team *ranks, const community_command *command) {
    const graph_community_options *library = &command->method.library;
    const graph_input *input = &command->given.input;
    const graph_read_options *reading = &input->file.options;
    const resolution_list *resolutions = &command->method.resolutions;
    char ours[OPTIONS_BYTES];
    size_t length = (size_t)snprintf(
        ours, sizeof ours, "%d %llu %d %d %d %d %d %d %d", command->find == graph_shard_leiden,
        (unsigned long long)library->seed, library->objective, library->effort,
        library->keep_levels, command->method.initial_path != NULL,
        input->has_merge ? (int)input->merge : -1, (int)reading->header, (int)reading->comments);
    const char *const texts[] = {reading->format,   reading->weights,
                                 reading->decimal,  reading->ends,
                                 reading->triplets, command->method.initial_column};
    for (size_t index = 0; index < sizeof texts / sizeof *texts; index++) {
        length += (size_t)snprintf(ours + length, sizeof ours - length, " '%.64s'",
                                   texts[index] ? texts[index] : "");
    }
    for (int index = 0; index < resolutions->count && length < sizeof ours; index++) {
        length += (size_t)snprintf(ours + length, sizeof ours - length, " %a",
                                   resolutions->values[index]);
    }
    return team_check_options(ranks, ours);
}

/* One path may name different files on different hosts. */
static graph_status check_same_start(team *ranks, const method_options *method) {
    graph_array labels = graph_table_labels(method->initial);
    uint64_t ours = 0;
    for (int64_t vertex = 0; vertex < labels.rows; vertex++) {
        ours = ours * 0x9e3779b97f4a7c15U + (uint64_t)((const int32_t *)labels.data)[vertex];
    }
    uint64_t first = ours;
    TRY(team_broadcast(ranks, 0, &first, sizeof first));
    return ours == first
               ? GRAPH_OK
               : job_fail(&ranks->run, GRAPH_ERROR_IO,
                          "%s: is not the file that rank 0 reads; give all ranks the same file",
                          method->initial_path);
}

static graph_status make_shard(team *ranks, community_command *command) {
    job *run = &ranks->run;
    graph_input *input = &command->given.input;
    input->file.team = &ranks->for_library;
    TRY(graph_input_read(run, input));
    const graph_table *table = input->file.table;
    TRY(method_read_initial(run, &command->method, table));
    TRY(check_same_start(ranks, &command->method));
    TRY(graph_table_to_shard(run->context, table, input->merge, &ranks->for_library,
                             &command->shard));
    int64_t edges = 0;
    int64_t self_loops = 0;
    int64_t components = 0;
    TRY(graph_shard_count(run->context, command->shard, &edges, &self_loops, &components));
    summarize_graph_counts(run, graph_table_rows(table), edges, self_loops, components);
    return GRAPH_OK;
}

static graph_status run_method(team *ranks, community_command *command) {
    job *run = &ranks->run;
    const file_input *file = &command->given.input.file;
    const char *path = ranks->rank == 0 ? command->given.result.path : NULL;
    TRY(check_alike(ranks, command));
    TRY(output_check_labels(run, &INPUTS_OF(*file, NULL), path));
    TRY(make_shard(ranks, command));
    TRY(command->find(run->context, command->shard, method_for_library(&command->method),
                      &command->communities));
    communities_summarize(run, &command->method, command->communities);
    communities_warn_if_all_alone(run, &command->method, command->communities);
    return path ? communities_write(run, &command->method, command->communities, file->table, path)
                : GRAPH_OK;
}

static int method_main(shard_method *find, const char *help, int argc, char **argv) {
    const struct argp parser = {
        .options = OPTIONS, .parser = parse_option, .children = CHILDREN, .doc = help};
    community_command command = {.find = find};
    parse_arguments(&parser, argc, argv, &command);
    team ranks;
    graph_status status = team_begin(&ranks, &command.given.common);
    if (status == GRAPH_OK) {
        status = run_method(&ranks, &command);
    }
    graph_partition_destroy(command.communities);
    graph_shard_destroy(command.shard);
    graph_table_destroy(command.given.input.file.table);
    method_options_free(&command.method);
    return team_end(&ranks, status);
}

#define HELP(method, command)                                                                      \
    "Find connected communities of high modularity or CPM, by " method "'s method. GRAPH is an "   \
    "edge list or a square matrix, of which each rank holds a part.\v"                             \
    "Example:\n  mpirun -n 2 graphtool-mpi " command " datasets/lesmis.tsv -o labels.tsv"

int sharded_louvain_main(int argc, char **argv) {
    return method_main(graph_shard_louvain, HELP("Louvain", "louvain"), argc, argv);
}

int sharded_leiden_main(int argc, char **argv) {
    return method_main(graph_shard_leiden, HELP("Leiden", "leiden"), argc, argv);
}
