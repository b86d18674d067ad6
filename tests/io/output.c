#include "io/files.h"
#include "support/arrays.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

TestSuite(output, .fini = scratch_remove);

#define LABELS "vertex\tcommunity\n0\t7\n1\t8\n"

static graph_status write_labels(graph_context *context, const char *path) {
    graph_array labels = NUMBERS(7, 8);
    return graph_labels_write(context, path, NULL, &labels, 1, NULL);
}

Test(output, replaces_a_file_and_keeps_its_mode) {
    graph_context *context = open_context("cpu");
    const char *path = write_text("labels.tsv", "an older and longer result, which must all go");
    cr_assert_eq(chmod(path, 0660), 0);
    ASSERT_OK(context, write_labels(context, path));
    struct stat about;
    cr_assert(stat(path, &about) == 0 && (about.st_mode & 0777) == 0660);
    cr_assert_str_eq(read_bytes(path, NULL), LABELS);
    cr_assert_eq(scratch_count(), 1);
    close_context(context);
}

Test(output, leaves_the_old_file_when_space_runs_out) {
    graph_context *context = open_context("cpu");
    const char *path = write_text("labels.tsv", "old");
    struct rlimit before;
    cr_assert_eq(getrlimit(RLIMIT_FSIZE, &before), 0);
    signal(SIGXFSZ, SIG_IGN);
    int limited = setrlimit(RLIMIT_FSIZE, &(struct rlimit){10, before.rlim_max});
    graph_status status = write_labels(context, path);
    cr_assert(setrlimit(RLIMIT_FSIZE, &before) == 0 && limited == 0);
    ASSERT_FAILS(context, status, GRAPH_ERROR_IO, "free some space");
    cr_assert_str_eq(read_bytes(path, NULL), "old");
    cr_assert_eq(scratch_count(), 1);
    close_context(context);
}

Test(output, goes_through_a_link_even_to_a_new_file) {
    graph_context *context = open_context("cpu");
    const char *link = scratch_path("link.tsv");
    cr_assert_eq(symlink("real.tsv", link), 0);
    for (int pass = 0; pass < 2; pass++) {
        ASSERT_OK(context, write_labels(context, link));
        struct stat about;
        cr_assert(lstat(link, &about) == 0 && S_ISLNK(about.st_mode));
        cr_assert_str_eq(read_bytes(scratch_path("real.tsv"), NULL), LABELS);
    }
    close_context(context);
}

Test(output, goes_into_a_pipe) {
    graph_context *context = open_context("cpu");
    const char *path = scratch_path("pipe");
    cr_assert_eq(mkfifo(path, 0600), 0);
    int reader = open(path, O_RDONLY | O_NONBLOCK);
    ASSERT_OK(context, write_labels(context, path));
    char text[64] = "";
    cr_assert_gt(read(reader, text, sizeof text - 1), 0);
    cr_assert_str_eq(text, LABELS);
    close(reader);
    close_context(context);
}

Test(output, appends_to_a_descriptor_that_appends) {
    graph_context *context = open_context("cpu");
    const char *log = write_text("log", "before\n");
    int descriptor = open(log, O_WRONLY | O_APPEND);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", descriptor);
    ASSERT_OK(context, write_labels(context, path));
    close(descriptor);
    cr_assert_str_eq(read_bytes(log, NULL), "before\n" LABELS);
    close_context(context);
}

Test(output, can_be_checked_before_the_work) {
    graph_context *context = open_context("cpu");
    ASSERT_OK(context, graph_labels_check_path(context, scratch_path("labels.npy"), NULL));
    ASSERT_FAILS(context, graph_labels_check_path(context, scratch_path("no/labels.tsv"), NULL),
                 GRAPH_ERROR_IO, "No such file");
    ASSERT_FAILS(context, graph_labels_check_path(context, scratch_path(""), NULL), GRAPH_ERROR_IO,
                 "Is a directory");
    ASSERT_FAILS(context, graph_labels_check_path(context, scratch_path("labels.xlsx"), NULL),
                 GRAPH_ERROR_UNSUPPORTED, "use tsv, csv or npy");
    ASSERT_OK(context, graph_write_check_path(context, scratch_path("lists.npz"), NULL));
    ASSERT_OK(context, graph_dense_writer_check_path(context, scratch_path("scores.csv.gz"), NULL));
    ASSERT_FAILS(context, graph_dense_writer_check_path(context, scratch_path("scores.npz"), NULL),
                 GRAPH_ERROR_UNSUPPORTED, "use .npy");
    cr_assert_eq(scratch_count(), 0);
    close_context(context);
}

Test(output, in_progress_can_be_removed_by_a_process_that_is_ending) {
    graph_context *context = open_context("cpu");
    const char *path = write_text("matrix.npy", "old");
    /* These are more files than the list of partial files holds, so each must free its slot. */
    for (int round = 0; round < 40; round++) {
        graph_dense_writer *writer = NULL;
        ASSERT_OK(context, graph_dense_writer_open(context, path, 0, 1, NULL, &writer));
        cr_assert_eq(scratch_count(), 2);
        graph_remove_partial_files();
        cr_assert_eq(scratch_count(), 1);
        ASSERT_FAILS(context, graph_dense_writer_finish(writer), GRAPH_ERROR_IO, "cannot write");
        graph_dense_writer_destroy(writer);
    }
    cr_assert_str_eq(read_bytes(path, NULL), "old");
    close_context(context);
}
