/* graphtool paths: the shortest paths from one vertex, to all others or to one. */
#include "graphtool/analytic.h"
#include "graphtool/commands/commands.h"

enum {
    DISTANCES,
    PARENTS
};

typedef struct paths_command {
    analytic frame;
    const char *source_id;
    const char *target_id;
    int64_t source;
    int64_t target;
} paths_command;

static const struct argp_option OPTIONS[] = {
    {"source", STORED_IN(paths_command, source_id), "ID", 0, "The vertex where the paths start", 0},
    {"target", STORED_IN(paths_command, target_id), "ID", 0,
     "Write only the path to this vertex, in order", 0},
    {0},
};

/* NOLINTNEXTLINE(readability-non-const-parameter): argp sets the signature. */
static error_t parse_option(int key, char *argument, struct argp_state *state) {
    paths_command *command = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &command->frame;
        return 0;
    case ARGP_KEY_SUCCESS:
        if (!command->source_id) {
            usage_error(state, "the paths have no start; name a vertex with --source ID");
        }
        command->frame.chooses_rows = command->target_id != NULL;
        return 0;
    default:
        return store_argument(key, argument, state);
    }
}

static const struct argp PARSER = {
    .options = OPTIONS,
    .parser = parse_option,
    .children = ANALYTIC_CHILDREN,
    .doc = "Find each vertex's distance from --source, and the vertex before it on a shortest "
           "path. Paths follow direction, and take weights as lengths; with --weights none they "
           "count hops.\v"
           "Example:\n  graphtool paths datasets/karate.mtx --source 17 --target 27"};

static graph_status find_ends(job *run, analytic *frame) {
    paths_command *command = (paths_command *)frame;
    const graph_table *table = analytic_table(frame);
    TRY(graph_table_find_id(run->context, table, command->source_id, &command->source));
    return command->target_id
               ? graph_table_find_id(run->context, table, command->target_id, &command->target)
               : GRAPH_OK;
}

/* With lengths, a vertex may be visited again when its distance falls. */
static double count_passes(const analytic *frame) {
    return graph_table_values(analytic_table(frame)).data ? 6 : 1;
}

static graph_status trace_path(job *run, paths_command *command) {
    analytic *frame = &command->frame;
    int64_t count = 0;
    TRY(graph_trace_path(run->context, &frame->columns[PARENTS], command->source, command->target,
                         &frame->rows, &count));
    frame->rows.rows = count;
    const double *distances = frame->columns[DISTANCES].data;
    summary_real(run->summary, "distance", distances[command->target]);
    json_object_set_new(run->summary, "hops", count > 0 ? json_integer(count - 1) : json_null());
    if (count == 0) {
        job_warn(run, "no path leads from --source to --target, so the table has no rows");
    }
    return GRAPH_OK;
}

static graph_status find_paths(job *run, analytic *frame) {
    paths_command *command = (paths_command *)frame;
    int64_t reached = 0;
    TRY(graph_shortest_paths(run->context, frame->network, command->source,
                             &frame->columns[DISTANCES], &frame->columns[PARENTS], &reached));
    summary_count(run->summary, "reached", reached);
    return command->target_id ? trace_path(run, command) : GRAPH_OK;
}

static graph_status validate_paths(job *run, analytic *frame) {
    return job_validated(run, graph_validate_shortest_paths(
                                  run->context, frame->network, ((paths_command *)frame)->source,
                                  &frame->columns[DISTANCES], &frame->columns[PARENTS],
                                  &run->validation));
}

static const analytic_method PATHS = {.names = {"distance", "parent"},
                                      .types = {GRAPH_FLOAT64, GRAPH_INT32},
                                      .vertex_column = PARENTS + 1,
                                      .weighting = GRAPH_LENGTHS,
                                      .prepare = find_ends,
                                      .passes = count_passes,
                                      .compute = find_paths,
                                      .validate = validate_paths};

int paths_main(int argc, char **argv) {
    paths_command command = {0};
    parse_arguments(&PARSER, argc, argv, &command);
    return analytic_run(&PATHS, &command.frame);
}
