/* Cells of delimited text, read and written. */
#ifndef GRAPH_SRC_IO_CELLS_H
#define GRAPH_SRC_IO_CELLS_H

#include "graph/memory.h"
#include "io/span.h"

enum {
    MAX_CELLS = 256, /* later cells of a row are counted, but cannot be used */
    BLANKS = ' '     /* as a separator: any run of spaces and tabs */
};

#define OPEN_QUOTE_FAULT                                                                           \
    "a quote is not closed on this line; close it, and remove any line break inside a cell"

typedef struct cell {
    span text;    /* without its quotes, or the blanks around it */
    bool escaped; /* has doubled quotes, which cell_unescape undoes */
} cell;

static inline cell plain_cell(span text) {
    return (cell){.text = text};
}

typedef struct cell_row {
    int count; /* up to the last cell that is not empty */
    bool open_quote;
    cell cells[MAX_CELLS];
} cell_row;

static inline bool is_comment_mark(char byte) {
    return byte == '#' || byte == '%';
}

/* Whether a line opens with a comment mark, other than that of a spreadsheet's error. */
bool is_comment_line(span line);

/* Goes through the cells of a line of any width. Starts as {line, separator}. */
typedef struct cell_cursor {
    span rest;
    char separator;
    bool open_quote;
    int index; /* of the next cell */
} cell_cursor;

/* False, with an empty cell, past the end of the line. */
bool cell_next(cell_cursor *cursor, cell *found);

void cells_split(span line, char separator, cell_row *row);

/* The first line, and the next ones too where a quoted cell goes on in them. */
span cells_first_record(span lines, char separator);

/* The text of a cell; empty if the row has no such cell. */
span cell_text(const cell_row *row, int index);

/* Points `*text` at a cell's true text: in place, or if it is escaped, in a copy in `owner`. */
MUST_USE graph_status cell_unescape(scope *owner, cell escaped, span *text);

/* The separator that splits most of the first lines of `lines`, or else BLANKS. */
char cells_find_separator(span lines);

/* Spells a name in at most twice its length and 3 bytes, quoted if need be. Beside commas, one that
 * a spreadsheet would run as a formula gets an apostrophe before it, which reading takes off again.
 * With BLANKS, any name that has a space is quoted. */
char *cell_spell(char *at, span name, char separator);

#endif
