/* What louvain and leiden have in common: objectives, efforts, lists, and the community graph. */
#include "cli/process.h"

#include <jansson.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

TestSuite(cli_communities, .fini = scratch_remove);

static const char *const METHODS[] = {"louvain", "leiden", NULL};

/* Two triangles joined by one edge. Apart they have 6 edges and 6 pairs, and together 7 and 15. */
static const char TRIANGLES[] = "a b\nb c\nc a\nc x\nx y\ny z\nz x\n";
static const char SPLIT[] = "vertex\tcommunity\na\t0\nb\t0\nc\t0\nx\t1\ny\t1\nz\t1\n";

/* A number of one object in the summary's `resolutions`. */
static double listed_number(outcome result, size_t index, const char *key) {
    assert_outcome(result, 0, "");
    json_t *summary = json_loads(result.out, 0, NULL);
    json_t *row = json_array_get(json_object_get(summary, "resolutions"), index);
    cr_assert(json_is_number(json_object_get(row, key)), "no %s in: %s", key, result.out);
    double number = json_number_value(json_object_get(row, key));
    json_decref(summary);
    return number;
}

Test(cli_communities, each_effort_splits_two_triangles) {
    static const char *const efforts[] = {"fast", "default", "best"};
    const char *input = write_text("graph.txt", TRIANGLES);
    for (const char *const *method = METHODS; *method; method++) {
        for (size_t i = 0; i < sizeof efforts / sizeof *efforts; i++) {
            outcome result = GRAPHTOOL(*method, input, "--effort", efforts[i]);
            assert_outcome(result, 0, "modularity   0.357143\n");
            cr_assert_str_eq(result.out, SPLIT);
            cr_assert(!strstr(result.err, "cpm") && !strstr(result.err, "resolutions"));
        }
    }
}

Test(cli_communities, the_best_effort_finds_the_karate_club_s_optimum) {
    for (const char *const *method = METHODS; *method; method++) {
        outcome result = GRAPHTOOL(*method, KARATE, "--effort", "best", "--json", "--validate");
        cr_assert_float_eq(summary_number(result, "modularity"), 0.4197896, 1e-7);
    }
}

Test(cli_communities, cpm_is_reported_beside_the_modularity_at_resolution_1) {
    const char *input = write_text("graph.txt", TRIANGLES);
    for (const char *const *method = METHODS; *method; method++) {
        outcome result = GRAPHTOOL(*method, input, "--objective", "cpm", "--resolution", "0.5",
                                   "--json", "--validate");
        cr_assert_eq(summary_number(result, "communities"), 2);
        cr_assert_float_eq(summary_number(result, "cpm"), 3, 1e-12);
        cr_assert_float_eq(summary_number(result, "modularity"), 5.0 / 14, 1e-12);
        cr_assert_eq(summary_number(result, "mismatches"), 0);
        cr_assert_str_empty(result.err);
    }
}

/* Seven of the fifteen pairs are edges, and each triangle gains 3 - 3 * 7/15. */
Test(cli_communities, cpm_takes_the_density_unless_it_is_given_a_resolution) {
    const char *input = write_text("graph.txt", TRIANGLES);
    for (const char *const *method = METHODS; *method; method++) {
        outcome result = GRAPHTOOL(*method, input, "--objective", "cpm", "--json", "--validate");
        cr_assert_str_empty(result.err);
        cr_assert_eq(summary_number(result, "communities"), 2);
        cr_assert_float_eq(summary_number(result, "resolution"), 7.0 / 15, 1e-15);
        cr_assert_float_eq(summary_number(result, "cpm"), 3.2, 1e-12);
    }
    const char *labels = write_text("labels.txt", "a 0\nb 0\nc 0\nx 1\ny 1\nz 1\n");
    outcome result = GRAPHTOOL("score", input, labels, "--json", "--validate");
    cr_assert_float_eq(summary_number(result, "cpm_resolution"), 7.0 / 15, 1e-15);
    cr_assert_float_eq(summary_number(result, "cpm"), 3.2, 1e-12);
    cr_assert_float_eq(summary_number(result, "modularity"), 5.0 / 14, 1e-15);
}

