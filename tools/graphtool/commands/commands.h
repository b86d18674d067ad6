/* The subcommands. Each parses its own arguments, and returns the exit code. */
#ifndef GRAPH_TOOLS_COMMANDS_COMMANDS_H
#define GRAPH_TOOLS_COMMANDS_COMMANDS_H

int classify_main(int argc, char **argv);
int components_main(int argc, char **argv);
int convert_main(int argc, char **argv);
int devices_main(int argc, char **argv);
int generate_main(int argc, char **argv);
int info_main(int argc, char **argv);
int knn_main(int argc, char **argv);
int leiden_main(int argc, char **argv);
int louvain_main(int argc, char **argv);
int pca_main(int argc, char **argv);
int pipeline_main(int argc, char **argv);
int score_main(int argc, char **argv);
int similarity_main(int argc, char **argv);

#endif
