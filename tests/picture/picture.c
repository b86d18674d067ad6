/* graph_picture_write, as a C program calls it. python/tests/test_picture.py measures drawings. */
#include "io/files.h"
#include "support/arrays.h"

#include <math.h>
#include <string.h>

TestSuite(picture_call_cpu, .fini = scratch_remove);
TestSuite(picture_call_cuda, .fini = scratch_remove);

static const float PLACES[6][2] = {{0, 0}, {0, 2}, {1, 1}, {3, 1}, {4, 0}, {4, 2}};

static int count_of(const char *text, const char *part) {
    int count = 0;
    for (text = strstr(text, part); text; text = strstr(text + 1, part)) {
        count++;
    }
    return count;
}

BACKEND_TEST(picture_call, draws_vertices_edges_and_the_names_of_classes) {
    graph_table *table = NULL;
    graph_table *classes = NULL;
    graph_csr *graph = NULL;
    const char *edges = write_text("edges.txt", "a b\nb c\nc a\nc x\nx y\ny z\nz x\n");
    const char *sides = write_text("sides.txt", "a west\nb west\nc west\nx R&D\ny R&D\nz R&D\n");
    ASSERT_OK(context, graph_table_read(context, edges, NULL, &table));
    ASSERT_OK(context, graph_labels_read(context, sides, table, &classes));
    ASSERT_OK(context, graph_table_to_graph(context, table, GRAPH_MERGE_MAX, &graph));
    graph_array positions = graph_array_matrix(PLACES, 6, 2, GRAPH_FLOAT32, GRAPH_HOST);
    graph_array labels = graph_table_labels(classes);
    graph_picture_options options = {sizeof options, &labels, classes, table, "<title>"};
    const char *path = scratch_path("picture.svg");
    ASSERT_OK(context, graph_picture_write(context, path, graph, &positions, &options));
    const char *svg = read_bytes(path, NULL);
    cr_assert_eq(count_of(svg, "<circle class='c0'"), 3);
    cr_assert_eq(count_of(svg, "<circle class='c1'"), 3);
    /* The only edge between the classes is grey. */
    cr_assert_eq(count_of(svg, "<path class='c12'"), 1);
    cr_assert(strstr(svg, ">R&amp;D</text>") && strstr(svg, ">west</text>"));
    cr_assert(strstr(svg, ">z</text>") && strstr(svg, "<title>&lt;title&gt;</title>"));
    graph_csr_destroy(graph);
    graph_table_destroy(classes);
    graph_table_destroy(table);
}

BACKEND_TEST(picture_call, refuses_what_it_cannot_draw) {
    graph_csr *graph = edges_consume(context, edges_two_triangles());
    const char *path = scratch_path("picture.svg");
    graph_array fewer = graph_array_matrix(PLACES, 5, 2, GRAPH_FLOAT32, GRAPH_HOST);
    ASSERT_FAILS(context, graph_picture_write(context, path, graph, &fewer, NULL),
                 GRAPH_ERROR_ARGUMENT, "`positions` has 5 rows and the graph has 6");
    ASSERT_FAILS(context,
                 graph_picture_write(context, scratch_path("picture.png"), NULL, &fewer, NULL),
                 GRAPH_ERROR_UNSUPPORTED, "end the name in .svg");
    graph_array reals = graph_array_vector(PLACES, 5, GRAPH_FLOAT32, GRAPH_HOST);
    graph_picture_options options = {sizeof options, .labels = &reals};
    ASSERT_FAILS(context, graph_picture_write(context, path, NULL, &fewer, &options),
                 GRAPH_ERROR_ARGUMENT, "a vector of integers");
    const double far[] = {0, 0, 1, INFINITY};
    graph_array infinite = graph_array_matrix(far, 2, 2, GRAPH_FLOAT64, GRAPH_HOST);
    ASSERT_FAILS(context, graph_picture_write(context, path, NULL, &infinite, NULL),
                 GRAPH_ERROR_DATA, "row 1");
    cr_assert_eq(scratch_count(), 0);
    graph_csr_destroy(graph);
}
