/* --report of louvain and leiden. tests/python/test_report.py parses whole pages. */
#include "cli/process.h"

#include <string.h>
#include <unistd.h>

TestSuite(cli_report, .fini = scratch_remove);

static void assert_has(const char *page, const char *words) {
    cr_assert(strstr(page, words), "the page lacks: %s", words);
}

Test(cli_report, has_the_parts_that_apply_to_a_graph) {
    const char *input = write_text("it's.txt", "a b\nb c\nc a\nc x\nx y\ny z\nz x\n");
    const char *report = scratch_path("report.html");
    assert_outcome(GRAPHTOOL("leiden", input, "--report", report, "--seed", "4"), 0, "report ");
    const char *page = read_bytes(report, NULL);
    /* Each triangle has 6 of its 7 ends inside, and one vertex of degree 3. */
    assert_has(page, "<bdi>c</bdi></h3><p>3 vertices \u00b7 50% of all \u00b7 86% inside");
    assert_has(page, "<span><bdi>c</bdi></span><span><bdi>a</bdi></span><span><bdi>b</bdi></span>");
    assert_has(page, "<bdi>c</bdi>&nbsp;(100%) \u2194 <bdi>x</bdi>&nbsp;(100%)");
    assert_has(page, "modularity of <b>0.357</b>");
    assert_has(page, "it&#39;\\&#39;&#39;s.txt&#39; --report ");
    assert_has(page, " --seed 4</pre>");
    cr_assert(!strstr(page, "id='variance'"));
}

Test(cli_report, keeps_names_as_text) {
    const char *input = write_text(
        "graph.tsv", "source\ttarget\n<b>&\ta\"b'\nCaf\xc3\xa9\t\xff\x01\xed\xa0\x80z\n");
    const char *report = scratch_path("report.html");
    assert_outcome(GRAPHTOOL("louvain", input, "--report", report), 0, "");
    const char *page = read_bytes(report, NULL);
    assert_has(page, "<bdi>&lt;b&gt;&amp;</bdi></span><span><bdi>a&quot;b&#39;</bdi>");
    assert_has(page,
               "<bdi>Caf\xc3\xa9</bdi></span><span><bdi>\ufffd\ufffd\ufffd\ufffd\ufffdz</bdi>");
}

Test(cli_report, describes_graphs_without_edges_or_vertices) {
    static const char *const graphs[] = {
        "%%MatrixMarket matrix coordinate pattern general\n0 0 0\n",
        "%%MatrixMarket matrix coordinate pattern general\n1 1 1\n1 1\n",
        "%%MatrixMarket matrix coordinate pattern general\n1000 1000 0\n", NULL};
    const char *report = scratch_path("report.html");
    for (const char *const *graph = graphs; *graph; graph++) {
        assert_outcome(GRAPHTOOL("louvain", write_text("g.mtx", *graph), "--report", report), 0,
                       "");
        const char *page = read_bytes(report, NULL);
        assert_has(page, "</html>");
        cr_assert(!strstr(page, "nan'") && !strstr(page, "nan%") && !strstr(page, "inf'"), "%s",
                  *graph);
    }
    assert_has(read_bytes(report, NULL), "shows the 400 largest; the other 600 have 60%");
}

Test(cli_report, is_refused_a_path_that_would_lose_something) {
    const char *input = write_text("graph.txt", "a b\n");
    const char *labels = scratch_path("labels.tsv");
    assert_outcome(GRAPHTOOL("louvain", input, "--report", input), 1, "the input too");
    cr_assert_str_eq(read_bytes(input, NULL), "a b\n");
    assert_outcome(GRAPHTOOL("louvain", input, "-o", labels, "--report", labels), 2, "two files");
    assert_outcome(GRAPHTOOL("louvain", input, "--report", "--json"), 2, "needs a file");
    assert_outcome(GRAPHTOOL("louvain", input, "--report", labels, "--community-graph", labels), 2,
                   "another file");
    assert_outcome(GRAPHTOOL("louvain", input, "-o", labels, "--report", scratch_path("no/r.html")),
                   1, "cannot write");
    cr_assert_neq(access(labels, F_OK), 0);
}
