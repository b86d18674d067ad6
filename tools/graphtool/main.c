/* graphtool's subcommands. */
#include "cli/command_line.h"
#include "graphtool/commands/commands.h"

static const subcommand COMMANDS[] = {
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
    {0},
};

int main(int argc, char **argv) {
    const program tool = {"graphtool", COMMANDS, "louvain GRAPH",
                          "Graph analytics with the same results on the GPU and the CPU.\v"
                          "Example:\n  graphtool louvain datasets/karate.mtx -o labels.tsv\n\n"
                          "'graphtool COMMAND --help' gives a command's options."};
    return program_run(&tool, argc, argv);
}
