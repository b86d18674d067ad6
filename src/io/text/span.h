/* A run of bytes inside a buffer that something else owns. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct span {
    const char *at;
    const char *end;
} span;

static inline int64_t span_length(span text) {
    return text.end - text.at;
}

/* A carriage return counts as a blank, which is all that CRLF line ends need. */
static inline bool is_blank(char byte) {
    return byte == ' ' || byte == '\t' || byte == '\r';
}

/* These three know only ASCII letters, so that no locale changes them. */
static inline bool is_lower(char byte) {
    return byte >= 'a' && byte <= 'z';
}

static inline bool is_upper(char byte) {
    return byte >= 'A' && byte <= 'Z';
}

static inline char lower_case(char byte) {
    return (char)(is_upper(byte) ? byte - 'A' + 'a' : byte);
}

/* This and the next two need a line that ends in a newline, which stops them. */
static inline const char *skip_blanks(const char *at) {
    while (is_blank(*at)) {
        at++;
    }
    return at;
}

/* Whether a scan that returned `at` succeeded and stopped at the end of a word. */
static inline bool ends_word(const char *at) {
    return at && (is_blank(*at) || *at == '\n');
}

/* Gives the bytes from `at` up to the next blank or newline. */
span word_at(const char *at);

span span_of(const char *text);
span span_trim(span text);
span span_trim_lines(span text); /* also of newlines */
bool span_has(span text, char byte);
bool span_equal(span left, span right);
bool span_is_utf8(span text);

/* These ignore the case of ASCII letters. `words` is a list with a space between its words. */
bool span_equal_any_case(span left, span right);
bool span_is(span text, const char *word);
bool span_starts_with(span text, const char *prefix);
bool span_ends_with(span text, const char *suffix);
bool span_is_one_of(span text, const char *words);

/* Whether all of the text is digits, any number of them, with an optional sign. */
bool span_is_integer(span text);

/* Whether all of the text is a number, with a decimal point or a decimal comma. */
bool span_is_number(span text);

/* With a point as the mark, true for 1.234, and false for 0.234, 1.23 and 1234.567. */
bool span_may_group_thousands(span number, char mark);

/* Whether all of the text is a number from 0 to 2^63 - 1, which is then `*count`. */
bool span_to_count(span text, int64_t *count);

/* Whether all of the text is a whole number below 2^53 in any notation, such as 7.0 or 7e+00. */
bool span_to_whole(span text, int64_t *whole);

/* Copies the text to `at`, and returns the end of the copy. */
static inline char *span_copy(char *at, span text) {
    return (char *)memcpy(at, text.at, (size_t)span_length(text)) + span_length(text);
}

/* These remove the first line or word from `rest`, and return it without its newline or blanks. */
span span_next_line(span *rest);
span span_next_word(span *rest);

/* What follows a path's last slash, and what follows that name's last dot. */
span path_name(span path);
span path_extension(span path);

/* The path without its extension, if that is one of `extensions`. */
span path_without(span path, const char *extensions);

/* A user's text made fit for a message: shortened, and with no control characters. */
typedef struct excerpt {
    char text[64];
} excerpt;

excerpt span_excerpt(span text);
