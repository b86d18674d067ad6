/* What a report says that each community is about. The graph is 4 cliques of 20 vertices. */
#include "io/files.h"
#include "support/arrays.h"

#include <stdio.h>
#include <string.h>

TestSuite(report_traits, .fini = scratch_remove);

enum {
    CLIQUES = 4,
    SIZE = 20
};

typedef struct cliques {
    graph_context *context;
    graph_table *table;
    graph_csr *graph;
    graph_partition *communities;
} cliques;

/* The first clique has 15 of the 18 shops, 10 of the 11 bakeries, and the heaviest vertices. The
 * other columns are spread evenly, or are ids. */
static void write_vertex(FILE *file, int vertex) {
    bool is_shop = vertex < 15 || (vertex >= SIZE && vertex % SIZE == 0);
    const char *word = vertex < 10 || vertex == 79 ? "Bakery of the Bakery" : "Office";
    fprintf(file, "%d,%s %d,%s,%s,%.1f,%d\n", vertex, word, vertex, is_shop ? "shop" : "",
            vertex % 2 ? "odd" : "even", vertex < SIZE ? 7.5 : vertex % 2 + 1.0, 1000 + vertex);
}

static cliques make_cliques(void) {
    FILE *edges = fopen(scratch_path("edges.txt"), "w");
    FILE *nodes = fopen(scratch_path("nodes.csv"), "w");
    cr_assert(edges && nodes);
    fputs("id,name,kind,parity,mass,serial\n", nodes);
    for (int vertex = 0; vertex < CLIQUES * SIZE; vertex++) {
        write_vertex(nodes, vertex);
        for (int other = vertex - vertex % SIZE; other < vertex; other++) {
            fprintf(edges, "%d %d\n", other, vertex);
        }
    }
    fclose(edges);
    fclose(nodes);
    cliques made = {.context = open_context("cpu")};
    graph_context *context = made.context;
    ASSERT_OK(context, graph_table_read(context, scratch_path("edges.txt"), NULL, &made.table));
    ASSERT_OK(context, graph_attributes_read(context, scratch_path("nodes.csv"), made.table, NULL));
    ASSERT_OK(context, graph_table_to_graph(context, made.table, GRAPH_MERGE_MAX, &made.graph));
    ASSERT_OK(context, graph_components(context, made.graph, &made.communities));
    return made;
}

static void destroy_cliques(cliques *made) {
    graph_partition_destroy(made->communities);
    graph_csr_destroy(made->graph);
    graph_table_destroy(made->table);
    close_context(made->context);
}

static graph_status write_page(const cliques *made, const char *path) {
    static const float places[CLIQUES * SIZE][2] = {{1, 1}};
    graph_array positions = graph_array_matrix(places, COUNT(places), 2, GRAPH_FLOAT32, GRAPH_HOST);
    graph_report_options options = {sizeof options, made->table, .positions = &positions};
    return graph_report_write(made->context, path, made->graph, made->communities, &options);
}

Test(report_traits, are_the_values_words_and_means_that_set_a_community_apart) {
    cliques made = make_cliques();
    ASSERT_OK(made.context, write_page(&made, scratch_path("page.html")));
    const char *page = read_bytes(scratch_path("page.html"), NULL);
    const char *const expected[] = {
        "<bdi>shop</bdi></span><span class='n'><b>75%</b> <small>5.0% elsewhere",
        "<bdi>mean</bdi></span><span class='n'><b>7.5</b> <small>1.5 elsewhere",
        "title='1.7% elsewhere'><bdi>Bakery</bdi> <small>50%"};
    for (int at = 0; at < COUNT(expected); at++) {
        const char *found = strstr(page, expected[at]);
        cr_assert(found && found < strstr(page, "id='community-1'"), "%s", expected[at]);
    }
    const char *const absent[] = {"parity", "serial", "<bdi>of</bdi>", "<bdi>the</bdi>"};
    for (int at = 0; at < COUNT(absent); at++) {
        cr_assert_null(strstr(page, absent[at]), "%s", absent[at]);
    }
    destroy_cliques(&made);
}

Test(report_traits, leak_nothing_and_leave_the_old_page_if_memory_runs_out) {
    cliques made = make_cliques();
    const char *path = write_text("page.html", "old");
    int64_t live = graph_testing_live_allocations(made.context);
    for (int64_t nth = 1;; nth++) {
        ASSERT_OK(made.context, graph_testing_set(made.context, "fail_allocation", nth));
        graph_status status = write_page(&made, path);
        cr_assert_eq(graph_testing_live_allocations(made.context), live);
        if (status == GRAPH_OK) {
            cr_assert_gt(nth, 40);
            break;
        }
        ASSERT_FAILS(made.context, status, GRAPH_ERROR_MEMORY, "as a test asked");
        cr_assert_str_eq(read_bytes(path, NULL), "old");
    }
    destroy_cliques(&made);
}
