/* Bounds the chebyshev or minkowski distance of two sparse rows from below.
 *
 * A column that only one row has adds its whole value to the distance, and one in which the rows
 * have opposite signs adds more. So the postings sum, for each of the two rows, the share of its
 * norm that lies in the other columns. What remains of the two norms is the bound. Both shares are
 * rounded up, and are fields of one integer, above the bit that marks a shared column. */
#pragma once

#include "graph/search/rules/scaled_terms.h"

enum {
    SHARE_BITS = 15,
    QUERY_SHARE_SHIFT = 1,
    ROW_SHARE_SHIFT = QUERY_SHARE_SHIFT + SHARE_BITS,
    /* The steps in the whole of a norm. The upper half of a field is room for rounding up. */
    WHOLE_SHARE = 1 << (SHARE_BITS - 1),
    /* Each entry may round up by a step, so a longer query could overflow a field. */
    MOST_SHARED_ENTRIES = 14000,
    /* Above this, quick_power is too rough. */
    HIGHEST_SHARE_POWER = 64
};

RULE bool sums_shares(const comparison *how) {
    return how->term == TERM_LARGEST || how->term == TERM_POWER;
}

/* Whether the shares of a query with `count` entries are summed. If not, both fields stay 0. */
RULE bool shares_are_known(const comparison *how, int64_t count) {
    return count <= MOST_SHARED_ENTRIES &&
           (how->term == TERM_LARGEST || (how->p <= HIGHEST_SHARE_POWER && !how->weights));
}

/* A factor that covers the error of quick_power, and the float32 rounding around it. */
RULE float power_margin(float p) {
    return 1 + (p + 1) * 0x1p-11F;
}

/* A value's share in steps, with the value's sign. For minkowski it is a part of the row's sum of
 * powers. For chebyshev it is 1 if the value may be the row's largest, allowing for rounded
 * float64, and else 0. `factor` is 1 over the norm. */
RULE float share_of_value(const comparison *how, float value, double factor) {
    float ratio = (float)(fabsf(value) * factor);
    float steps = ratio > 1 - 0x1p-20F ? 1 : 0;
    if (how->term == TERM_POWER && shares_are_known(how, 0)) {
        float p = (float)how->p;
        steps = floorf(quick_power(ratio, p) * power_margin(p) * WHOLE_SHARE) + 1;
    }
    return copysignf(steps, value);
}

/* What a column adds to the sum, from the query's and the row's share_of_value. */
RULE int32_t add_shares(float query, float row) {
    bool same_sign = (float_bits(query) ^ float_bits(row)) >> 31 == 0;
    int32_t steps = (int32_t)fabsf(query) << QUERY_SHARE_SHIFT | (int32_t)fabsf(row)
                                                                     << ROW_SHARE_SHIFT;
    return same_sign ? steps : 0;
}

RULE int32_t share_in_sum(int32_t sum, int shift) {
    return sum >> shift & ((1 << SHARE_BITS) - 1);
}

/* A row's largest value is one of the gaps unless the sum has its share. So this bound needs no
 * allowance for rounding, and decides ties. A norm that is NaN gives NaN, or is left out. */
RULE float least_chebyshev(float query_norm, float row_norm, int32_t sum) {
    float of_query = share_in_sum(sum, QUERY_SHARE_SHIFT) == 0 ? query_norm : 0;
    float of_row = share_in_sum(sum, ROW_SHARE_SHIFT) == 0 ? row_norm : 0;
    return of_query > of_row ? of_query : of_row;
}

/* Tests Minkowski's distance against a query's bound with one power for each row. All lengths are
 * divided by the larger of the bound and the query's norm, which keeps their powers in range. */
typedef struct power_test {
    float scale;
    float query_power;
    float limit;
} power_test;

/* A ratio that is NaN counts as 0. The power of one above 1 may come out too small. */
RULE float ratio_power(float ratio, float p) {
    return quick_power(ratio > 0 ? ratio : 0, p);
}

RULE power_test begin_power_test(float p, float query_norm, float bound) {
    bool is_near = bound < query_norm;
    float scale = 1 / (is_near ? query_norm : bound);
    float limit = is_near ? ratio_power(bound * scale, p) : 1;
    power_test test = {scale, ratio_power(query_norm * scale, p),
                       limit * power_margin(p) * power_margin(p) + 0x1p-90F};
    return test;
}

RULE float unshared_part(int32_t sum, int shift) {
    float part = 1 - (float)share_in_sum(sum, shift) / WHOLE_SHARE;
    return part > 0 ? part : 0;
}

RULE bool power_may_pass(const power_test *test, float p, float row_norm, int32_t sum) {
    float least = test->query_power * unshared_part(sum, QUERY_SHARE_SHIFT) +
                  ratio_power(row_norm * test->scale, p) * unshared_part(sum, ROW_SHARE_SHIFT);
    return !(least > test->limit);
}
