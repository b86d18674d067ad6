/* Finds an edge list's two columns of ids, and its direction. */
#include "io/detect/detection.h"
#include "io/formats/formats.h"

#include <string.h>

/* Finds the columns of a list such as "user,movie,rating", and gives their number. */
static graph_status find_listed(const detection *found, const char *option, const char *list,
                                int most, int *columns, int *count) {
    field_row choices;
    fields_split(span_of(list), ',', &choices);
    *count = choices.count;
    if (choices.count < 2 || choices.count > most) {
        return READ_FAIL(found->job, "%s needs two columns%s with a comma between them", option,
                         most > 2 ? " or three," : "");
    }
    for (int index = 0; index < choices.count; index++) {
        span choice = field_text(&choices, index);
        columns[index] = column_find_chosen(found->names, found->width, choice);
        if (columns[index] == NO_COLUMN || columns[index] >= MAX_FIELDS ||
            (index > 0 && (columns[index] == columns[0] || columns[index] == columns[index - 1]))) {
            return READ_FAIL(found->job,
                             "'%s' is not another of its %d columns; give %s names from the "
                             "header, or numbers from 1",
                             span_excerpt(choice).text, found->width, option);
        }
    }
    return GRAPH_OK;
}

static graph_status find_chosen_ends(const detection *found, edge_layout *edges) {
    const graph_read_options *options = &found->job->options;
    if (options->ends && options->triplets) {
        return READ_FAIL(found->job, "--ends and --triplets say different things; give one");
    }
    int columns[3] = {NO_COLUMN, NO_COLUMN, NO_COLUMN};
    int count = 0;
    TRY(options->ends ? find_listed(found, "--ends", options->ends, 2, columns, &count)
                      : find_listed(found, "--triplets", options->triplets, 3, columns, &count));
    memcpy(edges->ends, columns, sizeof edges->ends);
    edges->weight = columns[2];
    edges->weight_is_certain = count == 3;
    edges->ends_are_certain = true;
    edges->sides = options->ends ? PAIR_SOURCE_TARGET : PAIR_DECLARED_SETS;
    return GRAPH_OK;
}

/* Whether any value of a column, in the sample, is also in another column. */
static bool shares_values(const detection *found, int column, int other) {
    const text_sample *sample = found->sample;
    for (int row = found->first_data; row < sample->count; row++) {
        for (int peer = found->first_data; peer < sample->count; peer++) {
            if (span_equal(sample_field(sample, row, column), sample_field(sample, peer, other))) {
                return true;
            }
        }
    }
    return false;
}

/* Cytoscape's SIF and the triples of a knowledge graph have the kind of edge between its ends. */
static bool has_relation_between_ends(const detection *found) {
    int first = found->start;
    if (!holds_text(found, first + 1) || first + 2 >= found->width ||
        shares_values(found, first + 1, first)) {
        return false;
    }
    return span_ends_with(source_inner_name(&found->job->source), ".sif") ||
           (holds_text(found, first) && shares_values(found, first + 2, first));
}

static graph_status find_ends(const detection *found, edge_layout *edges) {
    reading *job = found->job;
    if (job->options.ends || job->options.triplets) {
        return find_chosen_ends(found, edges);
    }
    edges->sides = columns_find_pair(found->names, found->width, edges->ends);
    for (int end = 0; end < 2 && edges->sides == PAIR_NONE; end++) {
        edges->ends[end] = found->start + end;
        if (header_meaning(column_name(found, edges->ends[end])) == MEANS_WEIGHT) {
            return TEXT_FAIL(&job->text, found->layout->name_line,
                             "the header does not show which two columns are the vertices; name "
                             "them with --ends SOURCE,TARGET");
        }
    }
    if (edges->sides == PAIR_NONE && has_relation_between_ends(found)) {
        int first = found->start + 1;
        return READ_FAIL(job,
                         "column %d may be the kind of edge, between its two ends; choose with "
                         "--ends %d,%d or --ends %d,%d",
                         first + 1, first, first + 2, first, first + 1);
    }
    if (found->sample->konect.present) {
        edges->sides = found->sample->konect.bipartite ? PAIR_DECLARED_SETS : PAIR_SOURCE_TARGET;
    }
    return GRAPH_OK;
}

