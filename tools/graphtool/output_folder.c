#include "output_folder.h"

#include "interrupts.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LONGEST_FOLDER = PATH_MAX - 128 /* which leaves room for the stage and a name */
};

typedef enum place {
    FINAL,
    STAGED,
    SET_ASIDE /* an earlier run's file, until all of ours are in place */
} place;

static const char *path_of(const output_folder *folder, int index, place where, char *path) {
    snprintf(path, PATH_MAX, "%.*s/%s%s", PATH_MAX - 64,
             where == FINAL ? folder->path : folder->stage, where == SET_ASIDE ? "old-" : "",
             folder->names[index]);
    return path;
}

const char *folder_staged_path(const output_folder *folder, int index, char *path) {
    return path_of(folder, index, STAGED, path);
}

static graph_status cannot_write(job *run, const output_folder *folder) {
    return job_fail(run, GRAPH_ERROR_IO,
                    "%.1024s: cannot write in it: %s; give -o a folder, or a new name inside one, "
                    "and check its permissions",
                    folder->path, strerror(errno));
}

graph_status folder_open(job *run, output_folder *folder) {
    if (strlen(folder->path) > LONGEST_FOLDER) {
        errno = ENAMETOOLONG;
        return cannot_write(run, folder);
    }
    interrupts_be_patient(true);
    folder->created = mkdir(folder->path, ACCESSPERMS) == 0;
    if (!folder->created && errno != EEXIST) {
        return cannot_write(run, folder);
    }
    snprintf(folder->stage, sizeof folder->stage, "%s/.graphtool-XXXXXX", folder->path);
    if (!mkdtemp(folder->stage)) {
        folder->stage[0] = '\0';
        return cannot_write(run, folder);
    }
    return GRAPH_OK;
}

static bool move_file(const output_folder *folder, int index, place from, place to) {
    char paths[2][PATH_MAX];
    return rename(path_of(folder, index, from, paths[0]), path_of(folder, index, to, paths[1])) ==
           0;
}

static void remove_files(const output_folder *folder, int count, place where) {
    char path[PATH_MAX];
    for (int index = 0; index < count; index++) {
        unlink(path_of(folder, index, where, path));
    }
}

/* All old files go before any new one comes, so even a crash never mixes two runs. */
static graph_status replace_files(job *run, const output_folder *folder) {
    bool moved = true;
    for (int index = folder->count - 1; index >= 0 && moved; index--) {
        moved = move_file(folder, index, FINAL, SET_ASIDE) || errno == ENOENT;
    }
    int placed = 0;
    while (moved && placed < folder->count && move_file(folder, placed, STAGED, FINAL)) {
        placed++;
    }
    if (placed == folder->count) {
        remove_files(folder, folder->count, SET_ASIDE);
        return GRAPH_OK;
    }
    graph_status status = cannot_write(run, folder);
    remove_files(folder, placed, FINAL);
    for (int index = 0; index < folder->count; index++) {
        move_file(folder, index, SET_ASIDE, FINAL);
    }
    return status;
}

static void clear_away(output_folder *folder, bool folder_too) {
    if (folder->stage[0]) {
        remove_files(folder, folder->count, STAGED);
        rmdir(folder->stage);
        folder->stage[0] = '\0';
    }
    if (folder_too && folder->created) {
        rmdir(folder->path);
    }
    interrupts_be_patient(false);
}

/* A writer's message names the hidden folder, which the user will never see. */
static void name_the_folder(job *run, const output_folder *folder) {
    const char *message = graph_context_error(run->context);
    size_t length = strlen(folder->stage);
    if (length > 0 && strncmp(message, folder->stage, length) == 0) {
        job_fail(run, GRAPH_ERROR_IO, "%s%s", folder->path, message + length);
    }
}

graph_status folder_close(job *run, output_folder *folder, graph_status status) {
    name_the_folder(run, folder);
    status = status == GRAPH_OK ? replace_files(run, folder) : status;
    clear_away(folder, status != GRAPH_OK);
    return status;
}

graph_status folder_check(job *run, output_folder *folder, const input_list *inputs) {
    graph_status status = folder_open(run, folder);
    for (int index = 0; index < folder->count && status == GRAPH_OK; index++) {
        char path[PATH_MAX];
        status = inputs_protect(run, inputs, path_of(folder, index, FINAL, path));
        status = status == GRAPH_OK ? graph_text_check_path(run->context, path) : status;
    }
    clear_away(folder, true);
    return status;
}
