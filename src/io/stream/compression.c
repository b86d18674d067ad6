/* Reads gzip, and writes gzip and zstd. gzip is read through zlib because libarchive 3.6 does not
 * check its CRC. Every output has a checksum, so that a truncated file is always detected. */
#include "io/stream/sink.h"
#include "io/stream/source.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

enum {
    GZIP_WINDOW_BITS = MAX_WBITS + 16, /* adding 16 selects the gzip header and checksum */
    STEP_BYTES = 1 << 24,              /* zlib counts in 32 bits */
    INPUT_BYTES = 1 << 17,
    OUTPUT_BYTES = 1 << 18,
    DEFLATE_MEMORY_LEVEL = 8,
    MAX_ZSTD_WORKERS = 8 /* each holds tens of megabytes */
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

/* The stream allocates from `owner`, so closing that scope frees it. */
static z_stream gzip_stream(scope *owner) {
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

typedef struct compressor {
    byte_sink *sink;
    z_stream gzip;
    ZSTD_CCtx *zstd;
    char output[OUTPUT_BYTES];
} compressor;

static graph_status start(byte_sink *sink, sink_relay *relay, compressor **state) {
    TRY(NEW_HOST(&sink->memory, state, 1));
    (*state)->sink = sink;
    sink->relay = relay;
    sink->relay_state = *state;
    return GRAPH_OK;
}

static graph_status lacks_memory(const byte_sink *sink, const char *library) {
    return FAIL(sink->memory.context, GRAPH_ERROR_MEMORY, "%s: %s cannot go on; free some memory",
                sink->name, library);
}

static graph_status relay_gzip(void *state, const char *bytes, int64_t count) {
    compressor *packer = state;
    z_stream *stream = &packer->gzip;
    stream->next_in = (const Bytef *)bytes;
    stream->avail_in = (uInt)count;
    do {
        stream->next_out = (Bytef *)packer->output;
        stream->avail_out = OUTPUT_BYTES;
        /* Once started, deflate has no way to fail. */
        (void)deflate(stream, count == 0 ? Z_FINISH : Z_NO_FLUSH);
        TRY(sink_write_descriptor(packer->sink, packer->output, OUTPUT_BYTES - stream->avail_out));
    } while (stream->avail_out == 0);
    return GRAPH_OK;
}

graph_status sink_start_gzip(byte_sink *sink) {
    compressor *packer = NULL;
    TRY(start(sink, relay_gzip, &packer));
    packer->gzip = gzip_stream(&sink->memory);
    int outcome = deflateInit2(&packer->gzip, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS,
                               DEFLATE_MEMORY_LEVEL, Z_DEFAULT_STRATEGY);
    return outcome == Z_OK ? GRAPH_OK : lacks_memory(sink, "zlib");
}

static graph_status relay_zstd(void *state, const char *bytes, int64_t count) {
    compressor *packer = state;
    ZSTD_inBuffer input = {bytes, (size_t)count, 0};
    size_t pending = 0;
    do {
        ZSTD_outBuffer output = {packer->output, OUTPUT_BYTES, 0};
        pending = ZSTD_compressStream2(packer->zstd, &output, &input,
                                       count == 0 ? ZSTD_e_end : ZSTD_e_continue);
        TRY(ZSTD_isError(pending) ? lacks_memory(packer->sink, "zstd") : GRAPH_OK);
        TRY(sink_write_descriptor(packer->sink, packer->output, (int64_t)output.pos));
    } while (count == 0 ? pending > 0 : input.pos < input.size);
    return GRAPH_OK;
}

static void close_zstd(void *state) {
    ZSTD_freeCCtx(((compressor *)state)->zstd);
}

graph_status sink_start_zstd(byte_sink *sink) {
    compressor *packer = NULL;
    TRY(start(sink, relay_zstd, &packer));
    packer->zstd = ZSTD_createCCtx();
    sink->relay_close = close_zstd;
    if (!packer->zstd) {
        return lacks_memory(sink, "zstd");
    }
    /* With at least one worker, zstd's output does not depend on the number of workers. */
    int workers = context_threads(sink->memory.context, INT64_MAX);
    ZSTD_CCtx_setParameter(packer->zstd, ZSTD_c_nbWorkers,
                           workers < MAX_ZSTD_WORKERS ? workers : MAX_ZSTD_WORKERS);
    ZSTD_CCtx_setParameter(packer->zstd, ZSTD_c_checksumFlag, 1);
    return GRAPH_OK;
}
