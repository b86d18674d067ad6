/* Compresses a sink's bytes as gzip or zstd. Each writes one member or frame with a checksum, so
 * that a cut file never passes for a shorter one. */
#include "io/stream/gzip.h"
#include "io/stream/sink.h"

#include <zstd.h>

enum {
    OUTPUT_BYTES = 1 << 18,
    DEFLATE_MEMORY_LEVEL = 8,
    MAX_ZSTD_WORKERS = 8 /* each holds tens of megabytes */
};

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
    /* From one worker up, the bytes do not depend on their number. */
    int workers = context_threads(sink->memory.context, INT64_MAX);
    ZSTD_CCtx_setParameter(packer->zstd, ZSTD_c_nbWorkers,
                           workers < MAX_ZSTD_WORKERS ? workers : MAX_ZSTD_WORKERS);
    ZSTD_CCtx_setParameter(packer->zstd, ZSTD_c_checksumFlag, 1);
    return GRAPH_OK;
}
