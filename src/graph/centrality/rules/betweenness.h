/* The arithmetic of betweenness.
 *
 * A vertex's number of shortest paths is the sum of its predecessors'. Its dependency is that
 * number times the sum of its successors' coefficients, where a coefficient is (1 + dependency) /
 * paths. Both sums run along the vertex's row in chunks of CHUNK_EDGES entries, each from zero, and
 * then over the chunks. That order lets a GPU share out a hub's row, and the CPU follows it. */
#pragma once

#include "graph/sparse/rules/frontier.h"

/* The number value * SCALE_STEP^exponent. A grid of 516 x 516 has more paths than float64 holds. */
typedef struct scaled {
    double value;
    int32_t exponent;
} scaled;

#define SCALE_STEP 0x1p256

/* Three steps down, a value is lost in the rounding of any sum that it is part of. */
RULE double scale_down(double value, int32_t steps) {
    if (steps < 2) {
        return steps == 0 ? value : value * (1 / SCALE_STEP);
    }
    return steps == 2 ? value * (1 / SCALE_STEP / SCALE_STEP) : 0;
}

RULE scaled scaled_add(scaled a, scaled b) {
    if (a.exponent == b.exponent) {
        a.value += b.value;
        return a;
    }
    if (a.value == 0 || b.value == 0) {
        return a.value == 0 ? b : a;
    }
    scaled high = a.exponent > b.exponent ? a : b;
    scaled low = a.exponent > b.exponent ? b : a;
    high.value += scale_down(low.value, high.exponent - low.exponent);
    return high;
}

/* Keeps the value of a number of paths from 1 to below SCALE_STEP. */
RULE scaled normalize_paths(scaled paths) {
    if (paths.value >= SCALE_STEP) {
        paths.value *= 1 / SCALE_STEP;
        paths.exponent++;
    }
    return paths;
}

/* A successor has at least as many paths, so the two exponents never sum to more than 0. */
RULE double dependency_of(scaled paths, scaled coefficients) {
    return coefficients.value == 0 ? 0
                                   : scale_down(paths.value * coefficients.value,
                                                -(paths.exponent + coefficients.exponent));
}

RULE scaled coefficient_of(scaled paths, double dependency) {
    scaled coefficient = {(1 + dependency) / paths.value, -paths.exponent};
    return coefficient;
}

/* A sum of dependencies in fixed point, so that the order of the sources does not matter. */
typedef struct dependency_sum {
    int64_t high;
    int64_t low; /* the fractions of the unit of `high` */
} dependency_sum;

typedef struct brandes_job {
    csr_view out;
    csr_view in;
    const int32_t *sources; /* NULL: every vertex */
    int64_t source_count;
    double high_one; /* powers of two, the largest with which neither word can overflow */
    double low_one;
    dependency_sum *sums;

    double divisor; /* turns a sum into a score */
    double most;    /* that a score can be */
    double *scores;
} brandes_job;

RULE int32_t source_at(const brandes_job *job, int64_t at) {
    return job->sources ? job->sources[at] : (int32_t)at;
}

RULE dependency_sum dependency_to_fixed(const brandes_job *job, double dependency) {
    double units = dependency * job->high_one;
    dependency_sum fixed = {(int64_t)units, 0};
    fixed.low = (int64_t)((units - (double)fixed.high) * job->low_one);
    return fixed;
}

/* Writes the score of each of the job's sources. */
RULE void write_betweenness(const brandes_job *job, int64_t at) {
    int32_t vertex = source_at(job, at);
    dependency_sum fixed = job->sums[vertex];
    double sum = ((double)fixed.high + (double)fixed.low / job->low_one) / job->high_one;
    double score = sum > 0 ? sum / job->divisor : 0;
    job->scores[vertex] = score < job->most ? score : job->most;
}
