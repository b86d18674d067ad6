#include "io/networks.h"

#include <stdio.h>

enum {
    MOST_ELEMENTS = 64
};

graph_table *graph_table_at(graph_context *context, const char *path, graph_weighting weighting) {
    graph_read_options options = {.size = sizeof options,
                                  .expect = GRAPH_EXPECT_GRAPH,
                                  .prefer_lengths = weighting == GRAPH_LENGTHS};
    graph_table *table = NULL;
    ASSERT_OK(context, graph_table_read(context, path, &options, &table));
    return table;
}

static void fetch(graph_context *context, graph_array from, void *to, graph_type type) {
    cr_assert_leq(from.rows, MOST_ELEMENTS);
    graph_array host = graph_array_vector(to, from.rows, type, GRAPH_HOST);
    ASSERT_OK(context, from.rows > 0 ? graph_array_copy(context, &from, &host) : GRAPH_OK);
}

static void print_edges(graph_context *context, const graph_table *table,
                        const graph_network *network, FILE *stream) {
    int64_t offsets[MOST_ELEMENTS] = {0};
    int64_t indices[MOST_ELEMENTS] = {0};
    double weights[MOST_ELEMENTS] = {0};
    fetch(context, graph_network_offsets(network), offsets, GRAPH_INT64);
    fetch(context, graph_network_indices(network), indices, GRAPH_INT64);
    fetch(context, graph_network_weights(network), weights, GRAPH_FLOAT64);
    bool directed = graph_network_is_directed(network);
    const char *space = "";
    for (int64_t row = 0; row < graph_network_vertices(network); row++) {
        for (int64_t entry = offsets[row]; entry < offsets[row + 1]; entry++) {
            if (!directed && indices[entry] < row) {
                continue;
            }
            char ids[2][32];
            graph_table_row_id(table, row, ids[0], sizeof *ids);
            graph_table_row_id(table, indices[entry], ids[1], sizeof *ids);
            fprintf(stream, "%s%s%c%s", space, ids[0], directed ? '>' : '-', ids[1]);
            if (graph_network_weights(network).data) {
                fprintf(stream, "=%.15g", weights[entry]);
            }
            space = " ";
        }
    }
}

spelled_network spell_network(graph_context *context, const graph_table *table,
                              graph_direction direction, graph_weighting weighting) {
    graph_network_options options = {
        .size = sizeof options, .direction = direction, .weighting = weighting};
    graph_network *network = NULL;
    spelled_network spelled = {""};
    FILE *stream = fmemopen(spelled.text, sizeof spelled.text - 1, "w");
    graph_status status = graph_table_to_network(context, table, &options, &network);
    if (status == GRAPH_OK) {
        print_edges(context, table, network, stream);
    } else {
        cr_assert_eq(status, GRAPH_ERROR_DATA, "%s", graph_context_error(context));
        fputs(graph_context_error(context), stream);
    }
    fclose(stream);
    graph_network_destroy(network);
    return spelled;
}
