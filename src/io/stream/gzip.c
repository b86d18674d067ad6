/* Reads gzip through zlib, because libarchive 3.6 does not check its CRC. */
#include "io/stream/gzip.h"

#include "io/stream/source.h"

enum {
    INPUT_BYTES = 1 << 17,
    STEP_BYTES = 1 << 24 /* zlib counts in 32 bits */
};

typedef struct gzip_reader {
    z_stream stream;
    bool between_members;
    char input[INPUT_BYTES];
} gzip_reader;

static void *allocate(void *owner, unsigned count, unsigned size) {
    void *data = NULL;
    return scope_new_host(owner, &data, count, size) == GRAPH_OK ? data : NULL;
}

static void release(void *owner, void *data) {
    scope_free(owner, data);
}

z_stream gzip_stream(scope *owner) {
    return (z_stream){.zalloc = allocate, .zfree = release, .opaque = owner};
}

static graph_status inflate_some(source_layer *layer, gzip_reader *reader) {
    z_stream *stream = &reader->stream;
    if (reader->between_members && *stream->next_in == 0) {
        /* Tape-style writers pad the file with zeros. */
        stream->next_in++;
        stream->avail_in--;
        return GRAPH_OK;
    }
    int outcome = inflate(stream, Z_NO_FLUSH);
    reader->between_members = outcome == Z_STREAM_END;
    if (reader->between_members) {
        outcome = inflateReset(stream);
    }
    if (outcome == Z_MEM_ERROR) {
        return GRAPH_ERROR_MEMORY;
    }
    return outcome == Z_OK ? GRAPH_OK : layer_corrupt(layer, stream->msg ? stream->msg : "gzip");
}

static graph_status read_gzip(source_layer *layer, char *bytes, int64_t room, int64_t *count) {
    gzip_reader *reader = layer->state;
    z_stream *stream = &reader->stream;
    stream->next_out = (Bytef *)bytes;
    stream->avail_out = room < STEP_BYTES ? (uInt)room : STEP_BYTES;
    while (stream->avail_out > 0) {
        if (stream->avail_in == 0) {
            int64_t filled = 0;
            TRY(layer_read(layer->below, reader->input, INPUT_BYTES, &filled));
            stream->next_in = (const Bytef *)reader->input;
            stream->avail_in = (uInt)filled;
        }
        if (stream->avail_in == 0) {
            TRY(reader->between_members ? GRAPH_OK : layer_corrupt(layer, "it ends too soon"));
            break;
        }
        TRY(inflate_some(layer, reader));
    }
    *count = (char *)stream->next_out - bytes;
    return GRAPH_OK;
}

graph_status layer_open_gzip(source_layer *layer) {
    scope *memory = &layer->source->memory;
    gzip_reader *reader = NULL;
    TRY(NEW_HOST(memory, &reader, 1));
    reader->stream = gzip_stream(memory);
    reader->between_members = false;
    layer->state = reader;
    layer->read = read_gzip;
    if (inflateInit2(&reader->stream, GZIP_WINDOW_BITS) != Z_OK) {
        return FAIL(memory->context, GRAPH_ERROR_MEMORY, "zlib cannot start; free some memory");
    }
    return GRAPH_OK;
}
