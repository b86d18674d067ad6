#include "cli/process.h"

#include <stdio.h>
#include <string.h>

TestSuite(cli_convert, .fini = scratch_remove);

Test(cli_convert, sends_ids_beside_the_output_and_takes_them_back) {
    const char *input =
        write_text("in.csv", "from,to,weight\n=b,a,2\na,=b,3\nc,c,1\nd,e,9\na,f,1\n");
    const char *matrix = scratch_path("out.mtx");
    outcome result = GRAPHTOOL("convert", input, matrix, "--symmetrize", "--drop-loops",
                               "--largest-component", "--json", "--device", "cuda:999");
    cr_assert_eq(summary_number(result, "rows"), 3);
    cr_assert_eq(summary_number(result, "entries"), 4);
    cr_assert_eq(summary_number(result, "sum"), 8);
    cr_assert(strstr(result.out, "out.mtx.ids"));
    cr_assert_str_eq(read_bytes(matrix, NULL),
                     "%%MatrixMarket matrix coordinate integer symmetric\n"
                     "% libgraph: row_ids =b a f\n3 3 2\n2 1 3\n3 2 1\n");
    result = GRAPHTOOL("convert", matrix, "-", "--to", "csv", "--ids", scratch_path("out.mtx.ids"));
    cr_assert_str_eq(result.out, "source,target,weight\n'=b,a,3\na,'=b,3\na,f,1\nf,a,1\n");
}

Test(cli_convert, warns_of_older_files_beside_the_output_and_keeps_them) {
    const char *named = write_text("named.txt", "a b\n");
    const char *matrix = scratch_path("out.mtx");
    for (int pass = 0; pass < 2; pass++) {
        cr_assert_str_eq(GRAPHTOOL("convert", named, matrix, "-q").err, "");
    }
    assert_outcome(GRAPHTOOL("convert", KARATE, matrix), 0,
                   "out.mtx: an older file beside it (.ids) does not belong");
    cr_assert_str_eq(read_bytes(scratch_path("out.mtx.ids"), NULL), "a\nb\n");

    write_text("out.tsv.ids", "");
    write_text("out.tsv.columns", "");
    write_text("out.tsv.labels", "");
    const char *isolated =
        write_text("in.mtx", "%%MatrixMarket matrix coordinate pattern general\n3 3 1\n1 2\n");
    outcome result = GRAPHTOOL("convert", isolated, scratch_path("out.tsv"));
    assert_outcome(result, 0, "(.ids, .columns, .labels)");
    assert_outcome(GRAPHTOOL("convert", isolated, "-"), 0, "does not keep isolated vertices");
}

Test(cli_convert, transposes_and_chooses_weights) {
    const char *input = write_text("in.txt", "1 2 -5 7\n");
    cr_assert_str_eq(GRAPHTOOL("convert", input, "-", "--transpose", "--weights", "4").out,
                     "source\ttarget\tweight\n2\t1\t7\n");
    cr_assert_str_eq(GRAPHTOOL("convert", input, "-", "--weights", "none").out,
                     "source\ttarget\n1\t2\n");
    assert_outcome(GRAPHTOOL("convert", write_text("in.txt", "1 2 1700000000\n"), "-"), 1,
                   "looks like Unix times");
}

Test(cli_convert, labels_follow_their_vertices_into_graphml) {
    outcome result =
        GRAPHTOOL("convert", write_text("in.txt", "a a\nb<& c\n"), "-", "--to", "graphml",
                  "--largest-component", "--labels", write_text("labels", "7\n8\n9\n"));
    assert_outcome(result, 0, "");
    cr_assert(strstr(result.out, "<node id=\"b&lt;&amp;\"><data key=\"community\">8</data></node>\n"
                                 "    <node id=\"c\"><data key=\"community\">9</data></node>\n"),
              "%s", result.out);
}

Test(cli_convert, a_failure_leaves_the_old_output) {
    const char *output = write_text("out.graphml", "old");
    assert_outcome(GRAPHTOOL("convert", write_text("in.txt", "1 2\n3\n"), output), 1, "in.txt:2: ");
    assert_outcome(GRAPHTOOL("convert", write_text("in.txt", "caf\xE9 b\n"), output), 1,
                   "is not UTF-8");
    assert_outcome(GRAPHTOOL("convert", output, output), 1, "this is the input too");
    cr_assert_str_eq(read_bytes(output, NULL), "old");
    assert_outcome(GRAPHTOOL("convert", KARATE, "/dev/full"), 1, "No space left");
    assert_outcome(GRAPHTOOL("convert", KARATE, scratch_path("out.xlsx")), 1, "extension 'xlsx'");
    assert_outcome(GRAPHTOOL("convert", KARATE, scratch_path("out.mtx.xz")), 1, "only read");
    assert_outcome(GRAPHTOOL("convert", KARATE), 2, "two files");
    assert_outcome(GRAPHTOOL("convert", KARATE, "-", "--json"), 2, "--json");
}

