/* Cells of delimited text, read and written. */
#ifndef GRAPH_SRC_IO_TEXT_CELLS_H
#define GRAPH_SRC_IO_TEXT_CELLS_H

#include "graph/runtime/memory.h"
#include "io/text/span.h"

enum {
    MAX_CELLS = 256, /* later cells of a row are counted, but cannot be used */
    BLANKS = ' '     /* as a separator: any run of spaces and tabs */
};

/* Commas come after those that they may stand beside, in names and as decimal commas. */
#define CELL_SEPARATORS "\t;,|"

#define OPEN_QUOTE_FAULT "a quote opens a cell on this line and is not closed; close it"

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

/* The text of a cell; empty if the row has no such cell. */
span cell_text(const cell_row *row, int index);

/* Points `*text` at a cell's true text: in place, or if it is escaped, in a copy in `owner`. */
MUST_USE graph_status cell_unescape(scope *owner, cell escaped, span *text);

/* Whether a spreadsheet would run a name as a formula, were it not for apostrophes before it. */
bool cell_is_formula(span name, char separator);

/* Spells a name in at most twice its length and 3 bytes, quoted if need be. A formula gets an
 * apostrophe before it, which reading takes off again. With BLANKS, any name that has a space is
 * quoted. The separator '\n' is for a list of names, one on a line, which gets no apostrophes. */
char *cell_spell(char *at, span name, char separator);

#endif
