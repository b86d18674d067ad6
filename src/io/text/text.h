/* Reads text in blocks of whole lines. A format reads its header line by line, and then parses the
 * rest in parallel (text_parse.h). A byte-order mark is dropped; nothing is decoded. */
#pragma once

#include "io/stream/source.h"

#include <stdarg.h>

/* Fails with "FILE:LINE: " before the message, or "FILE: " if the line is 0. */
#define TEXT_FAIL(text, line, ...) (text_record_error(text, line, __VA_ARGS__), GRAPH_ERROR_DATA)

#define WEB_PAGE_FAULT "this is a web page, not data; download the file again"

enum {
    MAX_LINE_BYTES = 256 << 20,
    TEXT_SLACK_BYTES = 128 /* after a block's text, so that a parser may look past a line's end */
};

typedef struct text_block {
    char *bytes;
    int64_t start; /* the position of its first byte in the source */
    int64_t capacity;
    int64_t filled;
    int64_t whole; /* the bytes up to the last newline */
    bool last;
    bool added_newline; /* to a last line that lacked one */
} text_block;

typedef struct text_reader {
    scope *memory;
    byte_source *source;
    span rest;    /* the current block's unread lines, each with its newline */
    int64_t line; /* the number of the first of them */
    text_block current;
    text_block next;
    bool next_ready;
    bool bare_returns; /* lines end in a carriage return alone */
    bool joins_quoted; /* a quoted field may span lines, as quoted_lines.c describes */
} text_reader;

MUST_USE graph_status text_open(scope *memory, byte_source *source, text_reader *text);

/* Moves to the next block if `rest` is empty. It stays empty only at the end of the file. */
MUST_USE graph_status text_refill(text_reader *text);

/* Reads the next block ahead, leaving `rest` as it is. */
MUST_USE graph_status text_read_ahead(text_reader *text);

/* Gives the next line that is not blank, trimmed, without consuming it. The line is empty at the
 * end of the file, and is valid until the next peek or refill. */
MUST_USE graph_status text_peek_line(text_reader *text, span *line);
void text_skip_line(text_reader *text);

/* These turn on and off the joining of a record whose quoted field spans lines into one line. Call
 * them before the next block is read ahead. */
void text_join_quoted(text_reader *text);
void text_unjoin_quoted(text_reader *text);

int64_t count_newlines(span text);

/* Counts the lines of the file that were joined to make `line`. */
int64_t text_lines_in(const text_reader *text, span line);

/* The first bytes of a source, without a byte-order mark. */
span text_head(const byte_source *source);

void text_record_error(const text_reader *text, int64_t line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Formats "FILE:LINE: ", or "FILE: " for line 0, and then the message, in MESSAGE_BYTES. */
void text_format_message(const text_reader *text, int64_t line, char *message, const char *format,
                         va_list arguments) __attribute__((format(printf, 4, 0)));
