/* Finds the column that holds an edge list's weights or lengths, and notes any doubt. */
#include "io/detect/detection.h"
#include "io/formats/formats.h"
#include "io/text/python_dictionary.h"

/* The sample's dictionary in that place, as NetworkX writes an edge's attributes, or else "". */
static span dictionary_at(const detection *found, int row, int column) {
    span text = sample_field(found->sample, row, column);
    return span_starts_with(text, "{") ? text : span_of("");
}

static bool column_has_key(const detection *found, int column, span key) {
    span value;
    for (int row = found->first_data; row < found->sample->count; row++) {
        if (python_find_item(dictionary_at(found, row, column), key, &value)) {
            return true;
        }
    }
    return false;
}

/* Only a dictionary's "weight" is read by default, so says which other numbers could be meant. */
static void note_unused_keys(const detection *found, int column) {
    reading *job = found->job;
    bool must_warn = !column_has_key(found, column, span_of("weight"));
    for (int row = found->first_data; row < found->sample->count; row++) {
        span items = dictionary_at(found, row, column);
        for (span key, value; python_next_item(&items, &key, &value);) {
            column_meaning meaning = header_meaning(key);
            excerpt name = span_excerpt(key);
            if (!span_is_number(value) || span_is(key, "weight") || meaning == MEANS_ATTRIBUTE) {
                continue;
            }
            if (meaning == MEANS_LENGTH) {
                job->table->lost_lengths = true;
                reading_note_length_fault(job, 0,
                                          "the edges' '%s' may hold the lengths; choose with "
                                          "--weights %s, or count hops with --weights none",
                                          name.text, name.text);
            }
            if (must_warn && !(meaning == MEANS_LENGTH && job->options.prefer_lengths)) {
                reading_warn(job, 0, "the edges' '%s' is left out; read it with --weights %s",
                             name.text, name.text);
                must_warn = false;
            }
        }
    }
}

static graph_status find_chosen_weight(const detection *found, edge_layout *edges, int third) {
    span choice = span_of(found->job->options.weights);
    edges->weight = column_find_chosen(found->names, found->width, choice);
    if (edges->weight == NO_COLUMN && column_has_key(found, third, choice)) {
        edges->weight = third;
        edges->weight_key = found->job->options.weights;
    }
    edges->weight_is_certain = true;
    edges->counts_lines = edges->weight == NO_COLUMN && span_is(choice, "count");
    if (edges->counts_lines) {
        return GRAPH_OK;
    }
    if (edges->weight == NO_COLUMN || edges->weight >= MAX_FIELDS || is_end(edges, edges->weight)) {
        return READ_FAIL(found->job,
                         "of its %d columns, '%s' is not one that could hold weights; give "
                         "--weights none, abs, count, a name from the header, or a number from 1",
                         found->width, span_excerpt(choice).text);
    }
    edges->weight_is_length = is_chosen_length(
        &found->job->options, edges->weight_key ? choice : column_name(found, edges->weight));
    return GRAPH_OK;
}

/* The next column after `column` that has numbers and that meaning, or NO_COLUMN. */
static int find_values(const detection *found, const edge_layout *edges, int column,
                       column_meaning meaning) {
    while (++column < found->width && column < MAX_FIELDS) {
        if (!is_end(edges, column) && header_meaning(column_name(found, column)) == meaning &&
            column_has_any(found, column, span_is_number)) {
            return column;
        }
    }
    return NO_COLUMN;
}

/* pandas calls a column that has no name 2, and R calls it V3 or X3. */
static bool is_unnamed(span name) {
    name.at += span_length(name) > 1 && span_has(span_of("VXvx"), *name.at);
    return span_length(name) == 0 || span_is_integer(name);
}

/* NetworkX writes a weight as "{'weight': 4}". */
static bool could_be_weight(span value) {
    return is_meant_as_number(value) || span_has(value, '{');
}

/* Without names the third column is the weight, unless a later one could be too. */
static graph_status find_unnamed_weight(const detection *found, edge_layout *edges, int third) {
    const konect_mark *konect = &found->sample->konect;
    /* In a blank-separated file, a third word is probably part of a name with a space in it. It is
     * taken as the weight, so that parsing refuses the line. */
    bool is_attribute = found->sample->separator != BLANKS && holds_text(found, third) &&
                        !column_has_any(found, third, could_be_weight);
    if (third >= found->width || konect->unweighted || is_attribute) {
        return GRAPH_OK;
    }
    edges->weight = third;
    edges->weight_is_certain = konect->present;
    note_unused_keys(found, third);
    for (int column = third + 1; column < found->width && !konect->present; column++) {
        if (holds_numbers(found, column) && !column_has_only(found, column, is_unix_time)) {
            return reading_note_ambiguous_column(
                found->job,
                "has no names for its columns, and %d or %d may be the weight; " CHOOSE_WEIGHTS,
                third + 1, column + 1);
        }
    }
    return GRAPH_OK;
}

/* Of several lengths, one that is called "length" or "distance" comes first. */
static int find_best_length(const detection *found, const edge_layout *edges) {
    int first = find_values(found, edges, NO_COLUMN, MEANS_LENGTH);
    for (int at = first; at != NO_COLUMN; at = find_values(found, edges, at, MEANS_LENGTH)) {
        if (header_says_length(column_name(found, at))) {
            return at;
        }
    }
    return first;
}

