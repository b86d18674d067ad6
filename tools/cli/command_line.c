#include "cli/command_line.h"

#include "cli/option_values.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_COMMANDS = 32
};

typedef struct dispatch {
    const program *tool;
    int code;
} dispatch;

static error_t run_command(int key, char *argument, struct argp_state *state) {
    dispatch *call = state->input;
    const program *tool = call->tool;
    if (key == ARGP_KEY_NO_ARGS) {
        usage_error(state, "no command was given; try '%s %s'", tool->name, tool->suggestion);
    }
    if (key != ARGP_KEY_ARG) {
        return ARGP_ERR_UNKNOWN;
    }
    for (const subcommand *command = tool->commands; command->name; command++) {
        if (strcmp(argument, command->name) == 0) {
            static char title[64];
            snprintf(title, sizeof title, "%s %s", tool->name, argument);
            char **argv = state->argv + state->next - 1;
            argv[0] = title;
            call->code = command->run(state->argc - state->next + 1, argv);
            state->next = state->argc;
            return 0;
        }
    }
    usage_error(state, "there is no command '%s'; --help lists them", argument);
}

int program_run(const program *tool, int argc, char **argv) {
    struct argp_option listing[MOST_COMMANDS + 3] = {{.doc = "Commands:"}};
    int count = 0;
    for (; count < MOST_COMMANDS && tool->commands[count].name; count++) {
        listing[1 + count] = (struct argp_option){.name = tool->commands[count].name,
                                                  .flags = OPTION_DOC | OPTION_NO_USAGE,
                                                  .doc = tool->commands[count].purpose};
    }
    listing[1 + count] = (struct argp_option){.doc = "Options:", .group = -1};
    const struct argp parser = {.options = listing,
                                .parser = run_command,
                                .args_doc = "COMMAND [ARGUMENT...]",
                                .doc = tool->help};
    static char version[64];
    snprintf(version, sizeof version, "%s %s", tool->name, graph_version());
    argp_program_version = version;
    argp_err_exit_status = EXIT_USAGE;
    dispatch call = {tool, EXIT_FAILURE};
    return argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, &call) == 0 ? call.code
                                                                            : EXIT_FAILURE;
}
