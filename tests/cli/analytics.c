/* pagerank, paths, cores, triangles and betweenness. Karate's values are NetworkX's, whose ids are
 * one less than the file's. */
#include "cli/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

TestSuite(cli_analytics, .fini = scratch_remove);

/* The first number in the row of `id`. */
static double value_of(outcome result, const char *id) {
    assert_outcome(result, 0, "");
    char start[32];
    snprintf(start, sizeof start, "\n%s\t", id);
    const char *row = strstr(result.out, start);
    cr_assert(row, "no %s in: %s", id, result.out);
    return strtod(row + strlen(start), NULL);
}

static void assert_starts(outcome result, const char *start) {
    cr_assert(strncmp(result.out, start, strlen(start)) == 0, "%s%s", result.out, result.err);
}

static int count_lines(const char *text) {
    int lines = 0;
    for (; *text; text++) {
        lines += *text == '\n';
    }
    return lines;
}

Test(cli_analytics, pagerank_lists_the_best_first) {
    outcome result = GRAPHTOOL("pagerank", KARATE, "--top", "2", "--validate");
    assert_outcome(result, 0, "direction    undirected");
    assert_starts(result, "vertex\tpagerank\n34\t");
    cr_assert_eq(count_lines(result.out), 3);
    cr_assert_float_eq(value_of(result, "34"), 0.1009191823, 1e-8);
    cr_assert_float_eq(value_of(result, "1"), 0.0969972854, 1e-8);
    cr_assert_eq(count_lines(GRAPHTOOL("pagerank", KARATE, "--top", "99").out), 35);
    cr_assert_eq(
        summary_number(GRAPHTOOL("pagerank", KARATE, "--iterations", "7", "--json"), "iterations"),
        7);
}

Test(cli_analytics, those_that_follow_direction_ask_for_it) {
    const char *chain = write_text("chain.txt", "0 1\n1 2\n");
    assert_outcome(GRAPHTOOL("pagerank", chain), 1, "--directed or --undirected");
    assert_outcome(GRAPHTOOL("betweenness", chain), 1, chain);
    assert_outcome(GRAPHTOOL("paths", chain, "--source", "0"), 1, "--directed or --undirected");
    assert_outcome(GRAPHTOOL("cores", chain), 0, "");
    assert_outcome(GRAPHTOOL("triangles", chain), 0, "");
    outcome result = GRAPHTOOL("pagerank", chain, "--directed");
    assert_outcome(result, 0, " directed\n");
    cr_assert_float_eq(value_of(result, "2"), 0.4744121715, 1e-8);
    cr_assert_float_eq(value_of(GRAPHTOOL("pagerank", chain, "--undirected"), "1"), 18.0 / 37,
                       1e-8);
}

Test(cli_analytics, pagerank_teleports_to_weighted_sources) {
    const char *sources = write_text("sources.csv", "vertex,weight\n5,3\n9,1\n");
    outcome result =
        GRAPHTOOL("pagerank", KARATE, "--sources", sources, "--damping", "0", "--validate");
    cr_assert_float_eq(value_of(result, "5"), 0.75, 1e-12);
    cr_assert_eq(value_of(result, "1"), 0);
    result = GRAPHTOOL("pagerank", KARATE, "--sources", sources, "--damping", "0",
                       "--source-weights", "none");
    cr_assert_float_eq(value_of(result, "5"), 0.5, 1e-12);
    assert_outcome(GRAPHTOOL("pagerank", KARATE, "--sources", sources, "-o", sources), 1,
                   "this is the input too");
}

Test(cli_analytics, paths_add_lengths_in_float64) {
    const char *roads =
        write_text("roads.csv", "from,to,km\na,b,0.1\nb,c,16777217\nb,c,2e7\nc,d,0\ne,a,1\n");
    outcome result = GRAPHTOOL("paths", roads, "--directed", "--source", "a", "--validate");
    cr_assert_str_eq(result.out, "vertex\tdistance\tparent\na\t0\t\nb\t0.1\ta\nc\t16777217.1\tb\n"
                                 "d\t16777217.1\tc\ne\tinf\t\n");
    result = GRAPHTOOL("paths", roads, "--undirected", "--weights", "none", "--source", "b",
                       "--target", "e");
    cr_assert_str_eq(result.out, "vertex\tdistance\tparent\nb\t0\t\na\t1\tb\ne\t2\ta\n");
    result = GRAPHTOOL("paths", roads, "--directed", "--source", "a", "--target", "e");
    assert_outcome(result, 0, "no path leads");
    cr_assert_str_eq(result.out, "vertex\tdistance\tparent\n");
    result = GRAPHTOOL("paths", roads, "--directed", "--source", "a", "--json");
    cr_assert_eq(summary_number(result, "reached"), 4);
}

