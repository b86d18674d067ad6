#include "cli/process.h"

TestSuite(cli_subgraph, .fini = scratch_remove);

static const char CHAIN[] = "from,to,km\na,b,1\nb,c,0.1\nc,d,3\nd,e,4\n";

Test(cli_subgraph, around_follows_direction_only_if_asked) {
    const char *input = write_text("chain.csv", CHAIN);
    outcome result = GRAPHTOOL("subgraph", input, "--around", "c", "--hops", "1", "--validate");
    assert_outcome(result, 0, "unknown");
    cr_assert_str_eq(result.out, "source\ttarget\tdistance\nb\tc\t0.1\nc\td\t3.0\n");
    result = GRAPHTOOL("subgraph", input, "--around", "c", "--hops", "1", "--directed");
    cr_assert_str_eq(result.out, "source\ttarget\tdistance\nc\td\t3.0\n");
}

Test(cli_subgraph, is_a_graph_that_other_commands_read_without_options) {
    const char *input = write_text("chain.csv", CHAIN);
    const char *listed = write_text("listed.txt", "e\nc\nb\n");
    const char *part = scratch_path("part.mtx");
    outcome result = GRAPHTOOL("subgraph", input, "--vertices", listed, "--undirected", "-o", part,
                               "--validate", "--json");
    cr_assert_eq(summary_number(result, "vertices"), 3);
    cr_assert_eq(summary_number(result, "edges"), 1);
    cr_assert_str_eq(GRAPHTOOL("paths", part, "--source", "c").out,
                     "vertex\tdistance\tparent\nb\t0.1\tc\nc\t0\t\ne\tinf\t\n");
}

Test(cli_subgraph, needs_one_choice_of_vertices) {
    assert_outcome(GRAPHTOOL("subgraph", KARATE), 2, "either --vertices FILE or --around ID");
    assert_outcome(GRAPHTOOL("subgraph", KARATE, "--around", "1"), 2, "go together");
    assert_outcome(GRAPHTOOL("subgraph", KARATE, "--around", "0", "--hops", "1"), 1,
                   "no vertex has the id '0'");
}

Test(cli_subgraph, names_the_columns_that_it_leaves_out) {
    const char *input = write_text("roads.csv", "from,to,weight,km,road\na,b,9,1,A1\n");
    const char *part = scratch_path("part.csv");
    assert_outcome(GRAPHTOOL("subgraph", input, "--around", "a", "--hops", "1", "-o", part), 0,
                   "left out: 4 ('km'), 5 ('road')");
    assert_outcome(GRAPHTOOL("convert", input, scratch_path("all.mtx")), 0, "left out: 4 ('km')");
    assert_outcome(GRAPHTOOL("paths", part, "--source", "a", "--undirected"), 1,
                   "kept in place of a column of lengths");
}
