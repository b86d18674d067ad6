/* What the readers of GraphML, GML, Pajek, DIMACS and adjacency lists have in common. */
#include "io/networks.h"
#include "io/readings.h"

#include <stdio.h>
#include <string.h>

TestSuite(builder, .fini = scratch_remove);

static const char GRAPHML[] =
    "<graphml><key id='k' for='node' attr.name='club'><default>x</default></key><graph>"
    "<node id='a'><data key='k'>y</data></node><edge source='a' target='b' directed='false'>"
    "<data key='weight'>2</data></edge><edge source='b' target='a'/></graph></graphml>";
static const char GML[] = "graph [ node [ id 7 label \"a\" age 3 ] node [ id 2 label \"b\" ]\n"
                          "edge [ source 7 target 2 length 1.5 ] ]";

/* `expected` is the network, or a part of the message that refuses it. */
static void assert_network(const char *text, graph_weighting weighting, const char *expected) {
    graph_context *context = open_context("cpu");
    graph_table *table = graph_table_at(context, write_text("g", text), weighting);
    spelled_network found = spell_network(context, table, GRAPH_DIRECTION_AUTO, weighting);
    const char *after_name = strstr(found.text, ": ");
    cr_expect(after_name ? strstr(after_name, expected) != NULL : strcmp(found.text, expected) == 0,
              "%s\ngave: %s", text, found.text);
    graph_table_destroy(table);
    close_context(context);
}

#define TWO_EDGES(first, second)                                                                   \
    "graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 " first                          \
    " ] edge [ source 2 target 1 " second " ] ]"

Test(builder, parallel_edges_add_up_and_the_shortest_length_counts) {
    assert_network(TWO_EDGES("", ""), GRAPH_STRENGTHS, "1-2");
    assert_network(TWO_EDGES("weight 2", "weight 3"), GRAPH_STRENGTHS, "1-2=5");
    assert_network(TWO_EDGES("weight 2", "weight 3"), GRAPH_LENGTHS, "1-2=2");
    assert_network(TWO_EDGES("length 2", "length 3"), GRAPH_STRENGTHS, "1-2");
    assert_network(TWO_EDGES("weight 7 length 4", "weight 2 length 3"), GRAPH_LENGTHS, "1-2=3");
    assert_network("p sp 2 2\na 1 2 9\na 1 2 0\n", GRAPH_LENGTHS, "1>2=0");
}

Test(builder, doubtful_lengths_are_refused) {
    assert_network(TWO_EDGES("length 2", ""), GRAPH_LENGTHS, "the edge (2, 1) has no 'length'");
    assert_network(TWO_EDGES("length 2 travel_time 5", "length 2 travel_time 5"), GRAPH_LENGTHS,
                   "'travel_time' may hold the lengths");
    assert_network("p sp 2 1\na 1 2 -1\n", GRAPH_LENGTHS, "the length is negative");
}

Test(builder, a_file_that_is_cut_anywhere_is_refused) {
    static const char *const files[][2] = {{"g.graphml", GRAPHML}, {"g.gml", GML}};
    graph_context *context = open_context("cpu");
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        for (size_t size = 0; size < strlen(files[i][1]); size++) {
            assert_reading(context, write_bytes(files[i][0], files[i][1], size),
                           &(reading_case){.words = "; "});
        }
    }
    close_context(context);
}

Test(builder, attributes_beyond_the_limit_are_left_out_with_a_warning) {
    char text[1 << 13];
    char *end = stpcpy(text, "graph [ node [ id 0");
    for (int index = 0; index < 300; index++) {
        end += sprintf(end, " k%d 1", index);
    }
    stpcpy(end, " ] edge [ source 0 target 0 ] ]");
    const reading_case cases[] = {{text, "0>0", .words = "300 attributes, and only the first 256"}};
    ASSERT_READINGS("g.gml", cases);
}

Test(builder, a_failed_allocation_leaks_nothing) {
    static const char *const texts[] = {
        GRAPHML,
        GML,
        "*Vertices 2\n1 a 0 0\n2 b\n*Edges\n1 2 3\n*Partition p\n*Vertices 2\n1\n2\n",
        "p max 2 1\nn 1 s\na 1 2 7\n",
        "#\n# GMT x\n#\na 1\nb {'weight': 2}\nb 0\n",
        "2 2\na 0.5 1\na 2 3\n",
        "1 1\nx \x01\x01\x80\x3F",
    };
    graph_context *context = open_context("cpu");
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        const char *path = write_text("g", texts[i]);
        graph_status status = GRAPH_ERROR_MEMORY;
        for (int64_t nth = 1; status == GRAPH_ERROR_MEMORY; nth++) {
            graph_table *table = NULL;
            ASSERT_OK(context, graph_testing_set(context, "fail_allocation", nth));
            status = graph_table_read(context, path, NULL, &table);
            cr_assert(status == GRAPH_ERROR_MEMORY || (status == GRAPH_OK && nth > 5), "%s\n%s",
                      texts[i], graph_context_error(context));
            graph_table_destroy(table);
            cr_assert_eq(graph_testing_live_allocations(context), 0);
        }
    }
    close_context(context);
}