/* Of the two edges from 1 to 2, a path takes the one of length 3, and their sum is 8. */
Test(cli_convert, never_lets_paths_take_summed_repeats_for_lengths) {
    static const char PATHS[] = "vertex\tdistance\tparent\n1\t0\t\n2\t3\t1\n";
    const char *input = write_text("roads.txt", "1 2 5\n1 2 3\n2 1 8\n");
    cr_assert_str_eq(GRAPHTOOL("paths", input, "--source", "1").out, PATHS);
    static const char *const summed[] = {"out.csv", "out.npz", "out.npy", "out.graph",
                                         "out.graphml"};
    const char *again = scratch_path("again.mtx");
    for (size_t at = 0; at < sizeof summed / sizeof *summed; at++) {
        const char *output = scratch_path(summed[at]);
        assert_outcome(GRAPHTOOL("convert", input, output), 0, "");
        assert_outcome(GRAPHTOOL("paths", output, "--source", "1"), 1, "sums of repeated edges");
        assert_outcome(GRAPHTOOL("paths", output, "--source", "1", "--weights", "none"), 0, "");
        assert_outcome(GRAPHTOOL("convert", output, again), 0, "");
        assert_outcome(GRAPHTOOL("paths", again, "--source", "1"), 1, "sums of repeated edges");
    }
    assert_outcome(GRAPHTOOL("convert", input, "-"), 0, "a pipe cannot say so");
    assert_outcome(GRAPHTOOL("convert", input, again), 0, "");
    cr_assert_str_eq(GRAPHTOOL("paths", again, "--source", "1").out, PATHS);
    assert_outcome(GRAPHTOOL("convert", input, again, "--symmetrize"), 0, "");
    assert_outcome(GRAPHTOOL("paths", again, "--source", "1"), 1, "sums of repeated edges");
}

Test(cli_convert, never_lets_paths_take_the_weights_of_graphml_for_lost_lengths) {
    static const char *const lossy[] = {"source,target,weight,length\n1,2,1,7\n2,1,1,7\n",
                                        "# Undirected graph\n1 2 5\n2 1 3\n"};
    const char *output = scratch_path("out.graphml");
    for (size_t at = 0; at < 2 * sizeof lossy / sizeof *lossy; at++) {
        const char *input = write_text("roads.txt", lossy[at / 2]);
        assert_outcome(GRAPHTOOL(at % 2 ? "leiden" : "convert", input, "-o", output), 0, "");
        assert_outcome(GRAPHTOOL("paths", output, "--source", "1"), 1, "in place of a column");
        assert_outcome(GRAPHTOOL("pagerank", output), 0, "");
    }
    const char *input = write_text("roads.txt", "1 2 5\n2 1 5\n");
    assert_outcome(GRAPHTOOL("leiden", input, "-o", output), 0, "");
    cr_assert_str_eq(GRAPHTOOL("paths", output, "--source", "1").out,
                     "vertex\tdistance\tparent\n1\t0\t\n2\t5\t1\n");
}

Test(cli_convert, never_lets_paths_count_hops_in_place_of_lost_lengths) {
    static const char HOPS[] = "vertex\tdistance\tparent\n1\t0\t\n2\t1\t1\n";
    static const char *const runs[][3] = {{"leiden", "km", "out.graphml"},
                                          {"convert", "time", "out.graphml"},
                                          {"convert", "time", "out.csv"},
                                          {"convert", "time", "out.mtx"},
                                          {"convert", "time", "out.npz"}};
    for (size_t at = 0; at < sizeof runs / sizeof *runs; at++) {
        char text[64];
        snprintf(text, sizeof text, "from,to,%s\n1,2,7\n2,1,7\n", runs[at][1]);
        const char *input = write_text("roads.csv", text);
        const char *output = scratch_path(runs[at][2]);
        assert_outcome(GRAPHTOOL(runs[at][0], input, "-o", output), 0, "left out");
        assert_outcome(GRAPHTOOL("paths", output, "--source", "1"), 1, "use the original file");
        cr_assert_str_eq(GRAPHTOOL("paths", output, "--source", "1", "--weights", "none").out,
                         HOPS);
        assert_outcome(GRAPHTOOL(runs[at][0], input, "-o", output, "--weights", "none"), 0, "");
        cr_assert_str_eq(GRAPHTOOL("paths", output, "--source", "1").out, HOPS);
    }
}

Test(cli_convert, keeps_chosen_lengths_as_lengths) {
    static const char *const roads[] = {
        "from,to,cost,length\n1,2,90,7\n1,2,80,5\n",
        "1 2 {'cost': 90, 'length': 7}\n1 2 {'cost': 80, 'length': 5}\n",
        "graph [ directed 1 node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 cost 90 length 7 ]"
        " edge [ source 1 target 2 cost 80 length 5 ] ]"};
    static const char SHORTEST[] = "source\ttarget\tdistance\n1\t2\t5\n";
    for (size_t at = 0; at < sizeof roads / sizeof *roads; at++) {
        const char *input = write_text("roads", roads[at]);
        cr_assert_str_eq(GRAPHTOOL("convert", input, "-", "--weights", "length").out, SHORTEST);
    }
    const char *input = write_text("roads", roads[0]);
    cr_assert_str_eq(GRAPHTOOL("convert", input, "-").out, SHORTEST);
    outcome costs = GRAPHTOOL("convert", input, "-", "--weights", "cost");
    assert_outcome(costs, 0, "'cost' is written as weights");
    cr_assert_str_eq(costs.out, "source\ttarget\tweight\n1\t2\t170\n");
    input = write_text("gap.gml", "graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 ]"
                                  " edge [ source 1 target 2 km 5 ] ]");
    assert_outcome(GRAPHTOOL("paths", input, "--source", "1", "--weights", "km"), 1, "has no 'km'");
}

