/* Induced subgraphs, and their check. */
#include "support/networks.h"
#include "support/verdicts.h"

#include <stdlib.h>

static graph_csr *small_graph(graph_context *context) {
    static const edge edges[] = {{0, 1, 1}, {1, 1, 2}, {1, 3, 0}, {2, 3, 4}, {3, 4, 5}, {4, 1, 6}};
    return edges_consume(context, edges_listed(5, true, edges, COUNT(edges)));
}

BACKEND_TEST(subgraph, keeps_the_entries_among_its_vertices) {
    graph_csr *graph = small_graph(context);
    graph_csr *part = NULL;
    graph_array vertices = NUMBERS(4, 1, 3, 1);
    ASSERT_OK(context, graph_csr_subgraph(context, graph, &vertices, &part));
    assert_csr(context, "subgraph", part, NUMBERS(0, 2, 3, 4), NUMBERS(0, 1, 2, 0),
               NUMBERS(2, 0, 5, 6));
    cr_assert_eq(graph_csr_cols(part), 3);
    graph_csr_destroy(part);
    graph_csr_destroy(graph);
}

BACKEND_TEST(subgraph, agrees_with_the_reference) {
    static const recipe plans[] = {
        {"no vertices", 0, 0, UNWEIGHTED, {0}},
        {"unweighted", 300, 900, UNWEIGHTED, {0}},
        {"hubs", 4000, 9000, SIGNED_REALS, {3500, 1100, 40}},
    };
    uint64_t state = 1;
    for (const recipe *plan = plans; plan < plans + COUNT(plans); plan++) {
        graph_csr *graph = edges_consume(context, edges_generate(plan));
        int64_t *chosen = host_new(2 * plan->vertices, sizeof *chosen);
        for (int64_t at = 1; at < 2 * plan->vertices; at++) {
            chosen[at] = random_below(&state, plan->vertices);
        }
        for (int64_t thirds = 0; thirds <= 6; thirds += 1 + thirds) {
            graph_array vertices = integers_of(chosen, plan->vertices * thirds / 3);
            graph_csr *part = NULL;
            ASSERT_OK(context, graph_csr_subgraph(context, graph, &vertices, &part));
            csr_arrays arrays = arrays_of(part);
            ASSERT_VALID(
                context, plan->name,
                graph_validate_subgraph(context, graph, &vertices, CSR_ARGUMENTS(arrays), &report));
            graph_csr_destroy(part);
        }
        free(chosen);
        graph_csr_destroy(graph);
    }
}

BACKEND_TEST(subgraph, refuses_a_vertex_out_of_range) {
    graph_csr *graph = small_graph(context);
    graph_csr *part = NULL;
    csr_arrays arrays = arrays_of(graph);
    const graph_array lists[] = {NUMBERS(0, 5), NUMBERS(-1)};
    for (const graph_array *list = lists; list < lists + COUNT(lists); list++) {
        graph_validation report = {.size = sizeof report};
        ASSERT_FAILS(context, graph_csr_subgraph(context, graph, list, &part), GRAPH_ERROR_DATA,
                     "`vertices`");
        ASSERT_FAILS(context,
                     graph_validate_subgraph(context, graph, list, CSR_ARGUMENTS(arrays), &report),
                     GRAPH_ERROR_DATA, "`vertices`");
    }
    graph_csr_destroy(graph);
}

BACKEND_TEST(subgraph, is_rejected_if_it_is_wrong) {
    const struct {
        csr_arrays arrays;
        const char *words;
    } claims[] = {
        {{NUMBERS(0, 2, 3, 4), NUMBERS(0, 1, 2, 0), NUMBERS(2, 0, 5, 6)}, NULL},
        {{NUMBERS(0, 2, 3, 4), NUMBERS(0, 1, 2, 0), NUMBERS(2, 0, 5, 7)}, "(2, 0) is 7"},
        {{NUMBERS(0, 2, 3, 4), NUMBERS(0, 1, 2, 1), NUMBERS(2, 0, 5, 6)}, "no entry (2, 1)"},
        {{NUMBERS(0, 1, 2, 3), NUMBERS(0, 2, 0), NUMBERS(2, 5, 6)}, "offset 1"},
    };
    graph_csr *graph = small_graph(context);
    graph_array vertices = NUMBERS(4, 1, 3, 1);
    for (int64_t at = 0; at < COUNT(claims); at++) {
        ASSERT_VERDICT(context, "subgraph",
                       graph_validate_subgraph(context, graph, &vertices,
                                               CSR_ARGUMENTS(claims[at].arrays), &report),
                       claims[at].words);
    }
    graph_csr_destroy(graph);
}
