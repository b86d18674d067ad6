/* Finding ids, reading lists of vertices as people save them, and writing results. */
#include "io/readings.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

TestSuite(io_vertex_files, .fini = scratch_remove);

static const char NUMBERED[] = "0 1\n1 2\n2 3\n3 17\n17 42\n";
static const char NAMED[] = "source\ttarget\nann\tbob\nNew York\tSmith, J.\n#tag\t'=x\nbob\tid\n";

typedef struct list_case {
    const char *text;
    const char *ids;   /* "ID" or "ID=WEIGHT" for each, with bars between; NULL if refused */
    const char *words; /* of the refusal */
    const char *weights;
    const char *id_column;
    const char *file; /* by default "list" */
} list_case;

static void print_list(const graph_table *graph, const graph_table *list, FILE *stream) {
    const int32_t *vertices = graph_table_row_indices(list).data;
    graph_array weights = graph_table_values(list);
    for (int64_t at = 0; at < graph_table_entries(list); at++) {
        char id[32];
        graph_table_row_id(graph, vertices[at], id, sizeof id);
        fprintf(stream, "%s%s", at > 0 ? "|" : "", id);
        if (weights.data) {
            fprintf(stream, "=%g",
                    weights.type == GRAPH_INT64 ? (double)((const int64_t *)weights.data)[at]
                                                : ((const double *)weights.data)[at]);
        }
    }
}

static void assert_lists(const char *edges, const list_case *cases, size_t count) {
    graph_context *context = open_context("cpu");
    graph_table *graph = table_of(context, "graph", edges);
    for (const list_case *expected = cases; expected < cases + count; expected++) {
        graph_vertices_options options = {
            .size = sizeof options, .id_column = expected->id_column, .weights = expected->weights};
        graph_table *list = NULL;
        const char *path = write_text(expected->file ? expected->file : "list", expected->text);
        graph_status status = graph_vertices_read(context, path, graph, &options, &list);
        char text[256] = "";
        FILE *stream = fmemopen(text, sizeof text - 1, "w");
        print_list(graph, list, stream);
        fclose(stream);
        const char *error = graph_context_error(context);
        cr_expect(expected->ids ? status == GRAPH_OK && strcmp(text, expected->ids) == 0
                                : status == GRAPH_ERROR_DATA && strstr(error, expected->words),
                  "%s\ngives: %s%s", expected->text, text, error);
        graph_table_destroy(list);
    }
    graph_table_destroy(graph);
    close_context(context);
}

#define ASSERT_LISTS(edges, cases) assert_lists(edges, cases, sizeof(cases) / sizeof *(cases))

Test(io_vertex_files, reads_numbers_as_programs_save_them) {
    static const list_case cases[] = {
        {.text = "42\n17", .ids = "42|17"},
        {.text = "\xEF\xBB\xBFNode\r\n\"42\"\r\n\r\n17\r\n", .ids = "42|17"},
        {.text = "# seeds\n4.200000000000000000e+01\n", .ids = "42"},
        {.text = "pages\n42\n17\n", .ids = "42|17"},
        {.text = ",0\n0,42\n1,17\n", .ids = "42|17"},
        {.text = "\"\",\"x\"\n\"1\",42\n\"2\",17\n", .ids = "42|17"},
        {.text = ",user_id\n3,42\n1,17\n", .ids = "42|17"},
        {.text = "My seeds\nid,name\n42,ann\n17,bob\n", .ids = "42|17"},
        {.text = "42, 17, 3\n", .ids = "42|17|3"},
        {.text = "42 17\n", .ids = "42|17", .weights = "none"},
        {.text = "vertex\tcommunity\n42\t0\n17\t1\n", .ids = "42|17", .weights = "none"},
        {.text = "vertex,distance,parent\n42,0,\n17,1,42\n", .ids = "42|17", .weights = "none"},
        {.text = "42 0\n17 0\n", .ids = "42|17", .weights = "none"},
        {.text = "42 1\n17 2\n", .words = "--id-column", .weights = "none"},
        {.text = "42 1\n17 2\n", .ids = "1|2", .weights = "none", .id_column = "2"},
        {.text = ",score\n3,42\n1,17\n", .ids = "3=42|1=17"},
        {.text = ",page\n3,42\n1,17\n", .words = "--id-column"},
        {.text = "99\n17\n", .words = "list:1: the id '99' is not in"},
        {.text = ",0\n0,98\n1,99\n", .words = "list:2: the id '98' is not in"},
        {.text = "98\nabc\n17\n", .words = "list:1: the id '98' is not in"},
        {.text = "id\n", .words = "lists no vertices"},
    };
    ASSERT_LISTS(NUMBERED, cases);
}

