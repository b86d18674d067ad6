/* Joining tables of attributes as people save them, and what keeps and shows the attributes. */
#include "io/readings.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

TestSuite(io_attributes, .fini = scratch_remove);

static const char NUMBERED[] = "0 1\n1 2\n";
static const char NAMED[] = "source\ttarget\nann\t#tag\n#tag\tuser\n";

typedef struct join_case {
    const char *text;
    /* Each attribute as "NAME:TYPE=VALUE,..." with bars between, a star before that of the names,
     * and ~ for a missing value; NULL if the text is refused. */
    const char *columns;
    const char *words; /* of the refusal, or of a warning; NULL if there is neither */
    const char *id_column;
    const char *name_column;
} join_case;

/* The text lasts until the next call. */
static const char *show_attributes(const graph_table *table) {
    static char text[512];
    text[0] = '\0';
    FILE *stream = fmemopen(text, sizeof text - 1, "w");
    for (int32_t index = 0; index < graph_attributes_count(table); index++) {
        fprintf(stream, "%s%s%s:%c", index > 0 ? "|" : "",
                index == graph_attributes_name_column(table) ? "*" : "",
                graph_attributes_name(table, index), "tir"[graph_attributes_type(table, index)]);
        for (int64_t row = 0; row < graph_table_rows(table); row++) {
            char value[64] = "~";
            graph_attributes_value(table, index, row, value, sizeof value);
            fprintf(stream, "%c%s", row > 0 ? ',' : '=', value);
        }
    }
    fclose(stream);
    return text;
}

static void assert_joins(const char *edges, const join_case *cases, size_t count) {
    graph_context *context = open_context("cpu");
    for (const join_case *expected = cases; expected < cases + count; expected++) {
        graph_table *graph = table_of(context, "graph", edges);
        graph_attributes_options options = {sizeof options, expected->id_column,
                                            expected->name_column};
        graph_status status =
            graph_attributes_read(context, write_text("nodes", expected->text), graph, &options);
        const char *message = status ? graph_context_error(context) : graph_table_warning(graph, 0);
        const char *columns = show_attributes(graph);
        cr_expect(status == (expected->columns ? GRAPH_OK : GRAPH_ERROR_DATA) &&
                      strcmp(columns, expected->columns ? expected->columns : "") == 0 &&
                      (expected->words ? strstr(message, expected->words) != NULL : !message[0]),
                  "%s\ngives: %s\n%s", expected->text, columns, message);
        graph_table_destroy(graph);
    }
    close_context(context);
}

#define ASSERT_JOINS(edges, cases) assert_joins(edges, cases, sizeof(cases) / sizeof *(cases))

Test(io_attributes, files_read_alike_however_they_were_saved) {
    static const char clean[] = "*name:t=a,b,c";
    static const join_case cases[] = {
        {.text = "id,name\n2,c\n0,a\n1,b", clean},
        {.text = "\xEF\xBB\xBFid;name\r\n0;a\r\n\r\n1;b\r\n2;c\r\n;\r\n", clean},
        {.text = "Members\n\nname\tid\na\t0.0\nb\t1.0\nc\t2.0\n", clean},
        {.text = ",name\n0,a\n1,b\n2,c\n", clean},
        {.text = "# id name\n0 a\n1 b\n# a note\n2 c\n", clean},
        {.text = "\"name\"\n\"0\" \"a\"\n\"1\" \"b\"\n\"2\" \"c\"\n", clean},
        {.text = "id,name\n0,a\nid,name\n1,b\n2,c\n0,a\n", clean},
        {.text = "name\na\nb\nc\n", clean, .id_column = "none"},
        {.text = "0\ta\n1\tb\n2\tc\n", "*column_2:t=a,b,c"},
        {.text = "id,name\n0,Smith, J.\n1,b\n2,c\n",
         NULL,
         "nodes:2: there are 3 columns here and 2"},
        {.text = "id,name\n0,a\n1,\"b\n2,c\n", NULL, "nodes:3: a quote opens"},
        {.text = "id,name\n0,a\n1,caf\xE9\n2,c\n",
         NULL,
         "nodes:3: the text of column 2 is not UTF-8"},
        {.text = "id,name\n", NULL, "has no rows"},
    };
    ASSERT_JOINS(NUMBERED, cases);
}

Test(io_attributes, ids_may_look_like_comments_and_headers) {
    static const join_case cases[] = {
        {.text = "node,age\n#tag,1\nann,2\nuser,3\n", "age:i=1,2,3"},
        {.text = "user,3\n#tag,1\nann,2\n", "column_2:i=1,2,3"},
        {.text = "user,age\n#tag,1\nann,2\nuser,3\n", "age:i=1,2,3"},
        {.text = "Id,Label\n7,ann\n8,user\n9,#tag\n", "Id:i=9,7,8"},
    };
    ASSERT_JOINS(NAMED, cases);
}

