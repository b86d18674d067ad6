/* Calls for a graph or a matrix that is too large for one process. A team is a group of processes,
 * its ranks, and each rank holds a shard: the edges of one range of vertices, or a range of rows.
 * The results are those of one process, byte for byte. Every rank gets all the communities, but
 * only its own rows of a search's lists or their graph.
 *
 * The library does no networking. The caller supplies one function that moves bytes, as
 * graphtool-mpi does with MPI. All ranks must make the same calls with the same options, but each
 * may have its own device, threads and memory limit. */
#ifndef GRAPH_TEAM_H
#define GRAPH_TEAM_H

#include <graph/community.h>
#include <graph/knn.h>
#include <graph/neighbor_graph.h>
#include <graph/table.h>

/* Bytes on the host. `bytes` may be 0, and it may exceed 2^31. */
typedef struct graph_parcel {
    void *data;
    int64_t bytes;
} graph_parcel;

/* A callback that all ranks make together. It sends `sent[r]` to rank r, and fills `received[r]`
 * with what rank r sends to this one, which has exactly that size. A rank's parcels for itself are
 * empty. It runs on the calling thread, and must not use the context.
 *
 * A call that fails on one rank returns there at once. The caller must then make the other ranks'
 * next exchange return an error, which ends their calls with that status. */
typedef graph_status graph_exchange_function(void *user, const graph_parcel *sent,
                                             const graph_parcel *received);

typedef struct graph_team {
    uint64_t size; /* the caller sets it to sizeof the struct */
    int64_t rank;  /* from 0 */
    int64_t ranks;
    graph_exchange_function *exchange; /* may be NULL if there is one rank */
    void *user;                        /* must outlive the team's shards */
} graph_team;

typedef struct graph_shard graph_shard;

/* Like graph_table_read, but each rank's table has only a part of the file's entries, beside the
 * ids of all rows. The entries are of use only to graph_table_to_shard. A rank parses and holds
 * only its part of an edge list or a Matrix Market file; docs/mpi.md lists the exceptions, which it
 * reads whole before it drops the rest. */
GRAPH_CALL graph_status graph_table_read_part(graph_context *context, const char *path,
                                              const graph_read_options *options,
                                              const graph_team *team, graph_table **out);

/* Like graph_table_to_graph, for the graph of the entries of all ranks' tables together. Each rank
 * gets a shard with about the same number of edges, on the host, where the memory limit does not
 * count it. Tables of different sizes are GRAPH_ERROR_DATA. The caller destroys `out`. Sends each
 * entry twice, and costs two sorts of the shard. */
GRAPH_CALL graph_status graph_table_to_shard(graph_context *context, const graph_table *table,
                                             graph_merge merge, const graph_team *team,
                                             graph_shard **out);

/* Frees a shard, or does nothing if it is NULL. */
GRAPH_API void graph_shard_destroy(graph_shard *shard);

/* Counts the whole graph's edges and self-loops as graph_csr_count_edges does, and its connected
 * components. Costs a pass over the shard, and a pass over the vertices for each doubling of the
 * ranks. */
GRAPH_CALL graph_status graph_shard_count(graph_context *context, const graph_shard *shard,
                                          int64_t *edges, int64_t *self_loops, int64_t *components);

/* graph_louvain and graph_leiden for the whole graph. Beside its shard and those of the coarser
 * levels, each rank needs about 60 bytes for every vertex of the graph. The ranks exchange their
 * moves four times a pass. */
GRAPH_CALL graph_status graph_shard_louvain(graph_context *context, const graph_shard *shard,
                                            const graph_community_options *options,
                                            graph_partition **out);
GRAPH_CALL graph_status graph_shard_leiden(graph_context *context, const graph_shard *shard,
                                           const graph_community_options *options,
                                           graph_partition **out);

/* graph_knn, at any `recall`, for dense matrices whose rows are divided among the ranks, in the
 * ranks' order. A rank may have none. `out` has the lists of this rank's `queries`, or of its
 * `rows` if those are NULL, and the caller destroys it. Sparse rows are GRAPH_ERROR_UNSUPPORTED;
 * search them by graph_share. Shards of different widths are GRAPH_ERROR_DATA. Each rank receives
 * every row once. A recall takes at least one more such round, and up to 12 bytes for every row of
 * the whole matrix. */
GRAPH_CALL graph_status graph_team_knn(graph_context *context, const graph_matrix *rows,
                                       const graph_matrix *queries, int64_t k,
                                       const graph_knn_options *options, const graph_team *team,
                                       graph_lists **out);

/* graph_csr_from_lists for the kinds mutual and umap, where each rank has the finished lists of one
 * shard of a self-join (see graph_team_knn and graph_share), in the order of the ranks. `out` has
 * the same rows of the graph, with all their edges. The caller destroys it. Sends each listed pair
 * once, and sorts those of the shard on the host. */
GRAPH_CALL graph_status graph_csr_from_team_lists(graph_context *context, const graph_lists *lists,
                                                  graph_kind kind, const graph_team *team,
                                                  graph_csr **out);

#endif
