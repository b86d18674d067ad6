/* The fast path for *plain* lines: those with only ordinary numbers, as most lines of large files.
 *
 * One SIMD pass over a line's first 64 bytes gives a mask of the bytes that are not digits. The
 * mask locates each field, whose digits are converted eight at a time within a 64-bit word (SWAR).
 * Any other line is left to the format's general parser, which also reports the errors. */
#pragma once

#include "io/read/values.h"
#include "io/text/text.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define HOT static inline __attribute__((always_inline))

enum {
    WINDOW_BYTES = 64,
    WORD_DIGITS = 8,
    MANTISSA_DIGITS = 19 /* so many fit in 64 bits */
};

_Static_assert(WINDOW_BYTES + WORD_DIGITS <= TEXT_SLACK_BYTES, "a look stays inside the block");

typedef struct plain_line {
    const char *start;
    uint64_t stops; /* a bit for each byte from `next` on that is not a digit */
    int next;
    char stop; /* the byte that ended the last digits; 0 once the line is known not to be plain */
} plain_line;

/* The line must lie in a text_block, whose slack makes it safe to read past the line's end. */
HOT plain_line plain_line_at(const char *start) {
    uint64_t digits = 0;
#ifdef __SSE2__
    for (int at = 0; at < WINDOW_BYTES; at += (int)sizeof(__m128i)) {
        /* SSE2 compares only signed bytes, so shift '0' to '9' to the ten lowest values. */
        __m128i bytes =
            _mm_add_epi8(_mm_loadu_si128((const __m128i *)(start + at)), _mm_set1_epi8(0x80 - '0'));
        digits |= (uint64_t)_mm_movemask_epi8(_mm_cmplt_epi8(bytes, _mm_set1_epi8(INT8_MIN + 10)))
                  << at;
    }
#else
    for (int at = 0; at < WINDOW_BYTES && start[at] != '\n'; at++) {
        digits |= (uint64_t)is_digit(start[at]) << at;
    }
#endif
    return (plain_line){.start = start, .stops = ~digits};
}

/* Consumes the next digits, of which there may be none, and the byte after them. */
HOT span plain_next_digits(plain_line *line) {
    const char *first = line->start + line->next;
    if (!line->stops) {
        line->stop = 0;
        return (span){first, first};
    }
    int end = __builtin_ctzll(line->stops);
    line->stops &= line->stops - 1;
    line->next = end + 1;
    line->stop = line->start[end];
    return (span){first, line->start + end};
}

/* Converts 1 to WORD_DIGITS digits. Each step joins adjacent numbers into one twice as wide. */
HOT uint64_t word_value(const char *at, int64_t count) {
    uint64_t word = 0;
    memcpy(&word, at, sizeof word);
    word = word << 8 * (WORD_DIGITS - count) & 0x0F0F0F0F0F0F0F0F;
    word = word * (10 << 8 | 1) >> 8 & 0x00FF00FF00FF00FF;
    word = word * (100 << 16 | 1) >> 16 & 0x0000FFFF0000FFFF;
    return word * ((uint64_t)10000 << 32 | 1) >> 32;
}

/* Converts 1 to 3 * WORD_DIGITS digits, modulo 2^64. */
HOT uint64_t digits_value(span digits) {
    static const uint64_t WORD = 100000000;
    int64_t count = span_length(digits);
    if (count <= WORD_DIGITS) {
        return word_value(digits.at, count);
    }
    const char *low = digits.end - WORD_DIGITS;
    const char *middle = low - WORD_DIGITS;
    if (count < 2 * (int64_t)WORD_DIGITS) {
        return word_value(digits.at, count - WORD_DIGITS) * WORD + word_value(low, WORD_DIGITS);
    }
    /* Printed reals have 16 or 17 digits unpredictably, so both avoid a branch here. */
    int64_t rest = count - 2 * (int64_t)WORD_DIGITS;
    uint64_t high = word_value(digits.at, rest + (rest == 0)) * (rest > 0);
    return (high * WORD + word_value(middle, WORD_DIGITS)) * WORD + word_value(low, WORD_DIGITS);
}

/* Parses 1 to SAFE_DIGITS digits. Anything else marks the line as not plain. */
HOT int64_t plain_parse_count(plain_line *line, span *digits) {
    *digits = plain_next_digits(line);
    if ((uint64_t)span_length(*digits) - 1 >= SAFE_DIGITS) {
        line->stop = 0;
        return 0;
    }
    return (int64_t)digits_value(*digits);
}

