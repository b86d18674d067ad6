/* Who is in each community, and who joins one community to another.
 *
 * These calls work on the undirected graph that community.h defines: an edge has the larger of its
 * two directions' weights, and a weight of 0 is no edge. A degree is a sum of weights, in which a
 * self-loop counts twice, so a community's degrees add up to its volume.
 *
 * `labels` gives each vertex a community from 0 to `communities` - 1, or a negative number if it
 * has none. The edges of a vertex with no community count towards degrees, PageRank and its own
 * participation, and towards nothing else. A label that is too large, a negative weight and a graph
 * of distances are GRAPH_ERROR_DATA.
 *
 * The results are immutable and lie on the host. Their accessors give read-only vectors of adjacent
 * elements, which last as long as the result. They take NULL, and then give 0 or an empty view. */
#ifndef GRAPH_MEMBERS_H
#define GRAPH_MEMBERS_H

#include <graph/table.h>

typedef struct graph_members graph_members;

/* Measures each vertex's place in its community. The caller destroys `out`, which takes 44 bytes a
 * vertex. Costs a graph_network_from_csr, a graph_pagerank, and on the host a pass over the entries
 * and a sort of the vertices. */
GRAPH_CALL graph_status graph_members_find(graph_context *context, const graph_csr *graph,
                                           const graph_array *labels, int64_t communities,
                                           graph_members **out);

GRAPH_API void graph_members_destroy(graph_members *members);

/* Each of the next six has an element for each vertex. */

/* The vertex's community, or -1, as int32. */
GRAPH_API graph_array graph_members_labels(const graph_members *members);

/* The weight of all its edges, as float64. */
GRAPH_API graph_array graph_members_degrees(const graph_members *members);

/* The weight of its edges inside its community, as float64. */
GRAPH_API graph_array graph_members_inside_degrees(const graph_members *members);

/* Its PageRank in the whole undirected graph, with the default options, as float64. */
GRAPH_API graph_array graph_members_pageranks(const graph_members *members);

/* Its participation coefficient (Guimera and Amaral, 2005), as float64: 1 - the sum over the
 * communities of the squared share of its weight that goes to each. That is 0 if its edges reach
 * at most one community, and 1 - 1/c if they spread evenly over c. */
GRAPH_API graph_array graph_members_participations(const graph_members *members);

/* Its rank in its community by inside degree, from 1, as int32. Ties go to the higher PageRank, and
 * then to the earlier vertex. A vertex with no community has 0. */
GRAPH_API graph_array graph_members_ranks(const graph_members *members);

/* The members of community c, in the order of their ranks, are vertices[offsets[c]] up to before
 * vertices[offsets[c + 1]]. The offsets are int64, and the vertices int32. */
GRAPH_API graph_array graph_members_offsets(const graph_members *members);
GRAPH_API graph_array graph_members_vertices(const graph_members *members);

/* A bridge is all the edges between two communities. Its carriers are the vertices at their ends,
 * and a carrier's share is the part of the bridge's weight that its own edges have. So the shares
 * of all the carriers on one side add up to 1. */
typedef struct graph_bridges graph_bridges;

/* Every default is 0. */
typedef struct graph_bridges_options {
    uint64_t size;    /* set by graph_bridges_options_init */
    int64_t top;      /* keeps only this many of the heaviest bridges; 0 keeps all */
    int64_t carriers; /* keeps at most this many on each side of a bridge; 0 keeps 3 */
} graph_bridges_options;

/* Sets the defaults. Call it as graph_bridges_options_init(&options, sizeof options). */
GRAPH_API void graph_bridges_options_init(graph_bridges_options *options, size_t size);

/* Finds the bridges and their main carriers. `options` may be NULL. The caller destroys `out`,
 * which takes 32 bytes a bridge and 12 a carrier. Costs a graph_network_from_csr, and on the host
 * four passes over the entries and a sort of the bridges. */
GRAPH_CALL graph_status graph_bridges_find(graph_context *context, const graph_csr *graph,
                                           const graph_array *labels, int64_t communities,
                                           const graph_bridges_options *options,
                                           graph_bridges **out);

GRAPH_API void graph_bridges_destroy(graph_bridges *bridges);

/* The number of bridges. They are listed heaviest first, and then by their communities. */
GRAPH_API int64_t graph_bridges_count(const graph_bridges *bridges);

/* The numbers of vertices and of communities among which they were found. */
GRAPH_API int64_t graph_bridges_vertex_count(const graph_bridges *bridges);
GRAPH_API int64_t graph_bridges_community_count(const graph_bridges *bridges);

/* The weight of each bridge, as float64. */
GRAPH_API graph_array graph_bridges_weights(const graph_bridges *bridges);

/* The community on each side, as int32. Bridge b has the sides 2b and 2b + 1, of which the first
 * has the lower label. */
GRAPH_API graph_array graph_bridges_communities(const graph_bridges *bridges);

/* The carriers of side s are at offsets[s] up to before offsets[s + 1] of the other two vectors.
 * The largest share comes first, and ties go to the earlier vertex. The offsets are int64, the
 * carriers int32, and the shares float64. */
GRAPH_API graph_array graph_bridges_offsets(const graph_bridges *bridges);
GRAPH_API graph_array graph_bridges_carriers(const graph_bridges *bridges);
GRAPH_API graph_array graph_bridges_shares(const graph_bridges *bridges);

/* Every default is 0 or NULL. */
typedef struct graph_members_write_options {
    uint64_t size; /* set by graph_members_write_options_init */
    /* Gives the vertices their ids, and their names if it has those. By default they count from 0.
     */
    const graph_table *table;
    /* Its row ids name the communities, as from graph_names_select. By default they count from 0.
     */
    const graph_table *communities;
    /* Not 0: writes only this many leading members of each community, by community and rank. It
     * does not apply to bridges. */
    int64_t top;
} graph_members_write_options;

/* Sets the defaults. Call it as graph_members_write_options_init(&options, sizeof options). */
GRAPH_API void graph_members_write_options_init(graph_members_write_options *options, size_t size);

/* Writes `vertex community degree inside_degree pagerank participation rank` for each vertex, as
 * CSV if the name says so and else as TSV. A vertex with no community has an empty field for that.
 * Paths and failures are as for graph_labels_write, and `options` may be NULL. A table of
 * the wrong number of rows is GRAPH_ERROR_ARGUMENT. Opens no device. Linear time. */
GRAPH_CALL graph_status graph_members_write(graph_context *context, const char *path,
                                            const graph_members *members,
                                            const graph_members_write_options *options);

/* Writes `community other weight vertex share` for each carrier, in the same way. The vertex is a
 * member of the first community, and the weight is that of the whole bridge. */
GRAPH_CALL graph_status graph_bridges_write(graph_context *context, const char *path,
                                            const graph_bridges *bridges,
                                            const graph_members_write_options *options);

/* Fails now if either writer would refuse the name, or lacks permission to write there. Creates
 * nothing. */
GRAPH_CALL graph_status graph_members_check_path(graph_context *context, const char *path);

#endif
