/* Finds the communities of a graph, and prints who leads each and who carries the heaviest bridge.
 *
 *     ./members datasets/lesmis.tsv
 */
#include <graph/graph.h>

#include <inttypes.h>
#include <stdio.h>

enum {
    NAME_BYTES = 128
};

static void print_leaders(const graph_table *table, const graph_members *members) {
    graph_array offsets = graph_members_offsets(members);
    const int64_t *begins = offsets.data;
    const int32_t *ranked = graph_members_vertices(members).data;
    const double *participations = graph_members_participations(members).data;
    for (int64_t community = 0; community + 1 < offsets.rows; community++) {
        char name[NAME_BYTES];
        int32_t leader = ranked[begins[community]];
        graph_table_row_name(table, leader, name, sizeof name);
        printf("%s leads community %" PRId64 ", with a participation of %.2f\n", name, community,
               participations[leader]);
    }
}

static void print_heaviest_bridge(const graph_table *table, const graph_bridges *bridges) {
    const int32_t *communities = graph_bridges_communities(bridges).data;
    const int64_t *begins = graph_bridges_offsets(bridges).data;
    const int32_t *carriers = graph_bridges_carriers(bridges).data;
    const double *shares = graph_bridges_shares(bridges).data;
    for (int side = 0; side < 2 && graph_bridges_count(bridges) > 0; side++) {
        char name[NAME_BYTES];
        graph_table_row_name(table, carriers[begins[side]], name, sizeof name);
        printf("%s carries %.0f%% of the bridge from %d to %d\n", name, 100 * shares[begins[side]],
               communities[side], communities[1 - side]);
    }
}

static bool describe(graph_context *context, const graph_table *table, const graph_csr *graph,
                     const graph_partition *communities) {
    graph_array labels = graph_partition_labels(communities);
    int64_t count = graph_partition_count(communities);
    graph_members *members = NULL;
    graph_bridges *bridges = NULL;
    bool failed = graph_members_find(context, graph, &labels, count, &members) ||
                  graph_bridges_find(context, graph, &labels, count, NULL, &bridges);
    if (!failed) {
        print_leaders(table, members);
        print_heaviest_bridge(table, bridges);
    }
    graph_bridges_destroy(bridges);
    graph_members_destroy(members);
    return failed;
}

int main(int argc, char **argv) {
    graph_context *context = NULL;
    if (argc != 2 || graph_context_create(&context) != GRAPH_OK) {
        fprintf(stderr, "usage: %s GRAPH\n", argv[0]);
        return 2;
    }
    graph_table *table = NULL;
    graph_csr *graph = NULL;
    graph_partition *communities = NULL;

    /* GRAPH_OK is 0, so || stops at the first call that fails. */
    bool failed = graph_table_read(context, argv[1], NULL, &table) ||
                  graph_table_to_graph(context, table, GRAPH_MERGE_MAX, &graph) ||
                  graph_leiden(context, graph, NULL, &communities) ||
                  describe(context, table, graph, communities);
    if (failed) {
        fprintf(stderr, "%s\n", graph_context_error(context));
    }

    graph_partition_destroy(communities);
    graph_csr_destroy(graph);
    graph_table_destroy(table);
    graph_context_destroy(context);
    return failed;
}