Test(cli_analytics, cohesion_ignores_weights_loops_and_repeats) {
    const char *input = write_text("g.txt", "a b -1\nb a 2\nb c 0\nc a 1\nc c 1\nc d 1\nc d 1\n");
    cr_assert_str_eq(GRAPHTOOL("cores", input, "--validate").out,
                     "vertex\tcore\na\t2\nb\t2\nc\t2\nd\t1\n");
    cr_assert_str_eq(GRAPHTOOL("triangles", input, "--validate").out,
                     "vertex\ttriangles\tclustering\na\t1\t1\nb\t1\t1\n"
                     "c\t1\t0.3333333333333333\nd\t0\t0\n");
    cr_assert_eq(summary_number(GRAPHTOOL("cores", KARATE, "--json"), "max_core"), 4);
    outcome result = GRAPHTOOL("triangles", KARATE, "--json");
    cr_assert_eq(summary_number(result, "triangles"), 45);
    cr_assert_float_eq(summary_number(result, "transitivity"), 0.2556818, 1e-7);
    cr_assert_str_eq(GRAPHTOOL("triangles", KARATE, "--top", "1").out,
                     "vertex\ttriangles\tclustering\n1\t18\t0.15\n");
}

Test(cli_analytics, betweenness_is_exact_or_sampled_by_a_seed) {
    outcome result = GRAPHTOOL("betweenness", KARATE, "--validate");
    assert_outcome(result, 0, "hops");
    cr_assert_float_eq(value_of(result, "1"), 0.4376352814, 1e-9);
    cr_assert_float_eq(value_of(GRAPHTOOL("betweenness", KARATE, "--count-pairs"), "1"),
                       231.0714286, 1e-6);
    result = GRAPHTOOL("betweenness", KARATE, "--samples", "5", "--validate", "--json");
    cr_assert_eq(summary_number(result, "sources"), 5);
    cr_assert_str_neq(GRAPHTOOL("betweenness", KARATE, "--samples", "5").out,
                      GRAPHTOOL("betweenness", KARATE, "--samples", "5", "--seed", "1").out);
}

Test(cli_analytics, an_empty_graph_gives_an_empty_table) {
    static const char *const commands[] = {"pagerank", "cores", "triangles", "betweenness"};
    const char *empty = write_text("empty.txt", "# no edges\n");
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        outcome result = GRAPHTOOL(commands[i], empty, "--top", "3", "--validate");
        assert_outcome(result, 0, "has no edges");
        cr_assert_eq(count_lines(result.out), 1);
    }
}

Test(cli_analytics, mistakes_are_named) {
    assert_outcome(GRAPHTOOL("pagerank", KARATE, "--damping", "1"), 2, "from 0 to below 1");
    assert_outcome(GRAPHTOOL("pagerank", KARATE, "--directed", "--undirected"), 2, "give one");
    assert_outcome(GRAPHTOOL("paths", KARATE), 2, "--source ID");
    assert_outcome(GRAPHTOOL("paths", KARATE, "--source", "0"), 1, "no vertex has the id '0'");
    assert_outcome(GRAPHTOOL("cores", "absent", "--top", "3", "-o", scratch_path("top.npy")), 1,
                   "an .npy has no ids");
}

Test(cli_analytics, validation_stops_a_wrong_result) {
    const char *output = write_text("cores.tsv", "old");
    tool_tamper("cores");
    assert_outcome(GRAPHTOOL("cores", KARATE, "--validate", "-o", output), 1,
                   "differs from the reference");
    cr_assert_str_eq(read_bytes(output, NULL), "old");
}

Test(cli_analytics, a_name_in_place_of_an_id_is_answered_with_the_id) {
    const char *graph = write_text("g.txt", "n0 n1\nn1 n0\n");
    const char *nodes = write_text("nodes.csv", "id,name\nn0,Ann\nn1,Bob\n");
    assert_outcome(GRAPHTOOL("paths", graph, "--nodes", nodes, "--source", "Bob"), 1,
                   "the vertex of that name has the id 'n1'");
}
