/* Numbers in text, whatever the locale. A scan reads a prefix of [at, end) and returns where the
 * number stops, or NULL if there is none. */
#ifndef GRAPH_SRC_IO_TEXT_NUMBER_H
#define GRAPH_SRC_IO_TEXT_NUMBER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    NUMBER_BYTES = 32, /* holds any number that we spell */
    SAFE_DIGITS = 18   /* so many digits cannot overflow an int64 */
};

enum {
    MAX_TEN_POWER = 27, /* of 5 too that 63 bits hold */
    WHOLE_TEN_POWER_COUNT = 20
};

/* `significand` * 2^`exponent`, rounded down to 64 bits. */
typedef struct ten_power {
    uint64_t significand;
    int exponent;
} ten_power;

/* From 10^-MAX_TEN_POWER up. */
extern const struct ten_powers { ten_power of[2 * MAX_TEN_POWER + 1]; } TEN_POWERS;

extern const struct whole_ten_powers { uint64_t of[WHOLE_TEN_POWER_COUNT]; } WHOLE_TEN_POWERS;

/* Takes a sign. NULL too if the number is beyond int64. */
const char *scan_integer(const char *at, const char *end, int64_t *value);

/* Takes a sign, Fortran's D exponent, "inf" and "nan". Beyond float64, gives infinity or zero. */
const char *scan_real(const char *at, const char *end, double *value);

/* The same where `point` stands for the decimal point. */
const char *scan_real_with_point(const char *at, const char *end, char point, double *value);

/* Writes at most NUMBER_BYTES, with no NUL, and returns the end. */
char *format_integer(char *at, int64_t value);
char *format_unsigned(char *at, uint64_t value);

/* With the fewest digits that give the value back. */
char *format_float(char *at, float value);
char *format_double(char *at, double value);

static inline bool is_digit(char byte) {
    return (unsigned char)(byte - '0') < 10;
}

/* The readers' innermost loop, so inline: digits alone, at most SAFE_DIGITS of them. */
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

#endif
