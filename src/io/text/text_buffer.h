/* One value that is gathered from several pieces of a file, such as a string that spans lines. */
#pragma once

#include "io/text/text.h"

/* Starts as zeros, and lies in the text reader's memory. Set `length` to 0 to use it again. */
typedef struct text_buffer {
    char *bytes;
    int64_t length;
    int64_t capacity;
} text_buffer;

static inline span text_buffer_span(const text_buffer *buffer) {
    return buffer->bytes ? (span){buffer->bytes, buffer->bytes + buffer->length} : span_of("");
}

/* Appends a piece. Fails at the reader's line if the value grows longer than a line may be. */
MUST_USE graph_status text_buffer_add(const text_reader *text, text_buffer *buffer, span piece);

/* Replaces references such as &#233;, &quot; and Latin-1's &eacute; by their characters in UTF-8.
 * Any other & stays as it is. */
void text_buffer_decode(text_buffer *buffer);
