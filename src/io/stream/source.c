#include "io/stream/source.h"

#include "graph/runtime/rules/rule.h"

#include <errno.h>
#include <fcntl.h>
#include <omp.h>
#include <poll.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* A guard against decompression bombs. Real data expands tens of times, and gzip at most 1,032. */
static const int64_t MAX_EXPANSION = 10000;
static const int64_t FREE_EXPANSION_BYTES = (int64_t)1 << 30;
/* How far past a bad line to read in search of a bad checksum. It takes under a second. */
static const int64_t CORRUPTION_CHECK_BYTES = (int64_t)64 << 20;
static const int64_t SLICE_BYTES = (int64_t)1 << 19;
static const int CANCEL_POLL_MILLISECONDS = 100;

enum {
    SKIP_BYTES = 1 << 14
};

static const struct {
    int64_t offset;
    const char *magic;
    graph_status (*open)(source_layer *layer);
} WRAPPERS[] = {
    {0, "\x1F\x8B", layer_open_gzip},
    {0, "\x28\xB5\x2F\xFD", layer_open_compressed}, /* zstd */
    {0, "\xFD\x37zXZ", layer_open_compressed},      /* xz */
    {4, "1AY&SY", layer_open_compressed},           /* bzip2's first block */
    {0, "PK\x03\x04", layer_open_archive},
    {257, "ustar", layer_open_archive},
};

static graph_status cannot(const byte_source *source, const char *verb) {
    const char *remedy = errno == EISDIR ? "name a file in it" : "check the path and permissions";
    return FAIL(source->memory.context, GRAPH_ERROR_IO, "%s: cannot %s it: %s; %s", source->name,
                verb, strerror(errno), remedy);
}

/* One thread cannot copy from the page cache as fast as many can parse, so a large read is split
 * into OpenMP tasks for idle threads. Returns false if the caller must do an ordinary read. */
static bool read_in_slices(const byte_source *source, char *bytes, int64_t room, int64_t *count) {
    int64_t start =
        source->size > 0 && room > SLICE_BYTES ? lseek(source->descriptor, 0, SEEK_CUR) : -1;
    int64_t wanted = room < source->size - start ? room : source->size - start;
    _Atomic bool whole = start >= 0 && wanted > 0 && omp_in_parallel();
    if (!whole) {
        return false;
    }
    uint64_t slices = (uint64_t)((wanted - 1) / SLICE_BYTES + 1);
#pragma omp taskloop grainsize(1) shared(whole)
    for (uint64_t slice = 0; slice < slices; slice++) {
        int64_t at = (int64_t)slice * SLICE_BYTES;
        int64_t size = wanted - at < SLICE_BYTES ? wanted - at : SLICE_BYTES;
        if (pread(source->descriptor, bytes + at, (size_t)size, start + at) != size) {
            whole = false;
        }
    }
    *count = wanted;
    return whole && lseek(source->descriptor, start + wanted, SEEK_SET) >= 0;
}

static graph_status read_file(source_layer *layer, char *bytes, int64_t room, int64_t *count) {
    byte_source *source = layer->source;
    room = source->is_range ? min64(room, source->size - layer->given) : room;
    if (read_in_slices(source, bytes, room, count)) {
        return GRAPH_OK;
    }
    for (;;) {
        TRY(context_poll(source->memory.context));
        /* A silent pipe must not hold off a cancellation. */
        struct pollfd waiting = {.fd = source->descriptor, .events = POLLIN};
        if (source->size == 0 && poll(&waiting, 1, CANCEL_POLL_MILLISECONDS) <= 0) {
            continue;
        }
        *count = read(source->descriptor, bytes, (size_t)room);
        if (*count >= 0) {
            return GRAPH_OK;
        }
        if (errno != EINTR && errno != EAGAIN) {
            return cannot(source, "read");
        }
    }
}

