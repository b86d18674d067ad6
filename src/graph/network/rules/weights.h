/* The float64 weights of a network that is being made: checking them, merging those of repeated
 * edges, and matching the two directions of an edge. The bits of weights that are not negative are
 * ordered as the weights are, so integer atomics find the least and the largest. */
#pragma once

#include "graph/runtime/rules/atomic.h"
#include "graph/runtime/rules/step.h"
#include "graph/sparse/rules/sparse.h"

#include <math.h>

/* With this limit, no sum of weights overflows. */
#define MAX_WEIGHT 1e290

typedef struct weights_survey {
    const double *weights;
    int64_t count;
} weights_survey;

enum {
    ZERO_WEIGHTS,
    WEIGHTS_BUT_ONES
};

/* `most` is the number of weights from the first bad one to the end. */
RULE void survey_weight(const weights_survey *job, int64_t at, tally *part) {
    double weight = job->weights[at];
    part->sums[ZERO_WEIGHTS] += weight == 0;
    part->sums[WEIGHTS_BUT_ONES] += weight != 1;
    if (!(weight >= 0 && weight <= MAX_WEIGHT)) {
        part->most = max64(part->most, job->count - at);
    }
}

typedef struct repeats_job {
    coo_view edges;
    const double *weights; /* of the edges */
    csr_view matrix;       /* of the distinct edges */
    bool are_lengths;
    int64_t *counts; /* how often each entry is listed */
    int64_t *sums;   /* its weights in fixed point */
} repeats_job;

RULE int64_t entry_of_edge(const repeats_job *job, int64_t edge) {
    return csr_find(&job->matrix, job->edges.row_indices[edge], job->edges.col_indices[edge]);
}

/* Gives each entry the least of its lengths, or the largest of its strengths. */
RULE void keep_extreme(const repeats_job *job, int64_t edge) {
    int64_t entry = entry_of_edge(job, edge);
    int64_t *extreme = (int64_t *)(void *)job->matrix.doubles + entry;
    int64_t bits = (int64_t)double_bits(job->weights[edge] + 0.0); /* never -0 */
    if (job->are_lengths) {
        atomic_min64(extreme, bits);
    } else {
        atomic_max64(extreme, bits);
    }
    if (job->counts) {
        atomic_add64(&job->counts[entry], 1);
    }
}

/* Repeated strengths are added as integers, so that their order does not matter. An entry's unit is
 * the smallest power of two with which its sum cannot overflow. */
RULE int unit_exponent(const repeats_job *job, int64_t entry) {
    int exponent = 0;
    frexp(job->matrix.doubles[entry], &exponent);
    return exponent + bits_for(job->counts[entry]) - 62;
}

RULE void add_repeat(const repeats_job *job, int64_t edge) {
    int64_t entry = entry_of_edge(job, edge);
    atomic_add64(&job->sums[entry], (int64_t)ldexp(job->weights[edge], -unit_exponent(job, entry)));
}

RULE void finish_repeats(const repeats_job *job, int64_t entry) {
    job->matrix.doubles[entry] = ldexp((double)job->sums[entry], unit_exponent(job, entry));
}

typedef struct mirror_job {
    csr_view listed;
    coo_view entries; /* of `listed`, of its transpose, or of their union */
    bool are_lengths;
    bool is_union;
    double *weights; /* of those entries */
} mirror_job;

enum {
    MIRRORED_ENTRIES, /* off the diagonal, and listed both ways */
    UNEQUAL_ENTRIES   /* listed one way only, or with another weight */
};

RULE void compare_mirror(const mirror_job *job, int64_t entry, tally *part) {
    int32_t row = job->entries.row_indices[entry];
    int32_t col = job->entries.col_indices[entry];
    int64_t mirror = csr_find(&job->listed, col, row);
    part->sums[MIRRORED_ENTRIES] += mirror >= 0 && row != col;
    part->sums[UNEQUAL_ENTRIES] +=
        mirror < 0 || real_at(&job->listed, mirror) != real_at(&job->listed, entry);
}

RULE void weigh_mirror(const mirror_job *job, int64_t entry) {
    int32_t row = job->entries.row_indices[entry];
    int32_t col = job->entries.col_indices[entry];
    int64_t back = csr_find(&job->listed, col, row);
    int64_t forth = job->is_union ? csr_find(&job->listed, row, col) : -1;
    double a = job->listed.doubles[back < 0 ? forth : back];
    double b = job->listed.doubles[forth < 0 ? back : forth];
    job->weights[entry] = (a < b) == job->are_lengths ? a : b;
}
