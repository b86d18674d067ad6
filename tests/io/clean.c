#include "io/readings.h"

TestSuite(clean, .fini = scratch_remove);

#define SPARSE "%%MatrixMarket matrix coordinate "
#define MERGE(rule) .symmetrize = 1, .merge = GRAPH_MERGE_##rule

Test(clean, steps_keep_ids_and_exact_values) {
    static const char pairs[] = "a b 1\na b 2\nb a 4\na a 4\na a 2\nc a 5\n";
    static const struct {
        const char *text;
        graph_clean_options options;
        reading_case expected;
    } cases[] = {
        {pairs, {MERGE(MAX)}, {.entries = "a>a=6 b>a=4 c>a=5"}},
        {pairs, {MERGE(SUM)}, {.entries = "a>a=6 b>a=7 c>a=5"}},
        {pairs, {MERGE(MIN)}, {.entries = "a>a=6 b>a=3 c>a=5"}},
        {pairs, {MERGE(MEAN)}, {.entries = "a>a=6 b>a=3.5 c>a=5"}},
        {pairs, {MERGE(MUTUAL), .drop_loops = 1}, {.entries = "b>a=3", .rows = "a b c"}},
        {"a b\nb a\na b\nb c\n", {MERGE(SUM)}, {.entries = "b>a=2 c>b=1"}},
        {"a b 9007199254740992\nb a 9007199254740993\n",
         {MERGE(MAX)},
         {.entries = "b>a=9007199254740993"}},
        {"a b 9223372036854775807\nb a 1\n", {MERGE(SUM)}, {.words = "sum beyond int64"}},
        {"a b 1\nb c 2\n", {.transpose = 1}, {.entries = "b>a=1 c>b=2"}},
        {"a b -1\nb c 2\nb c -2\n", {.drop_values = 1}, {.entries = "a>b"}},
        {"1 2\n9 7\n7 30\n", {.largest_component = 1}, {.entries = "9>7 7>30", .rows = "7 9 30"}},
        {"a b 1\nb c 0\nc d 1\n", {.largest_component = 1}, {.entries = "a>b=1", .rows = "a b"}},
        {SPARSE "pattern general\n2147483647 2147483647 1\n2147483647 5\n",
         {.largest_component = 1},
         {.entries = "2147483647>5", .rows = "5 2147483647"}},
        {SPARSE "integer skew-symmetric\n2 2 1\n2 1 5\n",
         {.transpose = 1},
         {.entries = "2>1=-5 1>2=5", .words = "negative"}},
        {"id,u,v\nx,1,2\n", {.transpose = 1}, {.entries = "1 2", .rows = "u v"}},
        {"id,u,v\nx,1,2\n", {.drop_loops = 1}, {.words = "is 1 x 2; a graph needs a square"}},
        {"% bip unweighted\n1 1\n", {MERGE(MAX)}, {.words = "two different sets"}},
    };
    graph_context *context = open_context("cpu");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        graph_table *table = table_of(context, "g.txt", cases[i].text);
        graph_table *cleaned = NULL;
        graph_clean_options options = cases[i].options;
        options.size = sizeof options;
        graph_status status = graph_table_clean(context, table, &options, &cleaned);
        graph_table_destroy(table);
        if (cases[i].expected.entries) {
            ASSERT_OK(context, status);
            assert_table(cleaned, cases[i].text, &cases[i].expected);
        } else {
            ASSERT_FAILS(context, status, GRAPH_ERROR_DATA, cases[i].expected.words);
        }
        graph_table_destroy(cleaned);
    }
    close_context(context);
}