graph_status layer_read(source_layer *layer, char *bytes, int64_t room, int64_t *count) {
    int64_t ahead = layer->head_count - layer->head_used;
    *count = ahead < room ? ahead : room;
    memmove(bytes, layer->head + layer->head_used, (size_t)*count);
    layer->head_used += *count;
    while (*count < room && !layer->ended) {
        int64_t more = 0;
        TRY(context_poll(layer->source->memory.context));
        TRY(layer->read(layer, bytes + *count, room - *count, &more));
        layer->ended = more == 0;
        layer->given += more;
        *count += more;
    }
    const byte_source *source = layer->source;
    if ((layer->given - FREE_EXPANSION_BYTES) / MAX_EXPANSION > source->layers[0].given) {
        return FAIL(source->memory.context, GRAPH_ERROR_DATA,
                    "%s: expands more than %lld times; if that is right, unpack it first",
                    source->name, (long long)MAX_EXPANSION);
    }
    return GRAPH_OK;
}

graph_status layer_read_head(source_layer *layer) {
    int64_t count = 0;
    layer->head_count = layer->head_used = 0;
    TRY(layer_read(layer, layer->head, HEAD_BYTES, &count));
    layer->head_count = count;
    return GRAPH_OK;
}

graph_status layer_corrupt(const source_layer *layer, const char *cause) {
    return FAIL(layer->source->memory.context, GRAPH_ERROR_DATA,
                "%s: the compressed file or archive is cut short or corrupt (%s); download or "
                "make it again",
                layer->source->name, cause);
}

/* Without `open`, the layer reads the file itself. */
static graph_status push_layer(byte_source *source, graph_status (*open)(source_layer *layer)) {
    if (source->depth == MAX_LAYERS) {
        return FAIL(source->memory.context, GRAPH_ERROR_DATA,
                    "%s: is packed more than %d times over; unpack it first", source->name,
                    MAX_LAYERS - 1);
    }
    source_layer *layer = &source->layers[source->depth];
    *layer = (source_layer){
        .source = source, .below = source->depth > 0 ? layer - 1 : NULL, .read = read_file};
    source->depth++;
    TRY(NEW_HOST(&source->memory, &layer->head, HEAD_BYTES));
    TRY(open ? open(layer) : GRAPH_OK);
    return source->start_again ? GRAPH_OK : layer_read_head(layer);
}

static int find_wrapper(span head) {
    for (int index = 0; index < (int)(sizeof WRAPPERS / sizeof *WRAPPERS); index++) {
        int64_t offset = WRAPPERS[index].offset;
        size_t length = strlen(WRAPPERS[index].magic);
        /* A tar header also has NULs, which tells it from a text with "mustard" at that place. */
        if (span_length(head) >= offset + (int64_t)length &&
            memcmp(head.at + offset, WRAPPERS[index].magic, length) == 0 &&
            (offset < (int64_t)length || span_has(head, '\0'))) {
            return index;
        }
    }
    return -1;
}

static graph_status push_layers(byte_source *source) {
    TRY(push_layer(source, NULL));
    for (int found = 0; !source->is_bundle && (found = find_wrapper(source_head(source))) >= 0;) {
        TRY(push_layer(source, WRAPPERS[found].open));
    }
    return GRAPH_OK;
}

static void drop_layers(byte_source *source) {
    while (source->depth > 0) {
        source_layer *layer = &source->layers[--source->depth];
        if (layer->close) {
            layer->close(layer);
        }
    }
    scope_close(&source->memory);
}

