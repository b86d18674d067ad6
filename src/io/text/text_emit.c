#include "io/text/text_emit.h"

#include "graph/runtime/rules/rule.h"

#include <omp.h>

/* Large enough that waiting to write in order costs little, and small enough for the cache. */
static const int64_t BATCH_BYTES = (int64_t)2 << 20;

static graph_status write_batch(byte_sink *sink, const char *start, const char *end, double done) {
    TRY(sink_write(sink, start, end - start));
    /* A progress bar would garble output that goes to the terminal, so only files report it. */
    bool reports = omp_get_thread_num() == 0 && sink->temporary[0];
    return reports ? context_progress(sink->memory.context, "write", done) : GRAPH_OK;
}

graph_status text_emit(byte_sink *sink, int64_t count, int64_t item_bytes, item_formatter *format,
                       const void *state) {
    int64_t batch = max64(1, min64(count, BATCH_BYTES / item_bytes));
    int64_t batches = divide_up(count, batch);
    int threads = (int)max64(1, min64(batches, context_threads(sink->memory.context, count)));
    char *buffers = NULL;
    TRY(NEW_HOST(&sink->memory, &buffers, threads * batch * item_bytes));
    _Atomic graph_status status = GRAPH_OK;
#pragma omp parallel for num_threads(threads) ordered schedule(static, 1)
    for (int64_t index = 0; index < batches; index++) {
        char *start = buffers + omp_get_thread_num() * batch * item_bytes;
        int64_t last = min64(count, (index + 1) * batch);
        char *end = status == GRAPH_OK ? format(state, index * batch, last, start) : start;
#pragma omp ordered
        if (status == GRAPH_OK) {
            status = write_batch(sink, start, end, (double)last / (double)count);
        }
    }
    scope_free(&sink->memory, buffers);
    return status;
}

graph_status ids_escape(scope *owner, const id_list *ids, name_escaper *escape, char separator,
                        escaped_ids *out) {
    *out = (escaped_ids){.ids = *ids, .longest = NUMBER_BYTES};
    if (!ids->offsets) {
        return GRAPH_OK;
    }
    id_list *escaped = &out->ids;
    escaped->text = NULL;
    TRY(NEW_HOST(owner, &escaped->offsets, ids->count + 1));
    escaped->offsets[0] = 0;
    for (int64_t index = 0, capacity = 0; index < ids->count; index++) {
        span name = id_text(ids, index, NULL);
        int64_t start = escaped->offsets[index];
        int64_t needed = start + MAX_ESCAPE_BYTES * (span_length(name) + 1);
        if (needed > capacity) {
            capacity = 2 * needed;
            TRY(RESIZE_HOST(owner, &escaped->text, capacity));
        }
        escaped->offsets[index + 1] =
            escape(escaped->text + start, name, separator) - escaped->text;
        out->longest = max64(out->longest, escaped->offsets[index + 1] - start);
    }
    return context_poll(owner->context);
}

graph_status field_write(byte_sink *sink, span name, char separator, char after) {
    char *at = NULL;
    TRY(sink_room(sink, MAX_ESCAPE_BYTES * (span_length(name) + 1), &at));
    at = format_field(at, name, separator);
    *at++ = after;
    sink_advance(sink, at);
    return GRAPH_OK;
}
