/* Finds the subcommand, and hands it the rest of the arguments. */
#include "commands.h"
#include "job.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct command {
    const char *name;
    const char *purpose;
    int (*run)(int argc, char **argv);
} command;

static const command COMMANDS[] = {
    {"info", "Describe a graph's or a matrix's file", info_main},
    {"convert", "Write a file in another format, cleaned on request", convert_main},
    {"generate", "Make a random graph or clustered points", generate_main},
    {"components", "Label the connected components of a graph", components_main},
    {"louvain", "Find communities in a graph", louvain_main},
    {"leiden", "Find better communities, in more time", leiden_main},
    {"score", "Measure how good any communities are", score_main},
    {"similarity", "Compare the rows of a matrix, or of two", similarity_main},
    {"knn", "Find each row's nearest neighbours, or make a graph of them", knn_main},
    {"classify", "Label rows by the votes of their nearest neighbours", classify_main},
    {"pca", "Reduce rows to their principal components", pca_main},
    {"pipeline", "Go from features to communities and a report", pipeline_main},
    {"devices", "List the CPU, the GPUs, and how kernels launch", devices_main},
};

enum {
    COMMAND_COUNT = sizeof COMMANDS / sizeof *COMMANDS
};

static void print_version(FILE *stream, struct argp_state *state) {
    (void)state;
    fprintf(stream, "graphtool %s\n", graph_version());
}

static error_t run_command(int key, char *argument, struct argp_state *state) {
    if (key == ARGP_KEY_NO_ARGS) {
        usage_error(state, "no command was given; try 'graphtool louvain GRAPH'");
    }
    if (key != ARGP_KEY_ARG) {
        return ARGP_ERR_UNKNOWN;
    }
    for (int index = 0; index < COMMAND_COUNT; index++) {
        if (strcmp(argument, COMMANDS[index].name) == 0) {
            static char title[64];
            snprintf(title, sizeof title, "graphtool %s", argument);
            char **argv = state->argv + state->next - 1;
            argv[0] = title;
            *(int *)state->input = COMMANDS[index].run(state->argc - state->next + 1, argv);
            state->next = state->argc;
            return 0;
        }
    }
    usage_error(state, "there is no command '%s'; --help lists them", argument);
}

int main(int argc, char **argv) {
    struct argp_option listing[COMMAND_COUNT + 3] = {{.doc = "Commands:"}};
    for (int index = 0; index < COMMAND_COUNT; index++) {
        listing[1 + index] = (struct argp_option){.name = COMMANDS[index].name,
                                                  .flags = OPTION_DOC | OPTION_NO_USAGE,
                                                  .doc = COMMANDS[index].purpose};
    }
    listing[1 + COMMAND_COUNT] = (struct argp_option){.doc = "Options:", .group = -1};
    const struct argp parser = {
        .options = listing,
        .parser = run_command,
        .args_doc = "COMMAND [ARGUMENT...]",
        .doc = "Graph analytics with the same results on the GPU and the CPU.\v"
               "Example:\n  graphtool louvain datasets/karate.mtx -o labels.tsv\n\n"
               "'graphtool COMMAND --help' gives a command's options."};
    argp_program_version_hook = print_version;
    argp_err_exit_status = EXIT_USAGE;
    int code = EXIT_FAILURE;
    return argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, &code) == 0 ? code : EXIT_FAILURE;
}
