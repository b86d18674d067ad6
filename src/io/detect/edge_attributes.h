/* Chooses the weights among the named values of a graph's edges, by the words that edge lists use.
 * Unlike columns, attributes have no order that could show which one matters. */
#pragma once

#include "io/read/values.h"

enum {
    NO_GAP = -1
};

typedef struct edge_attribute {
    stored_value *values; /* of the first `count` edges; no more are stored after a bad one */
    int64_t count;
    value_notes notes;
    scanned_value fallback; /* for an edge that has no value */
    bool has_default;       /* the file gave that */
    bool has_numbers;
    int64_t first_gap; /* the first edge that had neither a value nor a default, or NO_GAP */
    int64_t bad_line;  /* of the first value that is not a finite number, or 0 */
    excerpt bad_value;
} edge_attribute;

typedef struct edge_attributes {
    dictionary names;
    edge_attribute *columns; /* for the first `count` names */
    int count;
} edge_attributes;

typedef struct weight_choice {
    int column; /* may be NO_COLUMN */
    bool is_length;
    bool counts_lines; /* in place of an attribute */
} weight_choice;

/* Also lists the table's columns, as the source, the target and the attributes, and notes what the
 * choice leaves in doubt. */
MUST_USE graph_status edge_attributes_choose(reading *job, const edge_attributes *all,
                                             int64_t edges, weight_choice *choice);
