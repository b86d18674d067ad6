#include "io/text/text.h"

#include "io/text/fields.h"

#include <stdio.h>

/* Large enough that waking the threads costs nothing, and small enough to stay in the cache. */
static const int64_t BLOCK_BYTES = (int64_t)8 << 20;

void text_format_message(const text_reader *text, int64_t line, char *message, const char *format,
                         va_list arguments) {
    const char *name = text->source->name;
    int length = line > 0 ? snprintf(message, MESSAGE_BYTES, "%s:%lld: ", name, (long long)line)
                          : snprintf(message, MESSAGE_BYTES, "%s: ", name);
    vsnprintf(message + length, MESSAGE_BYTES - (size_t)length, format, arguments);
}

void text_record_error(const text_reader *text, int64_t line, const char *format, ...) {
    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    text_format_message(text, line, message, format, arguments);
    va_end(arguments);
    context_record_error(text->memory->context, "%s", message);
}

span text_head(const byte_source *source) {
    static const char mark[] = "\xEF\xBB\xBF";
    span head = source_head(source);
    head.at += span_starts_with(head, mark) ? strlen(mark) : 0;
    return head;
}

static graph_status reserve(text_reader *text, text_block *block, int64_t capacity) {
    if (block->capacity < capacity) {
        /* One more, for the newline that a last line may lack. */
        TRY(RESIZE_HOST(text->memory, &block->bytes, capacity + 1 + TEXT_SLACK_BYTES));
        block->capacity = capacity;
    }
    return GRAPH_OK;
}

static graph_status read_more(text_reader *text, text_block *block) {
    char *start = block->bytes + block->filled;
    int64_t count = 0;
    TRY(source_read(text->source, start, block->capacity - block->filled, &count));
    for (int64_t at = 0; text->bare_returns && at < count; at++) {
        if (start[at] == '\r') {
            start[at] = '\n';
        }
    }
    block->filled += count;
    block->last = block->filled < block->capacity;
    block->added_newline =
        block->last && block->filled > 0 && block->bytes[block->filled - 1] != '\n';
    if (block->added_newline) {
        block->bytes[block->filled++] = '\n';
    }
    memset(block->bytes + block->filled, 0, TEXT_SLACK_BYTES);
    const char *newline = memrchr(block->bytes, '\n', (size_t)block->filled);
    block->whole = newline ? newline + 1 - block->bytes : 0;
    if (text->joins_quoted) {
        block->whole = quoted_lines_join(block->bytes, block->whole, !block->last);
    }
    return GRAPH_OK;
}

graph_status text_read_ahead(text_reader *text) {
    const text_block *current = &text->current;
    text_block *next = &text->next;
    if (text->next_ready || current->last) {
        return GRAPH_OK;
    }
    int64_t head = span_length(source_head(text->source));
    int64_t wanted = head < HEAD_BYTES ? head + 1 : BLOCK_BYTES;
    TRY(reserve(text, next, current->capacity > wanted ? current->capacity : wanted));
    next->start = current->start + current->whole;
    next->filled = current->filled - current->whole;
    if (next->filled > 0) {
        memcpy(next->bytes, current->bytes + current->whole, (size_t)next->filled);
    }
    TRY(read_more(text, next));
    while (next->whole == 0 && !next->last && next->capacity < MAX_LINE_BYTES) {
        TRY(reserve(text, next, 2 * next->capacity));
        TRY(read_more(text, next));
    }
    text->next_ready = true;
    return GRAPH_OK;
}

graph_status text_refill(text_reader *text) {
    if (text->rest.at < text->rest.end || text->current.last) {
        return GRAPH_OK;
    }
    TRY(text_read_ahead(text));
    text_block spent = text->current;
    text->current = text->next;
    text->next = spent;
    text->next_ready = false;
    text->rest = (span){text->current.bytes, text->current.bytes + text->current.whole};
    if (text->current.whole == 0 && !text->current.last) {
        return TEXT_FAIL(text, text->line,
                         "the line is longer than %lld MiB; check that this is the right file",
                         (long long)(MAX_LINE_BYTES >> 20));
    }
    return context_progress(text->memory->context, "read", source_progress(text->source));
}

static graph_status check_is_text(const text_reader *text, span head) {
    for (int64_t number = 1; head.at < head.end; number++) {
        span line = span_trim(span_next_line(&head));
        if (span_has(line, '\0')) {
            return TEXT_FAIL(
                text, number,
                "has a NUL byte, as binary and UTF-16 files do; save it as UTF-8 text");
        }
        if (number == 1 &&
            (span_starts_with(line, "<!doctype") || span_starts_with(line, "<html"))) {
            return TEXT_FAIL(text, number, WEB_PAGE_FAULT);
        }
    }
    return GRAPH_OK;
}

graph_status text_open(scope *memory, byte_source *source, text_reader *text) {
    span head = text_head(source);
    *text = (text_reader){.memory = memory,
                          .source = source,
                          .line = 1,
                          .bare_returns = span_has(head, '\r') && !span_has(head, '\n')};
    TRY(check_is_text(text, head));
    TRY(text_refill(text));
    text->rest.at += head.at - source_head(source).at;
    span line;
    TRY(text_peek_line(text, &line));
    if (span_length(line) == 0) {
        return TEXT_FAIL(text, 0, "the file is empty; check the export or download that made it");
    }
    return GRAPH_OK;
}

graph_status text_peek_line(text_reader *text, span *line) {
    for (;; text_skip_line(text)) {
        TRY(text_refill(text));
        span rest = text->rest;
        *line = span_trim(span_next_line(&rest));
        if (span_length(*line) > 0 || span_length(text->rest) == 0) {
            return GRAPH_OK;
        }
    }
}

void text_skip_line(text_reader *text) {
    text->line += text_lines_in(text, span_next_line(&text->rest));
}

static char *unread_bytes(text_reader *text) {
    return text->current.bytes + (text->rest.at - text->current.bytes);
}

void text_join_quoted(text_reader *text) {
    int64_t whole =
        quoted_lines_join(unread_bytes(text), span_length(text->rest), !text->current.last);
    text->joins_quoted = true;
    text->rest.end = text->rest.at + whole;
    text->current.whole = text->rest.end - text->current.bytes;
}

void text_unjoin_quoted(text_reader *text) {
    quoted_lines_restore(unread_bytes(text), span_length(text->rest));
    text->joins_quoted = false;
}

int64_t count_newlines(span text) {
    enum {
        RUN = 240 /* an 8-bit counter cannot overflow in a run, and vectorises best */
    };
    int64_t lines = 0;
    for (; span_length(text) >= RUN; text.at += RUN) {
        unsigned char found = 0;
        for (int at = 0; at < RUN; at++) {
            found += text.at[at] == '\n';
        }
        lines += found;
    }
    for (; text.at < text.end; text.at++) {
        lines += *text.at == '\n';
    }
    return lines;
}

int64_t text_lines_in(const text_reader *text, span line) {
    return 1 + (text->joins_quoted ? quoted_lines_count(line) : 0);
}
