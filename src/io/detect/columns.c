/* Tests on the values in a sample's columns, and searches among the columns' names. */
#include "io/detect/detection.h"
#include "io/detect/review.h"

#include <math.h>

bool is_meant_as_number(span text) {
    int64_t digits = 0;
    bool plain = true;
    for (const char *at = text.at; at < text.end; at++) {
        digits += is_digit(*at);
        plain = plain && (is_digit(*at) || span_has(span_of(".,' $%()"), *at) || *at & 0x80 ||
                          (digits == 0 && *at == '-'));
    }
    bool mostly_digits = 3 * digits >= span_length(text) - 3;
    return (plain && digits > 0 && mostly_digits) || span_is_number(text) ||
           span_is_one_of(text, "true false");
}

graph_status columns_vote(detection *found, int first_row) {
    TRY(RESIZE_HOST(found->job->scratch, &found->votes, found->width));
    memset(found->votes, 0, (size_t)found->width * sizeof *found->votes);
    for (int row = first_row; row < found->sample->count; row++) {
        field_cursor cursor = sample_cursor(found->sample, row);
        for (text_field field; cursor.index < found->width && field_next(&cursor, &field);) {
            column_votes *votes = &found->votes[cursor.index - 1];
            bool number = is_meant_as_number(field.text);
            votes->numbers += number;
            votes->words += !number && !is_missing_mark(field.text);
        }
    }
    return GRAPH_OK;
}

static int count_passing(const detection *found, int column, bool (*test)(span value)) {
    int passing = 0;
    for (int row = found->first_data; row < found->sample->count; row++) {
        passing += test(sample_field(found->sample, row, column));
    }
    return passing;
}

bool column_has_any(const detection *found, int column, bool (*test)(span value)) {
    return count_passing(found, column, test) > 0;
}

bool column_has_only(const detection *found, int column, bool (*test)(span value)) {
    int rows = found->sample->count - found->first_data;
    return rows > 0 && count_passing(found, column, test) == rows;
}

static bool to_real(span text, double *value) {
    return span_length(text) > 0 && scan_real_with_point(text.at, text.end, ',', value) == text.end;
}

bool is_fraction(span value) {
    double real = 0;
    return to_real(value, &real) && isfinite(real) && real != trunc(real);
}

bool is_unix_time(span value) {
    double real = 0;
    return to_real(value, &real) && are_unix_times(real, real);
}

int column_repeats(const detection *found, int column, int other) {
    const text_sample *sample = found->sample;
    int repeats = 0;
    for (int row = found->first_data; row < sample->count; row++) {
        span value = sample_field(sample, row, column);
        bool seen = false;
        for (int above = found->first_data; above < row && !seen; above++) {
            seen = span_equal(value, sample_field(sample, above, column)) ||
                   span_equal(value, sample_field(sample, above, other));
        }
        repeats += seen;
    }
    return repeats;
}

static int find_meaning(const text_field *names, int count, column_meaning meaning) {
    for (int column = 0; column < count && column < MAX_FIELDS; column++) {
        if (header_meaning(names[column].text) == meaning) {
            return column;
        }
    }
    return NO_COLUMN;
}

int column_meaning_find(const detection *found, column_meaning meaning) {
    return find_meaning(found->names, found->width, meaning);
}

/* "gene1,gene2,score" opens with a pair, and "PC1,PC2,PC3" with a series. */
static bool is_series(const text_field *names, int count, int first) {
    span stem = header_shared_stem(names[first].text, names[first + 1].text);
    span third = first + 2 < count ? names[first + 2].text : span_of("");
    return span_length(stem) > 0 && span_length(third) == span_length(stem) + 1 &&
           span_equal((span){third.at, third.end - 1}, stem);
}

pair_meaning columns_find_pair(const text_field *names, int count, int *ends) {
    ends[0] = find_meaning(names, count, MEANS_SOURCE);
    ends[1] = find_meaning(names, count, MEANS_TARGET);
    if (ends[0] != NO_COLUMN && ends[1] != NO_COLUMN) {
        return PAIR_SOURCE_TARGET;
    }
    /* The pair is the first two columns that are not known to hold something else. One further
     * right, as in "u,v,score1,score2", is more likely two values. */
    int columns[3];
    int found = 0;
    for (int column = 0; column < count && column < MAX_FIELDS && found < 3; column++) {
        span name = names[column].text;
        if (header_meaning(name) == MEANS_UNKNOWN || header_could_name_ids(name)) {
            columns[found++] = column;
        }
    }
    /* A database's export has the row's own id ahead of the pair. */
    bool skips_key = found == 3 && header_ends_in_id(names[columns[0]].text) &&
                     header_ends_in_id(names[columns[1]].text) &&
                     header_ends_in_id(names[columns[2]].text);
    memcpy(ends, columns + skips_key, (size_t)(found < 2 ? found : 2) * sizeof *ends);
    if (found < 2 || is_series(names, count, ends[0])) {
        return PAIR_NONE;
    }
    if (header_pair_is_reversed(names[ends[0]].text, names[ends[1]].text)) {
        int first = ends[1];
        ends[1] = ends[0];
        ends[0] = first;
    }
    return header_pair_meaning(names[ends[0]].text, names[ends[1]].text);
}

int column_find_chosen(const text_field *names, int count, span choice) {
    choice = span_trim(choice);
    int64_t number = 0;
    if (span_length(choice) == 0) {
        return NO_COLUMN;
    }
    if (span_to_count(choice, &number) && number >= 1 && number <= count) {
        return (int)number - 1;
    }
    /* An exact match wins over one that ignores case, since a table may have "a" and "A". */
    int found = span_is(choice, "last") ? count - 1 : NO_COLUMN;
    for (int column = count - 1; column >= 0; column--) {
        if (span_equal(names[column].text, choice)) {
            return column;
        }
        bool alike = span_equal_any_case(names[column].text, choice);
        found = alike ? column : found;
    }
    return found;
}
