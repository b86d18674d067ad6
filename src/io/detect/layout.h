/* All guessing about delimited text is in this folder. It gives a reader one description of the
 * file, and the reader only parses.
 *
 * The description is worked out from the first rows, in this order: the separator and the comments
 * (sample.c), which columns hold numbers and which row is the header (header.c), whether it is an
 * edge list or a feature table (kind.c), and each column's role (edge_columns.c, feature_columns.c
 * and label_columns.c). What only the whole file can show is settled after it is parsed (review.h
 * and spellings.h). An option of the caller's always decides. Where there is none and two readings
 * are likely, the file is refused with the name of that option. */
#pragma once

#include "io/detect/sample.h"
#include "io/detect/vocabulary.h"
#include "io/read/reading.h"

enum {
    NO_COLUMN = -1
};

typedef enum text_kind {
    TEXT_UNKNOWN,
    TEXT_EDGES,
    TEXT_FEATURES
} text_kind;

typedef enum decimal_mark {
    DECIMAL_PLAIN,  /* a point, and nothing marks thousands */
    DECIMAL_EITHER, /* where commas may be decimal: whichever mark all the values use */
    DECIMAL_POINT,  /* by the caller's choice; the other mark may then group thousands */
    DECIMAL_COMMA
} decimal_mark;

typedef struct edge_layout {
    int ends[2];            /* the columns of the source and the target */
    int weight;             /* may be NO_COLUMN */
    const char *weight_key; /* the caller's choice within NetworkX's dictionaries, or NULL */
    bool weight_is_certain;
    bool weight_is_length;
    bool counts_lines;     /* in place of a column of weights */
    bool ends_are_certain; /* the caller chose them, so their ids are taken as they stand */
    bool integer_ids;      /* most of the first edges join two integers */
    pair_meaning sides;
    int64_t ambiguous_line; /* the line of a first row that may be a header, or 0 */
} edge_layout;

typedef struct feature_layout {
    int count;
    int id_column; /* each of these three may be NO_COLUMN */
    int label_column;
    int empty_label_column; /* left out, so it must be empty in every row */
    bool id_is_guess;       /* if a value repeats, the id column does not hold ids after all */
    bool id_may_be_labels;  /* a guessed id column with repeats holds the labels */
    bool word_vectors;      /* an id is whatever stands before the numbers, quotes and spaces too */
} feature_layout;

typedef struct text_layout {
    text_kind kind;
    char separator;
    decimal_mark decimal;
    graph_comments comments;
    bool marks_start_names; /* a line such as "#tag,#other" is data if it fits */
    int columns;
    bool *holds_numbers; /* for each column */
    int64_t name_line;   /* of the header or the comment that names the columns, or 0 */
    span header;         /* a copy, since joined files repeat it; empty if there is none */
    konect_mark konect;
    graph_direction direction; /* as a comment above the data, or a column, declares it */
    edge_layout edges;
    feature_layout features;
} text_layout;

/* Sets the job's `layout`, lists the table's columns, and takes the title and the header off the
 * text. With TEXT_UNKNOWN it chooses the kind too. A second call changes nothing. */
MUST_USE graph_status detect_layout(reading *job, text_kind kind);

typedef enum line_kind {
    LINE_DATA,
    LINE_SKIPPED,  /* a comment, or the header again */
    LINE_AMBIGUOUS /* an edge between names, or else a comment */
} line_kind;

/* Tells data from comments and repeated headers. It is safe to call from any thread. */
line_kind layout_line_kind(const text_layout *layout, span line);
