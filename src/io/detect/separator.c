/* Finds what separates the fields of a delimited text. */
#include "io/detect/sample.h"

/* Whether blanks separate the line's columns although it has the separator too, as in "1 2\t3",
 * "a b 1,5" and "a b {'x': 1, 'y': 2}". */
static bool is_separated_by_blanks(span line, const field_row *row, char separator) {
    if (span_has(line, '"')) {
        return false;
    }
    for (int index = 0; index < 2; index++) {
        span rest = field_text(row, index);
        if (span_is_integer(span_next_word(&rest)) && span_is_number(span_next_word(&rest))) {
            return true;
        }
    }
    span rest = line;
    span_next_word(&rest);
    span_next_word(&rest);
    span third = span_next_word(&rest);
    return !span_has((span){line.at, third.at}, separator) &&
           (span_is_number(third) || span_starts_with(third, "{"));
}

/* The separator is not known yet, so a quote opens a field after any of them. */
static bool has_outside_quotes(span line, char separator) {
    bool quoted = false;
    for (const char *at = line.at; at < line.end; at++) {
        if (*at == separator && !quoted) {
            return true;
        }
        if (*at == '"') {
            quoted =
                !quoted && (at == line.at || span_has(span_of(FIELD_SEPARATORS " \""), at[-1]));
        }
    }
    return false;
}

static bool splits_lines(const span *lines, int count, char separator) {
    bool all_as_first = false; /* the first line splits, and all the others are as wide */
    bool last_splits = false;
    int votes = 0;
    int first_count = 0;
    for (int index = 0; index < count; index++) {
        field_row row;
        fields_split(lines[index], separator, &row);
        if (row.count == 0) {
            continue;
        }
        last_splits = row.count >= 2 && has_outside_quotes(lines[index], separator) &&
                      !is_separated_by_blanks(lines[index], &row, separator);
        votes += last_splits ? 1 : -1;
        all_as_first = first_count == 0 ? last_splits : all_as_first && row.count == first_count;
        first_count = first_count == 0 ? row.count : first_count;
    }
    /* In a tie the first line decides nothing: it may be a title. */
    return all_as_first || votes > 0 || (votes == 0 && last_splits);
}

char detect_separator(const span *lines, int count) {
    for (const char *separator = FIELD_SEPARATORS; *separator; separator++) {
        if (splits_lines(lines, count, *separator)) {
            return *separator;
        }
    }
    return BLANKS;
}
