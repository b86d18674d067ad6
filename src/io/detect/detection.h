/* The state and the functions that the steps of detect_layout share. */
#pragma once

#include "io/detect/layout.h"

#define CHOOSE_WEIGHTS "choose with --weights COLUMN or --weights none"
#define MAY_HOLD_LENGTHS                                                                           \
    "may hold the lengths; choose with --weights COLUMN, or count hops with --weights none"
#define HOLDS_STRENGTHS                                                                            \
    "is larger for closer ties, unlike a length; count hops with --weights none, or to use it "    \
    "anyway, name it with --weights"

typedef struct column_votes {
    int numbers;
    int words;
} column_votes;

typedef struct detection {
    reading *job;
    const text_sample *sample;
    text_layout *layout;
    int width;
    column_votes *votes;      /* for each column, over the sample's data */
    text_field *names;        /* for each column; empty where it has none */
    int header;               /* a row of the sample, or NO_ROW */
    int first_data;           /* a row of the sample, or the count of them */
    int first_filled;         /* the first column that is not empty */
    int start;                /* the first column that is neither empty nor an index of the rows */
    bool lacks_first_name;    /* the header is one name short, as R writes it */
    bool may_be_numbered;     /* the first row, such as "0,1,2", could be a header or data */
    bool declares_last_label; /* scikit-learn's line "ROWS,FEATURES,CLASS,..." opens the file */
} detection;

/* The steps, in order. */
MUST_USE graph_status detect_header(detection *found);
MUST_USE graph_status detect_kind(detection *found);
MUST_USE graph_status detect_edge_columns(detection *found);
MUST_USE graph_status detect_feature_columns(detection *found);

/* Finds the column of an edge list's weights or lengths, once its ends are known. */
MUST_USE graph_status detect_edge_weight(const detection *found, edge_layout *edges);

/* Makes features of the latitude and the longitude, if the options or their names show them, and
 * says in `chosen` whether it did. Columns whose role is GRAPH_COLUMN_UNUSED are passed over. */
MUST_USE graph_status detect_place_columns(const detection *found, graph_column_role *roles,
                                           bool *chosen);

/* Whether the column that --weights chose is marked as distances, which it is for shortest paths,
 * and where it is copied to another file under a name that can mean nothing else. */
static inline bool is_chosen_length(const graph_read_options *options, span name) {
    return options->prefer_lengths ? header_meaning(name) == MEANS_LENGTH
                                   : options->keep_distances && header_excludes_strength(name);
}

static inline bool is_end(const edge_layout *edges, int column) {
    return column == edges->ends[0] || column == edges->ends[1];
}

static inline span column_name(const detection *found, int column) {
    return column >= 0 && column < found->width ? found->names[column].text : span_of("");
}

static inline bool holds_numbers(const detection *found, int column) {
    return column < found->width && found->votes[column].numbers > 0 &&
           found->votes[column].numbers >= found->votes[column].words;
}

static inline bool holds_text(const detection *found, int column) {
    return column < found->width && found->votes[column].words > found->votes[column].numbers;
}

/* Whether the text is a number, or is meant as one, as "$5" and "12%" are. Those get an error when
 * they are parsed, and never pass for names. */
bool is_meant_as_number(span text);

/* Counts each column's numbers and words, from a row of the sample on. */
MUST_USE graph_status columns_vote(detection *found, int first_row);

/* Whether `test` holds for a column's value in any, or in all, of the sample's data rows. */
bool column_has_any(const detection *found, int column, bool (*test)(span value));
bool column_has_only(const detection *found, int column, bool (*test)(span value));

static inline bool is_filled(span value) {
    return span_length(value) > 0;
}

bool is_fraction(span value);
bool is_unix_time(span value);

/* Counts the sample's data rows whose value in `column` also occurs in an earlier row, either in
 * that column or in `other`. */
int column_repeats(const detection *found, int column, int other);

/* The first column whose name has that meaning, or NO_COLUMN. */
int column_meaning_find(const detection *found, column_meaning meaning);

/* Finds the two columns whose names suggest an edge's ends, and says how their ids relate. */
pair_meaning columns_find_pair(const text_field *names, int count, int *ends);

/* Finds the column that an option gives by its name, by its number from 1 or as "last". */
int column_find_chosen(const text_field *names, int count, span choice);
