#include "io/detect/edge_attributes.h"

#include "io/detect/detection.h"
#include "io/detect/review.h"

#include <stdio.h>

enum {
    ENDS = 2 /* the columns before the attributes */
};

/* Gephi's colours, and the ids of Cytoscape and OpenStreetMap. */
static const char NEVER_WEIGHTS[] = "r g b suid osmid";

static span name_of(const edge_attributes *all, int column) {
    return dictionary_name(&all->names, column);
}

static graph_status find_chosen(reading *job, const edge_attributes *all, weight_choice *choice) {
    span wanted = span_of(job->options.weights);
    text_field names[ENDS + MAX_FIELDS] = {plain_field(span_of("")), plain_field(span_of(""))};
    char known[MESSAGE_BYTES / 4] = "";
    for (int column = 0; column < all->count; column++) {
        names[ENDS + column] = plain_field(name_of(all, column));
        size_t length = strlen(known);
        if (all->columns[column].has_numbers) {
            snprintf(known + length, sizeof known - length, ", %s",
                     span_excerpt(name_of(all, column)).text);
        }
    }
    int found = column_find_chosen(names, ENDS + all->count, wanted);
    choice->column = found < ENDS ? NO_COLUMN : found - ENDS;
    choice->counts_lines = found < ENDS && span_is(wanted, "count");
    if (found >= ENDS || choice->counts_lines) {
        return GRAPH_OK;
    }
    return READ_FAIL(job, "the edges have no attribute '%s'; give --weights one of: none, count%s",
                     span_excerpt(wanted).text, known);
}

/* An attribute whose name says little must have nothing but numbers to be considered. */
static bool could_mean(const edge_attributes *all, int column, column_meaning meaning) {
    const edge_attribute *values = &all->columns[column];
    bool is_vague = meaning == MEANS_QUANTITY || meaning == MEANS_UNKNOWN;
    return header_meaning(name_of(all, column)) == meaning &&
           (values->has_numbers || meaning == MEANS_WEIGHT) && !(is_vague && values->bad_line) &&
           !span_is_one_of(name_of(all, column), NEVER_WEIGHTS);
}

/* The next attribute after `column` that has that meaning, or NO_COLUMN. */
static int find_next(const edge_attributes *all, int column, column_meaning meaning) {
    while (++column < all->count) {
        if (could_mean(all, column, meaning)) {
            return column;
        }
    }
    return NO_COLUMN;
}

/* Takes the attribute that has this meaning, if any, and notes a second one as a question. */
static graph_status take_weight(reading *job, const edge_attributes *all, column_meaning meaning,
                                weight_choice *choice) {
    choice->column = find_next(all, NO_COLUMN, meaning);
    if (choice->column == NO_COLUMN) {
        return GRAPH_OK;
    }
    excerpt name = span_excerpt(name_of(all, choice->column));
    const value_notes *notes = &all->columns[choice->column].notes;
    int rival = find_next(all, choice->column, meaning);
    if (rival != NO_COLUMN) {
        return reading_note_ambiguous_column(job, "'%s' or '%s' may be the weight; " CHOOSE_WEIGHTS,
                                             name.text, span_excerpt(name_of(all, rival)).text);
    }
    if (meaning == MEANS_UNKNOWN ||
        (meaning != MEANS_WEIGHT && are_unix_times(notes->least, notes->most))) {
        return reading_note_ambiguous_column(
            job, "the edges' '%s' may be a weight, a length or neither; " CHOOSE_WEIGHTS,
            name.text);
    }
    return GRAPH_OK;
}

/* Of several lengths, one that is called "length" or "distance" comes first. */
static int find_length(const edge_attributes *all) {
    int first = find_next(all, NO_COLUMN, MEANS_LENGTH);
    for (int column = first; column != NO_COLUMN; column = find_next(all, column, MEANS_LENGTH)) {
        if (header_says_length(name_of(all, column))) {
            return column;
        }
    }
    return first;
}

/* Only shortest paths need lengths, so other callers pass over any that have a fault or a gap. */
static void take_length(const reading *job, const edge_attributes *all, int length, int64_t edges,
                        weight_choice *choice) {
    const graph_read_options *options = &job->options;
    const edge_attribute *values = &all->columns[length];
    bool is_whole = !values->bad_line && values->first_gap == NO_GAP &&
                    (values->count == edges || values->has_default);
    bool is_wanted = options->expect != GRAPH_EXPECT_GRAPH || options->keep_distances;
    if (options->prefer_lengths || (is_wanted && is_whole)) {
        *choice = (weight_choice){.column = length, .is_length = true};
    }
}

static graph_status guess(reading *job, const edge_attributes *all, int64_t edges,
                          weight_choice *choice) {
    int length = find_length(all);
    if (!job->options.prefer_lengths || length == NO_COLUMN ||
        !header_says_length(name_of(all, length))) {
        TRY(take_weight(job, all, MEANS_WEIGHT, choice));
        TRY(choice->column == NO_COLUMN ? take_weight(job, all, MEANS_AMOUNT, choice) : GRAPH_OK);
    }
    if (choice->column != NO_COLUMN) {
        return GRAPH_OK;
    }
    if (length != NO_COLUMN) {
        take_length(job, all, length, edges, choice);
        return GRAPH_OK;
    }
    TRY(take_weight(job, all, MEANS_QUANTITY, choice));
    return choice->column == NO_COLUMN ? take_weight(job, all, MEANS_UNKNOWN, choice) : GRAPH_OK;
}

/* Shortest paths must not pass over an attribute that could be their lengths. */
static void note_unused_lengths(reading *job, const edge_attributes *all, int used) {
    for (int column = 0; column < all->count; column++) {
        span name = name_of(all, column);
        const edge_attribute *values = &all->columns[column];
        bool is_duration = used == NO_COLUMN && header_ends_in_time(name) && values->has_numbers &&
                           !are_unix_times(values->notes.least, values->notes.most);
        if (column != used && (header_meaning(name) == MEANS_LENGTH || is_duration)) {
            job->table->lost_lengths = true;
            reading_note_length_fault(job, 0, "the edges' '%s' " MAY_HOLD_LENGTHS,
                                      span_excerpt(name).text);
        }
    }
}

graph_status edge_attributes_choose(reading *job, const edge_attributes *all, int64_t edges,
                                    weight_choice *choice) {
    *choice = (weight_choice){.column = NO_COLUMN};
    if (reading_chose_weights(job)) {
        TRY(find_chosen(job, all, choice));
        if (choice->column != NO_COLUMN &&
            is_chosen_length(&job->options, name_of(all, choice->column))) {
            take_length(job, all, choice->column, edges, choice);
        }
    } else if (!reading_wants_weights(job, "none")) {
        TRY(guess(job, all, edges, choice));
        note_unused_lengths(job, all, choice->column);
        if (choice->column != NO_COLUMN && header_excludes_length(name_of(all, choice->column))) {
            reading_note_length_fault(job, 0, "the edges' '%s' " HOLDS_STRENGTHS,
                                      span_excerpt(name_of(all, choice->column)).text);
        }
    }
    TRY(reading_add_column(job, plain_field(span_of("source")), GRAPH_COLUMN_SOURCE));
    TRY(reading_add_column(job, plain_field(span_of("target")), GRAPH_COLUMN_TARGET));
    for (int column = 0; column < all->count; column++) {
        TRY(reading_add_column(job, plain_field(name_of(all, column)),
                               column == choice->column ? GRAPH_COLUMN_WEIGHT
                                                        : GRAPH_COLUMN_UNUSED));
    }
    return GRAPH_OK;
}
