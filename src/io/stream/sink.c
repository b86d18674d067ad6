/* Opens and closes a sink. Its bytes pass through sink_buffer.c, and perhaps compression.c. */
#include "io/stream/sink.h"

#include "graph/runtime/call.h"
#include "io/text/number.h"

#include <graph/text_file.h>

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum {
    MAX_LINKS = 40, /* the kernel's own limit on a chain of symbolic links */
    NO_DESCRIPTOR = -1
};

static const char WRITTEN_COMPRESSIONS[] = "gz zst";

span sink_format_extension(const char *path) {
    return path_extension(path_without(span_of(path), WRITTEN_COMPRESSIONS));
}

static graph_status cannot_write(const byte_sink *sink) {
    return output_cannot_write(sink->memory.context, sink->name);
}

/* Gives the descriptor that a path such as /dev/stdout stands for. Opening the path again would
 * lose the offset and the append mode that the shell set up. */
static int own_descriptor(const char *path) {
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0) {
        return STDOUT_FILENO;
    }
    span text = span_of(path);
    span name = path_name(text);
    int64_t number = 0;
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        if (span_equal((span){text.at, name.at}, span_of(folders[i])) &&
            scan_digits(name.at, name.end, &number) == name.end && number <= INT_MAX) {
            return (int)number;
        }
    }
    return NO_DESCRIPTOR;
}

/* Puts `name` in the folder of `path`, unless it is absolute. `joined` may be `path`. */
static bool place_beside(const char *path, const char *name, char *joined) {
    size_t folder = name[0] == '/' ? 0 : (size_t)(path_name(span_of(path)).at - path);
    size_t length = strlen(name);
    if (folder + length >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    memmove(joined, path, folder);
    memcpy(joined + folder, name, length + 1);
    return true;
}

/* Follows symbolic links, so that the link is not replaced. realpath fails on a dangling one. */
static graph_status follow_links(byte_sink *sink, const char *path) {
    char link[PATH_MAX];
    if (!place_beside("", path, sink->target)) {
        return cannot_write(sink);
    }
    for (int hops = 0; hops < MAX_LINKS; hops++) {
        ssize_t length = readlink(sink->target, link, sizeof link - 1);
        if (length < 0 || own_descriptor(sink->target) != NO_DESCRIPTOR) {
            return GRAPH_OK;
        }
        link[length] = '\0';
        if (!place_beside(sink->target, link, sink->target)) {
            return cannot_write(sink);
        }
    }
    errno = ELOOP;
    return cannot_write(sink);
}

/* Finds the target, and checks that we may write it. `about->st_mode` is 0 unless it exists. */
static graph_status survey(graph_context *context, const char *path, byte_sink *sink,
                           struct stat *about) {
    *sink = (byte_sink){.memory = scope_open(context),
                        .name = strcmp(path, "-") == 0 ? "standard output" : path,
                        .descriptor = NO_DESCRIPTOR};
    about->st_mode = 0;
    TRY(follow_links(sink, path));
    if (own_descriptor(sink->target) != NO_DESCRIPTOR) {
        return GRAPH_OK;
    }
    if (stat(sink->target, about) != 0) {
        about->st_mode = 0;
        TRY(errno == ENOENT && path[0] ? GRAPH_OK : cannot_write(sink));
    } else if (S_ISDIR(about->st_mode)) {
        errno = EISDIR;
        return cannot_write(sink);
    } else if (access(sink->target, W_OK) != 0) {
        return cannot_write(sink);
    } else if (!S_ISREG(about->st_mode)) {
        return GRAPH_OK;
    }
    char folder[PATH_MAX];
    bool writable = place_beside(sink->target, ".", folder) && access(folder, W_OK) == 0;
    return writable ? GRAPH_OK : cannot_write(sink);
}

graph_status sink_check(graph_context *context, const char *path) {
    REQUIRE(context, path);
    byte_sink sink;
    struct stat about;
    return survey(context, path, &sink, &about);
}

/* Avoids mkstemp, whose mode 0600 cannot be corrected without changing the process's umask. */
static graph_status create_temporary(byte_sink *sink, mode_t old_mode) {
    static _Atomic unsigned serial;
    char path[PATH_MAX];
    do {
        char name[64];
        snprintf(name, sizeof name, ".graph-%d-%u.part", (int)getpid(), serial++);
        if (place_beside(sink->target, name, path)) {
            sink->descriptor = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC,
                                    old_mode ? old_mode & ACCESSPERMS : DEFFILEMODE);
        }
    } while (sink->descriptor < 0 && errno == EEXIST);
    if (sink->descriptor < 0) {
        return cannot_write(sink);
    }
    memcpy(sink->temporary, path, strlen(path) + 1);
    sink->listed = partial_file_list(path, PARTIAL_FILE);
    if (old_mode) {
        /* Some file systems have no modes, and that is no reason to lose the result. */
        (void)fchmod(sink->descriptor, old_mode & ACCESSPERMS);
    }
    return GRAPH_OK;
}

