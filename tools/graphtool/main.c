/* graphtool's entry point. commands/commands.h lists the commands. */
#include "cli/command_line.h"
#include "graphtool/commands/commands.h"

#define LIST_COMMAND(name, purpose) {#name, purpose, name##_main},
static const subcommand COMMANDS[] = {EACH_COMMAND(LIST_COMMAND){0}};

int main(int argc, char **argv) {
    const program tool = {"graphtool", COMMANDS, "louvain GRAPH",
                          "Graph analytics with the same results on the GPU and the CPU.\v"
                          "Example:\n  graphtool louvain datasets/karate.mtx -o labels.tsv\n\n"
                          "'graphtool COMMAND --help' gives a command's options."};
    return program_run(&tool, argc, argv);
}
