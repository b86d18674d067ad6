/* graphtool's commands, in the order in which --help lists them.
 *
 * To add one, add its line here, and a file in this folder that defines NAME_main. That function
 * parses the command's own arguments and returns the exit code. cores.c is a short example. */
#pragma once

#define EACH_COMMAND(COMMAND)                                                                      \
    COMMAND(info, "Describe a graph's or a matrix's file")                                         \
    COMMAND(convert, "Write a file in another format, cleaned on request")                         \
    COMMAND(generate, "Make a random graph or clustered points")                                   \
    COMMAND(components, "Label the connected components of a graph")                               \
    COMMAND(pagerank, "Rank the vertices by a random walk")                                        \
    COMMAND(betweenness, "Rank the vertices by the shortest paths through them")                   \
    COMMAND(paths, "Find the shortest paths from a vertex")                                        \
    COMMAND(cores, "Find each vertex's core number")                                               \
    COMMAND(triangles, "Count triangles, and measure clustering")                                  \
    COMMAND(subgraph, "Cut out some vertices and the edges among them")                            \
    COMMAND(louvain, "Find communities in a graph")                                                \
    COMMAND(leiden, "Find better communities, in more time")                                       \
    COMMAND(score, "Measure how good any communities are")                                         \
    COMMAND(members, "List who leads any communities, and who joins them")                         \
    COMMAND(markers, "Find the marker genes of any communities of cells")                          \
    COMMAND(layout, "Place the vertices of a graph, or draw it")                                   \
    COMMAND(similarity, "Compare the rows of a matrix, or of two")                                 \
    COMMAND(knn, "Find each row's nearest neighbours, or make a graph of them")                    \
    COMMAND(classify, "Label rows by the votes of their nearest neighbours")                       \
    COMMAND(pca, "Reduce rows to their principal components")                                      \
    COMMAND(pipeline, "Go from features to communities and a report")                              \
    COMMAND(devices, "List the CPU, the GPUs, and how kernels launch")

#define DECLARE_COMMAND(name, purpose) int name##_main(int argc, char **argv);
EACH_COMMAND(DECLARE_COMMAND)
