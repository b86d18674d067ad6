/* Puts a group of files in place, all or none.
 *
 * The old files are first set aside under hidden names, and then the new ones are renamed into
 * place. If a rename fails, the old files come back. No new file arrives while another old one is
 * still in place, so even a crash does not leave the files of two runs side by side. */
#include "io/stream/outputs.h"

#include "graph/runtime/call.h"
#include "io/text/span.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* Another commit holds the folder's lock for only a few renames. A longer hold belongs to some
     * other program, such as flock(1) around this one, so we stop waiting. */
    LOCK_TRIES = 1000,
    LOCK_RETRY_MILLISECONDS = 2,
    NO_LOCK = -1
};

typedef enum output_kind {
    OUTPUT_FILE,
    OUTPUT_REMOVAL,
    OUTPUT_FOLDER
} output_kind;

typedef struct pending_output {
    scope memory; /* of the context that wrote it, and owns this struct */
    struct pending_output *previous;
    struct pending_output *next;
    output_kind kind;
    partial_file *listed;
    bool set_aside; /* the old file has the name `backup` */
    bool placed;
    char name[PATH_MAX];
    char target[PATH_MAX];
    char temporary[PATH_MAX];
    char backup[PATH_MAX + sizeof ".removed"];
} pending_output;

graph_status output_cannot_write(graph_context *context, const char *name) {
    int cause = errno;
    TRY(context_poll(context));
    bool full = cause == ENOSPC || cause == EDQUOT || cause == EFBIG;
    return FAIL(context, GRAPH_ERROR_IO, "%s: cannot write it: %s; %s", name, strerror(cause),
                full ? "free some space, or write elsewhere" : "check the path and permissions");
}

static void append(graph_outputs *group, pending_output *output) {
    output->previous = group->last;
    output->next = NULL;
    *(group->last ? &group->last->next : &group->first) = output;
    group->last = output;
}

static void detach(graph_outputs *group, const pending_output *output) {
    *(output->previous ? &output->previous->next : &group->first) = output->next;
    *(output->next ? &output->next->previous : &group->last) = output->previous;
}

/* Frees an output, and removes what it made unless that has been placed. */
static void drop(graph_outputs *group, pending_output *output) {
    detach(group, output);
    if (!output->placed && output->kind == OUTPUT_FILE) {
        unlink(output->temporary);
    } else if (!output->placed && output->kind == OUTPUT_FOLDER) {
        rmdir(output->target);
    }
    partial_file_forget(output->listed);
    scope_close(&output->memory);
}

/* Goes backwards, so that a new folder's files are removed before the folder. */
static void drop_all(graph_outputs *group) {
    while (group->last) {
        drop(group, group->last);
    }
}

static graph_status add(graph_context *context, graph_outputs *group, output_kind kind,
                        const char *name, const char *target) {
    scope memory = scope_open(context);
    pending_output *output = NULL;
    TRY(NEW_HOST(&memory, &output, 1));
    *output = (pending_output){.memory = memory, .kind = kind};
    snprintf(output->name, sizeof output->name, "%s", name);
    snprintf(output->target, sizeof output->target, "%s", target);
    append(group, output);
    return GRAPH_OK;
}

graph_status outputs_add_file(graph_context *context, graph_outputs *group, const char *name,
                              const char *target, const char *temporary, partial_file *listed) {
    TRY(add(context, group, OUTPUT_FILE, name, target));
    pending_output *output = group->last;
    output->listed = listed;
    snprintf(output->temporary, sizeof output->temporary, "%s", temporary);
    snprintf(output->backup, sizeof output->backup, "%s.old", temporary);
    return GRAPH_OK;
}

graph_status outputs_add_removal(graph_context *context, graph_outputs *group, const char *path,
                                 const char *temporary) {
    TRY(add(context, group, OUTPUT_REMOVAL, path, path));
    snprintf(group->last->backup, sizeof group->last->backup, "%s.removed", temporary);
    return GRAPH_OK;
}

/* Keeps two processes that write the same files from interleaving their renames. Some file systems
 * have no locks, and the commit then goes on without one. */
static int lock_folder_of(const char *path) {
    char folder[PATH_MAX + 1];
    snprintf(folder, sizeof folder, "%.*s.", (int)(path_name(span_of(path)).at - path), path);
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (int tries = 0; descriptor >= 0 && tries < LOCK_TRIES; tries++) {
        if (flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) {
            break;
        }
        (void)poll(NULL, 0, LOCK_RETRY_MILLISECONDS);
    }
    return descriptor;
}

/* Gives the old file its backup name. With `stays`, that is a hard link if the file system allows,
 * so that a reader never finds the file missing. */
static bool set_aside(pending_output *output, bool stays) {
    struct stat about;
    if (lstat(output->target, &about) != 0) {
        return errno == ENOENT;
    }
    if (S_ISDIR(about.st_mode)) {
        errno = EISDIR;
        return false;
    }
    /* In a sticky folder, a link to another user's file could not be removed again. */
    bool linked = stays && about.st_uid == geteuid() && link(output->target, output->backup) == 0;
    output->set_aside = linked || rename(output->target, output->backup) == 0;
    return output->set_aside;
}

