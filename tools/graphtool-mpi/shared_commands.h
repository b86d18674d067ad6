/* The subcommands, as in graphtool. */
#ifndef GRAPHTOOL_MPI_SHARED_COMMANDS_H
#define GRAPHTOOL_MPI_SHARED_COMMANDS_H

int shared_knn_main(int argc, char **argv);
int shared_similarity_main(int argc, char **argv);

#endif
