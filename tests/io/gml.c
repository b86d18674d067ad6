#include "io/readings.h"

TestSuite(gml, .fini = scratch_remove);

Test(gml, reads_what_each_program_writes) {
    static const reading_case cases[] = {
        {"graph[node[id 5]node[id 3]node[id 9]edge[source 3 target 5]]", "3>5", .rows = "5 3 9"},
        {"Creator \"x [\"\n# note\ngraph\n[\nedge [ source 0 target 1 value 2 ]\n"
         "node [ label \"Zo&euml;\" id 0 ] node [ id 1 label \"R&D&#x21;&#33;\" ] directed 1 ]",
         "Zoë>R&D!!=2", .rows = "Zoë R&D!!"},
        {"graph [ node [ id 0 label \"twin\" ] node [ id 1 label \"twin\" ]\n"
         "edge [ id 7 source 0 target 1 directed 1 graphics [ Line [ x \"]\" ] ] ] ]",
         "0>1", .rows = "0 1"},
        {"graph [ node [ id 0 pos 1 pos 2 ] edge [ source 0 target 0 key 0 weight 1.E-05 ] ]",
         "0>0=1e-05", .words = "hold lists, such as 'pos'"},
    };
    ASSERT_READINGS("g.gml", cases);
    ASSERT_READINGS("download", cases);
}

Test(gml, refuses_bad_input_with_its_line) {
    static const reading_case cases[] = {
        {"1 2\n", .words = ":1: '1' stands where GML has a key"},
        {"Creator \"x\"\n", .words = "has no graph"},
        {"graph [\nnode [ label \"a\nb ]\n]\n", .words = ":2: a quote opens a string"},
        {"graph [\nnode [ label \"a\nb\" ]\n]\n", .words = ":3: the node that ends here has no id"},
        {"graph [ node [ id 1 id 2 ] ]", .words = "several values of 'id'"},
        {"graph [ node [ id ] ]", .words = "the key 'id' has no value"},
        {"graph [ node [ id 1 label \"\xE9\" ] ]", .words = "save the file as UTF-8"},
        {"graph [ node [ id 1 ] edge [ source 1 ] ]", .words = "has no target"},
        {"graph [ node [ id 1 ] edge [ source 1 target 2 ] ]", .words = "'2', which is no node's"},
        {"graph [ node [ id 1 ] ] edge [ source 1 target 1 ] ]", .words = "outside graph"},
        {"graph [ node [ id 1 ] edge [ source 1 target 1 weight 1 weight 2 ] ]",
         .words = "(a list)"},
        {"graph [ ]\ngraph [ ]", .words = ":2: a second graph"},
        {"graph [ directed 2 ]", .words = "directed is '2'"},
    };
    ASSERT_READINGS("g.gml", cases);
}
