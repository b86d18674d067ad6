/* Texts that have two readings: each is read as its owner means it, or refused with the option. */
#include "io/readings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

TestSuite(guessing, .fini = scratch_remove);

Test(guessing, a_header_of_words_is_never_an_edge) {
    static const char clean[] = "ann>bob bob>cy";
    static const reading_case cases[] = {
        {"follower,followee\nann,bob\nbob,cy\n", .entries = clean},
        {"\"v1\",\"v2\"\n\"ann\",\"bob\"\n\"bob\",\"cy\"\n", .entries = clean},
        {"\"\",\"V1\",\"V2\"\n\"1\",\"ann\",\"bob\"\n\"2\",\"bob\",\"cy\"\n", .entries = clean},
        {"\"a\" \"b\"\n\"1\" \"ann\" \"bob\"\n\"2\" \"bob\" \"cy\"\n", .entries = clean},
        {"0,1\nann,bob\nbob,cy\n", .entries = clean},
        {"source,target\nann,bob\nsource,target\nbob,cy\n", .entries = clean},
        {"boss,report\nann,bob\nbob,cy\n", .words = ":1: these names occur nowhere else"},
        {"boss,report,since when\nann,bob,May\nbob,cy,June\n", .words = "--header yes"},
        {"boss,report\nann,bob\nbob,cy\n", clean, .header = GRAPH_HEADER_YES},
        {"ann,bob\nbob,cy\n", .entries = clean},
        {"parent,child\nchild,grandchild\n", .entries = "parent>child child>grandchild"},
        {"from to\nto the\n", .entries = "from>to to>the"},
        {"v1,v2\nv2,v3\n", .entries = "v1>v2 v2>v3"},
        {"P04637 Q00987\nP38398 Q99728\n", .entries = "P04637>Q00987 P38398>Q99728"},
        {"(0, 0) (1, 0) {}\n(0, 0) (0, 1) {}\n", .words = ":1: the value '0) {}' is not a number"},
        {"1::1193::5\n1::661::3\n", .words = "separated by '::'"},
        {"a,b,x\nb,c,1\nc,d,2\n", .words = ":1: the value 'x' is not a number"},
    };
    ASSERT_READINGS("graph.csv", cases);
}

Test(guessing, a_header_of_numbers_is_never_a_row) {
    static const reading_case cases[] = {
        {"country,2019,2020\nChad,1.5,2.5\nPeru,3.5,4.5\n", "1.5 2.5 3.5 4.5", .rows = "Chad Peru"},
        {"0,1\n1.5,2.5\n3.5,4.5\n", "1.5 2.5 3.5 4.5", FEATURES},
        {",1,2\n1,0.5,2\n2,3,4\n", "0.5 2 3 4", .rows = "1 2"},
        {"title,1,3,6,47\nUp,4.0,0.0,3.5,1.0\n", "4 0 3.5 1", .rows = "Up", .cols = "1 3 6 47"},
        {"userId,1,3,6\n9,4,0,3\n8,1,0,2\n", "4 0 3 1 0 2", FEATURES, .rows = "9 8"},
        {"400,450,500,550\n0.5,1.5,2.5,0.5\n", "0.5 1.5 2.5 0.5", .cols = "400 450 500 550"},
        {"title,1,3,6,47\nUp,4,0,3,1\n", .words = "--header yes or --header no"},
        {"0,1,2,3,4\n7,1,8,2,9\n", .words = "--header yes or --header no"},
        {"0,1,2,3,4\n7,1,8,2,9\n", "7 1 8 2 9", .header = GRAPH_HEADER_YES},
        {"1,2,3,4,5\n7,1,8,2,9\n", .entries = "1 2 3 4 5 7 1 8 2 9"},
    };
    ASSERT_READINGS("features.csv", cases);
}