const char *source_shown_path(const char *path) {
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

graph_status source_open(graph_context *context, const char *path, const char *member,
                         byte_source *source) {
    bool standard = strcmp(path, "-") == 0;
    *source = (byte_source){.memory = scope_open(context), .path = path};
    snprintf(source->name, sizeof source->name, "%s", source_shown_path(path));
    snprintf(source->member, sizeof source->member, "%s", member ? member : "");
    source->descriptor =
        standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    struct stat about;
    if (source->descriptor < 0 || fstat(source->descriptor, &about) != 0) {
        TRY(context_poll(context));
        return cannot(source, "open");
    }
    source->size = S_ISREG(about.st_mode) ? about.st_size : 0;
    TRY(push_layers(source));
    if (!source->start_again) {
        return GRAPH_OK;
    }
    source->start_again = false;
    drop_layers(source);
    if (lseek(source->descriptor, 0, SEEK_SET) != 0) {
        return FAIL(context, GRAPH_ERROR_DATA,
                    "%s: a pipe cannot go back to the archive's one data file; give the archive's "
                    "path, or unpack it",
                    source->name);
    }
    return push_layers(source);
}

/* Reads every packed layer to its end, or for `limit` bytes, since checksums come last. */
static graph_status verify(byte_source *source, int64_t limit) {
    char *discarded = NULL;
    TRY(NEW_HOST(&source->memory, &discarded, HEAD_BYTES));
    for (int index = source->depth - 1; index > 0; index--) {
        source_layer *layer = &source->layers[index];
        for (int64_t count = 0; !layer->ended; limit -= count) {
            if (limit <= 0) {
                return GRAPH_OK;
            }
            TRY(layer_read(layer, discarded, HEAD_BYTES, &count));
        }
        if (layer->finish) {
            TRY(layer->finish(layer));
        }
    }
    return GRAPH_OK;
}

/* A corrupt archive often shows first as a bad line. Report the corruption if there is any. */
static graph_status report_corruption_first(byte_source *source) {
    graph_context *context = source->memory.context;
    char complaint[MESSAGE_BYTES];
    memcpy(complaint, context->error, sizeof complaint);
    context_clear_error(context);
    TRY(verify(source, CORRUPTION_CHECK_BYTES));
    return FAIL(context, GRAPH_ERROR_DATA, "%s", complaint);
}

graph_status source_close(byte_source *source, graph_status status) {
    if (status == GRAPH_OK) {
        status = verify(source, INT64_MAX);
    } else if (status == GRAPH_ERROR_DATA && source->sound) {
        status = report_corruption_first(source);
    }
    drop_layers(source);
    if (source->descriptor >= 0) {
        close(source->descriptor);
    }
    return status;
}

span source_head(const byte_source *source) {
    const source_layer *top = &source->layers[source->depth - 1];
    return (span){top->head, top->head + top->head_count};
}

span source_inner_name(const byte_source *source) {
    span path = span_of(source->member[0] ? source->member : source->path);
    return path_without(path_name(path), COMPRESSED_EXTENSIONS);
}

graph_status source_read(byte_source *source, char *bytes, int64_t room, int64_t *count) {
    graph_status status = layer_read(&source->layers[source->depth - 1], bytes, room, count);
    source->sound = status == GRAPH_OK;
    return status;
}

graph_status source_skip(byte_source *source, int64_t wanted, int64_t *count) {
    source_layer *file = source->layers;
    char discarded[SKIP_BYTES];
    *count = 0;
    for (int64_t more = 1; *count < wanted && more > 0; *count += more) {
        bool seeks = source->depth == 1 && file->head_used == file->head_count;
        int64_t at = seeks ? lseek(source->descriptor, 0, SEEK_CUR) : -1;
        more = min64(wanted - *count, source->size - at);
        if (at >= 0 && more > 0 && lseek(source->descriptor, more, SEEK_CUR) >= 0) {
            file->given += more;
        } else {
            TRY(source_read(source, discarded, min64(wanted - *count, SKIP_BYTES), &more));
        }
    }
    return GRAPH_OK;
}

graph_status source_read_at(const byte_source *source, int64_t position, char *bytes,
                            int64_t count) {
    for (int64_t done = 0; done < count;) {
        TRY(context_poll(source->memory.context));
        int64_t more =
            pread(source->descriptor, bytes + done, (size_t)(count - done), position + done);
        if (more == 0) {
            return FAIL(source->memory.context, GRAPH_ERROR_IO,
                        "%s: became shorter while it was read; wait until it is written",
                        source->name);
        }
        TRY(more < 0 && errno != EINTR ? cannot(source, "read") : GRAPH_OK);
        done += max64(0, more);
    }
    return GRAPH_OK;
}

graph_status source_keep_range(byte_source *source, int64_t begin, int64_t end) {
    source_layer *file = source->layers;
    file->head_used = file->head_count;
    file->given = begin;
    file->ended = false;
    source->size = end;
    source->is_range = true;
    return lseek(source->descriptor, begin, SEEK_SET) < 0 ? cannot(source, "read") : GRAPH_OK;
}

double source_progress(const byte_source *source) {
    int64_t given = source->layers[0].given;
    return given <= source->size && given > 0 ? (double)given / (double)source->size : 0;
}
