/* The first rows of a delimited text, from which its layout is worked out. */
#ifndef GRAPH_SRC_IO_ROW_SAMPLE_H
#define GRAPH_SRC_IO_ROW_SAMPLE_H

#include "io/cells.h"
#include "io/text.h"

enum {
    SAMPLE_ROWS = 64,
    MAX_TITLE_ROWS = 20,
    NO_ROW = -1,
    COMMENT_BYTES = 1 << 16
};

typedef struct sampled_row {
    span text; /* lasts until the reader moves on */
    int64_t line;
    cell_row cells;
} sampled_row;

/* How KONECT's "% sym|asym|bip KIND" describes the file. */
typedef struct konect_mark {
    bool present;
    bool bipartite;
    bool unweighted;
} konect_mark;

typedef struct row_sample {
    char separator;
    int width; /* the commonest number of cells; in a tie, that of the later row */
    int count;
    sampled_row rows[SAMPLE_ROWS]; /* neither empty nor comments */
    char comment[COMMENT_BYTES];   /* the last leading one, in which SNAP and NumPy name columns */
    int64_t comment_line;
    int64_t joined_line; /* where the first row begins, if it had line breaks; else 0 */
    cell_row comment_names;
    konect_mark konect;
} row_sample;

/* Takes the leading comments off the text, and shows the rows after them. A second call for the
 * same `*sample`, which starts as NULL, changes nothing. */
MUST_USE graph_status row_sample_take(text_reader *text, row_sample **sample);

/* Takes the first `rows`, which are a title and a header, off the text. Fails for a line break in a
 * cell, unless that is in the first row, and the row is among them. */
MUST_USE graph_status row_sample_skip(text_reader *text, const row_sample *seen, int rows);

#endif