Test(guessing, a_marked_line_that_fits_is_data) {
    static const char tags[] = "#cats #dogs\n#dogs #pets\nann #pets\n";
    static const reading_case cases[] = {
        {"the 0.5 0.2 0.1\n# 0.9 0.1 0.3\n% 0.7 0.1 0.3\n", "0.5 0.2 0.1 0.9 0.1 0.3 0.7 0.1 0.3",
         .rows = "the # %"},
        {"# made today\n# 0.9 0.1\nthe 0.5 0.2\n", "0.9 0.1 0.5 0.2", .rows = "# the"},
        {tags, .entries = "#cats>#dogs #dogs>#pets ann>#pets"},
        {"#a #b\n#b #c\n", .entries = "#a>#b #b>#c"},
        {"# tags\n#a #b\n#not an edge\n#b #c\n", .entries = "#a>#b #b>#c"},
        {"a,b\n#tag,b\n", .words = ":2: this may be a comment or an edge"},
        {"#tag,b\na,b\n", .words = "--comments yes or --comments no"},
        {"#tag,b\na,b\n", "#tag>b a>b", .comments = GRAPH_COMMENTS_NO},
        {"#tag,b\na,b\n", "a>b", .comments = GRAPH_COMMENTS_YES},
        {"of the 9\n# the 5\n", .words = "'the' may be a comment or an edge"},
        {"# version 2\nof the 9\n", .entries = "of>the=9"},
        {"# 0.9 0.1\n% 0.7 0.1\n", .words = "if they are data, use --comments no"},
        {"1 2\n#3 4\n", .entries = "1>2"},
    };
    ASSERT_READINGS("data.txt", cases);
}

Test(guessing, a_word_is_whatever_stands_before_its_vector) {
    static const char values[] = "0.5 1 0.25 2 0.75 3 1.5 4";
    static const reading_case cases[] = {
        {"a 0.5 1\n\" 0.25 2\n. . . 0.75 3\nb 1.5 4\n", values, .rows = "a \" . . . b"},
        {". . . 0.5 1\n\"\" 0.25 2\nb 0.75 3\n\"b\" 1.5 4\n", values, .rows = ". . . \"\" b \"b\""},
        {"4 2\n, 0.5 1 \n1 0.25 2 \nat a@b 0.75 3 \nb 1.5 4 \n", values, .rows = ", 1 at a@b b"},
        {"a 0.5 1\nb 0.25 2 7\nc 0.75 3\n", .words = ":2: there are 4 columns here and 3"},
    };
    ASSERT_READINGS("vectors.txt", cases);
}

Test(guessing, spellings_of_one_name_are_one_vertex) {
    static const reading_case cases[] = {
        {"source,target\n1,2.0\n2,3.0\n3,1.0\n", "1>2 2>3 3>1", .rows = "1 2 3"},
        {"+1 2\n2 1e0\n", "1>2 2>1", .rows = "1 2"},
        {"Zo\xC3\xAB Al\nAl Zoe\xCC\x88\n", "Zo\xC3\xAB>Al Al>Zo\xC3\xAB", .rows = "Al Zo\xC3\xAB"},
        {"Al Zoe\xCC\x88\n", .entries = "Al>Zoe\xCC\x88"},
        {"007 7\n", "007>7", .words = "'007' and '7' are two vertices"},
        {"Ann ann\n", "Ann>ann", .words = "'Ann' and 'ann' are two vertices"},
        {"\xC3\x89LISE \xC3\xA9lise\n", "\xC3\x89LISE>\xC3\xA9lise", .words = "are two vertices"},
        {"Dee Dee.\n", "Dee>Dee.", .words = "are two vertices"},
        {"from,to\n1.1,1.10\n", .entries = "1.1>1.10"},
        {"from,to\n1.23457E+17,5\n", .words = "has lost its last digits"},
        {"+1 1:1\n1 1:2\n1.0 1:3\n-1 1:4\n", "0>1=1 1>1=2 2>1=3 3>1=4",
         .rows = "0[1] 1[1] 2[1] 3[-1]"},
        {"u,label\n0.5,1\n0.5,1.0\n", "0.5 0.5", .rows = "0[1] 1[1]"},
    };
    ASSERT_READINGS("graph.csv", cases);
}

