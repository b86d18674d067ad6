/* Writes text in parallel: threads format batches of items, and write the batches in order. */
#pragma once

#include "io/stream/sink.h"
#include "io/table/ids.h"

/* Formats the items from `first` to before `last`, and returns the end. Runs on any thread. */
typedef char *item_formatter(const void *state, int64_t first, int64_t last, char *at);

/* Writes `count` items, none of which may be longer than `item_bytes`. */
MUST_USE graph_status text_emit(byte_sink *sink, int64_t count, int64_t item_bytes,
                                item_formatter *format, const void *state);

/* Ids as a format writes them: quoted or escaped once, however often they occur. */
typedef struct escaped_ids {
    id_list ids;
    int64_t longest;
} escaped_ids;

enum {
    MAX_ESCAPE_BYTES = 6 /* for one byte of a name, as in &quot; */
};

/* Quotes or escapes a name, in at most MAX_ESCAPE_BYTES * (its length + 1) bytes. */
typedef char *name_escaper(char *at, span name, char separator);

MUST_USE graph_status ids_escape(scope *owner, const id_list *ids, name_escaper *escape,
                                 char separator, escaped_ids *out);

static inline char *format_id(char *at, const escaped_ids *escaped, int64_t index) {
    const id_list *ids = &escaped->ids;
    if (ids->offsets) {
        return span_copy(
            at, (span){ids->text + ids->offsets[index], ids->text + ids->offsets[index + 1]});
    }
    return format_integer(at, ids->numbers ? ids->numbers[index] : ids->first + index);
}

/* Writes one field, and then the byte `after`. */
MUST_USE graph_status field_write(byte_sink *sink, span name, char separator, char after);
