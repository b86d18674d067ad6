#include "cli/process.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

TestSuite(cli_errors, .fini = scratch_remove);

Test(cli_errors, wrong_usage_exits_with_2) {
    assert_outcome(tool_finish(tool_start("/dev/null", (const char *[]){"graphtool", NULL})), 2,
                   "no command");
    assert_outcome(GRAPHTOOL("luvain"), 2, "graphtool: there is no command 'luvain'");
    assert_outcome(GRAPHTOOL("louvain"), 2, "no graph");
    assert_outcome(GRAPHTOOL("louvain", KARATE, "labels.tsv"), 2, "-o");
    assert_outcome(GRAPHTOOL("louvain", KARATE, "--json", "-o", "-"), 2, "--json");
    static const char *const options[][2] = {
        {"--fast", "1"},        {"--seed", "-1"},         {"--resolution", "nan"},
        {"--resolution", "1x"}, {"--threads", "9999"},    {"--device", "gpu"},
        {"--from", "xml"},      {"--memory-limit", "2X"}, {"--merge", "m"},
    };
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        assert_outcome(GRAPHTOOL("louvain", KARATE, options[i][0], options[i][1]), 2,
                       options[i][0]);
    }
}

Test(cli_errors, help_has_an_example) {
    cr_assert(strstr(GRAPHTOOL("--help").out, "Example:\n  graphtool louvain"));
    static const char *const commands[] = {"info",    "convert", "generate", "components",
                                           "louvain", "leiden",  "devices"};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        char example[64];
        snprintf(example, sizeof example, "Example:\n  graphtool %s", commands[i]);
        cr_assert(strstr(GRAPHTOOL(commands[i], "--help").out, example), "%s", commands[i]);
    }
}

Test(cli_errors, help_says_what_each_command_writes) {
    static const char *const cases[][2] = {{"leiden", "Write the labels"},
                                           {"classify", "Write the labels"},
                                           {"score", "Write the communities' scores"},
                                           {"knn", "Write the result"},
                                           {"knn", "Check a sample"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        cr_assert(strstr(GRAPHTOOL(cases[i][0], "--help").out, cases[i][1]), "%s", cases[i][0]);
    }
}

Test(cli_errors, a_failure_exits_with_1_and_leaves_the_old_output) {
    const char *output = write_text("labels.tsv", "old");
    assert_outcome(GRAPHTOOL("louvain", write_text("bad.txt", "1 2\n3\n"), "-o", output), 1,
                   "bad.txt:2: an edge needs two ids");
    assert_outcome(GRAPHTOOL("louvain", write_text("bad.txt", "1 2 -1\n"), "-o", output), 1,
                   "--weights none|abs|COLUMN");
    assert_outcome(GRAPHTOOL("louvain", "absent.txt", "-o", output), 1,
                   "graphtool: absent.txt: cannot open");
    assert_outcome(GRAPHTOOL("louvain", KARATE, "--memory-limit", "1K", "-o", output), 1,
                   "raise the memory limit");
    assert_outcome(GRAPHTOOL("louvain", KARATE, "--device", "cuda:999", "-o", output), 1,
                   "graphtool: ");
    assert_outcome(GRAPHTOOL("louvain", output, "-o", output), 1, "this is the input too");
    cr_assert_str_eq(read_bytes(output, NULL), "old");
}

Test(cli_errors, no_output_replaces_a_file_of_names) {
    const char *matrix = write_text("in.csv", "0,1.5\n1.5,0\n");
    const char *names = write_text("names.tsv", "a\nb\n");
    static const char *const commands[][3] = {
        {"convert", "-q", "--ids"},        {"convert", "-q", "--column-ids"},
        {"components", "-q", "--ids"},     {"louvain", "-q", "--ids"},
        {"knn", "-k1", "--ids"},           {"knn", "-k1", "--column-ids"},
        {"classify", "-k1", "--ids"},      {"similarity", "--top=1", "--ids"},
        {"pca", "--components=1", "--ids"}};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        const char *const *words = commands[i];
        assert_outcome(GRAPHTOOL(words[0], matrix, words[1], words[2], names, "-o", names), 1,
                       "names.tsv: this is the input too");
        assert_outcome(GRAPHTOOL(words[0], "-", words[1], words[2], "-", "-o", names), 2,
                       "only one input can be standard input");
    }
    cr_assert_str_eq(read_bytes(names, NULL), "a\nb\n");
    assert_outcome(GRAPHTOOL("convert", matrix, scratch_path("out.npy"), "--column-ids",
                             write_text("out.npy.ids", "a\nb\n")),
                   1, "out.npy.ids: this is the input too");
}

Test(cli_errors, a_bad_output_is_found_before_the_input_is_read) {
    assert_outcome(GRAPHTOOL("louvain", "absent.txt", "-o", scratch_path("no/labels.tsv")), 1,
                   "labels.tsv: cannot write");
}

Test(cli_errors, ctrl_c_exits_with_130_while_waiting_for_input, .timeout = 60) {
    const char *output = write_text("labels.tsv", "old");
    const char *pipe = scratch_path("pipe");
    cr_assert_eq(mkfifo(pipe, 0600), 0);
    pid_t tool = tool_start("/dev/null", ARGUMENTS("louvain", pipe, "-o", output));
    /* This returns once the tool has opened the pipe, and so has set its handlers. */
    int writer = open(pipe, O_WRONLY);
    cr_assert_eq(write(writer, "1 2\n", 4), 4);
    cr_assert_eq(kill(tool, SIGINT), 0);
    assert_outcome(tool_finish(tool), 130, "interrupted");
    close(writer);
    cr_assert_str_eq(read_bytes(output, NULL), "old");
}