Test(io_attributes, ids_are_found_by_their_values_or_refused) {
    static const join_case cases[] = {
        {.text = "big_id,id\n70,0\n80,1\n90,2\n", "big_id:i=70,80,90"},
        {.text = "id,new_id\n70,2\n80,1\n90,0\n", "id:i=90,80,70"},
        {.text = ",id\n0,2\n1,1\n2,0\n", "column_1:i=2,1,0"},
        {.text = "id,new_id\n0,2\n1,1\n2,0\n",
         NULL,
         "'id' and 'new_id' may both hold the ids; choose"},
        {.text = "id,new_id\n0,2\n1,1\n2,0\n", "id:i=2,1,0", .id_column = "new_id"},
        {.text = "id,age\n70,1\n80,40\n90,50\n", NULL, "no column has the ids of"},
        {.text = "id,age\n0,5\n", NULL, "none of its 2 columns is 'key'", .id_column = "key"},
        {.text = "id,age\n1,5\n2,6\n3,7\n", NULL, "count from 1 here and from 0"},
        {.text = "id,age\n0,5\n1,6\n2,7\n1,8\n", NULL, "nodes:5: the id '1' has '8' here and '6'"},
        {.text = "id,age\n0,5\n2,7\n", "age:i=5,~,7", "no row for '1'; 1 of the 3 vertices"},
        {.text = "id,age\n0,5\n1,6\n2,7\n9,8\nTotal,many\n",
         "age:i=5,6,7",
         "2 of the 5 rows are left"},
    };
    ASSERT_JOINS(NUMBERED, cases);
}

Test(io_attributes, names_are_found_by_their_header_or_refused) {
    static const char two[] = "id,first_name,last_name\n0,a,x\n1,b,y\n2,c,z\n";
    static const join_case cases[] = {
        {.text = "id,label,name\n0,x,a\n1,y,a\n2,z,a\n", "label:t=x,y,z|*name:t=a,a,a"},
        {.text = "id,city_name,title\n0,x,a\n1,x,b\n2,x,c\n", "city_name:t=x,x,x|*title:t=a,b,c"},
        {.text = "id,label\n0,x\n1,x\n2,x\n", "label:t=x,x,x"},
        {.text = "id,name\n0,1984\n1,NA\n2,\n", "*name:t=1984,NA,~"},
        {.text = two, NULL, "'first_name' and 'last_name' may both hold the names; choose"},
        {.text = two, "first_name:t=a,b,c|*last_name:t=x,y,z", .name_column = "3"},
        {.text = two, "first_name:t=a,b,c|last_name:t=x,y,z", .name_column = "none"},
    };
    ASSERT_JOINS(NUMBERED, cases);
}

Test(io_attributes, columns_are_numbers_only_if_nothing_is_lost) {
    static const join_case cases[] = {
        {.text = "id,a,b\n0,-5,1\n1,NA,2.5e-3\n2,9223372036854775807,\n",
         "a:i=-5,~,9223372036854775807|b:r=1,2.5e-3,~"},
        {.text = "id,a,b,c\n0,007,9223372036854775808,+44\n1,8,1,1\n2,9,1,1\n",
         "a:t=007,8,9|b:t=9223372036854775808,1,1|c:t=+44,1,1"},
        {.text = "id,a,a\n0,NA,12D3\n1,US,1\n2,,1\n", "a:t=NA,US,~|a_3:t=12D3,1,1"},
        {.text = "id;a;b\n0;1.200;1.200\n1;7;0.5\n2;8;1\n",
         "a:t=1.200,7,8|b:r=1.200,0.5,1",
         .name_column = "none"},
        {.text = "id;a\n0;1,5\n1;2\n2;-\n", "a:r=1.5,2,~"},
    };
    ASSERT_JOINS(NUMBERED, cases);
}

static graph_table *joined(graph_context *context, const char *edges, const char *nodes) {
    graph_table *graph = table_of(context, "graph", edges);
    ASSERT_OK(context, graph_attributes_read(context, write_text("nodes", nodes), graph, NULL));
    return graph;
}