/* Like plain_parse_count, but faster for one digit, as is common before a decimal point. */
HOT int64_t plain_parse_short_count(plain_line *line, span *digits) {
    if ((line->stops & -line->stops) >> 1 != (uint64_t)1 << (line->next & 63)) {
        return plain_parse_count(line, digits);
    }
    *digits = plain_next_digits(line);
    return *digits->at - '0';
}

/* Consumes a sign if one is `present`, without a branch, since signs are unpredictable. */
HOT void plain_skip_sign(plain_line *line, bool present) {
    line->stops &= line->stops - present;
    line->next += present;
}

/* Finds the float64 nearest to mantissa * 10^exponent by the Eisel-Lemire method (Lemire, "Number
 * Parsing at a Gigabyte per Second", 2021), but with only 64 bits of each power. The product's top
 * word may then be up to 2 too low, which changes the rounding only just below a tie. Returns false
 * in that case, and for an exponent outside the table. */
HOT bool decimal_to_real(uint64_t mantissa, int64_t exponent, bool negative, double *value) {
    uint64_t bits = (uint64_t)negative << 63;
    if (exponent < -MAX_TEN_POWER || exponent > MAX_TEN_POWER) {
        return false;
    }
    if (mantissa > 0) {
        const ten_power *power = &TEN_POWERS.of[exponent + MAX_TEN_POWER];
        int spare = __builtin_clzll(mantissa);
        uint64_t top =
            (uint64_t)(__extension__(unsigned __int128)(mantissa << spare) * power->significand >>
                       64);
        int dropped = 10 + (int)(top >> 63);
        uint64_t half = (uint64_t)1 << (dropped - 1);
        if (half - (top & (2 * half - 1)) <= 2) {
            return false;
        }
        /* The significand's leading bit, and any carry, add to the exponent's field. */
        int biased = power->exponent + 64 - spare + dropped + 52 + 1022;
        bits |= ((uint64_t)biased << 52) + (((top >> (dropped - 1)) + 1) >> 1);
    }
    memcpy(value, &bits, sizeof bits);
    return true;
}

HOT int64_t plain_parse_exponent(plain_line *line) {
    char sign = line->start[line->next];
    span digits;
    plain_skip_sign(line, sign == '-' || sign == '+');
    int64_t size = plain_parse_short_count(line, &digits);
    return sign == '-' ? -size : size;
}

/* Parses a finite number. One that is only digits is an integer, unless `real` is set. */
HOT scanned_value plain_parse_value(plain_line *line, bool real) {
    const char *first = line->start + line->next;
    bool negative = *first == '-';
    plain_skip_sign(line, negative);
    span whole;
    uint64_t mantissa =
        (uint64_t)(real ? plain_parse_short_count(line, &whole) : plain_parse_count(line, &whole));
    if (!real && line->stop != '.' && (line->stop | ' ') != 'e') {
        int64_t integer = negative ? -(int64_t)mantissa : (int64_t)mantissa;
        return (scanned_value){.is_integer = true, .integer = integer, .real = (double)integer};
    }
    int64_t exponent = 0;
    bool fits = true;
    if (line->stop == '.') {
        span fraction = plain_next_digits(line);
        exponent = -span_length(fraction);
        fits = exponent < 0 && span_length(whole) - exponent <= MANTISSA_DIGITS;
        mantissa = fits ? mantissa * WHOLE_TEN_POWERS.of[-exponent] + digits_value(fraction) : 0;
    }
    if ((line->stop | ' ') == 'e') {
        exponent += plain_parse_exponent(line);
    }
    scanned_value value = {0};
    if (line->stop && !(fits && decimal_to_real(mantissa, exponent, negative, &value.real))) {
        const char *end = line->start + line->next - 1;
        double exact = 0;
        line->stop = (char)(scan_real(first, end, &exact) == end && isfinite(exact) ? *end : 0);
        value.real = exact;
    }
    return value;
}

/* The start of the next line if this one ends here, and else NULL. */
HOT const char *plain_line_end(const plain_line *line) {
    const char *next = line->start + line->next;
    if (line->stop == '\n') {
        return next;
    }
    return is_blank(line->stop) && *next == '\n' ? next + 1 : NULL;
}
