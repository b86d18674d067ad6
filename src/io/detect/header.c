/* Finds the header. A column holds numbers or text, by a vote of the sample's lower half. A row is
 * the header if it names a pair of ids, or has words where the numbers belong, or only numbers the
 * columns. A row whose names occur again below it is data. Rows above the header are a title. */
#include "io/detect/detection.h"

enum {
    MAX_TITLE_ROWS = 20, /* above a header that is known only by its names */
    SHORT_NUMBERING = 4, /* fewer numbers often rise by chance */
    LONG_NUMBERING = 16, /* so many numbers in sequence are no row of data */
    FIRST_YEAR = 1900,
    LAST_YEAR = 2100
};

/* Whether a row's name in either of two `columns` recurs in them further down. A copy of the whole
 * row does not count, since concatenated files repeat their header. */
static bool names_recur(const text_sample *sample, int row, const int *columns) {
    for (int below = row + 1; below < sample->count; below++) {
        if (span_equal(span_trim(sample->rows[below].text), span_trim(sample->rows[row].text))) {
            continue;
        }
        for (int pair = 0; pair < 4; pair++) {
            span name = sample_field(sample, row, columns[pair / 2]);
            if (!is_missing_mark(name) && !span_is_number(name) &&
                span_equal(name, sample_field(sample, below, columns[pair % 2]))) {
                return true;
            }
        }
    }
    return false;
}

static bool has_same_shape(const field_row *row, const field_row *other) {
    for (int index = 0; index < row->count; index++) {
        if (span_length(field_text(row, index)) == 0 ||
            span_is_number(field_text(row, index)) != span_is_number(field_text(other, index))) {
            return false;
        }
    }
    return row->count == other->count;
}

/* Whether ids such as "v3" follow a row such as "v1,v2", which is then an edge and no header. */
static bool stem_recurs(const text_sample *sample, int row, const int *ends) {
    span stem =
        header_shared_stem(sample_field(sample, row, ends[0]), sample_field(sample, row, ends[1]));
    for (int below = row + 1; below < sample->count && span_length(stem) > 0; below++) {
        span id = sample_field(sample, below, ends[0]);
        if (span_length(id) > span_length(stem) && is_digit(id.at[span_length(stem)]) &&
            span_equal((span){id.at, id.at + span_length(stem)}, stem) &&
            !span_equal(id, sample_field(sample, row, ends[0]))) {
            return true;
        }
    }
    return false;
}

static bool names_pair(const text_sample *sample, int row) {
    const field_row *fields = &sample->rows[row].fields;
    int ends[2];
    pair_meaning pair = columns_find_pair(fields->fields, fields->count, ends);
    if (pair == PAIR_NONE) {
        return false;
    }
    /* "source" marks a header even if it recurs, since a flow network may have such a vertex. Other
     * names, such as "from" and "to", must pass the tests below. */
    if (pair == PAIR_SOURCE_TARGET && span_is(field_text(fields, ends[0]), "source")) {
        return true;
    }
    for (int column = ends[0] + 2; column < fields->count && pair != PAIR_SOURCE_TARGET; column++) {
        if (span_is_number(field_text(fields, column))) {
            return false;
        }
    }
    return !names_recur(sample, row, ends) && !stem_recurs(sample, row, ends) &&
           (pair != PAIR_NUMBERED || row + 1 < sample->count || fields->count > 2);
}

/* Finds a header that names a pair of ids. If a row above it is shaped like an edge, then "from to"
 * is itself an edge between two words, and there is no header. */
static int find_pair_header(const text_sample *sample) {
    for (int row = 0; row < sample->count && row <= MAX_TITLE_ROWS; row++) {
        if (!names_pair(sample, row)) {
            continue;
        }
        const field_row *edge = &sample->rows[row + 1 < sample->count ? row + 1 : row].fields;
        bool set_apart = row == 1 && sample->rows[1].line > sample->rows[0].line + 1;
        for (int above = 0; above < row && !set_apart; above++) {
            if (has_same_shape(&sample->rows[above].fields, edge)) {
                return NO_ROW;
            }
        }
        return row;
    }
    return NO_ROW;
}

