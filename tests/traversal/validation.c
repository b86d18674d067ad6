/* The reference rejects each way in which a search can be wrong. */
#include "support/networks.h"
#include "support/verdicts.h"

#include <math.h>

/* Vertex 3 has two equal parents, and vertex 4 two equal paths, of which one has fewer edges. The
 * vertices 5 and 6 are a cycle of length 0 that is reached, and 7 and 8 one that is not. */
static graph_network *tricky_network(graph_context *context) {
    static const edge edges[] = {{0, 1, 1}, {0, 2, 1}, {1, 3, 1}, {2, 3, 1}, {3, 4, 1}, {0, 4, 3},
                                 {4, 6, 2}, {6, 5, 0}, {5, 6, 0}, {7, 8, 0}, {8, 7, 0}};
    return network_consume(context, edges_listed(9, true, edges, COUNT(edges)), GRAPH_DIRECTED,
                           GRAPH_LENGTHS);
}

typedef struct claim {
    graph_array distances;
    graph_array parents;
    const char *words;
} claim;

BACKEND_TEST(path_validation, rejects_wrong_distances_and_parents) {
    const double none = INFINITY;
    graph_array distances = NUMBERS(0, 1, 1, 2, 3, 5, 5, none, none);
    graph_array parents = NUMBERS(-1, 0, 0, 1, 0, 6, 4, -1, -1);
    const claim claims[] = {
        {distances, parents, NULL},
        {NUMBERS(1, 2, 2, 3, 4, 6, 6, none, none), parents, "vertex 0 cannot be"},
        {NUMBERS(0, 1, 1, NAN, 3, 5, 5, none, none), parents, "vertex 3 cannot be"},
        {NUMBERS(0, 1, 1, nextafter(2, 3), 3, 5, 5, none, none), parents, "vertex 3 is at"},
        {NUMBERS(0, 1, 1, nextafter(2, 1), 3, 5, 5, none, none), parents, "vertex 3 is at"},
        {NUMBERS(0, 1, 1, 2, 3, none, none, none, none), parents, "vertex 6 is at"},
        {NUMBERS(0, 1, 1, 2, 3, 4, 4, none, none), parents, "no path to vertex 5"},
        {NUMBERS(0, 1, 1, 2, 3, 5, 5, 9, 9), parents, "no path to vertex 7"},
        {distances, NUMBERS(0, 0, 0, 1, 0, 6, 4, -1, -1), "parent of vertex 0"},
        {distances, NUMBERS(-1, 0, 0, 2, 0, 6, 4, -1, -1), "parent of vertex 3"},
        {distances, NUMBERS(-1, 0, 0, 1, 3, 6, 4, -1, -1), "parent of vertex 4"},
        {distances, NUMBERS(-1, 0, 0, 1, 0, 6, 5, -1, -1), "parent of vertex 6"},
        {distances, NUMBERS(-1, 0, 0, 1, 0, 6, 4, 8, -1), "parent of vertex 7"},
    };
    graph_network *network = tricky_network(context);
    for (const claim *it = claims; it < claims + COUNT(claims); it++) {
        ASSERT_VERDICT(context, "paths",
                       graph_validate_shortest_paths(context, network, 0, &it->distances,
                                                     &it->parents, &report),
                       it->words);
        if (it->parents.data == parents.data) {
            ASSERT_VERDICT(
                context, "without parents",
                graph_validate_shortest_paths(context, network, 0, &it->distances, NULL, &report),
                it->words);
        }
    }
    graph_network_destroy(network);
}

BACKEND_TEST(path_validation, rejects_wrong_hops_and_parents) {
    graph_array hops = NUMBERS(0, 1, 1, 2, 1, 3, 2, -1, -1);
    graph_array parents = NUMBERS(-1, 0, 0, 1, 0, 6, 4, -1, -1);
    const claim claims[] = {
        {hops, parents, NULL},
        {NUMBERS(0, 1, 1, 2, 3, 5, 4, -1, -1), parents, "vertex 4 is at"},
        {NUMBERS(0, 1, 1, 2, 1, 2, 2, -1, -1), parents, "vertex 5 is at"},
        {NUMBERS(0, 1, 1, 2, 1, -1, 2, -1, -1), parents, "vertex 5 is at"},
        {NUMBERS(0, 1, 1, 2, 1, 3, 2, 4, 5), parents, "vertex 7 is at"},
        {NUMBERS(0, 1, 1, 2, 1, 3, 2, -2, -1), parents, "vertex 7 cannot be"},
        {hops, NUMBERS(-1, 0, 0, 2, 0, 6, 4, -1, -1), "parent of vertex 3"},
    };
    graph_network *network = tricky_network(context);
    for (const claim *it = claims; it < claims + COUNT(claims); it++) {
        ASSERT_VERDICT(context, "hops",
                       graph_validate_breadth_first(context, network, 0, &it->distances,
                                                    &it->parents, &report),
                       it->words);
    }
    graph_network_destroy(network);
}
