/* Estimates the sums of minkowski and jensenshannon for a dense matrix. The pair function takes an
 * exact power or two logarithms for each term. These terms take one logarithm, without a branch, so
 * they suit SIMD. As with a product, an estimate stands only if its error cannot change the
 * float32.
 *
 * Errors are stated in roundings of 2^-53. The back ends may round these sums differently. */
#pragma once

#include "graph/search/rules/metric.h"

/* A power above 2 to the first of these counts as infinite, and one below 2 to the second as 0. No
 * weight makes the first overflow, and the second is lost in any sum above LEAST_POWER_SUM. */
#define HIGHEST_EXPONENT 850.0
#define LOWEST_EXPONENT (-1000.0)
#define LEAST_POWER_SUM 0x1p-700

/* With a weight below this, the pair function's own terms may underflow where they matter. */
#define LEAST_POWER_WEIGHT 0x1p-500

RULE bool is_estimated(term_kind term) {
    return term == TERM_POWER || term == TERM_ENTROPY;
}

RULE double loose_multiply_add(double a, double b, double sum) {
#ifdef __CUDA_ARCH__
    return fma(a, b, sum);
#else
    return a * b + sum;
#endif
}

/* The binary logarithm of a normal number, within 16 roundings of 1 and one of itself. It is -1023
 * for 0, and above 1023 for NaN. The series is that of the inverse hyperbolic tangent. */
FOLDED_RULE double estimate_log2(double value) {
    const uint64_t one = UINT64_C(1023) << 52;
    uint64_t exponent = (double_bits(value) + (one - double_bits(M_SQRT1_2))) >> 52;
    double mantissa = double_from_bits(double_bits(value) + one - (exponent << 52));
    double ratio = (mantissa - 1) / (mantissa + 1);
    double square = ratio * ratio;
    double sum = 2 * M_LOG2E / 17;
    sum = loose_multiply_add(sum, square, 2 * M_LOG2E / 15);
    sum = loose_multiply_add(sum, square, 2 * M_LOG2E / 13);
    sum = loose_multiply_add(sum, square, 2 * M_LOG2E / 11);
    sum = loose_multiply_add(sum, square, 2 * M_LOG2E / 9);
    sum = loose_multiply_add(sum, square, 2 * M_LOG2E / 7);
    sum = loose_multiply_add(sum, square, 2 * M_LOG2E / 5);
    sum = loose_multiply_add(sum, square, 2 * M_LOG2E / 3);
    sum = loose_multiply_add(sum, square, 2 * M_LOG2E);
    double whole = double_from_bits(exponent | double_bits(0x1p52)) - (0x1p52 + 1023);
    return loose_multiply_add(sum, ratio, whole);
}

/* 2 to a power, within 128 roundings, by Taylor's series for the exponent's fraction. */
FOLDED_RULE double estimate_exp2(double exponent) {
    /* Adding this rounds the exponent to an integer, which lands in the low bits. */
    double shifted = exponent + 0x1.8p52;
    double rest = (exponent - (shifted - 0x1.8p52)) * M_LN2;
    double sum = 1.0 / 39916800;
    sum = loose_multiply_add(sum, rest, 1.0 / 3628800);
    sum = loose_multiply_add(sum, rest, 1.0 / 362880);
    sum = loose_multiply_add(sum, rest, 1.0 / 40320);
    sum = loose_multiply_add(sum, rest, 1.0 / 5040);
    sum = loose_multiply_add(sum, rest, 1.0 / 720);
    sum = loose_multiply_add(sum, rest, 1.0 / 120);
    sum = loose_multiply_add(sum, rest, 1.0 / 24);
    sum = loose_multiply_add(sum, rest, 1.0 / 6);
    sum = loose_multiply_add(sum, rest, 0.5);
    sum = loose_multiply_add(sum, rest, 1);
    sum = loose_multiply_add(sum, rest, 1);
    double power = double_from_bits(double_bits(sum) + (double_bits(shifted) << 52));
    power = exponent < LOWEST_EXPONENT ? 0 : power;
    return exponent > HIGHEST_EXPONENT ? INFINITY : power;
}

/* The powers that are computed by multiplying, and else 0. */
RULE int whole_power(double p) {
    return p == 3 || p == 4 ? (int)p : 0;
}

FOLDED_RULE double add_estimated_power(double sum, double gap, double weight, int whole, double p) {
    if (whole == 0) {
        return loose_multiply_add(weight, estimate_exp2(p * estimate_log2(gap)), sum);
    }
    double square = gap * gap;
    return loose_multiply_add(weight * square, whole == 3 ? gap : square, sum);
}

/* Adds a probability's part of the negative entropy, in bits. */
FOLDED_RULE double add_entropy(double sum, double probability) {
    return loose_multiply_add(probability, estimate_log2(probability), sum);
}

RULE float one_float32(double low, double high) {
    return (float)low == (float)high ? (float)high + 0.0F : NAN;
}

/* The pair function's value for this sum of powers, or NaN if it is in doubt. The pair function may
 * rescale its sum in each column, with p + 8 roundings, and the root divides every error by p. The
 * constant covers the roundings of exponents, which are up to 1,000. */
FOLDED_RULE float certain_root(double sum, double p, int64_t cols) {
    double root = estimate_exp2(estimate_log2(sum) / p);
    double error = root * ((16 * (double)cols + 8192) * 0x1p-53);
    return sum > LEAST_POWER_SUM && sum < 1 / LEAST_POWER_SUM
               ? one_float32(root - error, root + error)
               : NAN;
}

/* The same for jensenshannon, from the negative entropies of two rows and of their mean. */
FOLDED_RULE float certain_divergence(double a, double b, double mean, int64_t cols) {
    double divergence = a + b - 2 * mean;
    double error = ((double)cols + 64) * 0x1p-53 * (8 - 1.01 * (a + b + 2 * mean));
    return one_float32(sqrt(M_LN2 / 2 * (divergence - error)),
                       sqrt(M_LN2 / 2 * (divergence + error)));
}