Test(guessing, a_word_among_integers_is_asked_about) {
    static const reading_case cases[] = {
        {"1 2\n2 x\n", .words = "'x' is not; correct or remove its line"},
        {"1 2\n2 x\n", "1>2 2>x", .ends = "1,2"},
        {"Survey 2020\n2 3\n3 4\n", .words = "'Survey' is not"},
        {"source,target\n1,2\n2,3\n3,1\nNA,3\nNA,1\n", .words = "'NA' is not"},
        {"1,2\n2,3\n#N/A,3\n", .words = "'#N/A' is not"},
        {"Our ties\n\n1\t2\n2\t3\n", "1>2 2>3", .words = "skipped as a title"},
        {"1 2\n2 3\n3 1\nroot 1\nroot 2\n", .entries = "1>2 2>3 3>1 root>1 root>2"},
    };
    ASSERT_READINGS("graph.csv", cases);
}

Test(guessing, a_point_that_may_mark_thousands_is_asked_about) {
    static const char text[] = "source;target;weight\na;b;1.234\nb;c;987\nc;a;12.500\n";
    static const reading_case cases[] = {
        {text, .words = ":2: the point may be a decimal one or mark thousands"},
        {text, "a>b=1234 b>c=987 c>a=12500", .decimal = "comma"},
        {text, "a>b=1.234 b>c=987 c>a=12.5", .decimal = "point"},
        {"u;v\n7;2\n1.000;6\n", .words = "--decimal point or --decimal comma", .format = "table"},
        {"1;2;1.200,5\n2;3;1\xC2\xA0"
         "300,5\n",
         .entries = "1>2=1200.5 2>3=1300.5"},
        {"1,2,\"1,200.5\"\n", .entries = "1>2=1200.5"},
        {"1\t2\t1.200,5\n", "1>2=1200.5", .decimal = "comma"},
        {"1,2,\"1,200\"\n", "1>2=1200", .decimal = "point"},
        {"1\t2\t0.5\n", .words = "does not have the decimal mark", .decimal = "comma"},
        {"1 2 3\n", .words = "give point or comma", .decimal = "dot"},
    };
    ASSERT_READINGS("graph.csv", cases);
}

Test(guessing, a_length_is_never_a_weight) {
    static const reading_case cases[] = {
        {"from,to,km\na,b,5\n", "a>b", GRAPH},
        {"from,to,Length\na,b,5\n", "a>b", GRAPH},
        {"from,to,total_cost\na,b,5\n", "a>b", GRAPH},
        {"from,to,Duration (s)\na,b,5\n", "a>b", GRAPH},
        {"from,to,p_value\na,b,0.5\n", "a>b", GRAPH},
        {"from,to,miles,count\na,b,5,2\n", "a>b=2", GRAPH},
        {"from,to,km\na,b,5\n", "a>b=5", GRAPH, .weights = "km"},
        {"from,to,combined_score\na,b,5\n", "a>b=5", GRAPH},
        {"from,to,port\na,b,5\n", "a>b=5", "may be a weight, a length or neither", GRAPH},
        {"from,to,port\na,b,5\n", .words = "--weights 3 or --weights none", FEATURES},
        {"from,to,count,score\na,b,5,6\n", "a>b=5", "'count' or 'score' may be the weight", GRAPH},
    };
    ASSERT_READINGS("graph.csv", cases);
    graph_context *context = open_context("cpu");
    graph_table *table = table_of(context, "roads.csv", "from,to,km\na,b,5\n");
    assert_table(table, "roads.csv", &(reading_case){.entries = "a>b=5"});
    cr_assert(graph_table_holds_distances(table));
    graph_table_destroy(table);
    close_context(context);
}

