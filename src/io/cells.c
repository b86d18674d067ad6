#include "io/cells.h"

#include "io/number.h"

#include <string.h>

/* Commas come after those that they may stand beside, in names and as decimal commas. */
#define SEPARATORS "\t;,|"

enum {
    SAMPLE_LINES = 100,
    MAX_CELL_BREAKS = 8 /* beyond which a quote was more likely never closed */
};

/* Leading apostrophes are looked past, so that guarding can be undone for every name. */
static bool could_be_formula(span name) {
    while (name.at < name.end && *name.at == '\'') {
        name.at++;
    }
    return name.at < name.end && span_has(span_of("=+-@\t\r"), *name.at);
}

bool is_comment_line(span line) {
    static const char *const errors[] = {"#DIV/0!", "#N/A",  "#NAME?", "#NULL!",
                                         "#NUM!",   "#REF!", "#VALUE!"};
    line = span_trim(line);
    bool marked = span_length(line) > 0 && is_comment_mark(*line.at);
    for (size_t i = 0; marked && i < sizeof errors / sizeof *errors; i++) {
        marked = !span_starts_with(line, errors[i]);
    }
    return marked;
}

static bool ends_cell(char byte, char separator) {
    return separator == BLANKS ? is_blank(byte) : byte == separator;
}

static const char *skip_padding(const char *at, const char *end, char separator) {
    while (at < end && is_blank(*at) && (separator == BLANKS || *at != separator)) {
        at++;
    }
    return at;
}

/* Returns the end of the quoted cell that opens at `at`, or NULL if it is not one after all. */
static const char *take_quoted(const char *at, const char *end, char separator, cell *found,
                               bool *open_quote) {
    *found = (cell){.text = {at + 1, end}};
    for (at++; at < end; at++) {
        if (*at == '"' && at + 1 < end && at[1] == '"') {
            found->escaped = true;
            at++;
        } else if (*at == '"') {
            found->text.end = at;
            const char *next = skip_padding(at + 1, end, separator);
            bool ended = next == end || (separator == BLANKS ? next > at + 1 : *next == separator);
            return ended ? next : NULL;
        }
    }
    *open_quote = true;
    return end;
}

static const char *take_plain(const char *at, const char *end, char separator, cell *found) {
    const char *start = at;
    while (at < end && !ends_cell(*at, separator)) {
        at++;
    }
    *found = (cell){.text = span_trim((span){start, at})};
    return at;
}

static const char *pass_separator(const char *at, const char *end, char separator) {
    return separator != BLANKS && at < end ? at + 1 : at;
}

bool cell_next(cell_cursor *cursor, cell *found) {
    char separator = cursor->separator;
    const char *end = cursor->rest.end;
    const char *at = skip_padding(cursor->rest.at, end, separator);
    bool after_ids = separator == BLANKS && cursor->index >= 2;
    if (at == end || (after_ids && *at == '#')) {
        *found = (cell){.text = {end, end}};
        return false;
    }
    const char *next =
        *at == '"' ? take_quoted(at, end, separator, found, &cursor->open_quote) : NULL;
    if (!next) {
        /* NetworkX ends a line with a dictionary, spaces and all. */
        next = after_ids && *at == '{' ? take_plain(at, end, '\n', found)
                                       : take_plain(at, end, separator, found);
    }
    if (separator == ',' && could_be_formula(found->text) && *found->text.at == '\'') {
        found->text.at++;
    }
    cursor->rest.at = pass_separator(next, end, separator);
    cursor->index++;
    return true;
}

void cells_split(span line, char separator, cell_row *row) {
    cell_cursor cursor = {.rest = line, .separator = separator};
    row->count = 0;
    for (cell found; cell_next(&cursor, &found);) {
        if (cursor.index <= MAX_CELLS) {
            row->cells[cursor.index - 1] = found;
        }
        row->count = span_length(found.text) > 0 ? cursor.index : row->count;
    }
    row->open_quote = cursor.open_quote;
}

/* Takes lines off `rest` until the quote that opens at `quote` closes, and has the cursor go on
 * from there. False if it does not close as a cell's would. */
static bool close_quote(const char *quote, span *rest, cell_cursor *cursor) {
    for (int breaks = 0; breaks < MAX_CELL_BREAKS && rest->at < rest->end; breaks++) {
        const char *end = span_take_line(rest).end;
        cell found;
        cursor->open_quote = false;
        const char *next = take_quoted(quote, end, cursor->separator, &found, &cursor->open_quote);
        if (!cursor->open_quote) {
            cursor->rest = (span){next ? pass_separator(next, end, cursor->separator) : end, end};
            return next != NULL;
        }
    }
    return false;
}