/* Takes a column of lengths as the values, unless a graph is wanted without `keep_distances`. */
static void find_length(const detection *found, edge_layout *edges) {
    const graph_read_options *options = &found->job->options;
    int length = find_best_length(found, edges);
    bool wanted =
        options->expect != GRAPH_EXPECT_GRAPH || options->keep_distances || options->prefer_lengths;
    /* For shortest paths, a value that is no number must be an error that names its line. */
    if (length != NO_COLUMN && wanted &&
        (options->prefer_lengths || column_has_only(found, length, span_is_number))) {
        edges->weight = length;
        edges->weight_is_length = edges->weight_is_certain = true;
    }
}

/* The only column of lengths, if its name leaves no doubt that paths should use it. */
static int find_plain_length(const detection *found, const edge_layout *edges) {
    int length = find_values(found, edges, NO_COLUMN, MEANS_LENGTH);
    bool is_plain = length != NO_COLUMN && header_says_length(column_name(found, length)) &&
                    find_values(found, edges, length, MEANS_LENGTH) == NO_COLUMN;
    return is_plain ? length : NO_COLUMN;
}

/* Shortest paths must not pass over a column that could be their lengths. A column of times could
 * be, unless it holds Unix times or the edges have other values. */
static void note_unused_lengths(const detection *found, const edge_layout *edges) {
    for (int column = 0; column < found->width && column < MAX_FIELDS; column++) {
        span name = column_name(found, column);
        bool could_be = header_meaning(name) == MEANS_LENGTH ||
                        (edges->weight == NO_COLUMN && header_ends_in_time(name) &&
                         column_has_any(found, column, span_is_number) &&
                         !column_has_only(found, column, is_unix_time));
        if (could_be && column != edges->weight && !is_end(edges, column)) {
            found->job->table->lost_lengths = true;
            reading_note_length_fault(found->job, 0, "column %d, '%s', " MAY_HOLD_LENGTHS,
                                      column + 1, span_excerpt(name).text);
        }
    }
}

static graph_status find_named_weight(const detection *found, edge_layout *edges, int third) {
    int named = column_meaning_find(found, MEANS_WEIGHT);
    if (named != NO_COLUMN && !is_end(edges, named)) {
        edges->weight = named;
        edges->weight_is_certain = true;
        return GRAPH_OK;
    }
    edges->weight = find_values(found, edges, NO_COLUMN, MEANS_AMOUNT);
    if (edges->weight != NO_COLUMN) {
        int rival = find_values(found, edges, edges->weight, MEANS_AMOUNT);
        return rival == NO_COLUMN
                   ? GRAPH_OK
                   : reading_note_ambiguous_column(
                         found->job, "'%s' or '%s' may be the weight; " CHOOSE_WEIGHTS,
                         span_excerpt(column_name(found, edges->weight)).text,
                         span_excerpt(column_name(found, rival)).text);
    }
    span name = column_name(found, third);
    column_meaning meaning = header_meaning(name);
    if (!column_has_any(found, third, span_is_number) || meaning == MEANS_LENGTH ||
        meaning == MEANS_ATTRIBUTE) {
        find_length(found, edges);
        return GRAPH_OK;
    }
    if (is_unnamed(name)) {
        return find_unnamed_weight(found, edges, third);
    }
    edges->weight = third;
    return meaning == MEANS_QUANTITY ? GRAPH_OK
                                     : reading_note_ambiguous_column(
                                           found->job,
                                           "column %d, '%s', may be a weight, a length or neither; "
                                           "choose with --weights %d or --weights none",
                                           third + 1, span_excerpt(name).text, third + 1);
}

graph_status detect_edge_weight(const detection *found, edge_layout *edges) {
    reading *job = found->job;
    int third = (edges->ends[0] > edges->ends[1] ? edges->ends[0] : edges->ends[1]) + 1;
    /* A dynamic KONECT file marks removals in this column, so it is read even without weights. */
    if (found->sample->konect.dynamic) {
        return reading_wants_weights(job, "count")
                   ? READ_FAIL(job, "its lines add and remove edges, so they cannot be counted; "
                                    "leave out --weights count")
                   : find_unnamed_weight(found, edges, third);
    }
    if (reading_wants_weights(job, "none")) {
        edges->weight = NO_COLUMN;
        return GRAPH_OK;
    }
    if (reading_chose_weights(job)) {
        return find_chosen_weight(found, edges, third);
    }
    if (edges->weight != NO_COLUMN) {
        return GRAPH_OK;
    }
    if (!found->layout->name_line) {
        return find_unnamed_weight(found, edges, third);
    }
    edges->weight = job->options.prefer_lengths ? find_plain_length(found, edges) : NO_COLUMN;
    if (edges->weight != NO_COLUMN) {
        edges->weight_is_length = edges->weight_is_certain = true;
        return GRAPH_OK;
    }
    TRY(find_named_weight(found, edges, third));
    note_unused_lengths(found, edges);
    span name = column_name(found, edges->weight);
    if (header_excludes_length(name)) {
        reading_note_length_fault(job, 0, "column %d, '%s', " HOLDS_STRENGTHS, edges->weight + 1,
                                  span_excerpt(name).text);
    }
    return GRAPH_OK;
}
