/* Runs Louvain on a graph that is divided among MPI ranks. Each rank reads and holds its own part
 * of the edges. The library asks the program for only one thing, a function that moves bytes.
 *
 *     mpirun -n 2 ./louvain datasets/lesmis.tsv
 */
#include <graph/graph.h>

#include <limits.h>
#include <mpi.h>
#include <stdio.h>

/* MPI counts in ints, so a larger parcel goes in several messages. */
static int message_bytes(graph_parcel parcel, int64_t done) {
    int64_t left = parcel.bytes - done;
    return left < INT_MAX ? (int)left : INT_MAX;
}

/* In each step, every rank sends to the rank that is so far ahead, and hears from the one behind.
 */
static graph_status exchange(void *user, const graph_parcel *sent, const graph_parcel *received) {
    const graph_team *team = user;
    for (int64_t step = 1; step < team->ranks; step++) {
        int to = (int)((team->rank + step) % team->ranks);
        int from = (int)((team->rank + team->ranks - step) % team->ranks);
        for (int64_t out = 0, in = 0; out < sent[to].bytes || in < received[from].bytes;) {
            int sends = message_bytes(sent[to], out);
            int receives = message_bytes(received[from], in);
            MPI_Sendrecv((char *)sent[to].data + out, sends, MPI_BYTE, sends ? to : MPI_PROC_NULL,
                         0, (char *)received[from].data + in, receives, MPI_BYTE,
                         receives ? from : MPI_PROC_NULL, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            out += sends;
            in += receives;
        }
    }
    return GRAPH_OK;
}

int main(int argc, char **argv) {
    graph_context *context = NULL;
    if (argc != 2 || graph_context_create(&context) != GRAPH_OK) {
        fprintf(stderr, "usage: mpirun -n RANKS %s GRAPH\n", argv[0]);
        return 2;
    }
    int rank = 0;
    int ranks = 0;
    int threading = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    graph_team team = {sizeof team, rank, ranks, exchange, &team};
    graph_table *part = NULL;
    graph_shard *shard = NULL;
    graph_partition *communities = NULL;
    graph_read_options reading;
    graph_read_options_init(&reading, sizeof reading);
    reading.expect = GRAPH_EXPECT_GRAPH;

    /* GRAPH_OK is 0, so || stops at the first call that fails. The other ranks would wait for this
     * one, so a failure ends them all. */
    if (graph_table_read_part(context, argv[1], &reading, &team, &part) ||
        graph_table_to_shard(context, part, GRAPH_MERGE_MAX, &team, &shard) ||
        graph_shard_louvain(context, shard, NULL, &communities)) {
        fprintf(stderr, "%s\n", graph_context_error(context));
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    if (rank == 0) {
        printf("%lld communities with modularity %.4f, on %d ranks\n",
               (long long)graph_partition_count(communities),
               graph_partition_modularity(communities), ranks);
    }

    graph_partition_destroy(communities);
    graph_shard_destroy(shard);
    graph_table_destroy(part);
    graph_context_destroy(context);
    MPI_Finalize();
    return 0;
}
