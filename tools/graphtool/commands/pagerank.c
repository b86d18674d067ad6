/* graphtool pagerank: each vertex's PageRank, which may be personalised. */
#include "graphtool/analytic.h"
#include "graphtool/commands/commands.h"

#include <math.h>
#include <stdlib.h>

enum {
    KEY_DAMPING = FIRST_LONG_KEY,
    KEY_ITERATIONS
};

typedef struct pagerank_command {
    analytic frame;
    graph_pagerank_options options;
    graph_vertices_options reading;
    graph_array sources;
    graph_array source_weights;
} pagerank_command;

static const struct argp_option OPTIONS[] = {
    {"damping", KEY_DAMPING, "D", 0,
     "The chance of following an edge, from 0 to below 1 (default: 0.85)", 0},
    {"iterations", KEY_ITERATIONS, "N", 0,
     "Run exactly N iterations (default: until the scores are within 1e-8 in all)", 0},
    {"sources", STORED_IN(pagerank_command, frame.second_path), "FILE", 0,
     "Teleport only to the vertices whose ids this file lists, perhaps each with a weight", 0},
    {"source-weights", STORED_IN(pagerank_command, reading.weights), "COLUMN", 0,
     "The column of --sources that has the weights, or none", 0},
    {"id-column", STORED_IN(pagerank_command, reading.id_column), "COLUMN", 0,
     "The column of --sources that has the ids", 0},
    {0},
};

static double parse_damping(const struct argp_state *state, const char *text) {
    char *end = NULL;
    double damping = strtod(text, &end);
    if (end == text || *end || !(damping >= 0 && damping < 1)) {
        usage_error(state, "--damping cannot be '%s'; give a number from 0 to below 1", text);
    }
    return damping;
}

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    pagerank_command *command = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &command->frame;
        return 0;
    case KEY_DAMPING:
        command->options.damping = parse_damping(state, argument);
        return 0;
    case KEY_ITERATIONS:
        command->options.iterations = parse_count(state, "--iterations", argument);
        return 0;
    case ARGP_KEY_SUCCESS:
        if (!command->frame.second_path &&
            (command->reading.weights || command->reading.id_column)) {
            usage_error(state, "--source-weights and --id-column are for a file of --sources; "
                               "name one");
        }
        return 0;
    default:
        return store_argument(key, argument, state);
    }
}

static const struct argp PARSER = {
    .options = OPTIONS,
    .parser = parse_option,
    .children = RANKED_ANALYTIC_CHILDREN,
    .doc = "Find each vertex's PageRank: the share of its time that a random walk spends there. "
           "The walk follows direction, and takes weights as strengths. Scores sum to 1.\v"
           "Example:\n  graphtool pagerank datasets/karate.mtx --top 5"};

static graph_status read_sources(job *run, analytic *frame) {
    pagerank_command *command = (pagerank_command *)frame;
    if (!frame->second_path) {
        return GRAPH_OK;
    }
    TRY(graph_vertices_read(run->context, frame->second_path, analytic_table(frame),
                            &command->reading, &frame->second_table));
    job_warn_of_table(run, frame->second_table);
    command->sources = graph_table_row_indices(frame->second_table);
    command->source_weights = graph_table_values(frame->second_table);
    command->options.sources = &command->sources;
    command->options.source_weights =
        command->source_weights.data ? &command->source_weights : NULL;
    summary_count(run->summary, "sources", command->sources.rows);
    summary_text(run->summary, "source_weights", graph_table_weights(frame->second_table));
    return GRAPH_OK;
}

/* The error shrinks at least as fast as the powers of the damping, and usually twice as fast. */
static double count_passes(const analytic *frame) {
    const graph_pagerank_options *options = &((const pagerank_command *)frame)->options;
    return options->iterations > 0 ? (double)options->iterations
                                   : 1 + log(1e-8) / log(options->damping) / 2;
}

static graph_status find_pagerank(job *run, analytic *frame) {
    const graph_pagerank_options *options = &((pagerank_command *)frame)->options;
    int64_t iterations = 0;
    TRY(graph_pagerank(run->context, frame->network, options, &frame->columns[0], &iterations));
    summary_count(run->summary, "iterations", iterations);
    return GRAPH_OK;
}

static graph_status validate_pagerank(job *run, analytic *frame) {
    const graph_pagerank_options *options = &((pagerank_command *)frame)->options;
    return job_validated(run, graph_validate_pagerank(run->context, frame->network, options,
                                                      &frame->columns[0], &run->validation));
}

static const analytic_method PAGERANK = {.names = {"pagerank"},
                                         .types = {GRAPH_FLOAT64},
                                         .weighting = GRAPH_STRENGTHS,
                                         .prepare = read_sources,
                                         .passes = count_passes,
                                         .compute = find_pagerank,
                                         .validate = validate_pagerank};

int pagerank_main(int argc, char **argv) {
    pagerank_command command = {0};
    graph_pagerank_options_init(&command.options, sizeof command.options);
    graph_vertices_options_init(&command.reading, sizeof command.reading);
    parse_arguments(&PARSER, argc, argv, &command);
    return analytic_run(&PAGERANK, &command.frame);
}