Test(guessing, a_small_adjacency_matrix_is_no_edge_list) {
    static const reading_case cases[] = {
        {"0,1,0,0\n1,0,0,0\n0,0,0,1\n0,0,1,0\n", "0 1 0 0 1 0 0 0 0 0 0 1 0 0 1 0", GRAPH},
        {"0 2 0.5\n2 0 3\n0.5 3 0\n", "0 2 0.5 2 0 3 0.5 3 0", GRAPH},
        {"a,b,c\n0,1,1\n0,0,1\n1,0,0\n", "0 1 1 0 0 1 1 0 0", GRAPH},
        {"name,a,b,c\na,0,1,1\nb,1,0,0\nc,1,0,0\n", "0 1 1 1 0 0 1 0 0", GRAPH, .rows = "a b c"},
        {"0 1 5\n2 0 3\n1 2 0\n", .words = "may be an adjacency matrix or an edge list", GRAPH},
        {"1 2 3\n2 3 1\n3 1 2\n", "1>2=3 2>3=1 3>1=2", GRAPH},
        {"0.5,1.5\n2.5,3.5\n4.5,5.5\n", .words = "if they are ids, use --from edges", GRAPH},
        {"1.1 1.2\n1.2 2.1\n", "1.1>1.2 1.2>2.1", GRAPH},
    };
    ASSERT_READINGS("graph.csv", cases);
}

Test(guessing, ids_are_no_features) {
    static const char values[] = "30 5 40 6";
    static const reading_case cases[] = {
        {"customer_id,age,income\n71,30,5\n19,40,6\n", values, FEATURES, .rows = "71 19"},
        {"PassengerId,age,fare\n1,30,5\n2,40,6\n", values, FEATURES, .rows = "1 2"},
        {"age,income,CUSTOMERID\n30,5,71\n40,6,19\n", values, FEATURES, .rows = "71 19"},
        {"kind,age,income,customer_id\na,30,5,71\na,40,6,19\n", values, "column 1 is text",
         .rows = "71[a] 19[a]"},
        {"order no,age,income\n71,30,5\n19,40,6\n", values, FEATURES, .rows = "71 19"},
        {"id,age,income,shop_id\n71,30,5,3\n19,40,6,3\n", values, "column 4 holds no measurements",
         FEATURES, .rows = "71 19"},
        {"customer_id,age,count\n71,30,5\n19,40,6\n", values, .rows = "71 19"},
        {"age,income,name\n30,5,ann\n40,6,bob\n", values, FEATURES, .rows = "ann bob"},
        {"name,age\nann,30\nbob,40\nTotal,70\n", .words = "seems to sum up the others", FEATURES},
        {"amount_paid,bid\n30,5\n40,6\n", values, FEATURES, .rows = "0 1"},
        {"CLIENTNUM,age,income\n71,30,5\n19,40,6\n", values, FEATURES, .rows = "71 19"},
        {"RowNumber,CustomerId,age,income\n1,71,30,5\n2,19,40,6\n", values, "column 1 holds no",
         FEATURES, .rows = "71 19"},
        {",Unnamed: 0,age,income\n0,0,30,5\n1,1,40,6\n", values, "column 2 holds no", FEATURES},
        {"employee_id,shop_id,age,rating\n71,3,30,5\n19,3,40,6\n", values, "column 2 holds no",
         FEATURES, .rows = "71 19"},
        {"parent,child\n70,68\n65,66\n", "70 68 65 66", FEATURES},
        {"city,country,people\nRome,IT,28\nOslo,NO,7\nBari,IT,3\n", "28 7 3", "column 2 is text",
         FEATURES},
        {"lipid,acid\n0.5,5\n1.5,6\n", "0.5 5 1.5 6", FEATURES},
        {"zip,age,income\n71,30,5\n19,40,6\n", values, .drop_columns = "zip", .cols = "age income"},
        {"zip,age,x,income\n71,30,1,5\n19,40,2,6\n", values, .columns = "age, 4"},
        {"zip,age\n71,30\n", .words = "none of its 2 columns is 'wage'", .columns = "age,wage"},
        {"u,kind,place\n0.5,a,x\n1.5,b,y\n", "0.5 1.5", "(2 such in all)", FEATURES, .rows = "0 1"},
        {"a b\n9 0.5 1\n4 1.5 2\n", .words = "the header is one name short", FEATURES},
    };
    ASSERT_READINGS("people.csv", cases);
}

