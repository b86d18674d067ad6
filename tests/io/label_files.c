#include "io/readings.h"
#include "support/arrays.h"

#include <string.h>

TestSuite(label_files, .fini = scratch_remove);

static void assert_labels(graph_context *context, const char *path, const graph_table *graph,
                          graph_array expected) {
    graph_table *labels = NULL;
    ASSERT_OK(context, graph_labels_read(context, path, graph, &labels));
    assert_numbers(context, path, graph_table_labels(labels), expected);
    graph_table_destroy(labels);
}

Test(label_files, keep_names_as_text_and_read_back) {
    graph_context *context = open_context("cpu");
    graph_table *graph =
        table_of(context, "graph.tsv", "from\tto\n=1+1\t'=2\n-7\t#tag\na,b\t\"c\"\"d\te\"\n");
    graph_array labels = NUMBERS(0, 1, 2, 3, 4, 5);
    static const char *const files[][2] = {
        {"labels.tsv",
         "vertex\tcommunity\n\"#tag\"\t0\n''=2\t1\n-7\t2\n'=1+1\t3\na,b\t4\n\"c\"\"d\te\"\t5\n"},
        {"labels.CSV",
         "vertex,community\n\"#tag\",0\n''=2,1\n-7,2\n'=1+1,3\n\"a,b\",4\n\"c\"\"d\te\",5\n"},
        {"labels.tsv.gz", "\x1F\x8B\x08"},
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        const char *path = scratch_path(files[i][0]);
        ASSERT_OK(context, graph_labels_write(context, path, graph, &labels, 1, NULL));
        cr_assert_str_eq(read_bytes(path, NULL), files[i][1]);
        assert_labels(context, path, graph, labels);
    }
    graph_table_destroy(graph);
    close_context(context);
}

Test(label_files, are_npy_by_their_name) {
    graph_context *context = open_context("cpu");
    static const int32_t first[] = {1, 2, 3};
    static const int32_t second[] = {4, 5, 6};
    const graph_array columns[] = {HOST_VECTOR(first, GRAPH_INT32),
                                   HOST_VECTOR(second, GRAPH_INT32)};
    const char *path = scratch_path("labels.npy");
    size_t size = 0;
    ASSERT_OK(context, graph_labels_write(context, path, NULL, columns, 2, NULL));
    const char *bytes = read_bytes(path, &size);
    cr_assert_eq(size, 128 + 24);
    cr_assert_arr_eq(bytes, "\x93NUMPY\1\0\x76\0", 10);
    cr_assert(strstr(bytes + 10, "{'descr': '<i4', 'fortran_order': False, 'shape': (3, 2), }"));
    cr_assert_arr_eq(bytes + 128, ((const int32_t[]){1, 4, 2, 5, 3, 6}), 24);
    ASSERT_OK(context, graph_labels_write(context, path, NULL, columns, 1, NULL));
    cr_assert(strstr(read_bytes(path, NULL) + 10, "'shape': (3,)"));
    close_context(context);
}

Test(label_files, are_matched_by_id) {
    graph_context *context = open_context("cpu");
    graph_table *graph = table_of(context, "graph.txt", "10 20\n20 30\n");
    static const char *const texts[] = {
        "30 9\n10 100\n20 9\n",
        "# classes\r\nperson;team\r\n20;blue\r\n10;red\r\n30;blue\r\n99;red\r\n",
        ",Label,Node\n0,7,10\n1,-1,20\n2,-1,30\n",
        "3.0e+01 4\n1.0e+01 5\n2.0e+01 4\n",
        "community\n5\n4\n4\n",
        "red team\nblue team\nblue team\n",
    };
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        assert_labels(context, write_text("labels", texts[i]), graph, NUMBERS(1, 0, 0));
    }
    graph_table *labels = NULL;
    ASSERT_OK(context, graph_labels_read(context, write_text("labels", texts[1]), graph, &labels));
    char name[8];
    cr_assert_eq(graph_table_class_count(labels), 2);
    cr_assert_eq(graph_table_class_name(labels, 1, name, sizeof name), 3);
    cr_assert_str_eq(name, "red");
    cr_assert(strstr(graph_table_warning(labels, 0), "labels:6: the id is not in"));
    graph_table_destroy(labels);
    graph_table_destroy(graph);
    close_context(context);
}

