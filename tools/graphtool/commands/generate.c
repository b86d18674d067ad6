/* graphtool generate: seeded random graphs and points. */
#include "cli/output.h"
#include "cli/result_options.h"
#include "graphtool/commands/commands.h"

#define KINDS "rmat|planted|points"

typedef enum kind {
    NO_KIND = -1,
    RMAT,
    PLANTED,
    POINTS
} kind;

/* The numeric options, each of which belongs to one kind. An option's argp key is FIRST_LONG_KEY
 * plus its index here. */
enum {
    SCALE,
    EDGE_FACTOR,
    VERTICES,
    COMMUNITIES,
    DEGREE,
    MIXING,
    ROWS,
    COLS,
    CLUSTERS,
    SPREAD,
    PARAMETER_COUNT,
    KEY_SEED = FIRST_LONG_KEY + PARAMETER_COUNT
};

static const struct {
    const char *option;
    kind owner;
    bool whole;
    double initial;
    double most;
} PARAMETERS[PARAMETER_COUNT] = {
    [SCALE] = {"--scale", RMAT, true, 14, 30},
    [EDGE_FACTOR] = {"--edge-factor", RMAT, true, 16, INT32_MAX},
    [VERTICES] = {"--vertices", PLANTED, true, 10000, INT32_MAX},
    [COMMUNITIES] = {"--communities", PLANTED, true, 10, INT32_MAX},
    [DEGREE] = {"--degree", PLANTED, false, 20, INT32_MAX},
    [MIXING] = {"--mixing", PLANTED, false, 0.2, 1},
    [ROWS] = {"--rows", POINTS, true, 10000, INT32_MAX},
    [COLS] = {"--cols", POINTS, true, 32, INT32_MAX},
    [CLUSTERS] = {"--clusters", POINTS, true, 10, INT32_MAX},
    [SPREAD] = {"--spread", POINTS, false, 0.5, 1e30},
};

static const struct argp_option OPTIONS[] = {
    {"output", 'o', "FILE", 0, "In the format of its extension (default: TSV on standard output)",
     0},
    {"seed", KEY_SEED, "N", 0, "One seed gives one result (default: 0)", 0},
    {.doc = "rmat, Graph500's skewed graph:", .group = 1},
    {"scale", FIRST_LONG_KEY + SCALE, "S", 0, "2^S vertices (default: 14)", 0},
    {"edge-factor", FIRST_LONG_KEY + EDGE_FACTOR, "N", 0, "Edges for each vertex (default: 16)", 0},
    {.doc = "planted, a graph of equal communities:", .group = 2},
    {"vertices", FIRST_LONG_KEY + VERTICES, "N", 0, "Default: 10000", 0},
    {"communities", FIRST_LONG_KEY + COMMUNITIES, "N", 0, "Default: 10", 0},
    {"degree", FIRST_LONG_KEY + DEGREE, "D", 0, "The mean degree (default: 20)", 0},
    {"mixing", FIRST_LONG_KEY + MIXING, "P", 0,
     "The share of edges between communities (default: 0.2)", 0},
    {.doc = "points, in normal clusters:", .group = 3},
    {"rows", FIRST_LONG_KEY + ROWS, "N", 0, "Default: 10000", 0},
    {"cols", FIRST_LONG_KEY + COLS, "N", 0, "Default: 32", 0},
    {"clusters", FIRST_LONG_KEY + CLUSTERS, "N", 0, "Default: 10", 0},
    {"spread", FIRST_LONG_KEY + SPREAD, "S", 0,
     "A cluster's deviation, where that of the centres is 1 (default: 0.5)", 0},
    {0},
};

typedef struct generate_command {
    common_options common;
    matrix_output output;
    kind kind;
    uint64_t seed;
    double numbers[PARAMETER_COUNT];
    bool given[PARAMETER_COUNT];
} generate_command;

