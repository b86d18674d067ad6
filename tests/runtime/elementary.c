/* The rules' own logarithm, exponential and power, against the C library's long double ones. */
#include "graph/runtime/rules/elementary.h"
#include "support/edges.h"

/* In units in the last place. */
static double error_of(double value, long double exact) {
    double rounded = fabs((double)exact);
    return (double)(fabsl(value - exact) / (nextafter(rounded, INFINITY) - rounded));
}

Test(elementary, functions_are_within_two_units_in_the_last_place) {
    uint64_t random = 5;
    double worst = 0;
    for (int trial = 0; trial < 100000; trial++) {
        double any = double_from_bits(1 + random_bits(&random) % (double_bits(INFINITY) - 1));
        double fraction = ldexp((double)(random_bits(&random) >> 11), -53);
        double small = ldexp(2 * fraction - 1, -trial % 70);
        double exponent = 1450 * fraction - 742;
        worst = fmax(worst, error_of(rule_log(any), logl(any)));
        worst = fmax(worst, error_of(rule_log(0.5 + fraction), logl(0.5 + fraction)));
        worst = fmax(worst, error_of(rule_log1p(small), log1pl(small)));
        worst = fmax(worst, error_of(rule_exp(exponent), expl(exponent)));
        long double power = powl(fraction, 3.5L);
        worst =
            fmax(worst, error_of(rule_pow(fraction, 3.5), power) / (2 - 2 * (double)logl(power)));
    }
    cr_assert_leq(worst, 2, "%g", worst);
}

Test(elementary, functions_have_their_limits) {
    cr_assert(rule_log(1) == 0 && rule_log(0) == -INFINITY && rule_log(INFINITY) == INFINITY);
    cr_assert(rule_exp(0) == 1 && rule_exp(-800) == 0 && rule_exp(709.9) == INFINITY);
    cr_assert(rule_pow(0, 3) == 0 && rule_pow(1, 1e300) == 1 && rule_pow(0.5, 1e300) == 0);
    cr_assert(isnan(rule_log(NAN)) && isnan(rule_exp(NAN)));
}