graph_status sink_open(graph_context *context, const char *path, byte_sink *sink) {
    struct stat about;
    TRY(survey(context, path, sink, &about));
    span extension = path_extension(span_of(path));
    if (span_is_one_of(extension, WRITTEN_COMPRESSIONS)) {
        TRY(span_is(extension, "gz") ? sink_start_gzip(sink) : sink_start_zstd(sink));
    }
    int own = own_descriptor(sink->target);
    if (own != NO_DESCRIPTOR) {
        sink->descriptor = fcntl(own, F_DUPFD_CLOEXEC, 0);
    } else if (about.st_mode && !S_ISREG(about.st_mode)) {
        sink->descriptor = open(sink->target, O_WRONLY | O_CLOEXEC);
    } else {
        return create_temporary(sink, about.st_mode);
    }
    return sink->descriptor >= 0 ? GRAPH_OK : cannot_write(sink);
}

graph_status sink_expect(const byte_sink *sink, double bytes) {
    struct statvfs disk;
    if (!sink->temporary[0] || sink->relay || fstatvfs(sink->descriptor, &disk) != 0 ||
        disk.f_blocks == 0 || bytes <= (double)disk.f_bfree * (double)disk.f_frsize) {
        return GRAPH_OK;
    }
    return FAIL(sink->memory.context, GRAPH_ERROR_IO,
                "%s: needs at least %.3g GB, which the disk lacks; free some space, or write a "
                "sparse format such as .npz",
                sink->name, bytes / 1e9);
}

graph_status sink_end_contents(byte_sink *sink) {
    TRY(sink_flush(sink));
    sink_relay *relay = sink->relay;
    sink->relay = NULL;
    return relay ? relay(sink->relay_state, NULL, 0) : GRAPH_OK;
}

graph_status sink_complete(byte_sink *sink) {
    if (sink->descriptor == NO_DESCRIPTOR) {
        return GRAPH_OK;
    }
    TRY(sink_end_contents(sink));
    /* A full disk or quota may show only here, or at the close. */
    if (sink->temporary[0] && fsync(sink->descriptor) != 0 && errno != EINVAL) {
        return cannot_write(sink);
    }
    int closed = close(sink->descriptor);
    sink->descriptor = NO_DESCRIPTOR;
    return closed == 0 ? context_poll(sink->memory.context) : cannot_write(sink);
}

graph_status sink_close_into(byte_sink *sink, graph_outputs *group, graph_status status) {
    if (status == GRAPH_OK) {
        status = sink_complete(sink);
    }
    if (status == GRAPH_OK && sink->temporary[0]) {
        status = outputs_add_file(sink->memory.context, group, sink->name, sink->target,
                                  sink->temporary, sink->listed);
    }
    if (sink->descriptor >= 0) {
        close(sink->descriptor);
    }
    if (status != GRAPH_OK && sink->temporary[0]) {
        unlink(sink->temporary);
        partial_file_forget(sink->listed);
    }
    sink->listed = NULL;
    if (sink->relay_close) {
        sink->relay_close(sink->relay_state);
    }
    return scope_finish(&sink->memory, status);
}

graph_status sink_close(byte_sink *sink, graph_status status) {
    graph_outputs group = {0};
    graph_context *context = sink->memory.context;
    return outputs_deliver(context, &group, sink_close_into(sink, &group, status));
}

static graph_status write_text(graph_context *context, const char *path, const char *text) {
    REQUIRE(context, path);
    REQUIRE(context, text);
    byte_sink sink;
    graph_status status = sink_open(context, path, &sink);
    return sink_close(&sink, status == GRAPH_OK ? sink_write_text(&sink, text) : status);
}

graph_status graph_text_write(graph_context *context, const char *path, const char *text) {
    call frame;
    TRY(call_begin_host(context, &frame));
    return call_end(&frame, write_text(context, path, text));
}

graph_status graph_text_check_path(graph_context *context, const char *path) {
    call frame;
    TRY(call_begin_host(context, &frame));
    return call_end(&frame, sink_check(context, path));
}
