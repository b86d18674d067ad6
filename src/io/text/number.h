/* Numbers in text, whatever the locale. A scan reads a prefix of [at, end) and returns where the
 * number stops, or NULL if there is none. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    NUMBER_BYTES = 32, /* holds any number that we format */
    SAFE_DIGITS = 18   /* so many digits cannot overflow an int64 */
};

enum {
    MAX_TEN_POWER = 27, /* 5^27 is the largest power of 5 that fits in 63 bits */
    WHOLE_TEN_POWER_COUNT = 20
};

/* A power of ten as `significand` * 2^`exponent`, rounded down to 64 bits. */
typedef struct ten_power {
    uint64_t significand;
    int exponent;
} ten_power;

/* The powers from 10^-MAX_TEN_POWER to 10^MAX_TEN_POWER. */
extern const struct ten_powers { ten_power of[2 * MAX_TEN_POWER + 1]; } TEN_POWERS;

extern const struct whole_ten_powers { uint64_t of[WHOLE_TEN_POWER_COUNT]; } WHOLE_TEN_POWERS;

/* Accepts a sign. Also returns NULL if the number is beyond int64. */
const char *scan_integer(const char *at, const char *end, int64_t *value);

/* Accepts a sign, Fortran's D exponent, "inf" and "nan". Beyond float64, gives infinity or 0. */
const char *scan_real(const char *at, const char *end, double *value);

/* Like scan_real, where the byte `point` may stand for the decimal point. */
const char *scan_real_with_point(const char *at, const char *end, char point, double *value);

/* Writes at most NUMBER_BYTES, with no NUL, and returns the end. */
char *format_integer(char *at, int64_t value);
char *format_unsigned(char *at, uint64_t value);

/* These write the fewest digits that parse back to the same value. */
char *format_float(char *at, float value);
char *format_double(char *at, double value);

static inline bool is_digit(char byte) {
    return (unsigned char)(byte - '0') < 10;
}

/* Scans 1 to SAFE_DIGITS digits with no sign. Inline, as it is the readers' innermost loop. */
static inline const char *scan_digits(const char *at, const char *end, int64_t *value) {
    const char *start = at;
    uint64_t sum = 0;
    for (; at < end && is_digit(*at); at++) {
        sum = sum * 10 + (uint64_t)(*at - '0');
    }
    *value = (int64_t)sum;
    return at > start && at - start <= SAFE_DIGITS ? at : NULL;
}

#ifdef __cplusplus
}
#endif