/* A code, such as P53 or a single letter, is an id and not a column's name. */
static bool is_code(span name) {
    bool has_digit = false;
    for (const char *at = name.at; at < name.end; at++) {
        has_digit = has_digit || is_digit(*at);
    }
    return has_digit || span_length(name) == 1;
}

/* A first row with no number in it may be a header whose words we do not know. */
static bool could_be_header(const detection *found, const edge_layout *edges) {
    const field_row *first = &found->sample->rows[0].fields;
    for (int column = 0; column < first->count; column++) {
        if (span_is_number(field_text(first, column)) ||
            span_starts_with(field_text(first, column), "{")) {
            return false;
        }
    }
    bool among_codes = column_has_only(found, edges->ends[0], is_code) &&
                       span_length(header_shared_stem(field_text(first, edges->ends[0]),
                                                      field_text(first, edges->ends[1]))) == 0;
    return !among_codes && !has_comment_mark(found->sample->rows[0].text);
}

static void inspect_ids(const detection *found, edge_layout *edges) {
    const text_sample *sample = found->sample;
    const graph_read_options *options = &found->job->options;
    int votes = 0;
    for (int row = found->first_data; row < sample->count; row++) {
        int64_t whole = 0;
        bool integers = span_to_whole(sample_field(sample, row, edges->ends[0]), &whole) &&
                        span_to_whole(sample_field(sample, row, edges->ends[1]), &whole);
        votes += integers ? 1 : -1;
    }
    edges->integer_ids = sample->count > found->first_data && votes >= 0;
    if (options->header == GRAPH_HEADER_AUTO && !options->like && !found->layout->name_line &&
        found->first_data == 0 && sample->count > 0 && could_be_header(found, edges)) {
        edges->ambiguous_line = sample->rows[0].line;
    }
}

/* Without a header, keeps the names from a comment only if they name the two ends, and skips top
 * rows only if they are a title above numeric ids, or Matrix Market's size line. */
static graph_status settle_top_rows(detection *found) {
    const text_sample *sample = found->sample;
    int ends[2];
    int named = found->width;
    if (found->header != NO_ROW) {
        return GRAPH_OK;
    }
    if (sample->count > 0 && matrix_market_recognise(&found->job->source)) {
        found->first_data = 1;
    } else if (!holds_numbers(found, found->start) || !holds_numbers(found, found->start + 1)) {
        found->first_data = 0;
    }
    if (found->first_data < sample->count && sample->rows[found->first_data].fields.count > 1) {
        found->width = sample->rows[found->first_data].fields.count;
    }
    TRY(columns_vote(found, found->first_data));
    if (columns_find_pair(found->names, named, ends) != PAIR_NONE && named == found->width) {
        return GRAPH_OK;
    }
    found->layout->name_line = 0;
    TRY(NEW_HOST(found->job->scratch, &found->names, found->width));
    for (int column = 0; column < found->width; column++) {
        found->names[column] = plain_field(span_of(""));
    }
    return GRAPH_OK;
}

static bool says_directed(span value) {
    return span_is(value, "directed");
}

static bool says_undirected(span value) {
    return span_is(value, "undirected");
}

/* Gephi's tables of edges give the direction in a column "Type". */
static void find_direction(const detection *found) {
    int column = column_find_chosen(found->names, found->width, span_of("type"));
    if (column == NO_COLUMN || !holds_text(found, column)) {
        return;
    }
    if (column_has_only(found, column, says_directed)) {
        found->layout->direction = GRAPH_AS_LISTED;
    } else if (column_has_only(found, column, says_undirected)) {
        found->layout->direction = GRAPH_UNDIRECTED;
    }
}

graph_status detect_edge_columns(detection *found) {
    edge_layout *edges = &found->layout->edges;
    edges->weight = NO_COLUMN;
    TRY(settle_top_rows(found));
    TRY(find_ends(found, edges));
    TRY(detect_edge_weight(found, edges));
    inspect_ids(found, edges);
    find_direction(found);
    for (int column = 0; column < found->width && column < MAX_FIELDS; column++) {
        graph_column_role role =
            column == edges->weight ? GRAPH_COLUMN_WEIGHT : GRAPH_COLUMN_UNUSED;
        if (is_end(edges, column)) {
            role = column == edges->ends[0] ? GRAPH_COLUMN_SOURCE : GRAPH_COLUMN_TARGET;
        }
        TRY(reading_add_column(found->job, found->names[column], role));
    }
    return GRAPH_OK;
}
