#include "io/readings.h"
#include "support/arrays.h"

TestSuite(konect, .fini = scratch_remove);

/* The weights of the graph's stored entries, which has each edge both ways. */
static void assert_weights(const char *text, graph_array expected) {
    graph_context *context = open_context("cpu");
    graph_table *table = table_of(context, "out.network", text);
    graph_csr *graph = NULL;
    ASSERT_OK(context, graph_table_to_graph(context, table, GRAPH_MERGE_MAX, &graph));
    assert_numbers(context, text, graph_csr_values(graph), expected);
    graph_csr_destroy(graph);
    graph_table_destroy(table);
    close_context(context);
}

Test(konect, an_undirected_pair_sums_its_lines_in_both_directions) {
    assert_weights("% sym positive\n1 2 1\n1 2 1\n2 1 1\n", NUMBERS(3, 3));
    assert_weights("% sym positive\n1 2\n1 2\n2 1\n", NUMBERS(3, 3));
    assert_weights("% asym positive\n1 2 1\n1 2 1\n2 1 1\n", NUMBERS(2, 2));
}

Test(konect, sym_is_undirected) {
    graph_context *context = open_context("cpu");
    graph_table *table = table_of(context, "out.network", "% sym unweighted\n% 1 2 2\n1 2\n");
    cr_assert_eq(graph_table_symmetry(table), GRAPH_SYMMETRIC);
    graph_table_destroy(table);
    close_context(context);
}

Test(konect, a_removed_edge_is_gone) {
    static const char text[] = "% sym dynamic\n1 2 +1 10\n2 3 +1 11\n2 1 -1 12\n"
                               "3 4 +1 13\n3 4 -1 14\n3 4 +1 15\n1 4 -1 16\n";
    static const reading_case cases[] = {
        {text, "3>2 4>3", .rows = "1 2 3 4"},
        {text, "3>2 4>3", .weights = "none"},
        {"% asym dynamic\n1 2 1\n2 1 1\n1 2 -1\n", .entries = "2>1"},
    };
    ASSERT_READINGS("out.network", cases);
}
