#include "io/readings.h"

TestSuite(edge_list, .fini = scratch_remove);

Test(edge_list, reads_it_as_people_save_it) {
    static const char clean[] = "1>2=0.5 2>30=3";
    static const reading_case cases[] = {
        {"1 2 0.5\n2 30 3\n", .entries = clean},
        {"1\t2\t.5\r\n2\t30\t+3", .entries = clean},
        {"1 2 0.5\r2 30 3\r", .entries = clean},
        {"\xEF\xBB\xBF"
         "1,2,5e-1\n\n,,\n2,30,0.3D+01\n  \n",
         .entries = clean},
        {"# a comment\n% another\n  1   2 \t0.5 # why\n#2 9 1\n2 30 3\n", .entries = clean},
        {"1 2\t0.5\n2 30\t3\n", .entries = clean},
        {"1\t2\t0.5\n2 30 3\n1\t1\t1\n", .entries = "1>2=0.5 2>30=3 1>1=1"},
        {"1 , 2 , 0.5,\n2, 30, 3,\n", .entries = clean},
        {"1|2|0.5\n2|30|3\n", .entries = clean},
        {"1;2;0,5\n2;30;3\n", .entries = clean},
        {"1\t2\t0,5\n2\t30\t3\n", .entries = clean},
        {"\"1\",\"2\",\"0.5\"\n\"2\",\"30\",\"3\"\n", .entries = clean},
        {"1 2 {'weight': 0.5}\n2 30 {'a': 1, 'weight': 3}\n", .entries = clean},
        {"WEIGHT,Target ,source\n0.5,2,1\n3,30,2\n", .entries = clean},
        {"weight,id_2,id_1\n0.5,2,1\n3,30,2\n", .entries = clean},
        {"Source,Target,Type,Id,Label,Weight\n1,2,Directed,0,,0.5\n2,30,Directed,1,,3\n",
         .entries = clean},
        {",a,b,weight\n0,1,2,0.5\n1,2,30,3\n", .entries = clean},
        {",0,1,weight\n0,1,2,0.5\n1,2,30,3\n", .entries = clean},
        {",0,1,2\n0,1,2,0.5\n1,2,30,3\n", .entries = clean},
        {"My network\n\nfrom,to,value\n1,2,0.5\n2,30,3\n", clean,
         .words = ":1: skipped as a title"},
        {"sep=;\nid_1;id_2;weight\n1;2;0,5\n2;30;3\n", clean, .words = ":1: skipped as a title"},
    };
    ASSERT_READINGS("graph.txt", cases);
}

Test(edge_list, keeps_ids_as_they_are_spelled) {
    static const reading_case cases[] = {
        {"New York,Los Angeles\nLos Angeles,\"Paris, TX\"\n",
         .entries = "New York>Los Angeles Los Angeles>Paris, TX"},
        {"\"say \"\"hi\"\"\"\tb\n\"Al\" Smith\tb\n", .entries = "say \"hi\">b \"Al\" Smith>b"},
        {"caf\xE9 caf\xC3\xA9\n", .entries = "caf\xE9>caf\xC3\xA9"},
        {"18446744073709551616 -5\n", .entries = "18446744073709551616>-5"},
        {"source,target\n#tag,%other\n", .entries = "#tag>%other"},
        {"1.0e+01 9.0e+00\n", "1.0e+01>9.0e+00", .rows = "9.0e+00 1.0e+01"},
    };
    ASSERT_READINGS("graph.csv", cases);
}

Test(edge_list, tells_a_header_from_an_edge) {
    static const reading_case cases[] = {
        {"id_1,id_2\n1,2\n", .entries = "1>2"},
        {"u v\n1 2\n", .entries = "1>2"},
        {"gene1,gene2\nTP53,MDM2\n", .entries = "TP53>MDM2"},
        {"node1 node2\nnode2 node3\n", .entries = "node1>node2 node2>node3"},
        {"of the\nfrom to\nto the\n", .entries = "of>the from>to to>the"},
        {"who whom\na b\nb c\nc a\n", .words = "--header yes"},
        {"who whom\na b\n", "a>b", .header = GRAPH_HEADER_YES},
        {"from to\na b\n", "from>to a>b", .header = GRAPH_HEADER_NO},
        {"source,target\n", "", .words = "has no edges"},
    };
    ASSERT_READINGS("graph.csv", cases);
}

Test(edge_list, chooses_the_weights_or_says_that_it_cannot) {
    static const reading_case cases[] = {
        {"1 2 9007199254740993\n", .entries = "1>2=9007199254740993"},
        {"1 2 1082040961\n", "1>2=1082040961", .words = ":1: column 3 looks like Unix times"},
        {"1 2 1082040961000\n", "1>2=1082040961000", .words = "--weights none|abs|COLUMN"},
        {"1 2 1082040961\n", "1>2=1082040961", .weights = "3"},
        {"1 2 1082040961\n", "1>2", .weights = "none"},
        {"1 2 4\n1 3 -4\n", "1>2=4 1>3=-4", .words = ":2: the weight is negative"},
        {"1 2 4\n1 3 -4\n", "1>2=4 1>3=4", .weights = "abs"},
        {"1 2 1e39\n", "1>2=1e+39", .words = ":1: the weight is beyond float32"},
        {"1 2 1e-60\n", "1>2=1e-60", .words = ":1: a value is too small"},
        {"1 2 1e-60\n2 3 1\n", .entries = "1>2=1e-60 2>3=1"},
        {"from,to,value\n1,2,1e-60\n2,3,1\n", .words = ":2: a value is too small", FEATURES},
        {"1;2;0.125\n2;3;12.345\n", .entries = "1>2=0.125 2>3=12.345"},
        {"1;2;1.25\n2;3;12.345\n", .entries = "1>2=1.25 2>3=12.345"},
        {"src,dst,timestamp\n1,2,5\n", .entries = "1>2"},
        {"src,dst,mutual\n1,2,yes\n", .entries = "1>2"},
        {"src,dst,calls\n1,2,5\n", .entries = "1>2=5"},
        {"src,dst,weight,Calls\n1,2,5,6\n", "1>2=6", .weights = "calls"},
        {"# FromNodeId\tToNodeId\tTime\n1\t2\t5\n", .entries = "1>2"},
        {"% sym unweighted\n1 2 1 1082040961\n", .entries = "2>1"},
        {"% asym positive\n1 2 3 1082040961\n", .entries = "1>2=3"},
        {"1,2,1,5\n", "1>2=1", .words = "3 or 4 may be the weight"},
        {"1 2 3\n", .words = "'4' is not one that could hold weights", .weights = "4"},
        {"1 2 3\n", .words = "'2' is not one", .weights = "2"},
    };
    ASSERT_READINGS("graph.txt", cases);
}

