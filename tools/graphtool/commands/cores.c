/* graphtool cores: each vertex's core number. */
#include "graphtool/analytic.h"
#include "graphtool/commands/commands.h"

static const struct argp PARSER = {
    .children = RANKED_ANALYTIC_CHILDREN,
    .doc = "Find each vertex's core number: the largest k for which it lies in a subgraph whose "
           "degrees are all at least k. Direction, weights, self-loops and repeats are ignored.\v"
           "Example:\n  graphtool cores datasets/karate.mtx --top 10"};

/* Peeling visits each edge once, but at random. */
static double count_passes(const analytic *command) {
    (void)command;
    return 3;
}

static graph_status find_cores(job *run, analytic *command) {
    int64_t max_core = 0;
    TRY(graph_cores(run->context, command->network, &command->columns[0], &max_core));
    summary_count(run->summary, "max_core", max_core);
    return GRAPH_OK;
}

static graph_status validate_cores(job *run, analytic *command) {
    return job_validated(run, graph_validate_cores(run->context, command->network,
                                                   &command->columns[0], &run->validation));
}

static const analytic_method CORES = {.names = {"core"},
                                      .types = {GRAPH_INT32},
                                      .weighting = GRAPH_UNWEIGHTED,
                                      .ignores_direction = true,
                                      .passes = count_passes,
                                      .compute = find_cores,
                                      .validate = validate_cores};

int cores_main(int argc, char **argv) {
    analytic command = {0};
    parse_arguments(&PARSER, argc, argv, &command);
    return analytic_run(&CORES, &command);
}
