#include "io/readings.h"

TestSuite(pajek, .fini = scratch_remove);

Test(pajek, reads_every_kind_of_section) {
    static const reading_case cases[] = {
        {"*Vertices 3\r\n*Arcs\r\n*Edges\r\n1 2\r\n", "2>1", .rows = "1 2 3"},
        {"% note\n*Network n\n*vertices 2\n 2 b 0.1 0.2 box\n 1 \"\"a\"&#33;\" [1-*]\n"
         "*arcs :1 \"likes\"\n1 2 0.5 c Blue [2, 4]\n2 1 w 3\n",
         "\"a\"!>b=0.5 b>\"a\"!=1", .rows = "\"a\"! b"},
        {"*Vertices 3\n1 a\n*Arcs\n1 2 4\n*Edges 1\n2 3 5\n", "1>2=4 2>3=5 3>2=5", .rows = "1 2 3"},
        {"*Vertices 3\n*Arcslist\n1 2 3\n2\n*Edgeslist\n3 2\n", .entries = "1>2 1>3 3>2 2>3"},
        {"*Vertices 2\n*Matrix\n0 2\n3\n0.0\n", .entries = "1>2=2 2>1=3"},
        {"*Vertices 3\n*Arcs\n1 2\n2 3", .entries = "1>2 2>3"},
        {"*Vertices 3\n*Arcs\n1 2 4\n2 3 5", .entries = "1>2=4 2>3=5"},
        {"*Vertices 3\n*Arcs\n1 2 4\n2 3\n", .entries = "1>2=4 2>3=1"},
        {"*Vertices 3 1\n*Matrix\n4 5\n", .entries = "2>1=4 3>1=5"},
    };
    ASSERT_READINGS("g.net", cases);
    ASSERT_READINGS("download", cases);
}

Test(pajek, refuses_bad_input_with_its_line) {
    static const reading_case cases[] = {
        {"1 2\n", .words = ":1: Pajek has *Vertices before this line"},
        {"*Edges\n1 2\n", .words = ":1: there is no *Vertices"},
        {"*Vertices\n", .words = ":1: *Vertices has no count"},
        {"*Vertices 3\n1 a\n", .words = "ends before any *Edges"},
        {"*Vertices 3\n1 \"a b\n*Edges\n", .words = ":2: a quote opens"},
        {"*Vertices 3\n*Edges\n0 1\n", .words = ":3: the vertex is '0'"},
        {"*Vertices 3\n*Edges\n1\n", .words = ":3: a vertex's id is missing"},
        {"*Vertices 3\n*Edges\n1 2 0,5\n", .words = ":3: the edge's 'weight' is not one finite"},
        {"*Vertices 3\n*Edges 2\n1 2\n", .words = "has 1 entries, and should have 2"},
        {"*Vertices 30\n*Edges\n1 2 1.0\n3 2", .words = ":4: the file ends within this line"},
        {"*Vertices 3\n*Arcs", .words = ":2: the file ends within this line"},
        {"*Vertices 2\n*Matrix\n0 1\n1\n", .words = "has 3 entries, and should have 4"},
        {"*Vertices 1\n*Matrix\n0 1\n", .words = ":3: the section has more than its 1 values"},
        {"*Vertices 2\n*Edges\n*Network b\n*Vertices 2\n", .words = ":4: these vertices are not"},
        {"*Vertices 2\n*Hierarchy\n", .words = ":2: the section *Hierarchy cannot be read"},
        {"*Vertices 4000000000\n", .words = ":1: the matrix is 4000000000 x"},
        {"*Vertices 2000000000\n2000000000 z\n*Edges\n1 2\n", .words = "declares 2000000000"},
    };
    ASSERT_READINGS("g.net", cases);
}
