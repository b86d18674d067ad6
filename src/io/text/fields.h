/* Splits a line of delimited text (CSV, TSV and the like) into fields, and formats fields. */
#pragma once

#include "graph/runtime/memory.h"
#include "io/text/span.h"

enum {
    MAX_FIELDS = 256, /* later fields of a row are counted, but cannot be used */
    BLANKS = ' '      /* as a separator: any run of spaces and tabs */
};

/* In order of preference. The comma is late, since it also occurs in names and in decimals. */
#define FIELD_SEPARATORS "\t;,|"

#define OPEN_QUOTE_FAULT "a quote opens a cell on this line and is not closed; close it"

typedef struct text_field {
    span text;    /* without its quotes, or the blanks around it */
    bool escaped; /* has doubled quotes, which field_unescape undoes */
} text_field;

static inline text_field plain_field(span text) {
    return (text_field){.text = text};
}

typedef struct field_row {
    int count; /* up to the last field that is not empty */
    bool open_quote;
    text_field fields[MAX_FIELDS];
} field_row;

static inline bool is_comment_mark(char byte) {
    return byte == '#' || byte == '%';
}

/* An iterator over the fields of a line of any width. Starts as {line, separator}. */
typedef struct field_cursor {
    span rest;
    char separator;
    bool open_quote;
    int index; /* of the next field */
} field_cursor;

/* Gives the next field. Past the end of the line, returns false and gives an empty one. */
bool field_next(field_cursor *cursor, text_field *found);

void fields_split(span line, char separator, field_row *row);

/* The text of a field; empty if the row has no such field. */
span field_text(const field_row *row, int index);

/* Gives a field's text with doubled quotes undone: in place, or if need be in a copy in `owner`. */
MUST_USE graph_status field_unescape(scope *owner, text_field escaped, span *text);

/* Whether a spreadsheet would run the name as a formula, ignoring any leading apostrophes. */
bool field_is_formula(span name, char separator);

/* Formats a name in at most twice its length plus 3 bytes, quoted if need be. A formula gets a
 * leading apostrophe, which the reader removes. With BLANKS, a name that has a space is quoted. The
 * separator '\n' is for a list with one name on each line, which gets no apostrophes. */
char *format_field(char *at, span name, char separator);

/* For quoted fields that span lines (quoted_lines.c). */

/* Joins the records among `count` bytes of whole lines. Returns how many bytes are whole records:
 * fewer than all if `more_follows` and a quoted field may go on beyond them. */
int64_t quoted_lines_join(char *bytes, int64_t count, bool more_follows);

/* Puts the line breaks back. */
void quoted_lines_restore(char *bytes, int64_t count);

/* How many line breaks were replaced in the text. */
int64_t quoted_lines_count(span text);
