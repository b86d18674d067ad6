/* The float32 terms of the direct filters for minkowski, jensenshannon, braycurtis and tanimoto.
 *
 * All but jensenshannon's take the query's bound as a scale, so that their sum is compared with a
 * constant. Minkowski's gaps are divided by the bound, which keeps any power of them in range. The
 * other two metrics rise with the ratio of two norms, |x - y| / |x + y|, and their sum is the first
 * less a multiple of the second. A scale that is NaN admits every row. */
#pragma once

#include "graph/search/rules/metric.h"

/* Minkowski's scale and weights stay between the inverse of this and this, so that their product is
 * a normal float32. Lowering either can only admit more rows. */
#define POWER_RANGE 0x1p60

/* A ratio's weights and scale stay in this range, and its values below it, so no term overflows. */
#define RATIO_RANGE 0x1p40

/* A higher power counts as this. Each scaled gap of a neighbour is below 1 - 2^-13, where this
 * power is already far too small to matter. */
#define HIGHEST_POWER 0x1p20

/* The devices may round this differently, since the limits allow for either way. */
RULE float quick_multiply_add(float a, float b, float sum) {
#ifdef __CUDA_ARCH__
    return fmaf(a, b, sum);
#else
    return a * b + sum;
#endif
}

/* At most 2^-100 more than the power of `base` x (1 + 2^-12), for a base up to 1. The CPU's two
 * polynomials are minimax fits: of the logarithm of a mantissa within 9e-5, and of 2 to the power
 * of -1/2 to 1/2 within a relative 8e-5. */
RULE float quick_power(float base, float p) {
#ifdef __CUDA_ARCH__
    float power = 0;
    asm("lg2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(base));
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(p * power));
    return power;
#else
    int32_t bits = (int32_t)float_bits(base);
    float part = float_from_bits((uint32_t)(bits & 0x7fffff) | 0x3f800000U) - 1;
    float exponent =
        p * ((float)((bits >> 23) - 127) +
             part * (1.4377044F + part * (-0.6749429F + part * (0.3186791F - part * 0.0816158F))));
    exponent = exponent > -100 ? exponent : -100;
    exponent = exponent < 2 ? exponent : 2;
    /* Adding this rounds the exponent to an integer, which lands in the low bits. */
    float shifted = exponent + 0x1.8p23F;
    part = exponent - (shifted - 0x1.8p23F);
    float power = 0.99992805F + part * (0.69326083F + part * (0.24261135F + part * 0.05517238F));
    return float_from_bits(float_bits(power) + (float_bits(shifted) << 23));
#endif
}

/* A lower bound on entropy_term, within 0.4% of it, from the roots x and y of two probabilities.
 * The term is (x - y)^2 times a function of (x - y)^2 / (x^2 + y^2) that falls from 1 to ln 2. The
 * polynomial is the closest cubic below that function. */
RULE float add_entropy_bound(float sum, float x, float y) {
    float square = (x - y) * (x - y);
    float both = quick_multiply_add(y, y, quick_multiply_add(x, x, 0x1p-100F));
#ifdef __CUDA_ARCH__
    float share = 0;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(share) : "f"(both));
    share *= square;
#else
    float share = square / both;
#endif
    float factor = quick_multiply_add(share, -0.19022F, 0.09483F);
    factor = quick_multiply_add(share, quick_multiply_add(share, factor, -0.21148F), 0.99995F);
    return quick_multiply_add(square, factor, sum);
}

/* The factor by which a column's weight multiplies its gap in a Minkowski norm. */
RULE double gap_weight(const comparison *how, int64_t col) {
    return how->weights ? pow(how->weights[col], 1 / how->p) : 1;
}

RULE float within_power_range(double value) {
    return value >= 1 / POWER_RANGE ? (float)fmin(value, POWER_RANGE) : 0;
}

/* The scale that keeps the sum of powers below 1 for each row within `distance`. Since p is at
 * least 1, shrinking the gaps by a factor covers a relative error of that size in the sum. */
RULE float power_scale(double distance, double width) {
    return within_power_range(1 / (fmax(distance, 0x1p-149) * (1 + 0x1p-11 + width * 0x1p-22)));
}

/* The scale that keeps the sum at most 0 for each row whose score is at most `score`.
 *
 * Tanimoto's distance is 4 q^2 / (1 + 3 q^2), where q is the ratio of the Euclidean norms. Rounding
 * float64 values changes each norm by at most 2^-24 of the sum of both. */
RULE float ratio_scale(const comparison *how, double score, double width, bool float64) {
    bool squares = how->metric == GRAPH_METRIC_TANIMOTO;
    double ratio = fmax(score + how->similarities, 0.0);
    if (squares) {
        ratio += 0x1p-48 * (width + 16);
        ratio = 3 * ratio < 4 ? sqrt(ratio / (4 - 3 * ratio)) : INFINITY;
    }
    double moved = float64 ? 0x1p-23 * (1 + ratio) : 0;
    double summed = (width + 8) * 0x1p-22;
    ratio = (ratio + moved) / (1 - moved);
    ratio = (squares ? ratio * ratio : ratio) * (1 + summed) / (1 - summed);
    bool bounded = moved < 0.5 && summed < 0.5 && ratio < RATIO_RANGE;
    return bounded ? (float)fmax(ratio, 1 / RATIO_RANGE) : NAN;
}
