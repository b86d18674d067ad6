/* How an adjacency list is written, as its first lines show. */
#pragma once

#include "io/read/reading.h"

typedef struct adjacency_layout {
    char separator;
    bool has_colons;   /* after each line's first vertex, as in "1: 2 3" */
    bool is_multiline; /* NetworkX's form with a line for each neighbour, and its values in { } */
    bool has_header;
    bool is_from_networkx; /* so every vertex has a line of its own */
    graph_comments comments;
} adjacency_layout;

/* Whether a trimmed line is blank or a comment. */
bool adjacency_line_is_skipped(const adjacency_layout *layout, span line);

/* Splits "VERTEX: REST", and returns false if the line has no such colon. */
bool adjacency_split_at_colon(span line, span *vertex, span *rest);

/* Also takes NetworkX's opening comments off the text. */
MUST_USE graph_status adjacency_layout_detect(reading *job, adjacency_layout *layout);
