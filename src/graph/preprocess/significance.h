/* Welch's t-test and two-sided p-values, with the same bits on every machine. */
#pragma once

/* The sums of some values and of their squares. */
typedef struct sample_sums {
    double count;
    double values;
    double squares;
} sample_sums;

/* Welch's t for two samples that are not empty. It is 0 if their means are equal up to rounding,
 * and at most a million in size. */
double welch_score(sample_sums inside, sample_sums outside);

/* The p-value of that score. It is 1 if a sample has a single value, and so no variance. */
double welch_p_value(sample_sums inside, sample_sums outside, double score);

/* The p-value of a score from the standard normal distribution. */
double normal_p_value(double score);