Test(io_attributes, results_end_with_names_and_still_read_as_labels) {
    graph_context *context = open_context("cpu");
    graph_table *graph =
        joined(context, "0 1\n2 3\n",
               "id,name\n0,\"say \"\"hi\"\",\tthen\nbye\tnow\"\n1,=1+1\n2,\n3,Zoë\n");
    int32_t cores[] = {5, 5, 6, 7};
    graph_array column = graph_array_vector(cores, 4, GRAPH_INT32, GRAPH_HOST);
    graph_results_options options = {.size = sizeof options, .names = (const char *[]){"core"}};
    const char *path = scratch_path("out.tsv");
    ASSERT_OK(context, graph_results_write(context, path, graph, &column, 1, &options));
    cr_assert_str_eq(read_bytes(path, NULL),
                     "vertex\tcore\tname\n0\t5\t\"say \"\"hi\"\",\tthen\nbye\tnow\"\n1\t5\t'=1+1\n"
                     "2\t6\t\n3\t7\tZoë\n");
    graph_table *labels = NULL;
    ASSERT_OK(context, graph_labels_read(context, path, graph, &labels));
    cr_assert_arr_eq(graph_table_labels(labels).data, ((int32_t[]){0, 0, 1, 2}), sizeof cores);
    ASSERT_OK(context, graph_attributes_read(context, path, graph, NULL));
    cr_assert_str_eq(show_attributes(graph),
                     "core:i=5,5,6,7|*name:t=say \"hi\",\tthen\nbye\tnow,=1+1,~,Zoë");
    char name[8];
    cr_assert_eq(graph_table_row_name(graph, 2, name, sizeof name), 1);
    cr_assert_str_eq(name, "2");
    graph_table_destroy(labels);
    graph_table_destroy(graph);
    close_context(context);
}

Test(io_attributes, any_column_gives_labels) {
    graph_context *context = open_context("cpu");
    graph_table *graph = joined(context, NUMBERED, "id,year,kind\n0,10,b\n1,9,\n2,10,a\n");
    graph_table *labels = NULL;
    ASSERT_OK(context, graph_attributes_labels(context, graph, "2", NULL, &labels));
    cr_assert_arr_eq(graph_table_labels(labels).data, ((int32_t[]){1, 0, 1}), 3 * sizeof(int32_t));
    graph_table_destroy(labels);
    ASSERT_FAILS(context, graph_attributes_labels(context, graph, "kind", NULL, &labels),
                 GRAPH_ERROR_DATA, "the vertex '1' has no 'kind'");
    ASSERT_FAILS(context, graph_attributes_labels(context, graph, "age", NULL, &labels),
                 GRAPH_ERROR_DATA, "choose one of: year, kind");
    ASSERT_OK(context, graph_attributes_labels(context, graph, "kind", "other", &labels));
    cr_assert_arr_eq(graph_table_labels(labels).data, ((int32_t[]){1, 2, 0}), 3 * sizeof(int32_t));
    graph_table_destroy(labels);
    graph_table_destroy(graph);
    close_context(context);
}

Test(io_attributes, columns_in_memory_keep_their_types) {
    graph_context *context = open_context("cpu");
    graph_table *graph = table_of(context, "graph", NUMBERED);
    const graph_attribute columns[] = {
        {.name = "zip", .texts = (const char *[]){"10", NULL, "30"}},
        {.name = "id",
         .numbers = graph_array_vector((double[]){2, 1, 0}, 3, GRAPH_FLOAT64, GRAPH_HOST)},
        {.name = "age",
         .numbers = graph_array_vector((int8_t[]){7, 8, 9}, 3, GRAPH_INT8, GRAPH_HOST),
         .missing = (bool[]){true, false, false}},
        {.name = "share",
         .numbers = graph_array_vector((float[]){0.1F, NAN, 2}, 3, GRAPH_FLOAT32, GRAPH_HOST)}};
    ASSERT_OK(context, graph_attributes_set(context, graph, columns, 4, 3, NULL));
    cr_assert_str_eq(show_attributes(graph), "zip:t=30,~,10|age:i=9,8,~|share:r=2,~,0.1");
    graph_table_destroy(graph);
    close_context(context);
}

Test(io_attributes, derived_tables_keep_them_when_the_original_is_gone) {
    graph_context *context = open_context("cpu");
    graph_table *graph = joined(context, "0 1\n2 3\n3 4\n", "id,name\n0,a\n1,b\n2,c\n3,\n4,e\n");
    graph_table *parts[3] = {0};
    graph_array vertices = graph_array_vector((int32_t[]){4, 1}, 2, GRAPH_INT32, GRAPH_HOST);
    graph_clean_options cleaning = {.size = sizeof cleaning, .largest_component = 1};
    ASSERT_OK(context, graph_table_subgraph(context, graph, &vertices, 0, &parts[0]));
    ASSERT_OK(context, graph_table_clean(context, graph, &cleaning, &parts[1]));
    ASSERT_OK(context, graph_names_select(context, graph, GRAPH_AXIS_ROWS, 1, 2, &parts[2]));
    graph_table_destroy(graph);
    static const char *const expected[] = {"*name:t=b,e", "*name:t=c,~,e", "*name:t=b,c"};
    for (int index = 0; index < 3; index++) {
        cr_assert_str_eq(show_attributes(parts[index]), expected[index]);
        graph_table_destroy(parts[index]);
    }
    close_context(context);
}
