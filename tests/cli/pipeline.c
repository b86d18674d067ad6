#include "cli/process.h"

#include <dirent.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

TestSuite(cli_pipeline, .fini = scratch_remove);

static const char ROWS[] = "id,x,y\nant,0,0\nbee,0,1\ncat,1,0\ndog,50,50\neel,50,51\nfox,51,50\n";

/* Counts hidden files too. */
static int count_files(const char *folder) {
    DIR *listing = opendir(folder);
    cr_assert(listing);
    int count = -2;
    while (readdir(listing)) {
        count++;
    }
    closedir(listing);
    return count;
}

Test(cli_pipeline, writes_its_files_and_a_line_for_each_step) {
    const char *folder = scratch_path("out");
    outcome result = GRAPHTOOL("pipeline", write_text("rows.csv", ROWS), "-k2", "-o", folder);
    assert_outcome(result, 0, "1/6 prepare");
    assert_outcome(result, 0, "6/6 layout");
    cr_assert_str_eq(result.out, "");
    cr_assert_eq(count_files(folder), 7);
    cr_assert_str_eq(read_bytes(scratch_path("out/communities.tsv"), NULL),
                     "vertex\tcommunity\nant\t0\nbee\t0\ncat\t0\ndog\t1\neel\t1\nfox\t1\n");
    cr_assert_str_eq(read_bytes(scratch_path("out/layout.tsv"), NULL),
                     GRAPHTOOL("layout", scratch_path("out/graph.npz")).out);
    result.out = read_bytes(scratch_path("out/summary.json"), NULL);
    cr_assert_float_eq(summary_number(result, "modularity"), 0.5, 1e-5);
    cr_assert_eq(summary_number(result, "principal_components"), 2);
    result = GRAPHTOOL("info", scratch_path("out/graph.npz"), "--json");
    cr_assert_eq(summary_number(result, "edges"), 6);
    result = GRAPHTOOL("info", scratch_path("out/scores.npy"), "--json");
    cr_assert_eq(summary_number(result, "entries"), 12);
    cr_assert_str_eq(
        GRAPHTOOL("pipeline", IRIS, "--label-column=last", "-o", folder, "--quiet").err, "");
    cr_assert_eq(count_files(folder), 6);
}

Test(cli_pipeline, hands_each_step_its_options) {
    const char *folder = scratch_path("out");
    outcome result =
        GRAPHTOOL("pipeline", IRIS, "-o", folder, "--json", "--validate", "--variable-columns", "3",
                  "--components", "2", "--whiten", "-k", "9", "--metric", "manhattan", "--graph",
                  "snn", "--resolution", "0.5,2");
    cr_assert_eq(summary_number(result, "variable_columns"), 3);
    cr_assert_eq(summary_number(result, "principal_components"), 2);
    cr_assert_eq(summary_number(result, "k"), 9);
    cr_assert_eq(summary_number(result, "mismatches"), 0);
    cr_assert(strstr(result.out, "\"prepare\": \"counts\"") && strstr(result.out, "\"snn\""));
    cr_assert(strstr(read_bytes(scratch_path("out/communities.tsv"), NULL),
                     "vertex\tcommunity_0.5\tcommunity_2\n"));
}

Test(cli_pipeline, says_that_an_earlier_run_s_markers_are_not_its_own) {
    const char *folder = scratch_path("out");
    assert_outcome(GRAPHTOOL("pipeline", IRIS, "--prepare", "counts", "-o", folder), 0, "");
    assert_outcome(GRAPHTOOL("pipeline", IRIS, "-o", folder), 0,
                   "markers.tsv is not from this run");
    cr_assert_eq(access(scratch_path("out/markers.tsv"), F_OK), 0);
}