/* Counts a row's numbers and words, in only those columns that hold numbers. */
static column_votes vote_of_row(const detection *found, int row) {
    field_cursor cursor = sample_cursor(found->sample, row);
    column_votes votes = {0};
    for (text_field field; cursor.index < found->width && field_next(&cursor, &field);) {
        bool unnamed_index = cursor.index == 1 && span_length(field.text) == 0;
        if (holds_numbers(found, cursor.index - 1) && !unnamed_index) {
            bool number = is_meant_as_number(field.text) || is_missing_mark(field.text);
            votes.numbers += number;
            votes.words += !number;
        }
    }
    return votes;
}

/* A word vector whose word has spaces in it, such as ". . .", is wider than the others. */
static bool is_vector_of_phrase(const detection *found, int row) {
    int count = found->sample->rows[row].fields.count;
    field_cursor cursor = sample_cursor(found->sample, row);
    bool fits = cursor.separator == BLANKS && found->width > 2 && count > found->width;
    for (text_field field; fits && field_next(&cursor, &field);) {
        fits = cursor.index <= count - found->width + 1 || span_is_number(field.text);
    }
    return fits;
}

/* Whether a row is word2vec's first line, which gives the numbers of rows and features. */
static bool is_shape(const detection *found, const field_row *fields) {
    int64_t features = 0;
    return fields->count == 2 && span_to_count(field_text(fields, 1), &features) &&
           features == found->width - 1 && !holds_numbers(found, 0);
}

/* A row with one bad value is data, which will be refused with its line. */
static bool is_data(const detection *found, int row) {
    const field_row *fields = &found->sample->rows[row].fields;
    column_votes votes = vote_of_row(found, row);
    if (fields->count == found->width) {
        bool could_be_ends = holds_numbers(found, 0) == holds_numbers(found, 1);
        return (votes.numbers >= votes.words && votes.numbers > 0) ||
               (could_be_ends && names_recur(found->sample, row, (const int[]){0, 1}));
    }
    return is_vector_of_phrase(found, row) ||
           (votes.words == 0 && votes.numbers > 0 && !is_shape(found, fields) &&
            (fields->count > 1 || span_is_number(field_text(fields, 0))));
}

/* Chooses the header among the rows above the data: the first that is as wide as the data, or else
 * the last, if it is wider or lacks only a name for the ids, as R's does. */
static int choose_among_words(const detection *found, int first_data) {
    const text_sample *sample = found->sample;
    for (int row = 0; row < first_data; row++) {
        if (sample->rows[row].fields.count == found->width) {
            return row;
        }
    }
    int last = first_data - 1;
    int count = last >= 0 && !is_shape(found, &sample->rows[last].fields)
                    ? sample->rows[last].fields.count
                    : 0;
    bool lacks_one = count == found->width - 1 && (count > 1 || *sample->rows[0].text.at == '"');
    return last >= 0 && (lacks_one || (count > found->width && sample->separator != BLANKS))
               ? last
               : NO_ROW;
}

/* The run of rising whole numbers that a row has after at most one other field. */
typedef struct numbering {
    int first_column;
    int length;
    int64_t first;
    bool has_gaps;
    bool is_broken; /* another number follows */
} numbering;

static numbering find_numbering(const detection *found, int row) {
    field_cursor cursor = sample_cursor(found->sample, row);
    numbering run = {.first_column = !span_is_integer(sample_field(found->sample, row, 0))};
    int64_t last = 0;
    for (text_field field; field_next(&cursor, &field) && !run.is_broken;) {
        int64_t number = 0;
        if (cursor.index - 1 == run.first_column + run.length &&
            span_to_count(field.text, &number)) {
            run.first = run.length == 0 ? number : run.first;
            run.has_gaps = run.has_gaps || (run.length > 0 && number - 1 != last);
            run.is_broken = run.length > 0 && number <= last;
            run.length++;
            last = number;
        } else {
            run.is_broken = cursor.index > run.first_column && span_is_number(field.text);
        }
    }
    return run;
}