Test(edge_list, refuses_bad_input_with_its_line) {
    static const reading_case cases[] = {
        {"", .words = "graph.txt: the file is empty"},
        {"1 2\n\n3\n", .words = "graph.txt:3: an edge needs two ids"},
        {",2,7\n2,3,8\n", .words = ":1: an edge needs two ids, and column 1 has none"},
        {",bob,1\nann,bob,8\n", .words = ":1: an edge needs two ids, and column 1 has none"},
        {"1 2\n3 4 5\n", .words = ":2: there are 3 columns here and 2 above"},
        {"1 2 3\n3 4\n", .words = ":2: the value is missing"},
        {"1 2 1,5\n", .words = ":1: the value '1,5' has a comma"},
        {"a b 1,5\n", .words = ":1: the value '1,5' has a comma"},
        {"1\t2\t1,500\n", .words = ":1: the value '1,500' has a comma"},
        {"src,dst,weight\n1,2,1,5\n", .words = ":2: there are 4 columns"},
        {"1;2;1,5\n2;3;1.234\n", .words = ":2: the value has a point"},
        {"1 2 3\n1 2 3x\n", .words = ":2: the value '3x' is not a number"},
        {"1 2 nan\n", .words = ":1: the value 'nan' is not a finite"},
        {"1 2 1e999\n", .words = ":1: the value '1e999' is not a finite"},
        {"a,b\nc,\"d\ne\"\n", .words = ":2: the id 'd?e' has a NUL or a line break"},
        {"a,\"b\nc\"\nd,e\n", .words = ":1: the id 'b?c' has a NUL or a line break"},
        {"from,to,\"edge\nweight\"\na,b,1\nb,c,x\n", .words = ":4: the value 'x' is not a number"},
        {"source,weight\na,1\n", .words = ":1: the header does not show"},
        {"<!DOCTYPE html>\n<p>Not found</p>\n", .words = "web page"},
    };
    ASSERT_READINGS("graph.txt", cases);
}

static void assert_order(graph_context *context, const char *text, const char *const *ids) {
    graph_table *table = table_of(context, "graph.txt", text);
    int64_t row = 0;
    for (char id[64]; ids[row]; row++) {
        graph_table_row_id(table, row, id, sizeof id);
        cr_assert_str_eq(id, ids[row], "row %d is %s, not %s", (int)row, id, ids[row]);
    }
    cr_assert_eq(graph_table_rows(table), row);
    cr_assert(graph_table_has_ids(table));
    graph_table_destroy(table);
}

Test(edge_list, orders_integers_by_value_and_names_by_bytes) {
    graph_context *context = open_context("cpu");
    assert_order(context, "100 9\n20 9\n", (const char *[]){"9", "20", "100", NULL});
    assert_order(context, "900000000000 9\n", (const char *[]){"9", "900000000000", NULL});
    assert_order(context,
                 "100000000000000000000 -3\n99999999999999999999 10\n"
                 "-99999999999999999999 -100000000000000000000\n",
                 (const char *[]){"-100000000000000000000", "-99999999999999999999", "-3", "10",
                                  "99999999999999999999", "100000000000000000000", NULL});
    assert_order(context, "100 9\nlong-name-z long-name-c\nB \xC3\xA9\n",
                 (const char *[]){"100", "9", "B", "long-name-c", "long-name-z", "\xC3\xA9", NULL});
    close_context(context);
}

Test(edge_list, says_how_it_understood_the_columns) {
    graph_context *context = open_context("cpu");
    graph_table *table = table_of(context, "graph.csv", "To,From,Year,Weight\nalice,bob,1999,2\n");
    static const graph_column_role roles[] = {GRAPH_COLUMN_TARGET, GRAPH_COLUMN_SOURCE,
                                              GRAPH_COLUMN_UNUSED, GRAPH_COLUMN_WEIGHT};
    cr_assert_eq(graph_table_column_count(table), 4);
    for (int index = 0; index < 4; index++) {
        cr_assert_eq(graph_table_column_role(table, index), roles[index]);
    }
    cr_assert_str_eq(graph_table_column_name(table, 2), "Year");
    cr_assert_str_eq(graph_table_weights(table), "column 4 (Weight)");
    cr_assert_str_eq(graph_table_format(table), "edges");
    char cut[3];
    cr_assert_eq(graph_table_row_id(table, 0, cut, sizeof cut), 5);
    cr_assert_str_eq(cut, "al");
    cr_assert_eq(graph_table_row_id(table, 2, cut, sizeof cut), -1);
    graph_table_destroy(table);
    close_context(context);
}