Test(cli_pipeline, a_failure_leaves_no_folder_or_the_earlier_results) {
    const char *input = write_text("rows.csv", ROWS);
    const char *folder = scratch_path("out");
    const char *negative = write_text("negative.csv", "x,y\n1,2\n3,-4\n");
    assert_outcome(GRAPHTOOL("pipeline", negative, "--prepare", "counts", "-o", folder), 1,
                   "negative.csv: row 1 has a negative value");
    cr_assert_neq(access(folder, F_OK), 0);
    assert_outcome(GRAPHTOOL("pipeline", input, "-k2", "-o", folder), 0, "");
    write_text("out/notes.txt", "mine");
    const char *before = read_bytes(scratch_path("out/communities.tsv"), NULL);
    /* The labels, the layout and the scores fit, and a later file does not. */
    struct rlimit limit;
    cr_assert_eq(getrlimit(RLIMIT_FSIZE, &limit), 0);
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){8000, limit.rlim_max}), 0);
    outcome over_old = GRAPHTOOL("pipeline", IRIS, "-o", folder);
    outcome afresh = GRAPHTOOL("pipeline", IRIS, "-o", scratch_path("new"));
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &limit), 0);
    assert_outcome(over_old, 1, "out/graph.npz: cannot write it");
    assert_outcome(afresh, 1, "new/graph.npz: cannot write it");
    cr_assert_neq(access(scratch_path("new"), F_OK), 0);
    cr_assert_eq(count_files(folder), 8);
    cr_assert_str_eq(read_bytes(scratch_path("out/communities.tsv"), NULL), before);
}

Test(cli_pipeline, so_does_ctrl_c_among_the_files_or_a_mismatch) {
    const char *folder = scratch_path("out");
    assert_outcome(GRAPHTOOL("pipeline", write_text("rows.csv", ROWS), "-o", folder), 0, "");
    const char *before = read_bytes(scratch_path("out/communities.tsv"), NULL);
    tool_tamper("interrupt");
    assert_outcome(GRAPHTOOL("pipeline", IRIS, "-o", folder), 130, "interrupted");
    assert_outcome(GRAPHTOOL("pipeline", IRIS, "-o", scratch_path("new")), 130, "interrupted");
    tool_tamper("modularity");
    assert_outcome(GRAPHTOOL("pipeline", IRIS, "-o", folder, "--validate"), 1, "differs");
    cr_assert_neq(access(scratch_path("new"), F_OK), 0);
    cr_assert_eq(count_files(folder), 7);
    cr_assert_str_eq(read_bytes(scratch_path("out/communities.tsv"), NULL), before);
}

Test(cli_pipeline, refuses_wrong_usage_and_a_folder_that_would_lose_something) {
    const char *input = write_text("rows.csv", ROWS);
    const char *folder = scratch_path("out");
    assert_outcome(GRAPHTOOL("pipeline", input), 2, "need a folder");
    assert_outcome(GRAPHTOOL("pipeline", input, "--json"), 2, "need a folder");
    assert_outcome(GRAPHTOOL("pipeline", input, "-o", scratch_path("out.h5ad.gz")), 2,
                   "leave out the .gz");
    assert_outcome(GRAPHTOOL("pipeline", input, "-o", folder, "--graph", "similarity"), 2,
                   "has no similarity");
    assert_outcome(
        GRAPHTOOL("pipeline", input, "-o", folder, "--prepare", "tfidf", "--variable-columns", "2"),
        2, "only counts");
    assert_outcome(GRAPHTOOL("pipeline", input, "-o", input), 1, "Not a directory");
    assert_outcome(GRAPHTOOL("pipeline", input, "-o", folder, "-k6"), 1, "each row has 5 others");
    assert_outcome(GRAPHTOOL("pipeline", input, "-o", folder), 0, "");
    assert_outcome(GRAPHTOOL("pipeline", scratch_path("out/scores.npy"), "-o", folder), 1,
                   "the input too");
    cr_assert_eq(unlink(scratch_path("out/report.html")), 0);
    cr_assert_eq(mkdir(scratch_path("out/report.html"), 0700), 0);
    assert_outcome(GRAPHTOOL("pipeline", input, "-o", folder), 1, "Is a directory");
    cr_assert_eq(count_files(folder), 7);
}
