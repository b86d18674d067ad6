#include "io/text/fields.h"

#include "io/text/number.h"

static bool ends_field(char byte, char separator) {
    return separator == BLANKS ? is_blank(byte) : byte == separator;
}

static const char *skip_padding(const char *at, const char *end, char separator) {
    while (at < end && is_blank(*at) && (separator == BLANKS || *at != separator)) {
        at++;
    }
    return at;
}

/* Returns the end of the quoted field that opens at `at`, or NULL if it is not one after all. */
static const char *scan_quoted(const char *at, const char *end, char separator, text_field *found,
                               bool *open_quote) {
    *found = (text_field){.text = {at + 1, end}};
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
    /* In blank-separated text no field spans lines, so an unclosed quote is an ordinary byte. */
    *open_quote = *open_quote || separator != BLANKS;
    return separator != BLANKS ? end : NULL;
}

static const char *scan_unquoted(const char *at, const char *end, char separator,
                                 text_field *found) {
    const char *start = at;
    while (at < end && !ends_field(*at, separator)) {
        at++;
    }
    *found = (text_field){.text = span_trim((span){start, at})};
    return at;
}

static const char *pass_separator(const char *at, const char *end, char separator) {
    return separator != BLANKS && at < end ? at + 1 : at;
}

bool field_next(field_cursor *cursor, text_field *found) {
    char separator = cursor->separator;
    const char *end = cursor->rest.end;
    const char *at = skip_padding(cursor->rest.at, end, separator);
    bool after_ids = separator == BLANKS && cursor->index >= 2;
    if (at == end || (after_ids && *at == '#')) {
        *found = (text_field){.text = {end, end}};
        return false;
    }
    const char *next =
        *at == '"' ? scan_quoted(at, end, separator, found, &cursor->open_quote) : NULL;
    if (!next) {
        /* NetworkX ends a line with a Python dictionary, which is one field despite its spaces. */
        next = after_ids && *at == '{' ? scan_unquoted(at, end, '\n', found)
                                       : scan_unquoted(at, end, separator, found);
    }
    cursor->rest.at = pass_separator(next, end, separator);
    cursor->index++;
    return true;
}

void fields_split(span line, char separator, field_row *row) {
    field_cursor cursor = {.rest = line, .separator = separator};
    row->count = 0;
    for (text_field found; field_next(&cursor, &found);) {
        if (cursor.index <= MAX_FIELDS) {
            row->fields[cursor.index - 1] = found;
        }
        row->count = span_length(found.text) > 0 ? cursor.index : row->count;
    }
    row->open_quote = cursor.open_quote;
}

span field_text(const field_row *row, int index) {
    return index >= 0 && index < row->count && index < MAX_FIELDS ? row->fields[index].text
                                                                  : span_of("");
}

graph_status field_unescape(scope *owner, text_field escaped, span *text) {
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

bool field_is_formula(span name, char separator) {
    /* Skipping apostrophes means that "'=x" gets one more, so the reader can always remove one. */
    while (name.at < name.end && *name.at == '\'') {
        name.at++;
    }
    if (name.at == name.end || !span_has(span_of("=+-@\t\r"), *name.at) ||
        (span_is_number(name) && is_digit(name.end[-1]))) {
        return false;
    }
    if (separator == ',' || separator == ';') {
        return true;
    }
    /* TSV is mostly read by programs, so "@ann" and a lone sign do not count as formulas there. */
    return *name.at == '@' ? span_has(name, '(') || span_has(name, '|') : span_length(name) > 1;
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

char *format_field(char *at, span name, char separator) {
    bool quoted = needs_quotes(name, separator);
    if (quoted) {
        *at++ = '"';
    }
    if (separator != '\n' && field_is_formula(name, separator)) {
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