Test(guessing, a_column_that_counts_the_rows_is_no_feature) {
    char text[512] = "";
    for (int row = 1; row <= 20; row++) {
        snprintf(text + strlen(text), sizeof text - strlen(text), "0.5,1.5,%d\n", 1000 + row);
    }
    const reading_case cases[] = {{text, .words = "--id-column 3, or --id-column none"}};
    ASSERT_READINGS("rows.csv", cases);
    text[0] = '\0';
    for (int row = 1; row <= 20; row++) {
        snprintf(text + strlen(text), sizeof text - strlen(text), "0.5,1.5,2.5,%d\n", 1000 + row);
    }
    graph_context *context = open_context("cpu");
    graph_table *table = table_of(context, "rows.csv", text);
    cr_assert_eq(graph_table_cols(table), 3);
    cr_assert_eq(graph_table_column_role(table, 3), GRAPH_COLUMN_ID);
    graph_table_destroy(table);
    close_context(context);
}

Test(guessing, empty_columns_and_unused_line_breaks_change_nothing) {
    static const reading_case cases[] = {
        {",a,b,2\n,b,c,3\n", .entries = "a>b=2 b>c=3"},
        {",,\n,who,whom,weight\n,a,b,2\n,b,c,3\n", .entries = "a>b=2 b>c=3"},
        {"\t1\t2\n\t2\t3\n", .entries = "1>2 2>3"},
        {",u,v\n,0.5,2\n,1.5,3\n", "0.5 2 1.5 3", .rows = "0 1"},
        {"from,to,note\na,b,\"one,\r\n\r\n# two, \"\"three\"\"\"\nb,c,\n", .entries = "a>b b>c"},
        {"from,to,note\na,b,\"1\n2\n3\"\nb,,\n", .words = ":5: an edge needs two ids"},
        {"from\tto\tnote\na\tb\t\"so\nb\tc\tthen\"\n", .words = ":2: a quote opens a cell"},
        {"id,u,note,label\na,0.5,\"1\nmore\",x\nb,1.5,z,y\n", "0.5 1.5", "column 3",
         .rows = "a[x] b[y]"},
    };
    ASSERT_READINGS("graph.csv", cases);
}

Test(guessing, line_breaks_in_cells_are_followed_across_blocks) {
    enum {
        EDGES = 300000
    };
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    fputs("from,to,note\n", stream);
    for (int edge = 0; edge < EDGES; edge++) {
        fprintf(stream, "%d,%d,\"a\nlong\nnote\n1,2,that\nlooks\nlike\nedges\nhere\nand\nthere\"\n",
                edge, edge + 1);
    }
    fclose(stream);
    graph_context *context = open_context("cpu");
    graph_table *table = table_of(context, "notes.csv", text);
    cr_assert_eq(graph_table_entries(table), EDGES);
    cr_assert_eq(graph_table_rows(table), EDGES + 1);
    graph_table_destroy(table);
    free(text);
    close_context(context);
}

Test(guessing, an_apostrophe_is_a_guard_only_where_every_formula_has_one) {
    static const reading_case cases[] = {
        {"from,to\n-x,'-x\n", "-x>'-x", .rows = "'-x -x"},
        {"from,to\n'-x,''-x\n", .entries = "-x>'-x"},
        {"from\tto\n'=cmd|calc\t@ann\n", .entries = "=cmd|calc>@ann"},
        {"'=a,b\n", .entries = "'=a>b"},
    };
    ASSERT_READINGS("graph.csv", cases);
}