/* Whether the values below are plainly of another sort than a numbering: names, or all reals. */
static bool differs_below(const detection *found, int row, numbering run) {
    const text_sample *sample = found->sample;
    bool differs = row + 1 < sample->count;
    for (int column = run.first_column; column < run.first_column + 2 && differs; column++) {
        for (int below = row + 1; below < sample->count && differs; below++) {
            differs = !span_is_integer(sample_field(sample, below, column));
        }
    }
    return differs;
}

/* Whether a row of numbers also names the ids or labels, as "id,2019,2020" and "1,2,label" do. */
static bool names_ids_or_labels(const detection *found, int row) {
    const text_sample *sample = found->sample;
    const field_row *fields = &sample->rows[row].fields;
    span first = field_text(fields, 0);
    int last = fields->count - 1;
    bool names_ids = (header_means_id(first) || header_ends_in_id(first)) &&
                     !holds_text(found, 1) && (span_length(first) > 0 || holds_text(found, 0));
    bool names_labels = last > 1 && header_means_label(field_text(fields, last)) &&
                        (holds_numbers(found, last) || find_numbering(found, row).length == last);
    return (names_ids && !names_recur(sample, row, (const int[]){0, 0})) ||
           (names_labels && !names_recur(sample, row, (const int[]){last, last}));
}

/* Whether a row of rising whole numbers names the columns, as with pandas' "0,1,2", years,
 * wavelengths or a pivot table. Sets `may_be_numbered` if the row could equally be data. */
static bool is_header_of_numbers(detection *found, int row) {
    const text_sample *sample = found->sample;
    numbering run = find_numbering(found, row);
    bool is_indexed = span_length(sample_field(sample, row, 0)) == 0;
    if (is_indexed && !holds_numbers(found, 0) && !holds_text(found, 0)) {
        return false;
    }
    if (names_ids_or_labels(found, row)) {
        return true;
    }
    if (run.is_broken || run.length == 0 || is_indexed) {
        return !run.is_broken && run.length > 0 && run.first <= (run.length > 1) && !run.has_gaps;
    }
    if (run.length < 2 || row + 1 == sample->count) {
        return false;
    }
    bool is_usual =
        (run.first == 0 && !run.has_gaps) || (run.first >= FIRST_YEAR && run.first <= LAST_YEAR);
    bool differs = differs_below(found, row, run);
    bool stands_out = find_numbering(found, row + 1).is_broken;
    if ((differs && (is_usual || run.length >= SHORT_NUMBERING)) ||
        (stands_out && run.length >= LONG_NUMBERING) ||
        (run.first_column == 1 && holds_numbers(found, 0) && run.length >= SHORT_NUMBERING)) {
        return true;
    }
    bool has_title = run.first_column == 1 && run.length >= SHORT_NUMBERING && stands_out;
    found->may_be_numbered = run.length > 2 && (is_usual || differs || has_title);
    return false;
}

static bool declares_last_label(const text_sample *sample) {
    int64_t count = 0;
    return sample->count > 1 && span_is_number(sample_field(sample, 1, 2)) &&
           sample->rows[0].fields.count > 2 && span_to_count(sample_field(sample, 0, 0), &count) &&
           span_to_count(sample_field(sample, 0, 1), &count) && count == sample->width - 1 &&
           !span_is_number(sample_field(sample, 0, 2));
}

static bool has_numeric_column(const detection *found) {
    for (int column = 0; column < found->width; column++) {
        if (holds_numbers(found, column)) {
            return true;
        }
    }
    return false;
}

/* Where every column is text, the first row is a header only if it omits the name of an index
 * column or numbers the columns, or if the caller says so. */
static int find_header_of_text(const detection *found) {
    const text_sample *sample = found->sample;
    const field_row *first = &sample->rows[0].fields;
    bool lacks_one = first->count == found->width - 1 && *sample->rows[0].text.at == '"';
    bool indexed = span_length(field_text(first, 0)) == 0 && holds_text(found, 0) &&
                   first->count > 2 && !names_recur(sample, 0, (const int[]){1, 2});
    numbering run = find_numbering(found, 0);
    bool numbered = run.length == first->count && run.length > 1 && run.first == 0 &&
                    !run.has_gaps && !run.is_broken && differs_below(found, 0, run);
    bool forced = found->job->options.header == GRAPH_HEADER_YES;
    return lacks_one || indexed || numbered || forced ? 0 : NO_ROW;
}

