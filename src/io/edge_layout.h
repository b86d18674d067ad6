/* Works out, from an edge list's first lines, how its rows are laid out. */
#ifndef GRAPH_SRC_IO_EDGE_LAYOUT_H
#define GRAPH_SRC_IO_EDGE_LAYOUT_H

#include "io/column_names.h"
#include "io/reading.h"

typedef struct edge_layout {
    char separator;
    int columns;
    int ends[2]; /* the columns of the source and the target */
    int weight;  /* may be NO_COLUMN */
    bool has_header;
    bool weight_is_certain; /* the caller, a header or the format says that it is one */
    bool named_ids;         /* the first edge has an id that is not an integer */
    bool names_surprise;    /* the first edge, or most of the first, have only integers */
    int64_t first_line;     /* of the first edge */
    int64_t marked_line;    /* a leading comment that may be an edge, or 0 */
} edge_layout;

/* Takes the comments, title and header off the text, and lists the table's columns. */
MUST_USE graph_status edge_layout_read(reading *job, edge_layout *layout);

/* Whether a line that opens with a comment mark would pass for an edge, as "#tag,#other" does. */
bool edge_layout_fits_comment(const edge_layout *layout, span line, const cell_row *row);

#endif
