/* graphtool-mpi: graphtool's searches and its communities, shared among the ranks of an MPI job. */
#include "cli/command_line.h"
#include "graphtool-mpi/communities.h"
#include "graphtool-mpi/sharded_search.h"

static const subcommand COMMANDS[] = {
    {"similarity", "List the best pairs of the rows of a matrix, or of two",
     sharded_similarity_main},
    {"knn", "Find each row's nearest neighbours", sharded_knn_main},
    {"louvain", "Find communities by Louvain's method", sharded_louvain_main},
    {"leiden", "Find communities by Leiden's method", sharded_leiden_main},
    {0},
};

int main(int argc, char **argv) {
    team_start(&argc, &argv);
    const program tool = {
        "graphtool-mpi", COMMANDS, "knn X -k K",
        "Search and communities on many GPUs or hosts, with the results of graphtool.\v"
        "Example:\n  mpirun -n 2 graphtool-mpi knn datasets/iris.csv -k 15 -o graph.npz\n\n"
        "'graphtool-mpi COMMAND --help' gives a command's options. Those that need all rows, "
        "lists or edges in one place are refused: --validate, --dense, --pairs, --edges, and "
        "--graph snn."};
    return program_run(&tool, argc, argv);
}