Test(cli_convert, never_takes_the_relation_of_a_triple_for_a_vertex) {
    const char *input = write_text("facts.tsv", "A\tbinds\tB\nB\tbinds\tC\n");
    assert_outcome(GRAPHTOOL("cores", input), 1, "--ends 1,3");
    cr_assert_str_eq(GRAPHTOOL("convert", input, "-", "--ends", "1,3").out,
                     "source\ttarget\nA\tB\nB\tC\n");
    assert_outcome(GRAPHTOOL("cores", write_text("star.sif", "A\tpp\tB\nA\tpp\tC\n")), 1,
                   "--ends 1,3");
    input = write_text("typed.tsv", "A\tB\tbinds\nA\tC\tbinds\n");
    cr_assert_str_eq(GRAPHTOOL("convert", input, "-").out, "source\ttarget\nA\tB\nA\tC\n");
}

Test(cli_convert, reads_a_graph_for_a_format_that_holds_only_graphs) {
    const char *input = write_text("ratings.csv", "user,item,rating\n1,1,3\n1,2,5\n");
    const char *output = scratch_path("out.graphml");
    assert_outcome(GRAPHTOOL("convert", input, output), 0, "");
    cr_assert_str_eq(GRAPHTOOL("convert", output, "-").out,
                     "source\ttarget\tweight\nuser:1\titem:1\t3\nuser:1\titem:2\t5\n");
}

Test(cli_convert, reads_any_number_of_the_dictionaries_that_networkx_writes) {
    const char *input = write_text("g.edgelist", "a b {'kind': 'x, y', 'capacity': 3}\n"
                                                 "b c {'capacity': 4, 'cost': 2}\n");
    assert_outcome(GRAPHTOOL("convert", input, "-"), 0, "read it with --weights capacity");
    cr_assert_str_eq(GRAPHTOOL("convert", input, "-", "--weights", "capacity").out,
                     "source\ttarget\tweight\na\tb\t3\nb\tc\t4\n");
    assert_outcome(GRAPHTOOL("convert", input, "-", "--weights", "cost"), 1,
                   ":1: the edge has no 'cost'");
}

Test(cli_convert, keeps_an_edge_of_length_zero_or_warns) {
    static const char JOINED[] = "vertex\tcomponent\n1\t0\n2\t0\n3\t0\n";
    const char *input = write_text("roads.csv", "source,target,km\n1,2,0\n2,3,4\n");
    const char *output = scratch_path("out.mtx");
    assert_outcome(GRAPHTOOL("convert", input, output, "--largest-component"), 0, "");
    cr_assert_str_eq(GRAPHTOOL("components", output).out, JOINED);
    cr_assert_str_eq(GRAPHTOOL("components", output, "--strong", "--undirected").out, JOINED);
    cr_assert(strstr(GRAPHTOOL("info", output, "--json").out, "\"edges\": 2"));
    assert_outcome(GRAPHTOOL("convert", input, scratch_path("out.npy")), 0, "whose value is 0");
    assert_outcome(GRAPHTOOL("convert", input, scratch_path("out.graph"), "--symmetrize"), 0,
                   "whose value is 0");
}

Test(cli_convert, a_graph_file_serves_as_labels_and_as_nodes) {
    const char *edges = write_text("g.txt", "a b\nb a\nc d\nd c\n");
    const char *nodes = write_text("nodes.csv", "id,name\nd,Di\nc,Cy\nb,Bo\na,Ann\n");
    const char *found = scratch_path("found.graphml");
    assert_outcome(GRAPHTOOL("leiden", edges, "--nodes", nodes, "-o", found), 0, "");
    const char *named = scratch_path("named.graphml");
    assert_outcome(GRAPHTOOL("convert", edges, named, "--nodes", nodes), 0, "");
    assert_outcome(GRAPHTOOL("score", edges, named), 1, "--label-column one of");
    outcome scored = GRAPHTOOL("score", edges, found, "--json");
    cr_assert(strstr(scored.out, "\"modularity\": 0.5"), "%s", scored.err);
    cr_assert_str_eq(GRAPHTOOL("cores", edges, "--nodes", found, "--top", "1").out,
                     "vertex\tcore\tname\na\t1\tAnn\n");
    const char *bare = write_text("bare.gml", "graph [ node [ id 1 ] ]");
    assert_outcome(GRAPHTOOL("cores", edges, "--nodes", bare), 1, "have no attributes");
}
