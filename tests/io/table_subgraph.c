#include "io/networks.h"
#include "io/readings.h"

#include <string.h>

TestSuite(io_subgraph, .fini = scratch_remove);

#define VERTICES(...)                                                                              \
    graph_array_vector((int32_t[]){__VA_ARGS__}, sizeof((int32_t[]){__VA_ARGS__}) / 4,             \
                       GRAPH_INT32, GRAPH_HOST)

static graph_table *subgraph_of(graph_context *context, const char *text, graph_array vertices,
                                graph_direction direction) {
    graph_table *whole = graph_table_at(context, write_text("graph", text), GRAPH_LENGTHS);
    graph_table *part = NULL;
    ASSERT_OK(context, graph_table_subgraph(context, whole, &vertices, direction, &part));
    graph_table_destroy(whole);
    return part;
}

Test(io_subgraph, keeps_ids_exact_values_repeats_and_isolated_vertices) {
    graph_context *context = open_context("cpu");
    graph_table *part =
        subgraph_of(context, "10 20 9007199254740993\n20 30 2\n20 10 3\n20 10 4\n30 40 5\n",
                    VERTICES(3, 1, 0, 1), GRAPH_DIRECTION_AUTO);
    const char *path = scratch_path("part.tsv");
    ASSERT_OK(context, graph_table_write(context, path, part, NULL));
    reading_case expected = {
        .text = "", .entries = "10>20=9007199254740993 20>10=3 20>10=4", .rows = "10 20 40"};
    assert_table(part, "the subgraph", &expected);
    assert_reading(context, path, &expected);
    graph_table_destroy(part);
    close_context(context);
}

Test(io_subgraph, keeps_its_direction_in_a_file) {
    static const char *const names[] = {"g.tsv", "g.mtx", "g.npz"};
    static const struct {
        const char *text;
        graph_direction direction;
        const char *words;
    } cases[] = {
        {"1 2\n2 3\n3 2\n", GRAPH_DIRECTION_AUTO, "1>2"},
        {"1 2\n2 3\n", GRAPH_DIRECTION_AUTO, "--directed or --undirected"},
        {"1 2\n2 3\n", GRAPH_DIRECTED, "1>2"},
        {"1 2\n2 3\n", GRAPH_UNDIRECTED, "1-2"},
        {"source target weight\n1 2 2\n2 1 3\n2 3 1\n", GRAPH_UNDIRECTED, "1-2=3"},
        {"# Undirected graph\n1 2 4\n2 3 1\n", GRAPH_DIRECTION_AUTO, "1-2=4"},
        {"%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 4\n3 1 1\n",
         GRAPH_DIRECTION_AUTO, "1-2=4"},
        {"%%MatrixMarket matrix array real general\n3 3\n0\n0\n0\n4\n0\n0\n1\n0\n0\n",
         GRAPH_DIRECTION_AUTO, "1>2=4"},
    };
    graph_context *context = open_context("cpu");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        graph_table *part = subgraph_of(context, cases[i].text, VERTICES(0, 1), cases[i].direction);
        for (size_t format = 0; format < sizeof names / sizeof *names; format++) {
            const char *path = scratch_path(names[format]);
            ASSERT_OK(context, graph_table_write(context, path, part, NULL));
            graph_table *again = graph_table_at(context, path, GRAPH_STRENGTHS);
            spelled_network found =
                spell_network(context, again, GRAPH_DIRECTION_AUTO, GRAPH_STRENGTHS);
            cr_expect(*cases[i].words == '-' ? strstr(found.text, cases[i].words) != NULL
                                             : strcmp(found.text, cases[i].words) == 0,
                      "%s\nas %s gives: %s", cases[i].text, path, found.text);
            graph_table_destroy(again);
        }
        graph_table_destroy(part);
        scratch_remove();
    }
    close_context(context);
}

Test(io_subgraph, leaves_out_a_column_that_may_not_be_weights) {
    graph_context *context = open_context("cpu");
    graph_table *part = subgraph_of(context, "1 2 1500000000\n2 3 1500000001\n", VERTICES(0, 1),
                                    GRAPH_DIRECTION_AUTO);
    assert_table(part, "the subgraph",
                 &(reading_case){.entries = "1>2", .words = "column 3 may not be the weights"});
    ASSERT_OK(context, graph_table_write(context, scratch_path("part.tsv"), part, NULL));
    graph_table_destroy(part);
    close_context(context);
}

Test(io_subgraph, refuses_a_vertex_out_of_range) {
    graph_context *context = open_context("cpu");
    graph_table *whole = table_of(context, "graph", "1 2\n");
    graph_table *part = NULL;
    graph_array vertices = VERTICES(0, 2);
    ASSERT_FAILS(context, graph_table_subgraph(context, whole, &vertices, 0, &part),
                 GRAPH_ERROR_DATA, "`vertices` has 2");
    graph_table_destroy(whole);
    close_context(context);
}