Test(label_files, must_label_each_vertex_once) {
    graph_context *context = open_context("cpu");
    graph_table *graph = table_of(context, "graph.txt", "10 20\n");
    static const char *const cases[][2] = {
        {"10 1\n", "no label for '20'"},
        {"10 1\n20 1\n10 2\n", "labels:3: '10' has another label"},
        {"10 1\n20\n", "labels:2: the id or the label is missing"},
        {"vertex,community\n10,\n20,\n", "labels:1: below this header are ids and no labels"},
        {"11 1\n21 1\n", "labels:1: '11 1' does not start with an id"},
        {"1\n1\n1\n", "has 3 labels for the 2 rows"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        graph_table *labels = NULL;
        ASSERT_FAILS(context,
                     graph_labels_read(context, write_text("labels", cases[i][0]), graph, &labels),
                     GRAPH_ERROR_DATA, cases[i][1]);
    }
    graph_table_destroy(graph);
    close_context(context);
}

static graph_status read_with(graph_context *context, const char *text, const graph_table *graph,
                              graph_label_read_options options, graph_array expected) {
    graph_table *labels = NULL;
    options.size = sizeof options;
    graph_status status =
        graph_labels_read_with(context, write_text("labels", text), graph, &options, &labels);
    if (status == GRAPH_OK) {
        assert_numbers(context, text, graph_table_labels(labels), expected);
    }
    graph_table_destroy(labels);
    return status;
}

Test(label_files, need_a_choice_among_several_columns) {
    static const char people[] = "id,age,team\n10,31,red\n20,45,blue\n30,52,blue\n";
    graph_context *context = open_context("cpu");
    graph_table *graph = table_of(context, "graph.txt", "10 20\n20 30\n");
    graph_array teams = NUMBERS(1, 0, 0);
    graph_label_read_options none = {0};
    graph_label_read_options team = {.label_column = "Team"};
    ASSERT_FAILS(context, read_with(context, people, graph, none, teams), GRAPH_ERROR_DATA,
                 "--label-column");
    ASSERT_FAILS(context, read_with(context, "10 31 1\n20 45 0\n30 52 0\n", graph, none, teams),
                 GRAPH_ERROR_DATA, "--label-column");
    ASSERT_OK(context, read_with(context, people, graph, team, teams));
    ASSERT_OK(context,
              read_with(context, "age,team\n31,red\n45,blue\n52,blue\n", graph, team, teams));
    static const char *const clear[] = {
        "id,age,class\n10,31,red\n20,45,blue\n30,52,blue\n",
        "team,person\nblue,30\nred,10\nblue,20\n",
        "Teams of 2020\n\nperson,team\n30,blue\n10,red\n20,blue\n",
        "vertex\tcommunity_0.5\tcommunity_1\n10\t1\t0\n20\t0\t1\n30\t0\t2\n",
        "10 1.0\n20 0\n30 0.0\n",
    };
    for (size_t i = 0; i < sizeof clear / sizeof *clear; i++) {
        ASSERT_OK(context, read_with(context, clear[i], graph, none, teams));
    }
    graph_table_destroy(graph);
    close_context(context);
}

Test(label_files, let_new_vertices_start_alone) {
    graph_context *context = open_context("cpu");
    graph_table *graph = table_of(context, "graph.txt", "10 20\n20 30\n30 40\n");
    graph_label_read_options start = {.new_rows_alone = 1};
    ASSERT_OK(context, read_with(context, "10 5\n30 5\n", graph, start, NUMBERS(0, 1, 0, 2)));
    ASSERT_FAILS(context, read_with(context, "7,5\n8,5\n", graph, start, NUMBERS(0)),
                 GRAPH_ERROR_DATA, "there is no label for '10'");
    graph_table_destroy(graph);
    close_context(context);
}

Test(label_files, match_a_name_however_its_accents_are_composed) {
    graph_context *context = open_context("cpu");
    graph_table *graph = table_of(context, "graph.txt", "Al Zo\xC3\xAB\n");
    assert_labels(context, write_text("labels", "Zoe\xCC\x88,0\nAl,1\n"), graph, NUMBERS(1, 0));
    graph_table_destroy(graph);
    close_context(context);
}

Test(label_files, may_have_the_short_header_of_r) {
    graph_context *context = open_context("cpu");
    graph_table *graph = table_of(context, "graph.txt", "a b\nb c\n");
    static const char *const texts[] = {
        "\"batch\"\t\"team\"\n\"c\"\t1\t\"blue\"\n\"a\"\t0\t\"red\"\n\"b\"\t1\t\"blue\"\n",
        "team batch\nc blue 1\na red 0\nb blue 1\n",
        "id,batch,team\n1,c,1,blue\n2,a,0,red\n3,b,1,blue\n",
        "batch,team\n1,0,red\n2,1,blue\n3,1,blue\n",
        "person,team,\nc,blue,x\na,red,y\nb,blue,z\n",
    };
    graph_label_read_options team = {.label_column = "team"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        ASSERT_OK(context, read_with(context, texts[i], graph, team, NUMBERS(1, 0, 0)));
    }
    graph_table_destroy(graph);
    close_context(context);
}

Test(label_files, with_other_names_do_not_go_by_position) {
    static const char text[] = ",batch,team\ns1_c,1,blue\ns1_a,0,red\ns1_b,1,blue\n";
    graph_context *context = open_context("cpu");
    graph_table *graph = table_of(context, "graph.txt", "a b\nb c\n");
    graph_label_read_options team = {.label_column = "team"};
    ASSERT_FAILS(context, read_with(context, text, graph, team, NUMBERS(0)), GRAPH_ERROR_DATA,
                 "no label for 'a'");
    team.id_column = "none";
    ASSERT_OK(context, read_with(context, text, graph, team, NUMBERS(0, 1, 0)));
    graph_table_destroy(graph);
    close_context(context);
}

Test(label_files, may_leave_a_label_empty_where_rows_may_lack_one) {
    graph_context *context = open_context("cpu");
    graph_table *graph = table_of(context, "graph.txt", "a b\nb c\n");
    graph_label_read_options team = {.label_column = "team", .allow_missing = 1};
    static const char *const texts[] = {",team,batch\na,,0\nb,red,1\nc,blue,1\n",
                                        ",batch,team\na,0,\nb,1,red\nc,1,blue\n"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        ASSERT_OK(context, read_with(context, texts[i], graph, team, NUMBERS(-1, 1, 0)));
    }
    graph_table_destroy(graph);
    close_context(context);
}