Test(io_vertex_files, never_takes_the_default_header_of_pandas_for_the_vertex_0) {
    static const list_case cases[] = {
        {.text = "0\n42\n17\n",
         .file = "list.csv",
         .words = "list.csv:1: this may be the vertex 0"},
        {.text = "0\t1\n42\t2\n", .file = "list.tsv", .words = "--id-column 0"},
        {.text = "0,1\n42,0.5\n17,2.0\n", .words = "--id-column 0"},
        {.text = "0\n42.0\n17.0\n", .words = "--id-column 0"},
        {.text = "0\n42\n17\n", .file = "list.csv", .id_column = "0", .ids = "42|17"},
        {.text = "0\n42\n17\n", .file = "list.csv", .id_column = "1", .ids = "0|42|17"},
        {.text = "0,1\n42,0.5\n", .id_column = "0", .ids = "42=0.5"},
        {.text = "0,1\n42,0.5\n", .id_column = "1", .ids = "0=1|42=0.5"},
        {.text = "0\n", .file = "list.csv", .ids = "0"},
        {.text = "0,2\n42,1\n", .file = "list.csv", .ids = "0=2|42=1"},
        {.text = "0\n42\n17\n", .file = "list.txt", .ids = "0|42|17"},
    };
    ASSERT_LISTS(NUMBERED, cases);
}

Test(io_vertex_files, reads_names_and_never_skips_a_misspelt_one) {
    static const list_case cases[] = {
        {.text = "New York\nSmith, J.\nann\n", .ids = "New York|Smith, J.|ann"},
        {.text = "Smith, J.\n", .ids = "Smith, J."},
        {.text = "name\n\"Smith, J.\"\n#tag\n# a note\n'=x\n", .ids = "Smith, J.|#tag|=x"},
        {.text = "A report\nname\nann,\nbob,\n", .ids = "ann|bob"},
        {.text = "0\nann\nbob\n", .ids = "ann|bob"},
        {.text = "id\nann\n", .ids = "id|ann"},
        {.text = "id,weight\nann,2\n", .ids = "ann=2"},
        {.text = ",0\nann,0.5\nbob,2\n", .ids = "ann=0.5|bob=2"},
        {.text = "anne\nbob\n", .words = "list:1: the id 'anne' is not in"},
        {.text = "anne,1\nbob,2\n", .words = "list:1: the id 'anne' is not in"},
        {.text = "anne\nbob,x\nann,y\n", .words = "list:1: the id 'anne' is not in"},
        {.text = "vertex\nanne\nbob\n", .words = "list:2: the id 'anne' is not in"},
    };
    ASSERT_LISTS(NAMED, cases);
}

