#include "io/text/span.h"

#include "io/text/number.h"

#include <utf8proc.h>

#include <math.h>

span span_of(const char *text) {
    return (span){text, text + strlen(text)};
}

span word_at(const char *at) {
    span word = {at, at};
    while (!ends_word(word.end)) {
        word.end++;
    }
    return word;
}

span span_trim(span text) {
    while (text.at < text.end && is_blank(*text.at)) {
        text.at++;
    }
    while (text.at < text.end && is_blank(text.end[-1])) {
        text.end--;
    }
    return text;
}

span span_trim_lines(span text) {
    while (text.at < text.end && ends_word(text.at)) {
        text.at++;
    }
    while (text.at < text.end && ends_word(text.end - 1)) {
        text.end--;
    }
    return text;
}

bool span_has(span text, char byte) {
    return text.at < text.end && memchr(text.at, byte, (size_t)span_length(text));
}

bool span_equal(span left, span right) {
    int64_t length = span_length(left);
    return length == span_length(right) &&
           (length == 0 || memcmp(left.at, right.at, (size_t)length) == 0);
}

static bool starts_with(span text, span prefix) {
    if (span_length(text) < span_length(prefix)) {
        return false;
    }
    for (int64_t at = 0; at < span_length(prefix); at++) {
        if (lower_case(text.at[at]) != lower_case(prefix.at[at])) {
            return false;
        }
    }
    return true;
}

bool span_equal_any_case(span left, span right) {
    return span_length(left) == span_length(right) && starts_with(left, right);
}

bool span_starts_with(span text, const char *prefix) {
    return starts_with(text, span_of(prefix));
}

bool span_ends_with(span text, const char *suffix) {
    int64_t length = (int64_t)strlen(suffix);
    return span_length(text) >= length && span_is((span){text.end - length, text.end}, suffix);
}

bool span_is(span text, const char *word) {
    return span_equal_any_case(text, span_of(word));
}

bool span_is_one_of(span text, const char *words) {
    for (span rest = span_of(words); rest.at < rest.end;) {
        span word = span_next_word(&rest);
        if (span_equal_any_case(text, word)) {
            return true;
        }
    }
    return false;
}

bool span_is_integer(span text) {
    if (span_length(text) > 1 && (*text.at == '-' || *text.at == '+')) {
        text.at++;
    }
    for (const char *at = text.at; at < text.end; at++) {
        if (!is_digit(*at)) {
            return false;
        }
    }
    return text.at < text.end;
}

bool span_is_number(span text) {
    double value = 0;
    return text.at < text.end && scan_real_with_point(text.at, text.end, ',', &value) == text.end;
}

bool span_to_count(span text, int64_t *count) {
    return text.at < text.end && scan_integer(text.at, text.end, count) == text.end && *count >= 0;
}

bool span_to_whole(span text, int64_t *whole) {
    double value = 0;
    bool found = scan_real(text.at, text.end, &value) == text.end && fabs(value) < 0x1p53 &&
                 value == trunc(value);
    *whole = found ? (int64_t)value : 0;
    return found;
}

span span_next_line(span *rest) {
    const char *newline = memchr(rest->at, '\n', (size_t)span_length(*rest));
    span line = {rest->at, newline ? newline : rest->end};
    rest->at = newline ? newline + 1 : rest->end;
    return line;
}

span span_next_word(span *rest) {
    while (rest->at < rest->end && is_blank(*rest->at)) {
        rest->at++;
    }
    const char *start = rest->at;
    while (rest->at < rest->end && !is_blank(*rest->at)) {
        rest->at++;
    }
    return (span){start, rest->at};
}

span path_name(span path) {
    const char *slash = memrchr(path.at, '/', (size_t)span_length(path));
    return (span){slash ? slash + 1 : path.at, path.end};
}

span path_extension(span path) {
    span name = path_name(path);
    const char *dot = memrchr(name.at, '.', (size_t)span_length(name));
    return (span){dot ? dot + 1 : path.end, path.end};
}

span path_without(span path, const char *extensions) {
    span extension = path_extension(path);
    return span_is_one_of(extension, extensions) ? (span){path.at, extension.at - 1} : path;
}

excerpt span_excerpt(span text) {
    static const char ellipsis[] = "...";
    excerpt shown = {{0}};
    int64_t length = span_length(text);
    if (length >= (int64_t)sizeof shown.text) {
        length = sizeof shown.text - sizeof ellipsis;
        /* Cut between UTF-8 characters. */
        while (length > 0 && (text.at[length] & 0xC0) == 0x80) {
            length--;
        }
        memcpy(shown.text + length, ellipsis, sizeof ellipsis);
    }
    for (int64_t at = 0; at < length; at++) {
        shown.text[at] = text.at[at];
        if ((unsigned char)text.at[at] < ' ' || text.at[at] == '\x7F') {
            shown.text[at] = '?';
        }
    }
    return shown;
}

bool span_is_utf8(span text) {
    while (text.at < text.end) {
        utf8proc_int32_t code = 0;
        utf8proc_ssize_t length =
            utf8proc_iterate((const utf8proc_uint8_t *)text.at, span_length(text), &code);
        if (length < 0) {
            return false;
        }
        text.at += length;
    }
    return true;
}

bool span_may_group_thousands(span number, char mark) {
    number.at += *number.at == '-' || *number.at == '+';
    int64_t whole_digits = span_length(number) - (int64_t)strlen(".000");
    return whole_digits >= 1 && whole_digits <= 3 && *number.at != '0' &&
           number.at[whole_digits] == mark && span_is_integer((span){number.end - 3, number.end});
}