span cells_first_record(span lines, char separator) {
    span line = span_take_line(&lines);
    cell_cursor cursor = {.rest = line, .separator = separator};
    const char *start = line.at;
    for (cell found; cell_next(&cursor, &found); start = cursor.rest.at) {
        if (cursor.open_quote &&
            !close_quote(skip_padding(start, cursor.rest.end, separator), &lines, &cursor)) {
            return line;
        }
    }
    return (span){line.at, cursor.rest.end};
}

span cell_text(const cell_row *row, int index) {
    return index >= 0 && index < row->count && index < MAX_CELLS ? row->cells[index].text
                                                                 : span_of("");
}

graph_status cell_unescape(scope *owner, cell escaped, span *text) {
    *text = escaped.text;
    if (!escaped.escaped) {
        return GRAPH_OK;
    }
    char *copy = NULL;
    TRY(NEW_HOST(owner, &copy, span_length(escaped.text)));
    text->at = copy;
    for (const char *at = escaped.text.at; at < escaped.text.end; at += *at == '"' ? 2 : 1) {
        *copy++ = *at;
    }
    text->end = copy;
    return GRAPH_OK;
}

/* Whether blanks part the line's columns although it has the separator too, as in "1 2\t3",
 * "a b 1,5" and "a b {'x': 1, 'y': 2}". */
static bool is_parted_by_blanks(span line, const cell_row *row, char separator) {
    if (span_has(line, '"')) {
        return false;
    }
    for (int index = 0; index < 2; index++) {
        span rest = cell_text(row, index);
        if (span_is_integer(span_take_word(&rest)) && span_is_number(span_take_word(&rest))) {
            return true;
        }
    }
    span rest = line;
    span_take_word(&rest);
    span_take_word(&rest);
    span third = span_take_word(&rest);
    return !span_has((span){line.at, third.at}, separator) &&
           (span_is_number(third) || span_starts_with(third, "{"));
}

/* The separator is not known yet, so a quote opens a cell after any of them. */
static bool has_outside_quotes(span line, char separator) {
    bool quoted = false;
    for (const char *at = line.at; at < line.end; at++) {
        if (*at == separator && !quoted) {
            return true;
        }
        if (*at == '"') {
            quoted = !quoted && (at == line.at || span_has(span_of(SEPARATORS " \""), at[-1]));
        }
    }
    return false;
}

static bool splits_lines(span lines, char separator) {
    bool all_as_first = false; /* a header vouches for names below it such as "12 34" */
    bool last_splits = false;
    int votes = 0;
    int first_count = 0;
    for (int seen = 0; seen < SAMPLE_LINES && lines.at < lines.end;) {
        span line = span_take_line(&lines);
        cell_row row;
        cells_split(line, separator, &row);
        if (row.count == 0 || is_comment_line(line)) {
            continue;
        }
        last_splits = row.count >= 2 && has_outside_quotes(line, separator) &&
                      !is_parted_by_blanks(line, &row, separator);
        votes += last_splits ? 1 : -1;
        first_count = seen == 0 ? row.count : first_count;
        all_as_first = seen == 0 ? last_splits : all_as_first && row.count == first_count;
        seen++;
    }
    /* In a tie the first line decides nothing: it may be a title. */
    return all_as_first || votes > 0 || (votes == 0 && last_splits);
}

char cells_find_separator(span lines) {
    for (const char *separator = SEPARATORS; *separator; separator++) {
        if (splits_lines(lines, *separator)) {
            return *separator;
        }
    }
    return BLANKS;
}

static bool is_signed_number(span name) {
    return span_is_number(name) && is_digit(name.end[-1]);
}

static bool needs_quotes(span name, char separator) {
    static const char *const NEVER_FIRST = "#%<{\xEF"; /* comments, web pages, byte-order marks */
    if (span_length(span_trim(name)) < span_length(name) || span_length(name) == 0 ||
        span_has(span_of(NEVER_FIRST), *name.at)) {
        return true;
    }
    for (const char *at = name.at; at < name.end; at++) {
        if (*at == '"' || *at == '\n' || *at == '\r' || *at == '\t' || *at == separator ||
            (separator == ',' && *at == ';')) {
            return true;
        }
    }
    return false;
}

char *cell_spell(char *at, span name, char separator) {
    bool quoted = needs_quotes(name, separator);
    if (quoted) {
        *at++ = '"';
    }
    if (separator == ',' && could_be_formula(name) && !is_signed_number(name)) {
        *at++ = '\'';
    }
    for (; name.at < name.end; name.at++) {
        if (*name.at == '"') {
            *at++ = '"';
        }
        *at++ = *name.at;
    }
    if (quoted) {
        *at++ = '"';
    }
    return at;
}