/* Gives the output that failed, with the cause in errno, or NULL. */
static const pending_output *replace_files(const graph_outputs *group) {
    for (pending_output *output = group->last; output; output = output->previous) {
        /* A single file needs no backup, because one rename is atomic. */
        bool alone = group->first == group->last;
        if (output->kind != OUTPUT_FOLDER && !alone && !set_aside(output, output == group->first)) {
            return output;
        }
    }
    for (pending_output *output = group->first; output; output = output->next) {
        if (output->kind == OUTPUT_FILE && rename(output->temporary, output->target) != 0) {
            return output;
        }
        output->placed = output->kind == OUTPUT_FILE;
    }
    return NULL;
}

static void restore_files(const graph_outputs *group) {
    for (const pending_output *output = group->last; output; output = output->previous) {
        if (output->placed && !(output == group->first && output->set_aside)) {
            unlink(output->target);
        }
    }
    for (const pending_output *output = group->first; output; output = output->next) {
        /* Renaming one link of a file onto another does nothing, and leaves the backup behind. */
        if (output->set_aside && rename(output->backup, output->target) == 0) {
            unlink(output->backup);
        }
    }
}

static void remove_backups(const graph_outputs *group) {
    for (pending_output *output = group->first; output; output = output->next) {
        output->placed = true;
        if (output->set_aside) {
            unlink(output->backup);
        }
    }
}

/* Cancellation is not polled here: once begun, a commit is finished or undone. */
static graph_status commit(graph_context *context, const graph_outputs *outputs) {
    REQUIRE(context, outputs);
    int lock = outputs->first != outputs->last ? lock_folder_of(outputs->last->target) : NO_LOCK;
    const pending_output *failed = replace_files(outputs);
    graph_status status = failed ? output_cannot_write(context, failed->name) : GRAPH_OK;
    if (failed) {
        restore_files(outputs);
    } else {
        remove_backups(outputs);
    }
    if (lock != NO_LOCK) {
        close(lock);
    }
    return status;
}

/* Moves the outputs to another group. Of a path that is written twice, the later file stays. */
static void pass_on(graph_outputs *from, graph_outputs *to) {
    while (from->first) {
        pending_output *output = from->first;
        pending_output *earlier = to->last;
        while (earlier && strcmp(earlier->target, output->target) != 0) {
            earlier = earlier->previous;
        }
        if (earlier) {
            drop(to, earlier);
        }
        detach(from, output);
        append(to, output);
    }
}

graph_status outputs_deliver(graph_context *context, graph_outputs *group, graph_status status) {
    if (status == GRAPH_OK && context->outputs) {
        pass_on(group, context->outputs);
    } else if (status == GRAPH_OK) {
        status = commit(context, group);
    }
    drop_all(group);
    return status;
}

graph_status graph_outputs_create(graph_context *context, graph_outputs **out) {
    call frame;
    TRY(call_begin_making_host(context, &frame, out));
    graph_outputs *group = NULL;
    return call_end(&frame, NEW_RESULT(&frame, &group));
}

static graph_status make_folder(graph_context *context, graph_outputs *outputs, const char *path) {
    REQUIRE(context, outputs);
    REQUIRE(context, path);
    struct stat about;
    if (mkdir(path, ACCESSPERMS) != 0) {
        if (errno == EEXIST && stat(path, &about) == 0 && S_ISDIR(about.st_mode)) {
            return GRAPH_OK;
        }
        return FAIL(context, GRAPH_ERROR_IO,
                    "%.1024s: cannot write in it: %s; give a folder, or a new name inside one, and "
                    "check its permissions",
                    path, strerror(errno == EEXIST ? ENOTDIR : errno));
    }
    graph_status status = add(context, outputs, OUTPUT_FOLDER, path, path);
    if (status != GRAPH_OK) {
        rmdir(path);
        return status;
    }
    outputs->last->listed = partial_file_list(path, PARTIAL_FOLDER);
    return GRAPH_OK;
}

graph_status graph_outputs_make_folder(graph_context *context, graph_outputs *outputs,
                                       const char *path) {
    call frame;
    TRY(call_begin_host(context, &frame));
    return call_end(&frame, make_folder(context, outputs, path));
}

graph_status graph_outputs_commit(graph_context *context, graph_outputs *outputs) {
    call frame;
    graph_status status = call_begin_host(context, &frame);
    if (status == GRAPH_OK) {
        status = call_end(&frame, commit(context, outputs));
    }
    if (outputs) {
        drop_all(outputs);
    }
    return status;
}

void graph_outputs_destroy(graph_outputs *outputs) {
    if (outputs) {
        drop_all(outputs);
        scope_close(&outputs->memory);
    }
}
