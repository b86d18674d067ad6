#include "io/files.h"
#include "support/arrays.h"

TestSuite(names, .fini = scratch_remove);

static graph_table *read_text(graph_context *context, const char *name, const char *text) {
    graph_table *table = NULL;
    ASSERT_OK(context, graph_table_read(context, write_text(name, text), NULL, &table));
    return table;
}

static const char FLOWERS[] = "id,width,height,label\nc,1,2,tall\na,3,4,b\n7,5,6,tall\n";

Test(names, are_found_by_their_spelling) {
    graph_context *context = open_context("cpu");
    graph_table *flowers = read_text(context, "flowers.csv", FLOWERS);
    graph_table *graph = read_text(context, "graph.edges", "7 a\nb height\n");
    int32_t found[4];
    static const double expected[][4] = {{2, 1, -1, -1}, {-1, -1, -1, 1}, {-1, -1, 0, -1}};
    for (graph_axis axis = GRAPH_AXIS_ROWS; axis <= GRAPH_AXIS_CLASSES; axis++) {
        ASSERT_OK(context, graph_names_find(context, graph, GRAPH_AXIS_ROWS, flowers, axis, found));
        assert_numbers(context, "positions", HOST_VECTOR(found, GRAPH_INT32),
                       HOST_VECTOR(expected[axis], GRAPH_FLOAT64));
    }
    ASSERT_FAILS(context, graph_names_find(context, graph, 3, flowers, GRAPH_AXIS_ROWS, found),
                 GRAPH_ERROR_ARGUMENT, "no axis 3");
    graph_table_destroy(graph);
    graph_table_destroy(flowers);
    close_context(context);
}

Test(names, keep_their_spelling_when_selected) {
    graph_context *context = open_context("cpu");
    graph_table *flowers = read_text(context, "flowers.csv", FLOWERS);
    graph_table *matrix =
        read_text(context, "a.mtx", "%%MatrixMarket matrix coordinate real general\n4 9 0\n");
    const struct {
        const graph_table *table;
        graph_axis axis;
        const char *second;
    } cases[] = {{flowers, GRAPH_AXIS_ROWS, "a"},
                 {flowers, GRAPH_AXIS_COLS, "height"},
                 {flowers, GRAPH_AXIS_CLASSES, "tall"},
                 {matrix, GRAPH_AXIS_ROWS, "2"}};
    graph_table *names = NULL;
    for (int64_t at = 0; at < COUNT(cases); at++) {
        char id[16];
        ASSERT_OK(context,
                  graph_names_select(context, cases[at].table, cases[at].axis, 1, 1, &names));
        cr_assert_eq(graph_table_rows(names), 1);
        graph_table_row_id(names, 0, id, sizeof id);
        cr_assert_str_eq(id, cases[at].second);
        graph_table_destroy(names);
    }
    ASSERT_FAILS(context, graph_names_select(context, matrix, GRAPH_AXIS_ROWS, 2, 3, &names),
                 GRAPH_ERROR_ARGUMENT, "there are 4 names");
    graph_table_destroy(matrix);
    graph_table_destroy(flowers);
    close_context(context);
}