Test(io_vertex_files, reads_weights_only_if_they_plainly_are) {
    static const list_case cases[] = {
        {.text = "42 1\n17 2\n", .ids = "42=1|17=2"},
        {.text = "42;0,5\n17;2\n", .ids = "42=0.5|17=2"},
        {.text = "42,0.5\n", .ids = "42=0.5"},
        {.text = "weight,age,node\n1,30,42\n2,40,17\n", .ids = "42=1|17=2"},
        {.text = "id,age\n42,30\n17,40\n", .words = "--source-weights"},
        {.text = "id,age\n42,30\n17,40\n", .ids = "42=30|17=40", .weights = "age"},
        {.text = "id,age\n42,30\n", .words = "none of its 2 columns", .weights = "mass"},
        {.text = "42 17\n", .words = "two ids, or an id and its weight"},
        {.text = "42 1\n17 -2\n", .words = "list:2: the weight is negative"},
        {.text = "42,1\n17,\n3,2\n", .words = "list:2: the weight '' is not"},
    };
    ASSERT_LISTS(NUMBERED, cases);
}

Test(io_vertex_files, finds_an_id_or_shows_what_ids_there_are) {
    graph_context *context = open_context("cpu");
    graph_table *graph = table_of(context, "graph", NUMBERED);
    int64_t vertex = 0;
    ASSERT_OK(context, graph_table_find_id(context, graph, "17", &vertex));
    cr_assert_eq(vertex, 4);
    ASSERT_OK(context, graph_table_find_id(context, graph, "42.0", &vertex));
    cr_assert_eq(vertex, 5);
    ASSERT_FAILS(context, graph_table_find_id(context, graph, "4", &vertex), GRAPH_ERROR_DATA,
                 "no vertex has the id '4'; spell it as the file does (its first is '0' and");
    graph_table_destroy(graph);
    close_context(context);
}

Test(io_vertex_files, writes_reals_and_vertices_in_the_chosen_order) {
    graph_context *context = open_context("cpu");
    graph_table *graph = table_of(context, "graph", "source\ttarget\na\tb,c\nd\te\n");
    double distances[] = {1e5, 0.1 + 0.2, INFINITY, 1e22};
    int32_t parents[] = {1, 0, -1, 0};
    graph_array columns[] = {graph_array_vector(distances, 4, GRAPH_FLOAT64, GRAPH_HOST),
                             graph_array_vector(parents, 4, GRAPH_INT32, GRAPH_HOST)};
    graph_results_options options = {.size = sizeof options,
                                     .names = (const char *const[]){"distance", "parent"},
                                     .vertex_column = 2};
    const char *text = scratch_path("paths.csv");
    const char *array = scratch_path("paths.npy");
    ASSERT_OK(context, graph_results_write(context, text, graph, columns, 2, &options));
    cr_assert_str_eq(read_bytes(text, NULL), "vertex,distance,parent\na,100000,\"b,c\"\n"
                                             "\"b,c\",0.30000000000000004,a\nd,inf,\ne,1e+22,a\n");
    ASSERT_OK(context, graph_results_write(context, array, graph, columns, 2, &options));
    size_t size = 0;
    const char *bytes = read_bytes(array, &size);
    double last_rows[] = {INFINITY, -1, 1e22, 0};
    cr_assert_arr_eq(bytes + size - sizeof last_rows, last_rows, sizeof last_rows);

    graph_array rows = graph_array_vector((int64_t[]){2, 0}, 2, GRAPH_INT64, GRAPH_HOST);
    options.rows = &rows;
    ASSERT_OK(context, graph_results_write(context, text, graph, columns, 2, &options));
    cr_assert_str_eq(read_bytes(text, NULL), "vertex,distance,parent\nd,inf,\na,100000,\"b,c\"\n");
    ASSERT_FAILS(context, graph_results_check_path(context, array, &options),
                 GRAPH_ERROR_UNSUPPORTED, "an .npy has no ids");
    rows = columns[1];
    ASSERT_FAILS(context, graph_results_write(context, text, graph, columns, 2, &options),
                 GRAPH_ERROR_ARGUMENT, "`rows` has -1");
    parents[0] = 4;
    ASSERT_FAILS(context, graph_results_write(context, text, graph, columns, 2, &options),
                 GRAPH_ERROR_ARGUMENT, "`vertex_column` has 4");
    graph_table_destroy(graph);
    close_context(context);
}
