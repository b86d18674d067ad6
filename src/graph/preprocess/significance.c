/* The p-values come from the series and continued fractions of Abramowitz and Stegun's Handbook,
 * since maths libraries round erfc and lgamma differently. */
#include "graph/preprocess/significance.h"

#include "graph/runtime/rules/elementary.h"

enum {
    NORMAL_TERMS = 48, /* Both forms of erfc have converged by then, on their sides of 2.5. */
    MOST_BETA_TERMS = 1000
};

/* A column that is constant inside a group and outside it would score infinity. So the squared
 * error is at least this fraction of the squared difference, which caps a score at a million. */
static const double MIN_ERROR = 1e-12;

/* Means whose relative difference is below this are equal up to rounding. */
static const double MIN_DIFFERENCE = 1e-10;

/* The variance of the sample's mean. */
static double squared_error(sample_sums of) {
    double spread = fmax(0, of.squares - of.values * of.values / of.count);
    return of.count > 1 ? spread / (of.count - 1) / of.count : 0;
}

double welch_score(sample_sums inside, sample_sums outside) {
    double mean = inside.values / inside.count;
    double difference = mean - outside.values / outside.count;
    if (fabs(difference) <= MIN_DIFFERENCE * fabs(mean)) {
        return 0;
    }
    double error = squared_error(inside) + squared_error(outside);
    return difference / sqrt(fmax(error, MIN_ERROR * difference * difference));
}

/* 1 / B(a, 1/2). The asymptotic series of Gamma(a + 1/2) / Gamma(a) needs a large argument. */
static double inverse_beta(double a) {
    double factor = M_2_SQRTPI / 2;
    while (a < 16) {
        factor *= a / (a + 0.5);
        a += 1;
    }
    double square = 1 / (a * a);
    double series = -1.0 / 8 + square * (1.0 / 192 + square * (-1.0 / 640 + square * 17 / 14336));
    return factor * sqrt(a) * rule_exp(series / a);
}

/* The continued fraction of the incomplete beta function (26.5.8), by Lentz's method. */
static double beta_fraction(double a, double b, double x) {
    double upper = 1;
    double lower = 1 / (1 - (a + b) * x / (a + 1));
    double result = lower;
    double change = 0;
    for (int m = 1; m < MOST_BETA_TERMS && fabs(change - 1) > 1e-14; m++) {
        double terms[] = {m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m)),
                          -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))};
        for (int half = 0; half < 2; half++) {
            lower = 1 / (1 + terms[half] * lower);
            upper = 1 + terms[half] / upper;
            change = lower * upper;
            result *= change;
        }
    }
    return result;
}

static double student_p_value(double score, double freedom) {
    double a = freedom / 2;
    double ratio = score * score / freedom;
    double x = 1 / (1 + ratio);
    double front = rule_exp(-a * rule_log1p(ratio)) * sqrt(ratio * x) * inverse_beta(a);
    return x < (a + 1) / (a + 2.5) ? front * beta_fraction(a, 0.5, x) / a
                                   : 1 - 2 * front * beta_fraction(0.5, a, ratio * x);
}

double welch_p_value(sample_sums inside, sample_sums outside, double score) {
    if (score == 0 || inside.count < 2 || outside.count < 2) {
        return 1;
    }
    double error = squared_error(inside) + squared_error(outside);
    if (error == 0) {
        return 0;
    }
    double share = squared_error(inside) / error;
    return student_p_value(score, 1 / (share * share / (inside.count - 1) +
                                       (1 - share) * (1 - share) / (outside.count - 1)));
}

/* erfc, by the series 7.1.6 near 0 and by the continued fraction 7.1.14 beyond. */
double normal_p_value(double score) {
    double x = fabs(score) * M_SQRT1_2;
    double density = M_2_SQRTPI * rule_exp(-x * x);
    if (x < 2.5) {
        double sum = 1;
        for (int term = NORMAL_TERMS; term > 0; term--) {
            sum = 1 + sum * (2 * x * x / (2 * term + 1));
        }
        return 1 - density * x * sum;
    }
    double fraction = x;
    for (int term = NORMAL_TERMS; term > 0; term--) {
        fraction = x + 0.5 * term / fraction;
    }
    return density / (2 * fraction);
}
