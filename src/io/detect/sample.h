/* The first rows of a delimited text, from which its layout is worked out. */
#pragma once

#include "io/text/fields.h"
#include "io/text/text.h"

#include <graph/table.h>

enum {
    SAMPLE_ROWS = 64,
    NO_ROW = -1
};

typedef struct sampled_row {
    span text;
    int64_t line;
    field_row fields;
} sampled_row;

/* How KONECT's first line, "% sym|asym|bip KIND", describes the file. */
typedef struct konect_mark {
    bool present;
    bool undirected;
    bool bipartite;
    bool unweighted;
    bool dynamic; /* the third column is +1 where an edge is added, and -1 where it is removed */
} konect_mark;

/* The spans in a sample are valid only until the text reader moves on. */
typedef struct text_sample {
    char separator;
    int width; /* the commonest number of fields; in a tie, that of the later row */
    int count;
    sampled_row rows[SAMPLE_ROWS]; /* neither empty nor comments */
    span comment;                  /* the last one above the rows, without its mark */
    int64_t comment_line;
    bool marks_start_names; /* names such as "#tag" occur where no comment can begin */
    konect_mark konect;
    graph_direction direction; /* as KONECT's first line or SNAP's first comment declares it */
} text_sample;

/* The first of tab, semicolon, comma and bar that splits most of the lines, or else BLANKS. */
char detect_separator(const span *lines, int count);

/* Samples the unread text, which stays unread. */
MUST_USE graph_status sample_read(text_reader *text, graph_comments comments, text_sample **out);

/* Takes the first `rows`, which are a title and a header, off the text. */
MUST_USE graph_status sample_skip(text_reader *text, const text_sample *sample, int rows);

static inline span sample_field(const text_sample *sample, int row, int column) {
    return field_text(&sample->rows[row].fields, column);
}

static inline field_cursor sample_cursor(const text_sample *sample, int row) {
    return (field_cursor){.rest = sample->rows[row].text, .separator = sample->separator};
}

/* Whether the text starts with # or %, other than as a spreadsheet's error does. */
bool has_comment_mark(span text);

/* Whether a name directly follows the text's comment mark, as in "#tag" but not "# note". */
bool is_marked_name(span text);