/* Sets `header`, and `first_data` to the first row below the title and the header. */
static void find_header(detection *found) {
    const text_sample *sample = found->sample;
    found->header = find_pair_header(sample);
    if (found->header == NO_ROW && !has_numeric_column(found)) {
        found->header = find_header_of_text(found);
    } else if (found->header == NO_ROW) {
        int row = 0;
        while (row < sample->count && !is_data(found, row)) {
            row++;
        }
        found->first_data = row < sample->count ? row : 0;
        found->header = choose_among_words(found, found->first_data);
        if (found->header == NO_ROW && (found->job->options.header == GRAPH_HEADER_YES ||
                                        is_header_of_numbers(found, found->first_data))) {
            found->header = found->first_data;
        }
    }
    found->first_data = found->header != NO_ROW ? found->header + 1 : found->first_data;
}

/* SNAP and NumPy name the columns in the last comment above the data. */
static field_cursor names_in_comment(const detection *found) {
    span comment = found->sample->comment;
    field_row row;
    field_cursor cursor = {.rest = comment, .separator = detect_separator(&comment, 1)};
    fields_split(comment, cursor.separator, &row);
    int ends[2];
    bool fits = cursor.separator == found->sample->separator ||
                columns_find_pair(row.fields, row.count, ends) != PAIR_NONE;
    if (!fits || row.count != found->width || row.count < 2 ||
        span_is_number(field_text(&row, 1))) {
        cursor.rest = span_of("");
    }
    return cursor;
}

static graph_status read_names(detection *found) {
    const text_sample *sample = found->sample;
    field_cursor cursor = names_in_comment(found);
    found->layout->name_line = span_length(cursor.rest) > 0 ? sample->comment_line : 0;
    if (found->header != NO_ROW) {
        int count = sample->rows[found->header].fields.count;
        cursor = sample_cursor(sample, found->header);
        found->layout->name_line = sample->rows[found->header].line;
        if (sample->rows[found->header].fields.open_quote) {
            return TEXT_FAIL(&found->job->text, found->layout->name_line, OPEN_QUOTE_FAULT);
        }
        /* If the header names an edge's ends, an extra field in the data is more likely a decimal
         * comma than an unnamed index, so the header gives the width. */
        bool is_exact = names_pair(sample, found->header) && *cursor.rest.at != '"';
        found->lacks_first_name = !is_exact && count == found->width - 1 &&
                                  span_trim(cursor.rest).end[-1] != sample->separator;
        found->width = count > found->width || is_exact ? count : found->width;
    }
    TRY(NEW_HOST(found->job->scratch, &found->names, found->width));
    for (int column = 0; column < found->width; column++) {
        found->names[column] = plain_field(span_of(""));
        if (column >= found->lacks_first_name) {
            field_next(&cursor, &found->names[column]);
        }
    }
    return GRAPH_OK;
}

/* Skips leading empty columns, as when a spreadsheet starts at column B, and then a row index. */
static void find_start(detection *found) {
    while (found->start + 1 < found->width && found->first_data < found->sample->count &&
           !is_filled(column_name(found, found->start)) &&
           !column_has_any(found, found->start, is_filled)) {
        found->start++;
    }
    found->first_filled = found->start;
    found->start += found->header != NO_ROW && found->width - found->start > 2 &&
                    header_meaning(column_name(found, found->start)) == MEANS_ROW_NAME;
}

graph_status detect_header(detection *found) {
    const text_sample *sample = found->sample;
    found->width = sample->count > 0 ? sample->width : 2;
    found->header = NO_ROW;
    TRY(columns_vote(found, sample->count / 2));
    if (sample->count > 0 && found->job->options.header != GRAPH_HEADER_NO) {
        found->declares_last_label = declares_last_label(sample);
        found->first_data = found->declares_last_label;
        if (!found->declares_last_label) {
            find_header(found);
        }
    }
    TRY(read_names(found));
    TRY(columns_vote(found, found->first_data));
    find_start(found);
    return GRAPH_OK;
}
