/* graph_report_write, as a C program calls it. tests/cli/report.c has the command's pages. */
#include "io/files.h"
#include "support/arrays.h"

#include <string.h>

TestSuite(report_call_cpu, .fini = scratch_remove);
TestSuite(report_call_cuda, .fini = scratch_remove);

static const char *page_of(graph_context *context, const graph_csr *graph,
                           const graph_partition *communities,
                           const graph_report_options *options) {
    ASSERT_OK(context,
              graph_report_write(context, scratch_path("page.html"), graph, communities, options));
    return read_bytes(scratch_path("page.html"), NULL);
}

static void assert_has(const char *page, const char *words) {
    cr_assert_not_null(strstr(page, words), "the page lacks: %s", words);
}

BACKEND_TEST(report_call, needs_only_a_graph_and_its_communities) {
    graph_csr *directed = edges_consume(context, edges_two_triangles());
    graph_partition *communities = NULL;
    ASSERT_OK(context, graph_louvain(context, directed, NULL, &communities));
    const char *page = page_of(context, directed, communities, NULL);
    assert_has(page, "Found at resolution 1, with libgraph ");
    assert_has(page, "<b>2</b>&nbsp;communities among <b>6</b>&nbsp;vertices with <b>7</b>");
    assert_has(page, "<circle class='c1'");
    /* Each triangle has 3 of the 7 edges and half of the volume: 2 * (3/7 - 1/4). */
    assert_has(page, "modularity of <b>0.357</b>");
    assert_has(page, "<bdi>5</bdi>");
    cr_assert_null(strstr(page, "id='timings'"));
    cr_assert_null(strstr(page, "id='command'"));
    cr_assert_null(strstr(page, "id='summary'"));
    graph_partition_destroy(communities);
    graph_csr_destroy(directed);
}

BACKEND_TEST(report_call, escapes_every_text_of_the_caller) {
    graph_csr *graph = edges_consume(context, edges_two_triangles());
    graph_partition *components = NULL;
    ASSERT_OK(context, graph_components(context, graph, &components));
    graph_report_options options = {
        sizeof options, .title = "<x>", .method = "<x>", .program = "<x>", .command = "<x>",
        /* An accent, a stray byte, a control character and half of a surrogate pair. */
        .warnings = (const char *const[]){"<x>", "\xc3\xa9 \xff \x7f \xed\xa0\x80", NULL},
        .summary = (const graph_report_entry[]){{"<x>", "<x>"}, {0}},
        .timings = (const graph_report_timing[]){{"<x>", 1.5}, {0}}};
    const char *page = page_of(context, graph, components, &options);
    cr_assert_null(strstr(page, "<x>"));
    assert_has(page, "Found by &lt;x&gt;'s method with &lt;x&gt; ");
    assert_has(page, "<tr><th>&lt;x&gt;</th><td>&lt;x&gt;</td></tr>");
    assert_has(page, "<tr><th>&lt;x&gt;</th><td class='n'>1.500 s");
    assert_has(page, ">\u00e9 \ufffd \ufffd \ufffd\ufffd\ufffd<");
    graph_partition_destroy(components);
    graph_csr_destroy(graph);
}

BACKEND_TEST(report_call, plots_a_pipeline_and_refuses_parts_of_another_size) {
    graph_table *points = NULL;
    graph_table *names = NULL;
    graph_matrix *features = NULL;
    graph_pipeline *pipeline = NULL;
    ASSERT_OK(context, graph_generate_points(context, 60, 2, 3, 0.1, 0, &points));
    ASSERT_OK(context, graph_columns_create(context, "names", "width\0height", NULL, 2, &names));
    graph_array values = graph_table_values(points);
    ASSERT_OK(context, graph_matrix_wrap_array(context, &values, &features));
    ASSERT_OK(context, graph_pipeline_run(context, features, NULL, &pipeline));
    const graph_partition *communities = graph_pipeline_communities(pipeline);
    graph_report_options options = {sizeof options, .columns = names, .features = features,
                                    .pipeline = pipeline};
    const char *page = page_of(context, graph_pipeline_graph(pipeline), communities, &options);
    assert_has(page, "<b>60</b>&nbsp;rows with <b>2</b>&nbsp;columns");
    assert_has(page, "id='layout'");
    assert_has(page, ">height</bdi>");

    graph_csr *small = edges_consume(context, edges_two_triangles());
    graph_partition *components = NULL;
    ASSERT_OK(context, graph_components(context, small, &components));
    const char *path = scratch_path("refused.html");
    ASSERT_FAILS(context, graph_report_write(context, path, small, communities, NULL),
                 GRAPH_ERROR_ARGUMENT, "`communities` has 60 rows");
    const graph_report_options wrong[] = {{sizeof options, .positions = &values},
                                          {sizeof options, .table = points},
                                          {sizeof options, .features = features},
                                          {sizeof options, .pipeline = pipeline}};
    for (int at = 0; at < COUNT(wrong); at++) {
        ASSERT_FAILS(context, graph_report_write(context, path, small, components, &wrong[at]),
                     GRAPH_ERROR_ARGUMENT, "has 60 rows and the graph has 6");
    }
    cr_assert_eq(scratch_count(), 1);
    graph_partition_destroy(components);
    graph_csr_destroy(small);
    graph_pipeline_destroy(pipeline);
    graph_matrix_destroy(features);
    graph_table_destroy(names);
    graph_table_destroy(points);
}