static void settle_arguments(const struct argp_state *state, generate_command *command) {
    if (command->kind == NO_KIND) {
        usage_error(state, "no kind was given; give one of " KINDS);
    }
    for (int index = 0; index < PARAMETER_COUNT; index++) {
        if (!command->given[index]) {
            command->numbers[index] = PARAMETERS[index].initial;
        } else if (PARAMETERS[index].owner != command->kind) {
            usage_error(state, "%s is for another kind; leave it out", PARAMETERS[index].option);
        }
    }
    command->output.path = output_settle_path(state, &command->common, command->output.path);
}

static void take_number(const struct argp_state *state, generate_command *command, int index,
                        const char *text) {
    const char *option = PARAMETERS[index].option;
    double most = PARAMETERS[index].most;
    command->given[index] = true;
    command->numbers[index] = PARAMETERS[index].whole
                                  ? (double)parse_whole(state, option, text, (uint64_t)most)
                                  : parse_real(state, option, text, 0, most);
}

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    generate_command *command = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &command->output;
        state->child_inputs[1] = &command->common;
        return 0;
    case 'o':
        command->output.path = argument;
        return 0;
    case KEY_SEED:
        command->seed = parse_whole(state, "--seed", argument, UINT64_MAX);
        return 0;
    case ARGP_KEY_ARG:
        if (command->kind != NO_KIND) {
            usage_error(state, "'%s' follows the kind; name the output with -o", argument);
        }
        command->kind = parse_choice(state, "the kind", argument, KINDS);
        return 0;
    case ARGP_KEY_SUCCESS:
        settle_arguments(state, command);
        return 0;
    default:
        if (key < FIRST_LONG_KEY || key >= FIRST_LONG_KEY + PARAMETER_COUNT) {
            return ARGP_ERR_UNKNOWN;
        }
        take_number(state, command, key - FIRST_LONG_KEY, argument);
        return 0;
    }
}

static const struct argp_child CHILDREN[] = {
    {&MATRIX_OUTPUT_OPTIONS, 0, "Writing:", 4},
    COMMON_SECTION,
    {0},
};

static const struct argp PARSER = {
    .options = OPTIONS,
    .parser = parse_option,
    .children = CHILDREN,
    .args_doc = KINDS,
    .doc = "Make a seeded random graph or points. The true labels go into the output if its format "
           "has a place for them, and else to FILE.labels. No GPU is opened.\v"
           "Example:\n  graphtool generate planted --vertices 100000 --mixing 0.3 -o planted.mtx"};

static graph_status generate(graph_context *context, const generate_command *command,
                             graph_table **table) {
    const double *number = command->numbers;
    switch (command->kind) {
    case RMAT:
        return graph_generate_rmat(context, (int32_t)number[SCALE], (int64_t)number[EDGE_FACTOR],
                                   command->seed, table);
    case PLANTED:
        return graph_generate_planted(context, (int64_t)number[VERTICES],
                                      (int64_t)number[COMMUNITIES], number[DEGREE], number[MIXING],
                                      command->seed, table);
    default:
        return graph_generate_points(context, (int64_t)number[ROWS], (int64_t)number[COLS],
                                     (int64_t)number[CLUSTERS], number[SPREAD], command->seed,
                                     table);
    }
}

static graph_status run_generate(job *run, generate_command *command, graph_table **table) {
    TRY(job_begin_on_host(run, &command->common));
    matrix_output *output = &command->output;
    TRY(output_check_matrix(run, &(input_list){0}, output));
    TRY(generate(run->context, command, table));
    if (command->kind != POINTS) {
        summary_count(run->summary, "vertices", graph_table_rows(*table));
        summary_count(run->summary, "edges", graph_table_entries(*table));
    }
    return matrix_output_write_table(run, output, *table);
}

int generate_main(int argc, char **argv) {
    generate_command command = {.kind = NO_KIND};
    parse_arguments(&PARSER, argc, argv, &command);
    job run;
    graph_table *table = NULL;
    graph_status status = run_generate(&run, &command, &table);
    graph_table_destroy(table);
    int code = job_end(&run, status);
    /* The library refuses numbers that do not go together, and that is wrong usage too. */
    return status == GRAPH_ERROR_ARGUMENT ? EXIT_USAGE : code;
}
