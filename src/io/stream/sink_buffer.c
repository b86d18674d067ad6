/* The buffer in front of a sink's file or relay. */
#include "io/stream/sink.h"
#include "io/table/element.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

static const int64_t BUFFER_BYTES = (int64_t)1 << 18;
static const int64_t WRITEBACK_BYTES = (int64_t)1 << 24;
static const int CANCEL_POLL_MILLISECONDS = 100;

void sink_open_relay(graph_context *context, sink_relay *relay, void *state, byte_sink *sink) {
    *sink = (byte_sink){.memory = scope_open(context), .relay = relay, .relay_state = state};
}

/* Starts writing to the disk in the background, so that little is left for the final fsync. */
static void start_writeback(byte_sink *sink, int64_t count) {
    int64_t before = sink->written / WRITEBACK_BYTES * WRITEBACK_BYTES;
    sink->written += count;
    int64_t after = sink->written / WRITEBACK_BYTES * WRITEBACK_BYTES;
    if (sink->temporary[0] && after > before) {
        (void)sync_file_range(sink->descriptor, before, after - before, SYNC_FILE_RANGE_WRITE);
    }
}

graph_status sink_write_descriptor(byte_sink *sink, const char *bytes, int64_t count) {
    while (count > 0) {
        TRY(context_poll(sink->memory.context));
        ssize_t written = write(sink->descriptor, bytes, (size_t)count);
        if (written >= 0) {
            bytes += written;
            count -= written;
            start_writeback(sink, written);
        } else if (errno == EAGAIN) {
            struct pollfd waiting = {.fd = sink->descriptor, .events = POLLOUT};
            (void)poll(&waiting, 1, CANCEL_POLL_MILLISECONDS);
        } else if (errno != EINTR) {
            return output_cannot_write(sink->memory.context, sink->name);
        }
    }
    return GRAPH_OK;
}

/* Works in chunks, because zlib counts in 32 bits and a cancellation must be noticed soon. */
static graph_status pass_on(byte_sink *sink, const char *bytes, int64_t count) {
    for (int64_t chunk = 0; count > 0; bytes += chunk, count -= chunk) {
        chunk = min64(count, 16 * BUFFER_BYTES);
        TRY(context_poll(sink->memory.context));
        TRY(sink->relay ? sink->relay(sink->relay_state, bytes, chunk)
                        : sink_write_descriptor(sink, bytes, chunk));
    }
    return GRAPH_OK;
}

graph_status sink_flush(byte_sink *sink) {
    int64_t count = sink->buffered;
    sink->buffered = 0;
    return pass_on(sink, sink->buffer, count);
}

graph_status sink_room(byte_sink *sink, int64_t count, char **at) {
    if (count > sink->capacity - sink->buffered) {
        TRY(sink_flush(sink));
    }
    if (count > sink->capacity || !sink->buffer) {
        TRY(RESIZE_HOST(&sink->memory, &sink->buffer, max64(count, BUFFER_BYTES)));
        sink->capacity = max64(count, BUFFER_BYTES);
    }
    *at = sink->buffer + sink->buffered;
    return GRAPH_OK;
}

graph_status sink_write(byte_sink *sink, const void *bytes, int64_t count) {
    if (count >= BUFFER_BYTES) {
        TRY(sink_flush(sink));
        return pass_on(sink, bytes, count);
    }
    if (count > 0) {
        char *at = NULL;
        TRY(sink_room(sink, count, &at));
        sink_advance(sink, mempcpy(at, bytes, (size_t)count));
    }
    return GRAPH_OK;
}

graph_status sink_write_text(byte_sink *sink, const char *text) {
    return sink_write(sink, text, (int64_t)strlen(text));
}

graph_status sink_write_elements(byte_sink *sink, const graph_array *values,
                                 const graph_array *imaginary) {
    size_t size = graph_type_size(values->type);
    if (!imaginary->data && values->col_stride == 1 && values->row_stride == values->cols) {
        return sink_write(sink, values->data, values->rows * values->cols * (int64_t)size);
    }
    int64_t parts = imaginary->data ? 2 : 1;
    for (int64_t row = 0; row < values->rows && values->cols > 0; row++) {
        char *at = NULL;
        TRY(sink_room(sink, parts * values->cols * (int64_t)size, &at));
        for (int64_t col = 0; col < values->cols; col++) {
            int64_t place = element_place(values, row, col);
            element_copy(at, parts * col, values->data, place, size);
            if (imaginary->data) {
                element_copy(at, parts * col + 1, imaginary->data, place, size);
            }
        }
        sink_advance(sink, at + parts * values->cols * (int64_t)size);
    }
    return GRAPH_OK;
}
