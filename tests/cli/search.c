/* What similarity, knn and classify have in common. */
#include "cli/process.h"

#include <stdio.h>
#include <string.h>

TestSuite(cli_search, .fini = scratch_remove);

enum {
    MAX_WORDS = 24
};

/* Runs the tool with the words of a line, split at single spaces, and then those of `more`. */
static outcome run_line(const char *line, const char *more) {
    char text[1024];
    snprintf(text, sizeof text, "graphtool %s %s", line, more);
    const char *words[MAX_WORDS] = {0};
    char *rest = text;
    for (int count = 0; rest && *rest; count++) {
        cr_assert_lt(count, MAX_WORDS - 1);
        words[count] = strsep(&rest, " ");
    }
    return tool_finish(tool_start("/dev/null", words));
}

Test(cli_search, wrong_usage_exits_with_2_before_any_file_is_read) {
    static const char *const cases[][2] = {
        {"knn -k 1", "no matrix"},
        {"knn X", "-k is missing"},
        {"knn X --radius -1", "from 0 up"},
        {"knn X --radius 5km", "one number"},
        {"knn X -k 1 --metric haversine --prepare standardize", "--prepare"},
        {"knn X -k 0", "from 1 up"},
        {"knn X -k -3", "from 1 up"},
        {"knn X Y -k 1", "--queries"},
        {"knn X -k 1 --metric nearest", "canberra"},
        {"knn X -k 1 --p 3", "euclidean has no power"},
        {"knn X -k 1 --metric minkowski --p 0.5", "--p"},
        {"knn X -k 1 --prepare log", "tfidf"},
        {"knn X -k 1 --graph similarity", "euclidean has no similarity"},
        {"knn X -k 1 --graph umap --queries Q", "leave out --queries"},
        {"knn X -k 1 --include-self --queries Q", "--include-self"},
        {"knn - -k 1 --queries -", "standard input"},
        {"classify X -k 1 --vote distance --metric dot", "dot"},
        {"classify X -k 1 --probabilities -", "two files"},
        {"classify X -k 1 --probabilities - --json", "--json"},
        {"classify X -k 1 --probabilities --quiet", "needs a file"},
        {"similarity A", "--top K"},
        {"similarity A B C --dense", "third"},
        {"similarity A --dense --top 1", "two kinds"},
        {"similarity A B --edges", "--pairs"},
        {"similarity A B --top 1 --upper", "one matrix"},
        {"similarity A --dense --upper", "--upper"},
        {"similarity A --top 1 --upper --rows 1:", "all rows"},
        {"similarity A --edges --rows 1:", "--rows"},
        {"similarity A --dense --rows 5", "such as 0:1000"},
        {"similarity A --dense --rows 5:4", "ends before"},
        {"similarity A --dense --graph mutual", "--graph"},
        {"similarity A --threshold nan", "--threshold"},
        {"similarity A --top 1 --upper --graph snn", "leave out --upper"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_outcome(run_line(cases[i][0], ""), 2, cases[i][1]);
    }
}

static const char *const EVERY_FORM[] = {
    "knn " IRIS " -k 9 --graph umap",
    "knn " IRIS " --radius 0.5 --include-self",
    "classify " IRIS " -k 5 --vote distance",
    "similarity " NOTICES " --prepare tfidf --top 2",
    "similarity " LESMIS " --dense",
    "similarity " LESMIS " --pairs " LESMIS,
    "similarity " KARATE " --edges --upper --metric jaccard",
};

Test(cli_search, a_damaged_result_fails_validation_and_is_not_written) {
    char more[512];
    const char *output = write_text("out.tsv", "old");
    snprintf(more, sizeof more, "--device cpu --validate -o %s", output);
    tool_tamper("search");
    for (size_t i = 0; i < sizeof EVERY_FORM / sizeof *EVERY_FORM; i++) {
        assert_outcome(run_line(EVERY_FORM[i], more), 1, "differs from the reference");
        cr_assert_str_eq(read_bytes(output, NULL), "old");
    }
}

Test(cli_search, the_examples_in_the_help_work) {
    static const char *const commands[] = {"similarity", "knn", "classify"};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        static const char heading[] = "Example:\n  graphtool ";
        char *example = strstr(GRAPHTOOL(commands[i], "--help").out, heading);
        cr_assert_not_null(example);
        example += strlen(heading);
        *strchrnul(example, '\n') = '\0';
        cr_assert_eq(strncmp(example, commands[i], strlen(commands[i])), 0);
        assert_outcome(run_line(example, "-o /dev/null"), 0, "device       cpu\n");
    }
}

Test(cli_search_cuda, gives_the_cpu_s_bytes, .fini = scratch_remove) {
    close_context(open_context("cuda"));
    for (size_t i = 0; i < sizeof EVERY_FORM / sizeof *EVERY_FORM; i++) {
        outcome gpu = run_line(EVERY_FORM[i], "--device cuda --validate");
        assert_outcome(gpu, 0, "cuda:0");
        cr_assert_str_eq(gpu.out, run_line(EVERY_FORM[i], "--device cpu").out, "%s", EVERY_FORM[i]);
    }
}

Test(cli_search, a_row_that_is_no_distribution_is_named_by_its_file) {
    const char *good = write_text("good.csv", "x,y\n0.5,1\n1.5,2\n");
    const char *bad = write_text("bad.csv", "x,y\n0.5,1\n1.5,-2\n");
    char words[512];
    snprintf(words, sizeof words, "row 1 of %s, counting from 0, has a negative value", bad);
    for (int second = 0; second < 2; second++) {
        const char *a = second ? good : bad;
        const char *b = second ? bad : good;
        assert_outcome(GRAPHTOOL("similarity", a, b, "--dense", "--metric", "hellinger"), 1, words);
        assert_outcome(GRAPHTOOL("knn", a, "--queries", b, "-k1", "--metric", "jensenshannon"), 1,
                       words);
    }
}
