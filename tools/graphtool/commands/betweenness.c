/* graphtool betweenness: the share of the shortest paths that pass through each vertex. */
#include "graphtool/analytic.h"
#include "graphtool/commands/commands.h"

enum {
    KEY_SAMPLES = FIRST_LONG_KEY,
    KEY_SEED
};

typedef struct betweenness_command {
    analytic frame;
    graph_betweenness_options options;
} betweenness_command;

static const struct argp_option OPTIONS[] = {
    {"samples", KEY_SAMPLES, "N", 0,
     "Estimate the scores from N random sources (default: all vertices, which is exact)", 0},
    {"seed", KEY_SEED, "N", 0,
     "With --samples, one seed gives one result, on any device (default: 0)", 0},
    {"count-pairs", FLAG_IN(betweenness_command, options.count_pairs), NULL, 0,
     "Give numbers of pairs of vertices, and not shares of all pairs", 0},
    {0},
};

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    betweenness_command *command = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &command->frame;
        return 0;
    case KEY_SAMPLES:
        command->options.samples = parse_count(state, "--samples", argument);
        return 0;
    case KEY_SEED:
        command->options.seed = parse_whole(state, "--seed", argument, UINT64_MAX);
        return 0;
    default:
        return store_argument(key, argument, state);
    }
}

static const struct argp PARSER = {
    .options = OPTIONS,
    .parser = parse_option,
    .children = RANKED_ANALYTIC_CHILDREN,
    .doc = "Find the share of the shortest paths between other vertices that pass through each "
           "vertex. Paths follow direction and count hops, whatever the weights. The exact scores "
           "take a search from every vertex, so give a large graph --samples.\v"
           "Example:\n  graphtool betweenness datasets/karate.mtx --top 5"};

/* Each source searches outwards, and then sums its way back. */
static double count_passes(const analytic *frame) {
    int64_t samples = ((const betweenness_command *)frame)->options.samples;
    int64_t vertices = graph_table_rows(analytic_table(frame));
    return 2 * (double)(samples > 0 && samples < vertices ? samples : vertices);
}

static graph_status find_betweenness(job *run, analytic *frame) {
    const graph_betweenness_options *options = &((betweenness_command *)frame)->options;
    int64_t sources = 0;
    TRY(graph_betweenness(run->context, frame->network, options, &frame->columns[0], &sources));
    summary_text(run->summary, "lengths", "hops");
    summary_count(run->summary, "sources", sources);
    return GRAPH_OK;
}

static graph_status validate_betweenness(job *run, analytic *frame) {
    const graph_betweenness_options *options = &((betweenness_command *)frame)->options;
    return job_validated(run, graph_validate_betweenness(run->context, frame->network, options,
                                                         &frame->columns[0], &run->validation));
}

static const analytic_method BETWEENNESS = {.names = {"betweenness"},
                                            .types = {GRAPH_FLOAT64},
                                            .weighting = GRAPH_UNWEIGHTED,
                                            .passes = count_passes,
                                            .compute = find_betweenness,
                                            .validate = validate_betweenness};

int betweenness_main(int argc, char **argv) {
    betweenness_command command = {0};
    graph_betweenness_options_init(&command.options, sizeof command.options);
    parse_arguments(&PARSER, argc, argv, &command);
    return analytic_run(&BETWEENNESS, &command.frame);
}
