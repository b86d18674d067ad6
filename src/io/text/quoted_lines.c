/* Quoted fields that go on over several lines. Each line break inside one is replaced by a NUL, so
 * that a record is one line again, and threads can still start at any newline. */
#include "io/text/fields.h"

/* A quoted field longer than this is more likely a quote that was never closed. */
static const int64_t MAX_FIELD_BYTES = (int64_t)1 << 20;

static char *find_byte(char *at, const char *end, char byte) {
    return at < end ? memchr(at, byte, (size_t)(end - at)) : NULL;
}

static bool bounds_field(char byte) {
    return byte == '\n' || byte == '\r' || span_has(span_of(FIELD_SEPARATORS), byte);
}

static bool opens_field(const char *start, const char *quote) {
    while (quote > start && quote[-1] == ' ') {
        quote--;
    }
    return quote == start || bounds_field(quote[-1]);
}

/* Finds the next quote that is not doubled. The text ends in a newline, so quote[1] exists. */
static char *find_closing(char *opening, const char *end) {
    char *quote = find_byte(opening + 1, end, '"');
    while (quote && quote[1] == '"') {
        quote = find_byte(quote + 2, end, '"');
    }
    return quote;
}

static int64_t count_tabs(const char *at, const char *end) {
    int64_t tabs = 0;
    for (; at < end && *at != '\n'; at++) {
        tabs += *at == '\t';
    }
    return tabs;
}

static const char *start_of_line(const char *start, const char *at) {
    const char *newline = memrchr(start, '\n', (size_t)(at - start));
    return newline ? newline + 1 : start;
}

/* Programs that write TSV often leave quotes unescaped, so two stray quotes can seem to enclose
 * several lines. That is likely if there is a tab between them, and the lines of both could be rows
 * of one table: they have tabs, and the second has enough to reach the first quote's column. */
static bool is_one_field(span text, const char *opening, const char *closing) {
    if (!bounds_field(closing[1]) || closing - opening > MAX_FIELD_BYTES) {
        return false;
    }
    const char *first = start_of_line(text.at, opening);
    int64_t column = count_tabs(first, opening);
    int64_t last_tabs = count_tabs(start_of_line(opening, closing), text.end);
    bool may_be_rows = (column > 0 || opening == first) && count_tabs(first, text.end) > 0 &&
                       last_tabs > 0 && last_tabs >= column;
    return !may_be_rows || !span_has((span){opening, closing}, '\t');
}

static void replace_bytes(char *at, const char *end, char from, char to) {
    while ((at = find_byte(at, end, from))) {
        *at++ = to;
    }
}

int64_t quoted_lines_join(char *bytes, int64_t count, bool more_follows) {
    const char *end = bytes + count;
    for (char *at = bytes; (at = find_byte(at, end, '"')); at++) {
        if (!opens_field(bytes, at)) {
            continue;
        }
        char *closing = find_closing(at, end);
        if (!closing && more_follows && end - at <= MAX_FIELD_BYTES) {
            const char *newline = memrchr(bytes, '\n', (size_t)(at - bytes));
            return newline ? newline + 1 - bytes : 0;
        }
        if (closing &&
            (!find_byte(at, closing, '\n') || is_one_field((span){bytes, end}, at, closing))) {
            replace_bytes(at, closing, '\n', '\0');
            at = closing;
        }
    }
    return count;
}

void quoted_lines_restore(char *bytes, int64_t count) {
    replace_bytes(bytes, bytes + count, '\0', '\n');
}

int64_t quoted_lines_count(span text) {
    int64_t breaks = 0;
    while (text.at < text.end && (text.at = memchr(text.at, '\0', (size_t)span_length(text)))) {
        breaks++;
        text.at++;
    }
    return breaks;
}