Test(cli_communities, cpm_warns_where_the_resolution_leaves_everyone_alone) {
    const char *input = write_text("graph.txt", TRIANGLES);
    for (const char *const *method = METHODS; *method; method++) {
        outcome result =
            GRAPHTOOL(*method, input, "--objective", "cpm", "--resolution", "1", "--json", "-q");
        assert_outcome(result, 0, "warning: CPM leaves every vertex alone at resolution 1, ");
        assert_outcome(result, 0, "give a --resolution");
        cr_assert_eq(summary_number(result, "communities"), 6);
        result = GRAPHTOOL(*method, input, "--objective", "cpm", "--resolution", "0.5,2.0", "-q");
        assert_outcome(result, 0, "alone at resolution 2.0, ");
        cr_assert_not(strstr(result.err, "resolution 0.5"));
        static const char *const unremarkable[] = {"a b 1.5\nb c 1\n", "a a\nb b\n"};
        for (size_t i = 0; i < sizeof unremarkable / sizeof *unremarkable; i++) {
            const char *other = write_text("other.txt", unremarkable[i]);
            result = GRAPHTOOL(*method, other, "--objective", "cpm", "--json");
            cr_assert_eq(summary_number(result, "communities"), 2);
            cr_assert_str_empty(result.err);
        }
    }
}

Test(cli_communities, a_list_gives_a_column_for_each_resolution_as_it_was_typed) {
    const char *input = write_text("graph.txt", TRIANGLES);
    for (const char *const *method = METHODS; *method; method++) {
        outcome result = GRAPHTOOL(*method, input, "--resolution", "1.0, 0,1e2", "--validate");
        cr_assert_str_eq(result.out, "vertex\tcommunity_1.0\tcommunity_0\tcommunity_1e2\n"
                                     "a\t0\t0\t0\nb\t0\t0\t1\nc\t0\t0\t2\n"
                                     "x\t1\t0\t3\ny\t1\t0\t4\nz\t1\t0\t5\n");
        /* Alone, the squares of the degrees sum to 34, and 100 * 34 / 14^2 is 17.3469. */
        assert_outcome(result, 0,
                       "communities  2\n"
                       "modularity   0.357143\n"
                       "resolutions  resolution   communities  modularity\n"
                       "             1.0          2            0.357143\n"
                       "             0.0          1            1.0\n"
                       "             100.0        6            -17.3469\n");
    }
}

Test(cli_communities, a_list_is_an_array_in_json) {
    const char *input = write_text("graph.txt", TRIANGLES);
    for (const char *const *method = METHODS; *method; method++) {
        outcome result = GRAPHTOOL(*method, input, "--objective", "cpm", "--resolution",
                                   "0.0625,0.5", "--validate", "--json");
        cr_assert_eq(summary_number(result, "communities"), 1);
        cr_assert_float_eq(summary_number(result, "cpm"), 7 - 15.0 / 16, 1e-12);
        cr_assert_eq(listed_number(result, 0, "resolution"), 0.0625);
        cr_assert_float_eq(listed_number(result, 0, "modularity"), 0, 1e-12);
        cr_assert_eq(listed_number(result, 1, "resolution"), 0.5);
        cr_assert_eq(listed_number(result, 1, "communities"), 2);
        cr_assert_float_eq(listed_number(result, 1, "cpm"), 3, 1e-12);
        cr_assert_float_eq(listed_number(result, 1, "modularity"), 5.0 / 14, 1e-12);
    }
}

Test(cli_communities, each_resolution_has_its_levels_after_all_the_communities) {
    const char *output = scratch_path("levels.tsv");
    static const char *const spellings[] = {"0.3", "2"};
    for (const char *const *method = METHODS; *method; method++) {
        outcome result =
            GRAPHTOOL(*method, LESMIS, "--resolution", "0.3,2", "--levels", "--json", "-o", output);
        char header[1024] = "vertex\tcommunity_0.3\tcommunity_2";
        for (size_t i = 0; i < 2; i++) {
            cr_assert_geq(listed_number(result, i, "levels"), 1);
            for (int level = 0; level < (int)listed_number(result, i, "levels"); level++) {
                snprintf(header + strlen(header), 32, "\tlevel_%d_%s", level, spellings[i]);
            }
        }
        const char *text = read_bytes(output, NULL);
        cr_assert_eq(strcspn(text, "\n"), strlen(header), "%s", text);
        cr_assert_arr_eq(text, header, strlen(header));
        /* Of such a file, the first column is read. */
        outcome scored = GRAPHTOOL("score", LESMIS, output, "--resolution", "0.3", "--json");
        cr_assert_float_eq(summary_number(scored, "modularity"),
                           listed_number(result, 0, "modularity"), 1e-12);
    }
}

