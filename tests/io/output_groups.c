/* Groups of files that are committed together or not at all. */
#include "io/readings.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

TestSuite(output_groups, .fini = scratch_remove);

static const char *const NAMES[] = {"first", "second", "third", "fourth"};

enum {
    FILES = sizeof NAMES / sizeof *NAMES,
    NEW_FILE = 2 /* the one that had no predecessor */
};

static graph_outputs *begin_group(graph_context *context) {
    graph_outputs *outputs = NULL;
    ASSERT_OK(context, graph_outputs_create(context, &outputs));
    ASSERT_OK(context, graph_context_set_outputs(context, outputs));
    return outputs;
}

static void end_group(graph_context *context, graph_outputs *outputs) {
    ASSERT_OK(context, graph_context_set_outputs(context, NULL));
    graph_outputs_destroy(outputs);
}

static void write_over_old_files(graph_context *context) {
    for (int index = 0; index < FILES; index++) {
        if (index != NEW_FILE) {
            write_text(NAMES[index], "old");
        }
        ASSERT_OK(context, graph_text_write(context, scratch_path(NAMES[index]), NAMES[index]));
    }
}

static void assert_old_files(int but) {
    for (int index = 0; index < FILES; index++) {
        const char *path = scratch_path(NAMES[index]);
        if (index != but && index != NEW_FILE) {
            cr_assert_str_eq(read_bytes(path, NULL), "old");
        } else if (index != but) {
            cr_assert_neq(access(path, F_OK), 0);
        }
    }
}

Test(output_groups, files_wait_for_the_commit) {
    graph_context *context = open_context("cpu");
    graph_outputs *outputs = begin_group(context);
    ASSERT_OK(context, graph_text_write(context, scratch_path(NAMES[1]), "written twice"));
    write_over_old_files(context);
    assert_old_files(-1);
    ASSERT_OK(context, graph_outputs_commit(context, outputs));
    end_group(context, outputs);
    for (int index = 0; index < FILES; index++) {
        cr_assert_str_eq(read_bytes(scratch_path(NAMES[index]), NULL), NAMES[index]);
    }
    cr_assert_eq(scratch_count(), FILES);
    close_context(context);
}

Test(output_groups, a_cancelled_or_abandoned_group_changes_nothing) {
    graph_context *context = open_context("cpu");
    for (int cancels = 0; cancels < 2; cancels++) {
        graph_outputs *outputs = begin_group(context);
        write_over_old_files(context);
        ASSERT_OK(context, graph_outputs_make_folder(context, outputs, scratch_path("folder")));
        ASSERT_OK(context, graph_text_write(context, scratch_path("folder/file"), "new"));
        if (cancels) {
            graph_context_cancel(context);
            ASSERT_FAILS(context, graph_outputs_commit(context, outputs), GRAPH_ERROR_CANCELLED,
                         "cancelled");
        }
        end_group(context, outputs);
        assert_old_files(-1);
        cr_assert_eq(scratch_count(), FILES - 1);
    }
    close_context(context);
}

Test(output_groups, a_path_that_became_a_folder_leaves_all_the_old_files) {
    graph_context *context = open_context("cpu");
    for (int blocked = 0; blocked < FILES; blocked++) {
        graph_outputs *outputs = begin_group(context);
        write_over_old_files(context);
        const char *path = scratch_path(NAMES[blocked]);
        unlink(path);
        cr_assert_eq(mkdir(path, 0700), 0);
        ASSERT_FAILS(context, graph_outputs_commit(context, outputs), GRAPH_ERROR_IO,
                     NAMES[blocked]);
        cr_assert_eq(rmdir(path), 0);
        assert_old_files(blocked);
        cr_assert_eq(scratch_count(), FILES - 1 - (blocked != NEW_FILE));
        end_group(context, outputs);
        scratch_remove();
    }
    close_context(context);
}

Test(output_groups, a_failed_last_rename_takes_back_the_earlier_ones) {
    graph_context *context = open_context("cpu");
    graph_outputs *outputs = begin_group(context);
    write_over_old_files(context);
    cr_assert_eq(mkdir(scratch_path("folder"), 0700), 0);
    ASSERT_OK(context, graph_text_write(context, scratch_path("folder/last"), "new"));
    cr_assert_eq(rename(scratch_path("folder"), scratch_path("moved")), 0);
    ASSERT_FAILS(context, graph_outputs_commit(context, outputs), GRAPH_ERROR_IO, "folder/last");
    end_group(context, outputs);
    assert_old_files(-1);
    cr_assert_eq(scratch_count(), FILES);
    close_context(context);
}

Test(output_groups, a_process_that_is_ending_removes_waiting_files_and_new_folders) {
    graph_context *context = open_context("cpu");
    graph_outputs *outputs = begin_group(context);
    ASSERT_OK(context, graph_outputs_make_folder(context, outputs, scratch_path("folder")));
    ASSERT_OK(context, graph_text_write(context, scratch_path("folder/file"), "new"));
    graph_remove_partial_files();
    cr_assert_eq(scratch_count(), 0);
    end_group(context, outputs);
    close_context(context);
}

Test(output_groups, a_matrix_does_not_arrive_without_the_files_beside_it) {
    graph_context *context = open_context("cpu");
    graph_table *table = table_of(context, "in.csv", "id,x\nann,1\n");
    const char *path = write_text("out.npy", "old");
    cr_assert_eq(mkdir(scratch_path("out.npy" GRAPH_METADATA_SUFFIX), 0700), 0);
    ASSERT_FAILS(context, graph_table_write(context, path, table, NULL), GRAPH_ERROR_IO,
                 "Is a directory");
    cr_assert_str_eq(read_bytes(path, NULL), "old");
    cr_assert_eq(scratch_count(), 3);
    graph_table_destroy(table);
    close_context(context);
}
