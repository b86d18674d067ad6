#include "io/readings.h"

TestSuite(adjacency_list, .fini = scratch_remove);

Test(adjacency_list, reads_each_way_of_separating_neighbors) {
    static const reading_case cases[] = {
        {"# note\n3 1 2 # more\n0\n1\n", "3>1 3>2", .rows = "3 0 1 2"},
        {"a b,c,d\nc,,\n\"e,f\",d,\n", .entries = "a b>c a b>d e,f>d"},
        {"1\t2\t3\t\r\n2\t3\r\n", .entries = "1>2 1>3 2>3"},
        {"1: 2 3\n2:\n", .entries = "1>2 1>3"},
        {"a b: c, d\nc: d\n", .entries = "a b>c a b>d c>d"},
        {"node neighbors\n1 2\n", "1>2", .header = GRAPH_HEADER_YES},
        {"a b 2\nc {'note': 'x, y: }', 'weight': 0.5}\nd {}\nc 0\n",
         .entries = "a b>c=0.5 a b>d=1"},
    };
    ASSERT_READINGS("g.adjlist", cases);
}

#define COMMENTS "#run.py\n# GMT Thu Jan  1 00:00:00 2026\n# \n"

Test(adjacency_list, is_known_by_the_comments_of_networkx) {
    static const reading_case cases[] = {
        {COMMENTS "0 1 2\n1 2\n2\n", .entries = "0>1 0>2 1>2"},
        {COMMENTS "#a #b\n# note\n#b\n", .entries = "#a>#b"},
        {COMMENTS "0 1 2\n1 2\n", .words = "'2', which lacks the line that NetworkX gives"},
        {COMMENTS "New York Boston\nBoston\n", .words = "'York', which lacks the line"},
    };
    ASSERT_READINGS("g.txt", cases);
}

Test(adjacency_list, refuses_what_it_would_misread) {
    static const reading_case cases[] = {
        {"1\t2,7\t3,9\n", .words = ":1: '2,7' is not one vertex"},
        {"1 2:0.5\n", .words = ":1: '2:0.5' is not one vertex"},
        {"1: [2, 3]\n", .words = ":1: '[2' is not one vertex"},
        {"node neighbors\n1 2\n", .words = "choose with --header"},
        {"a,\"b\n", .words = ":1: a quote opens"},
        {"#a b\nb #a\n", .words = ":2: '#a' is a vertex, so the lines"},
        {"a 2\nb {}\n", .words = "ends before 1 neighbours"},
        {"a 2\nb {}\nb 0\n", .words = ":3: the vertex above has more neighbours"},
        {"a b {}\n", .words = "use --from edges"},
    };
    ASSERT_READINGS("g.adjlist", cases);
}
