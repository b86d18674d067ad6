#include "io/readings.h"

TestSuite(feature_table, .fini = scratch_remove);

Test(feature_table, reads_it_as_people_save_it) {
    static const char clean[] = "0.5 2 -3 4 1000 6";
    static const char named[] = "a[x] b[y] c[x]";
    static const reading_case cases[] = {
        {"0.5,2\n-3,4\n1e3,6\n", clean, .words = "negative"},
        {"u\tv\r\n.5\t+2\r\n\r\n-3\t4\r\n1000\t6", clean, .words = "negative"},
        {"\xEF\xBB\xBFu;v\n0,5;2\n-3;4\n;\n1000;6\n", clean, .words = "negative"},
        {"# u v\n5e-01 2\n-3 4\n1000 6\n", clean, .words = "negative"},
        {",u,v\n0,0.5,2\n1,-3,4\n2,1000,6\n", clean, .words = "negative"},
        {"Survey of 2020\n\nu,v\n0.5,2\n-3,4\n1000,6\n", clean, .words = ":1: skipped as a title"},
        {"ID,u,v,Label\na,0.5,2,x\nb,-3,4,y\nc,1000,6,x\n", clean, "negative", .rows = named},
        {"\"u\",\"v\",\"kind\"\n\"a\",\"0.5\",2,\"x\"\n\"b\",-3,4,\"y\"\n\"c\",1000,6,\"x\"\n",
         clean, "column 4 is text", .rows = named},
        {"Label,u,v,ID\nx,0.5,2,a\ny,-3,4,b\nx,1000,6,c\n", clean, "negative", .rows = named},
        {"3,2,x,y\n0.5,2,1\n-3,4,0\n1000,6,1\n", clean, "negative", .rows = "0[1] 1[0] 2[1]"},
        {"x,0.5,2\ny,-3,4\nx,1000,6\n", clean, "text that repeats", .rows = "0[x] 1[y] 2[x]"},
    };
    ASSERT_READINGS("features.csv", cases);
}

Test(feature_table, a_line_break_in_the_header_is_a_space) {
    static const char *const texts[] = {
        "id,\"petal\nlength\",\"in\n% of \"\"all\"\"\",label\na,0.5,2,x\nb,3,4,y\n",
        "\"id\";\"petal\r\nlength\";\"in\n%\nof \"\"all\"\"\";label\r\na;0,5;2;x\r\nb;3;4;y\r\n",
        "# made today\nid\t\"petal\nlength\"\t\"in % "
        "of\n\"\"all\"\"\"\tlabel\na\t.5\t2\tx\nb\t3\t4\ty",
    };
    graph_context *context = open_context("cpu");
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        graph_table *table = table_of(context, "features.csv", texts[i]);
        assert_table(table, texts[i], &(reading_case){.entries = "0.5 2 3 4", .rows = "a[x] b[y]"});
        cr_assert_str_eq(graph_table_column_name(table, 1), "petal length");
        cr_assert_str_eq(graph_table_column_name(table, 2), "in % of \"all\"");
        graph_table_destroy(table);
    }
    close_context(context);
}

Test(feature_table, takes_the_columns_that_the_caller_names) {
    static const char text[] = "n,u,v,k\n7,1,2,9\n5,3,4,8\n";
    static const reading_case cases[] = {
        {text, "7 1 2 9 5 3 4 8", FEATURES},
        {text, "7 1 2 5 3 4", .label_column = "last", .rows = "0[9] 1[8]"},
        {text, "1 2 3 4", .label_column = "K", .id_column = "1", .rows = "7[9] 5[8]"},
        {"id,label\n1,2\n", "1 2", .label_column = "none", .id_column = "none"},
        {text, .words = "none of its 4 columns is '5'", .label_column = "5"},
        {text, .words = "cannot be both", .label_column = "n", .id_column = "n"},
    };
    ASSERT_READINGS("features.csv", cases);
}

Test(feature_table, refuses_bad_input_with_its_line) {
    static const reading_case cases[] = {
        {"u,v\n0.5,1\n0.5,\n0.5,1\n", .words = ":3: the value is missing"},
        {"u,v\n0.5,1\n0.5,NaN\n0.5,1\n", .words = ":3: the value 'NaN' is not a finite"},
        {"u,v\n0.5,1\n0.5,12%\n0.5,1\n", .words = "correct it (column 2, 'v')"},
        {"u,v,w,x\n0.5,1,2,3\n0.5,1,,\n", .words = "(column 3, 'w')"},
        {"u,v\n0.5,1\n0.5,1,5\n0.5,1\n", .words = ":3: there are 3 columns here and 2"},
        {"u,v\n0.5,1\n0.5,\"1,5\"\n0.5,1\n", .words = ":3: the value '1,5' has a comma"},
        {"0.5,1\n#DIV/0!,1\n0.5,1\n", .words = ":2: the value '#DIV/0!' is not a number"},
        {"u\tv\n0.5\t1\n1.200,5\t1\n", .words = ":3: the value '1.200,5' has a thousands mark"},
        {"\"u\nin cm\",v\n0.5,1\n0.5,\n0.5,1\n", .words = ":4: the value is missing"},
        {"\"u,v\n0.5,1\n0.5,\"1\"\n0.5,1\n", .words = ":1: a quote opens a cell"},
        {"\"a\nb\",0.5,1\nc,0.5,1\nd,0.5,1\n",
         .words = ":1: the name 'a?b' has a NUL or a line break"},
        {"id,u,v\n", .words = ":1: there is a header and no data"},
        {"id,v\na,0.5\na,1.5\n", .words = ":3: the id 'a' is above too"},
        {"v,label\n0.5,a\n0.5,\n0.5,b\n", .words = ":3: the label in column 2 is missing"},
    };
    ASSERT_READINGS("features.csv", cases);
}
