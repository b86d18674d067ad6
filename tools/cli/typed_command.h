/* The command line, spelled so that the run can be repeated. */
#ifndef GRAPH_TOOLS_CLI_TYPED_COMMAND_H
#define GRAPH_TOOLS_CLI_TYPED_COMMAND_H

/* The command as a shell would take it. Call it before the parsing, which reorders the arguments.
 * The caller frees it; NULL if there is no memory. */
char *spell_command(int argc, char **argv);

#endif
