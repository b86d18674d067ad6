/* The steps that sum each community's values and ranks in each column. Every non-zero becomes a key
 * of its column, its value and its group. Sorting the keys ranks all the columns at once, and the
 * zeros, which tie for the lowest rank, are only counted. All sums are integers, so their order
 * does not matter. */
#pragma once

#include "graph/preprocess/rules/prepare.h"

enum {
    MARKER_VALUE_BITS = 31, /* of a float32 that is not negative, which sort as it does */
    MARKER_SPAN = 32        /* how many consecutive keys one item sums */
};

/* The sums over the non-zeros of one group in one column. */
typedef struct marker_sums {
    int64_t count;
    int64_t values; /* in fixed point, where the column's largest value is the job's `one` */
    /* For Wilcoxon's test, twice the ranks among the column's non-zeros. For Welch's, the squares
     * of the values, in the same fixed point. */
    int64_t statistic;
} marker_sums;

typedef struct markers_job {
    csr_view matrix; /* as in prepare_job */
    const int32_t *labels;
    const double *factors; /* each row's factor; NULL if the values are logarithms already */
    int lanes;             /* how many items share a row */
    int64_t *has_fraction;
    int64_t *offsets; /* where each column's keys begin */
    int64_t *largest; /* the bits of each column's largest scaled value */
    double *peaks;    /* each column's largest logarithm */
    double one;
    bool sums_ranks;

    /* A batch of communities are the groups 0 to `groups` - 1, and all others form one more. */
    int64_t first_community;
    int64_t groups;
    int group_bits;
    int64_t *filled; /* how many keys each column has so far */
    uint64_t *keys;
    int64_t key_count;
    marker_sums *sums; /* for each column of each group */
} markers_job;

RULE double round_if_in_float32_range(double value) {
    return value >= FLT_MIN && value <= FLT_MAX ? (float)value : value;
}

/* Divides a count by its row's size factor, with scanpy's roundings, which decide what ties. The
 * factor's own rounding is too small to change that of its inverse. */
RULE double scaled_count(const markers_job *job, int64_t row, int64_t entry) {
    double count = real_at(&job->matrix, entry);
    if (!job->factors || count == 0) {
        return count;
    }
    return round_if_in_float32_range(count / round_if_in_float32_range(1 / job->factors[row]));
}

RULE float marker_value(const markers_job *job, double scaled) {
    return (float)(job->factors ? rule_log1p(scaled) : scaled);
}

/* Counts each column's non-zeros into the place of its end offset, and finds its largest. */
RULE void survey_marker_row(const markers_job *job, int64_t item) {
    int64_t row = item / job->lanes;
    int64_t begin = prepare_row_begin(&job->matrix, row);
    int64_t end = job->labels[row] < 0 ? begin : prepare_row_begin(&job->matrix, row + 1);
    for (int64_t entry = begin + item % job->lanes; entry < end; entry += job->lanes) {
        double scaled = scaled_count(job, row, entry);
        if ((float)scaled > 0) {
            int64_t col = entry_column(&job->matrix, begin, entry);
            atomic_add64(&job->offsets[col + 1], 1);
            atomic_max64(&job->largest[col], (int64_t)double_bits(scaled));
        }
        if (real_at(&job->matrix, entry) != floor(real_at(&job->matrix, entry))) {
            atomic_max64(job->has_fraction, 1);
        }
    }
}

RULE void find_marker_peak(const markers_job *job, int64_t col) {
    job->peaks[col] = marker_value(job, double_from_bits((uint64_t)job->largest[col]));
}

/* Puts a row's keys among those of their columns, in no fixed order. */
RULE void list_marker_keys(const markers_job *job, int64_t item) {
    int64_t row = item / job->lanes;
    int64_t begin = prepare_row_begin(&job->matrix, row);
    int64_t end = job->labels[row] < 0 ? begin : prepare_row_begin(&job->matrix, row + 1);
    int64_t group = job->labels[row] - job->first_community;
    group = group >= 0 && group < job->groups ? group : job->groups;
    for (int64_t entry = begin + item % job->lanes; entry < end; entry += job->lanes) {
        double scaled = scaled_count(job, row, entry);
        if ((float)scaled > 0) {
            int64_t col = entry_column(&job->matrix, begin, entry);
            uint64_t tie =
                (uint64_t)col << MARKER_VALUE_BITS | float_bits(marker_value(job, scaled));
            int64_t at = job->offsets[col] + atomic_add64(&job->filled[col], 1);
            job->keys[at] = tie << job->group_bits | (uint64_t)group;
        }
    }
}

/* A key's column and value, which the keys that tie with it share. */
RULE uint64_t tie_at(const markers_job *job, int64_t at) {
    return job->keys[at] >> job->group_bits;
}

/* The first position from `low` to `high` whose column and value are not below `tie`. */
RULE int64_t first_of_tie(const markers_job *job, int64_t low, int64_t high, uint64_t tie) {
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if (tie_at(job, middle) < tie) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Twice the mean rank, from 1, of the sorted keys that tie with the one at `at`. */
RULE int64_t doubled_rank(const markers_job *job, int64_t col, int64_t at) {
    uint64_t tie = tie_at(job, at);
    int64_t first = job->offsets[col];
    int64_t last = job->offsets[col + 1];
    bool ties_before = at > first && tie_at(job, at - 1) == tie;
    bool ties_after = at + 1 < last && tie_at(job, at + 1) == tie;
    int64_t begin = ties_before ? first_of_tie(job, first, at, tie) : at;
    int64_t end = ties_after ? first_of_tie(job, at + 1, last, tie + 1) : at + 1;
    return (begin - first) + (end - first) + 1;
}

RULE void sum_marker_keys(const markers_job *job, int64_t item) {
    int64_t begin = item * MARKER_SPAN;
    int64_t end = min64(begin + MARKER_SPAN, job->key_count);
    int64_t value = 0;
    int64_t statistic = 0;
    for (int64_t at = begin; at < end; at++) {
        uint64_t tie = tie_at(job, at);
        int64_t col = (int64_t)(tie >> MARKER_VALUE_BITS);
        if (at == begin || tie != tie_at(job, at - 1)) {
            double part = float_from_bits((uint32_t)tie & 0x7fffffffU) / job->peaks[col];
            value = (int64_t)rint(part * job->one);
            statistic = job->sums_ranks ? doubled_rank(job, col, at)
                                        : (int64_t)rint(part * part * job->one);
        }
        int64_t group = (int64_t)(job->keys[at] - (tie << job->group_bits));
        marker_sums *sums = &job->sums[group * job->matrix.cols + col];
        atomic_add64(&sums->count, 1);
        atomic_add64(&sums->values, value);
        atomic_add64(&sums->statistic, statistic);
    }
}
