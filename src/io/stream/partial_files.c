/* The list of uncommitted files. A signal handler reads it, so it uses no lock or allocation. */
#include "io/stream/outputs.h"

#include <graph/write.h>

#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_FILES = 32
};

enum {
    VACANT,
    FILLING,
    LISTED,
    REMOVING,
    REMOVED,
    FORGOTTEN /* while it was being removed */
};

struct partial_file {
    atomic_int state;
    _Atomic partial_kind kind;
    char path[PATH_MAX];
};

static partial_file files[MOST_FILES];

static bool change(partial_file *file, int from, int to) {
    return atomic_compare_exchange_strong(&file->state, &from, to);
}

partial_file *partial_file_list(const char *path, partial_kind kind) {
    for (partial_file *file = files; file < files + MOST_FILES; file++) {
        if (change(file, VACANT, FILLING)) {
            memcpy(file->path, path, strlen(path) + 1);
            file->kind = kind;
            file->state = LISTED;
            return file;
        }
    }
    return NULL;
}

void partial_file_forget(partial_file *file) {
    if (file && !change(file, LISTED, VACANT) && !change(file, REMOVING, FORGOTTEN)) {
        file->state = VACANT;
    }
}

static void remove_listed(partial_kind kind) {
    for (partial_file *file = files; file < files + MOST_FILES; file++) {
        if (file->kind == kind && change(file, LISTED, REMOVING)) {
            unlinkat(AT_FDCWD, file->path, kind == PARTIAL_FOLDER ? AT_REMOVEDIR : 0);
            if (!change(file, REMOVING, REMOVED)) {
                file->state = VACANT;
            }
        }
    }
}

void graph_remove_partial_files(void) {
    remove_listed(PARTIAL_FILE);
    remove_listed(PARTIAL_FOLDER);
}
