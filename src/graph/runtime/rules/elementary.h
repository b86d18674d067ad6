/* The logarithm, the exponential and powers, with the same bits on every device and in every build.
 * The maths libraries of the CPU and the GPU round these differently, so no result may depend on
 * them.
 * Unless a comment says otherwise, a result is within two units in the last place. */
#pragma once

#include "graph/runtime/rules/rule.h"

#include <math.h>

/* ln 2 in two parts. The first has 32 bits, so its product with a float64's exponent is exact. */
#define LN2_HIGH 0x1.62e42feep-1
#define LN2_LOW 0x1.a39ef35793c76p-33

/* The natural logarithm of a number from 0 to infinity. */
RULE double rule_log(double value) {
    if (!(value > 0 && value < INFINITY)) {
        return value == 0 ? -INFINITY : value;
    }
    int boost = value < 0x1p-1022 ? 54 : 0; /* makes a subnormal number normal */
    uint64_t bits = double_bits(boost ? value * 0x1p54 : value);
    /* value = mantissa x 2^exponent, with a mantissa between the square roots of 1/2 and 2. */
    int64_t exponent = (int64_t)(bits - double_bits(M_SQRT1_2)) >> 52;
    double excess = double_from_bits(bits - ((uint64_t)exponent << 52)) - 1;
    /* ln mantissa = 2 atanh(ratio), whose terms after the 21st power are below 2^-60 of it. */
    double ratio = excess / (2 + excess);
    double square = ratio * ratio;
    double tail = 0;
    for (int power = 21; power > 1; power -= 2) {
        tail = square * (2.0 / power + tail);
    }
    double twos = (double)(exponent - boost);
    return twos * LN2_HIGH + (excess - (ratio * (excess - tail) - twos * LN2_LOW));
}

/* ln(1 + value) for a finite value above -1. The second term restores what the sum rounded away. */
RULE double rule_log1p(double value) {
    double sum = 1 + value;
    return rule_log(sum) + (value - (sum - 1)) / sum;
}

RULE double two_to_the(int64_t exponent) {
    return double_from_bits((uint64_t)(exponent + 1023) << 52);
}

RULE double rule_exp(double value) {
    if (!(value >= -746 && value <= 710)) {
        return value < 0 ? 0 : value * INFINITY;
    }
    double twos = rint(value * M_LOG2E);
    double rest = (value - twos * LN2_HIGH) - twos * LN2_LOW;
    /* Taylor's series, whose terms after the 13th power are below 2^-57. */
    double sum = 1;
    for (int power = 13; power > 1; power--) {
        sum = 1 + rest * (1.0 / power) * sum;
    }
    /* Two factors, since 2^twos itself may be beyond the normal numbers. */
    int64_t half = (int64_t)twos / 2;
    return (1 + rest * sum) * two_to_the(half) * two_to_the((int64_t)twos - half);
}

/* A base from 0 up, to a finite power above 0. The relative error is at most about
 * (2 + 2 |ln result|) x 2^-52. */
RULE double rule_pow(double base, double power) {
    return rule_exp(power * rule_log(base));
}