/* At these resolutions a ring of four splits into two pairs, in two equally good ways. */
Test(cli_communities, each_objective_and_resolution_starts_from_the_initial_labels) {
    static const char *const objectives[][2] = {{"modularity", "1.25,1.5"}, {"cpm", "0.6,0.8"}};
    static const char *const starts[][2] = {
        {"d x\nb y\na x\nc y\n", "\na\t0\t0\nb\t1\t1\nc\t1\t1\nd\t0\t0\n"},
        {"d x\nb y\na y\nc x\n", "\na\t0\t0\nb\t0\t0\nc\t1\t1\nd\t1\t1\n"}};
    const char *input = write_text("ring.txt", "a b\nb c\nc d\nd a\n");
    for (const char *const *method = METHODS; *method; method++) {
        for (int i = 0; i < 4; i++) {
            const char *const *objective = objectives[i / 2];
            outcome result =
                GRAPHTOOL(*method, input, "--objective", objective[0], "--resolution", objective[1],
                          "--initial", write_text("initial.txt", starts[i % 2][0]));
            cr_assert(strstr(result.out, starts[i % 2][1]), "%s %d: %s", *method, i, result.out);
        }
    }
}

Test(cli_communities, initial_labels_of_another_graph_are_refused) {
    static const char *const cases[][2] = {
        {"1 0\n2 0\n3 0\n4 1\n5 1\n6 1\n", "initial.txt:1: '1 0' does not start with an id of"},
        {"who team\n1 0\n2 0\n3 0\n4 1\n5 1\n6 1\n", "does not start with an id of"},
        {"1,0\n2,0\n3,0\n4,1\n5,1\n6,1\n", "there is no label for 'a'"},
    };
    const char *input = write_text("graph.txt", TRIANGLES);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *initial = write_text("initial.txt", cases[i][0]);
        assert_outcome(GRAPHTOOL("leiden", input, "--initial", initial), 1, cases[i][1]);
    }
}

Test(cli_communities, the_community_graph_has_the_labels_for_ids) {
    static const char *const files[][2] = {
        {"groups.tsv", "source\ttarget\tweight\n0\t0\t6.0\n0\t1\t0.5\n1\t0\t0.5\n1\t1\t3.0\n"},
        {"groups.mtx", "real general\n2 2 4\n1 1 6\n1 2 0.5\n2 1 0.5\n2 2 3\n"},
        {"groups.graphml",
         "<graph edgedefault=\"undirected\">\n    <node id=\"0\"/>\n    <node id=\"1\"/>\n"
         "    <edge source=\"0\" target=\"0\"><data key=\"value\">6.0</data></edge>\n"
         "    <edge source=\"1\" target=\"0\"><data key=\"value\">0.5</data></edge>\n"
         "    <edge source=\"1\" target=\"1\"><data key=\"value\">3.0</data></edge>\n  </graph>"},
    };
    /* A triangle, and the larger clique w, x, y, z, which is therefore community 0. */
    const char *input = write_text("graph.txt", "a b 1\nb c 1\nc a 1\nc x 0.5\nx y 1\ny z 1\n"
                                                "z x 1\nw x 1\nw y 1\nw z 1\n");
    for (const char *const *method = METHODS; *method; method++) {
        for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
            const char *path = write_text(files[i][0], "old");
            outcome result = GRAPHTOOL(*method, input, "--community-graph", path, "--validate");
            assert_outcome(result, 0, files[i][0]);
            cr_assert(strstr(result.out, "\nc\t1\nw\t0\n"));
            cr_assert(strstr(read_bytes(path, NULL), files[i][1]), "%s", read_bytes(path, NULL));
        }
    }
}

