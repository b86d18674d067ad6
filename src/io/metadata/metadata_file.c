/* The metadata file beside an output. Its first line has the output's format, size and CRC-32, so
 * that it is never applied to other contents under the same name. */
#include "io/metadata/metadata.h"

#include "graph/runtime/rules/rule.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

/* Small enough to stay in a core's cache between the read and the checksum. */
static const int64_t SLICE_BYTES = (int64_t)1 << 18;

/* The CRC-32 of a file's first `size` bytes. Threads take slices, whose checksums are combined. */
static graph_status checksum(scope *scratch, const char *name, int descriptor, int64_t size,
                             uint32_t *crc) {
    graph_context *context = scratch->context;
    int64_t slices = divide_up(size, SLICE_BYTES);
    int threads = (int)max64(1, min64(slices, context_threads(context, size)));
    unsigned char *buffers = NULL;
    uint32_t *parts = NULL;
    TRY(NEW_HOST(scratch, &buffers, threads * SLICE_BYTES));
    TRY(NEW_HOST(scratch, &parts, slices));
    _Atomic bool whole = true;
#pragma omp parallel for num_threads(threads)
    for (int64_t slice = 0; slice < slices; slice++) {
        unsigned char *bytes = buffers + omp_get_thread_num() * SLICE_BYTES;
        int64_t count = min64(SLICE_BYTES, size - slice * SLICE_BYTES);
        if (context_cancelled(context) ||
            pread(descriptor, bytes, (size_t)count, slice * SLICE_BYTES) != count) {
            whole = false;
        } else {
            parts[slice] = (uint32_t)crc32(0, bytes, (uInt)count);
        }
    }
    TRY(context_poll(context));
    if (!whole) {
        return FAIL(context, GRAPH_ERROR_IO,
                    "%s: cannot read all of it for its checksum; check the disk, and that no other "
                    "program is changing it",
                    name);
    }
    *crc = 0;
    for (int64_t slice = 0; slice < slices; slice++) {
        int64_t count = min64(SLICE_BYTES, size - slice * SLICE_BYTES);
        *crc = (uint32_t)crc32_combine(*crc, parts[slice], count);
    }
    scope_free(scratch, buffers);
    return GRAPH_OK;
}

graph_status metadata_file_write(writing *job, byte_sink *sink) {
    byte_sink *output = &job->sink;
    TRY(sink_end_contents(output));
    uint32_t crc = 0;
    TRY(checksum(job->scratch, output->name, output->descriptor, output->written, &crc));
    TRY(sink_complete(output));
    char first_line[128];
    snprintf(first_line, sizeof first_line, METADATA_MARK " file %s %lld %lu\n", job->format->name,
             (long long)output->written, (unsigned long)crc);
    TRY(sink_write_text(sink, first_line));
    span text;
    TRY(metadata_format(job, "", &text));
    return sink_write(sink, text.at, span_length(text));
}

typedef struct metadata_request {
    reading *matrix;
    metadata *found;
    excerpt *format;
} metadata_request;

/* The checksum is that of the open file, which another run cannot have replaced meanwhile. */
static graph_status check_first_line(const metadata_request *request, span line) {
    const reading *matrix = request->matrix;
    const byte_source *source = &matrix->source;
    bool marked =
        span_is(span_next_word(&line), METADATA_MARK) && span_is(span_next_word(&line), "file");
    span format = span_next_word(&line);
    int64_t size = 0;
    int64_t stated_crc = 0;
    if (!marked || !span_to_count(span_next_word(&line), &size) ||
        !span_to_count(span_next_word(&line), &stated_crc) || size != source->size) {
        return GRAPH_OK;
    }
    uint32_t crc = 0;
    TRY(checksum(matrix->scratch, source->name, source->descriptor, size, &crc));
    if (crc == stated_crc) {
        *request->format = span_excerpt(format);
    }
    return GRAPH_OK;
}

static graph_status read_lines(reading *job, void *state) {
    const metadata_request *request = state;
    text_reader *text = &job->text;
    span line;
    TRY(reading_open_text(job));
    TRY(text_peek_line(text, &line));
    TRY(check_first_line(request, line));
    if (!request->format->text[0]) {
        reading_warn(job, 0, "was written for other contents of %s, and is not used; remove it",
                     request->matrix->source.name);
        return GRAPH_OK;
    }
    while (span_length(line) > 0) {
        TRY(metadata_parse_line(job, line, request->found));
        text_skip_line(text);
        TRY(text_peek_line(text, &line));
    }
    return GRAPH_OK;
}

/* Looks beside the path, and then beside the file that it is a link to. */
static bool find_file(const char *matrix_path, char *path, size_t size) {
    snprintf(path, size, "%s" GRAPH_METADATA_SUFFIX, matrix_path);
    char target[PATH_MAX];
    if (access(path, F_OK) != 0 && realpath(matrix_path, target)) {
        snprintf(path, size, "%s" GRAPH_METADATA_SUFFIX, target);
    }
    return access(path, F_OK) == 0;
}

graph_status metadata_file_read(reading *job, metadata *found, excerpt *format) {
    const byte_source *source = &job->source;
    char path[PATH_MAX + sizeof GRAPH_METADATA_SUFFIX];
    *format = (excerpt){""};
    if (source->size == 0 || source->member[0] || strcmp(source->path, "-") == 0 ||
        !find_file(source->path, path, sizeof path)) {
        return GRAPH_OK;
    }
    return reading_run(job, path, NULL, read_lines, &(metadata_request){job, found, format});
}
