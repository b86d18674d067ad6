/* Fields of delimited text, read and written. */
#ifndef GRAPH_SRC_IO_TEXT_FIELDS_H
#define GRAPH_SRC_IO_TEXT_FIELDS_H

#include "graph/runtime/memory.h"
#include "io/text/span.h"

enum {
    MAX_FIELDS = 256, /* later fields of a row are counted, but cannot be used */
    BLANKS = ' '      /* as a separator: any run of spaces and tabs */
};

/* Commas come after those that they may stand beside, in names and as decimal commas. */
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

/* Goes through the fields of a line of any width. Starts as {line, separator}. */
typedef struct field_cursor {
    span rest;
    char separator;
    bool open_quote;
    int index; /* of the next field */
} field_cursor;

/* False, with an empty field, past the end of the line. */
bool field_next(field_cursor *cursor, text_field *found);

void fields_split(span line, char separator, field_row *row);

/* The text of a field; empty if the row has no such field. */
span field_text(const field_row *row, int index);

/* Points `*text` at a field's true text: in place, or if it is escaped, in a copy in `owner`. */
MUST_USE graph_status field_unescape(scope *owner, text_field escaped, span *text);

/* Whether a spreadsheet would run a name as a formula, were it not for apostrophes before it. */
bool field_is_formula(span name, char separator);

/* Spells a name in at most twice its length and 3 bytes, quoted if need be. A formula gets an
 * apostrophe before it, which reading takes off again. With BLANKS, any name that has a space is
 * quoted. The separator '\n' is for a list of names, one on a line, which gets no apostrophes. */
char *format_field(char *at, span name, char separator);

#endif
