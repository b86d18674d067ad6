#include "io/readings.h"

TestSuite(metis, .fini = scratch_remove);

Test(metis, reads_every_variant) {
    static const reading_case cases[] = {
        {"% a path\n4 2\n2\n1 3\n2\n\n", "2>1 3>2", .rows = "1 2 3 4"},
        {"3 1\r\n\r\n 3 \r\n% between\r\n2", "3>2", .rows = "1 2 3"},
        {"2 1 1\n2 7\n1 7\n\n\n", .entries = "2>1=7"},
        {"2 1 011 2\n5 5 2 7\n6 6 1 7\n", "2>1=7", .words = "weights are left out"},
        {"2 1 100\n9 2\n9 1\n", .entries = "2>1"},
        {"2 3 100\n1 2\n1\n", .entries = "1>1 2>1"},
    };
    ASSERT_READINGS("g.graph", cases);
    ASSERT_READINGS("g.mgraph", cases);
}

Test(metis, refuses_bad_input_with_its_line) {
    static const reading_case cases[] = {
        {"a b\n", .words = ":1: 'a b' is not METIS's"},
        {"2 1\n2\n", .words = ":2: the file ends after 1 of the 2 vertices"},
        {"2 1\n2\n1\n1\n", .words = ":4: there are more vertices than the 2"},
        {"2 1\n0\n1\n", .words = ":2: the neighbour is '0'"},
        {"3 1\n\n3\n1\n", .words = ":2: an edge of vertex 1 is not listed at both ends"},
        {"2 1 1\n2 7\n1 8\n", .words = "not listed at both ends alike"},
        {"2 5\n2\n1\n", .words = ":1: declares 5 edges, and the file has 1"},
        {"2147483647 9000000000000000000\n2\n", .words = ":2: the file ends after 1 of"},
        {"4294967296 1\n", .words = ":1: the matrix is 4294967296 x"},
    };
    ASSERT_READINGS("g.graph", cases);
}

Test(metis, refuses_to_write_what_it_cannot_hold) {
    static const char *const cases[][2] = {
        {"a b\n", "(a, b) is not the same both ways, as METIS needs; use --symmetrize"},
        {"a a\n", "use --drop-loops"},
        {"from to weight\na b 3000000000\nb a 3000000000\n", "(a, b) has a weight above 2^31 - 1"},
        {"from to weight\na b 2147483647\nb a 2147483647\nb a 1\na b 1\n",
         "has a weight above 2^31 - 1"},
        {"a b 0.5\nb a 0.5\n", "not a positive integer"},
    };
    graph_context *context = open_context("cpu");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        graph_table *table = table_of(context, "g.txt", cases[i][0]);
        ASSERT_FAILS(context, graph_table_write(context, scratch_path("g.graph"), table, NULL),
                     GRAPH_ERROR_DATA, cases[i][1]);
        graph_table_destroy(table);
    }
    cr_assert_eq(scratch_count(), 1);
    close_context(context);
}
