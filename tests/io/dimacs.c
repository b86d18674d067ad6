#include "io/readings.h"

TestSuite(dimacs, .fini = scratch_remove);

Test(dimacs, reads_each_problem) {
    static const reading_case cases[] = {
        {"c roads\np sp 4 2\nc\na 1 2 803\n\na 2 3 0\n", "1>2=803 2>3=0", .rows = "1 2 3 4"},
        {"p sp 2 1\na 1 2 803\n", "1>2", GRAPH},
        {"p max 2 1\nn 1 s\nn 2 t\na 1 2 7\n", "1>2=7", GRAPH},
        {"p edge 3 2\r\ne 1 2\r\ne 2 1\r\n", "2>1 2>1", .rows = "1 2 3"},
        {"p col 2 2\ne 1 2\n", "2>1", .words = "as if each counted at both ends"},
    };
    ASSERT_READINGS("g.gr", cases);
    ASSERT_READINGS("download", cases);
}

Test(dimacs, refuses_bad_input_with_its_line) {
    static const reading_case cases[] = {
        {"c\n1 2\n", .words = ":2: DIMACS has 'p PROBLEM VERTICES EDGES' here"},
        {"p cnf 2 1\n1 -2 0\n", .words = ":1: the DIMACS problem 'cnf' cannot be read"},
        {"p sp 2 1\na 1 3 5\n", .words = ":2: the target is '3'"},
        {"p sp 2 1\na 1 2\n", .words = ":2: the value is missing"},
        {"p sp 2 1\ne 1 2\n", .words = ":2: the line starts with 'e'"},
        {"p edge 2 1\ne 1 2 5\n", .words = ":2: '5' follows the edge"},
        {"p sp 2 2\na 1 2 5\n", .words = "lists 1 edges, and its line p declares 2"},
        {"p edge 2 9000000000000\ne 1 2\n", .words = "declares 9000000000000"},
        {"p edge 2000000000 1\ne 1 2\n", .words = "declares 2000000000 vertices"},
        {"p edge 4000000000 1\n", .words = ":1: the matrix is 4000000000 x"},
    };
    ASSERT_READINGS("g.col", cases);
}