Test(cli_communities, a_bad_place_for_the_community_graph_is_found_before_the_input_is_read) {
    const char *input = write_text("graph.tsv", "not\na graph");
    const char *initial = write_text("initial.tsv", "old");
    const char *labels = scratch_path("labels.tsv");
    const struct {
        const char *path;
        int code;
        const char *words;
    } cases[] = {
        {scratch_path("no/groups.tsv"), 1, "cannot write"},
        {scratch_path("groups.png"), 1, "no format"},
        {scratch_path("groups.graph.gz"), 1, "METIS has no loops"},
        {input, 1, "this is the input too"},
        {initial, 1, "this is the input too"},
        {labels, 2, "two files"},
        {scratch_path("./labels.tsv"), 2, "two files"},
        {"--levels", 2, "needs a file"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_outcome(GRAPHTOOL("leiden", input, "--initial", initial, "-o", labels,
                                 "--community-graph", cases[i].path),
                       cases[i].code, cases[i].words);
    }
    cr_assert_str_eq(read_bytes(initial, NULL), "old");
    cr_assert_neq(access(labels, F_OK), 0);
}

Test(cli_communities, wrong_usage_exits_with_2) {
    static const char *const cases[][3] = {
        {"--objective=surprise", "-q", "modularity|cpm"},
        {"--effort=2", "-q", "fast|default|best"},
        {"--resolution=", "-q", "empty item"},
        {"--resolution=1,", "-q", "empty item"},
        {"--resolution=,1", "-q", "empty item"},
        {"--resolution=1,,2", "-q", "empty item"},
        {"--resolution=1,2,1.0", "-q", "has 1.0 twice"},
        {"--resolution=1,-2", "-q", "cannot be '-2'"},
        {"--resolution=1,2", "--community-graph=groups.tsv", "give one --resolution"},
        {"--community-graph=/dev/stdout", "-q", "two files"},
        {"--community-graph=-", "--json", "--json"},
        {"--initial=-", "-q", "standard input"},
        {"--ids=-", "-q", "standard input"},
    };
    for (const char *const *method = METHODS; *method; method++) {
        for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
            assert_outcome(GRAPHTOOL(*method, "-", cases[i][0], cases[i][1]), 2, cases[i][2]);
        }
    }
}

/* Opening a GPU takes 0.3 s, in which one thread runs Louvain on 2.4 million entries. The graph has
 * 10,000, which the best effort, Leiden and two resolutions make count 300 times. */
Test(cli_communities, auto_counts_the_method_the_effort_and_the_resolutions) {
    static const struct {
        const char *method;
        const char *effort;
        const char *resolutions;
        bool too_small;
    } cases[] = {{"leiden", "best", "1,2", false},
                 {"louvain", "best", "1,2", true},
                 {"leiden", "default", "1,2", true},
                 {"leiden", "best", "1", true}};
    /* Repeated lines count in the estimate, and leave little work. */
    const char *input = scratch_path("graph.txt");
    FILE *file = fopen(input, "w");
    cr_assert(file);
    for (int line = 0; line < 5000; line++) {
        fputs("1 2\n", file);
    }
    cr_assert_eq(fclose(file), 0);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        outcome result = GRAPHTOOL(cases[i].method, input, "--threads", "1", "--effort",
                                   cases[i].effort, "--resolution", cases[i].resolutions);
        assert_outcome(result, 0, "device");
        cr_assert_eq(strstr(result.err, "too small") != NULL, cases[i].too_small, "%zu", i);
    }
}

Test(cli_communities_cuda, gives_the_cpu_s_bytes, .fini = scratch_remove) {
    close_context(open_context("cuda"));
    const char *groups = scratch_path("groups.tsv");
    for (const char *const *method = METHODS; *method; method++) {
        const char *texts[2][3];
        for (int gpu = 0; gpu < 2; gpu++) {
            const char *device = gpu ? "cuda" : "cpu";
            outcome listed = GRAPHTOOL(*method, LESMIS, "--objective", "cpm", "--resolution",
                                       "0.1,1", "--levels", "--validate", "--device", device);
            assert_outcome(listed, 0, device);
            outcome single = GRAPHTOOL(*method, LESMIS, "--effort", "best", "--community-graph",
                                       groups, "--validate", "--device", device);
            assert_outcome(single, 0, device);
            texts[gpu][0] = listed.out;
            texts[gpu][1] = single.out;
            texts[gpu][2] = read_bytes(groups, NULL);
        }
        for (int i = 0; i < 3; i++) {
            cr_assert_str_eq(texts[1][i], texts[0][i]);
        }
    }
}
