#include "cli/output_folder.h"

#include <errno.h>
#include <string.h>

enum {
    LONGEST_FOLDER = PATH_MAX - 128 /* which leaves room for a file's name */
};

const char *folder_file_path(const output_folder *folder, int index, char *path) {
    snprintf(path, PATH_MAX, "%.*s/%s", LONGEST_FOLDER, folder->path, folder->names[index]);
    return path;
}

static graph_status check_files(job *run, const output_folder *folder, const input_list *inputs,
                                graph_outputs *trial) {
    TRY(graph_outputs_make_folder(run->context, trial, folder->path));
    for (int index = 0; index < folder->count; index++) {
        char path[PATH_MAX];
        TRY(inputs_protect(run, inputs, folder_file_path(folder, index, path)));
        TRY(graph_text_check_path(run->context, path));
    }
    return GRAPH_OK;
}

graph_status folder_check(job *run, const output_folder *folder, const input_list *inputs) {
    if (strlen(folder->path) > LONGEST_FOLDER) {
        return job_fail(run, GRAPH_ERROR_IO, "%.1024s: cannot write in it: %s; give a shorter path",
                        folder->path, strerror(ENAMETOOLONG));
    }
    graph_outputs *trial = NULL;
    TRY(graph_outputs_create(run->context, &trial));
    graph_status status = check_files(run, folder, inputs, trial);
    graph_outputs_destroy(trial);
    return status;
}
