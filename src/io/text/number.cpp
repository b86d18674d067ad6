/* The one use of C++ on the host: <charconv> is several times as fast as strtod and snprintf. */
#include "io/text/number.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace {

/* A number with a decimal comma or a D exponent is rewritten in a buffer of this size. */
constexpr ptrdiff_t COPY_BYTES = 128;

const char *skip_plus(const char *at, const char *end) {
    return end - at > 1 && at[0] == '+' && at[1] != '-' ? at + 1 : at;
}

/* Gives infinity or zero, since from_chars does not say if a number overflowed or underflowed. */
double out_of_range_value(const char *at, const char *end) {
    const char *mark = std::find_if(at, end, [](char byte) { return byte == 'e' || byte == 'E'; });
    const char *point = std::find(at, mark, '.');
    const char *leading = std::find_if(at, mark, [](char byte) { return byte > '0'; });
    int64_t exponent = 0;
    if (mark != end && !scan_integer(mark + 1, end, &exponent)) {
        exponent = mark[1] == '-' ? INT64_MIN : INT64_MAX;
    }
    return std::copysign(exponent > leading - point ? HUGE_VAL : 0.0, *at == '-' ? -1.0 : 1.0);
}

const char *scan_plain_real(const char *at, const char *end, double *value) {
    at = skip_plus(at, end);
    auto [stop, error] = std::from_chars(at, end, *value);
    if (error == std::errc::result_out_of_range) {
        *value = out_of_range_value(at, stop);
    }
    return error == std::errc::invalid_argument ? nullptr : stop;
}

/* Since 10^n is 5^n * 2^n, the significand of 10^n is that of 5^n. */
constexpr ten_powers list_ten_powers() {
    ten_powers powers{};
    uint64_t five = 1;
    for (int n = 0; n <= MAX_TEN_POWER; n++, five *= 5) {
        int bits = 64 - __builtin_clzll(five);
        auto inverse = (static_cast<unsigned __int128>(1) << (63 + bits)) / five;
        powers.of[MAX_TEN_POWER - n] = {static_cast<uint64_t>(inverse), -n - 63 - bits};
        powers.of[MAX_TEN_POWER + n] = {five << (64 - bits), n - 64 + bits};
    }
    return powers;
}

constexpr whole_ten_powers list_whole_ten_powers() {
    whole_ten_powers powers{{1}};
    for (int n = 1; n < WHOLE_TEN_POWER_COUNT; n++) {
        powers.of[n] = 10 * powers.of[n - 1];
    }
    return powers;
}

} // namespace

constexpr ten_powers TEN_POWERS = list_ten_powers();
constexpr whole_ten_powers WHOLE_TEN_POWERS = list_whole_ten_powers();

const char *scan_integer(const char *at, const char *end, int64_t *value) {
    auto [stop, error] = std::from_chars(skip_plus(at, end), end, *value);
    return error == std::errc() ? stop : nullptr;
}

const char *scan_real_with_point(const char *at, const char *end, char point, double *value) {
    char copy[COPY_BYTES];
    ptrdiff_t length = std::min(end - at, COPY_BYTES);
    std::transform(at, at + length, copy, [point](char byte) {
        if (byte == 'd' || byte == 'D') {
            return 'e';
        }
        return byte == point ? '.' : byte;
    });
    const char *stop = scan_plain_real(copy, copy + length, value);
    return stop ? at + (stop - copy) : nullptr;
}

const char *scan_real(const char *at, const char *end, double *value) {
    const char *stop = scan_plain_real(at, end, value);
    if (stop && stop < end && (*stop == 'd' || *stop == 'D')) {
        return scan_real_with_point(at, end, '.', value);
    }
    return stop;
}

char *format_integer(char *at, int64_t value) {
    return std::to_chars(at, at + NUMBER_BYTES, value).ptr;
}

char *format_unsigned(char *at, uint64_t value) {
    return std::to_chars(at, at + NUMBER_BYTES, value).ptr;
}

char *format_float(char *at, float value) {
    return std::to_chars(at, at + NUMBER_BYTES, value).ptr;
}

char *format_double(char *at, double value) {
    return std::to_chars(at, at + NUMBER_BYTES, value).ptr;
}
