/* The pair function, which gives the exact value of two sparse or dense rows. It sums in float64,
 * in column order. All ranks and thresholds use its value, so no filter can change a result. */
#pragma once

#include "graph/runtime/rules/atomic.h"
#include "graph/search/rules/metric.h"
#include "graph/sparse/rules/precision.h"
#include "graph/sparse/rules/sparse.h"

/* Consecutive rows of a matrix, in the back end's memory. */
typedef struct row_block {
    int64_t first; /* the matrix's row that is row 0 here */
    int64_t rows;
    int64_t cols;
    const int64_t *offsets; /* NULL if dense */
    const int32_t *indices;
    float *values;
    row_stats *stats; /* NULL if the comparison needs none */
    /* Dense rows that need float64 are stored here. They have `values` as well only when they are
     * indexed by postings, whose estimates allow for the rounding. */
    double *doubles;
} row_block;

typedef struct row_view {
    const int32_t *indices; /* NULL if dense */
    const float *values;
    int64_t count;
    const double *doubles;
} row_view;

RULE row_view row_at(const row_block *block, int64_t row) {
    if (!block->offsets) {
        int64_t start = row * block->cols;
        row_view dense = {NULL, block->values ? block->values + start : NULL, block->cols,
                          block->doubles ? block->doubles + start : NULL};
        return dense;
    }
    int64_t begin = block->offsets[row];
    row_view sparse = {block->indices + begin, block->values ? block->values + begin : NULL,
                       block->offsets[row + 1] - begin, NULL};
    return sparse;
}

RULE int32_t column_at(const row_view *row, int64_t entry) {
    return row->indices ? row->indices[entry] : (int32_t)entry;
}

/* A float64 below float32's normal range counts as its nearest float32. So no product of values
 * underflows, and rounding any value to float32 changes it by at most 2^-24 of itself. */
RULE double within_float32_range(double value) {
    return fabs(value) < FLT_MIN ? (float)value : value;
}

RULE double entry_at(const row_view *row, int64_t entry) {
    return row->doubles ? within_float32_range(row->doubles[entry]) : value_at(row->values, entry);
}

RULE row_stats stats_at(const row_block *block, int64_t row) {
    row_stats none = {0, 0, 0};
    return block->stats ? block->stats[row] : none;
}

RULE bool needs_stats(const comparison *how) {
    return how->sparse || is_similarity(how->metric) || takes_distributions(how->term);
}

typedef struct stats_job {
    comparison how;
    row_block block;
    /* Receives INT64_MAX minus the first row that is not a distribution, or stays 0. May be
     * NULL. */
    int64_t *unfit;
} stats_job;

FOLDED_RULE double row_size(const comparison *how, const row_view *row, double total) {
    pair_sums sums = {0, 0, false};
    for (int64_t entry = 0; entry < row->count; entry++) {
        double value = entry_at(row, entry);
        add_term(how->term, how, &sums, value, is_similarity(how->metric) ? value : 0,
                 weight_at(how, column_at(row, entry)), total, total);
    }
    return whole_sum(how, sums, total, total);
}

/* If a row has the same value in every column of nonzero weight, returns that value, and else 0. */
FOLDED_RULE double constant_value(const comparison *how, const row_view *row) {
    double constant = 0;
    double covered = 0;
    for (int64_t entry = 0; entry < row->count; entry++) {
        double weight = weight_at(how, column_at(row, entry));
        double value = entry_at(row, entry);
        if (weight != 0 && covered != 0 && value != constant) {
            return 0;
        }
        constant = weight != 0 ? value : constant;
        covered += weight;
    }
    return covered == how->total_weight ? constant : 0;
}

FOLDED_RULE void describe_values(const stats_job *job, int64_t at, row_view row) {
    const comparison *how = &job->how;
    row_stats stats = {0, 0, 0};
    bool negative = false;
    for (int64_t entry = 0; entry < row.count; entry++) {
        double weighted = weight_at(how, column_at(&row, entry)) * entry_at(&row, entry);
        stats.total += weighted;
        stats.count += weighted != 0;
        negative |= weighted < 0;
    }
    if (how->term == TERM_CENTRED && stats.count > 0) {
        /* A rounded mean would give a constant row a variance. */
        double constant = constant_value(how, &row);
        stats.total = constant != 0 ? constant : stats.total / how->total_weight;
    }
    if (how->term == TERM_BOTH && !how->weights) {
        stats.size = (double)stats.count;
    } else {
        stats.size = takes_distributions(how->term) ? 1 : row_size(how, &row, stats.total);
    }
    job->block.stats[at] = stats;
    if (job->unfit && (negative || stats.count == 0)) {
        atomic_max64(job->unfit, INT64_MAX - job->block.first - at);
    }
}

RULE void add_plain_value(row_stats *stats, float value) {
    stats->size += (double)value * value;
    stats->total += value;
    stats->count += value != 0;
}

typedef struct __attribute__((aligned(16))) aligned_values {
    float at[4];
} aligned_values;

/* Does what describe_values does for an unweighted product of dense float32 rows, in one pass. It
 * loads a cache line at a time, since a GPU's thread would otherwise wait for each value. */
RULE row_stats describe_plain_values(const float *values, int64_t count) {
    enum {
        LINE_WORDS = 8,
        LINE_VALUES = 4 * LINE_WORDS
    };
    row_stats stats = {0, 0, 0};
    int64_t entry = 0;
    for (; (uintptr_t)values % sizeof(aligned_values) == 0 && entry + LINE_VALUES <= count;
         entry += LINE_VALUES) {
        aligned_values line[LINE_WORDS];
        for (int word = 0; word < LINE_WORDS; word++) {
            line[word] = ((const aligned_values *)(values + entry))[word];
        }
        for (int at = 0; at < LINE_VALUES; at++) {
            add_plain_value(&stats, line[at / 4].at[at % 4]);
        }
    }
    for (; entry < count; entry++) {
        add_plain_value(&stats, values[entry]);
    }
    return stats;
}

/* The float32 path gets its own copy of the loops, without entry_at's test for doubles, which would
 * keep a GPU from overlapping the loads of a long row. */
RULE void describe_row(const stats_job *job, int64_t at) {
    row_view row = row_at(&job->block, at);
    if (row.doubles) {
        describe_values(job, at, row);
    } else if (!row.indices && row.values && job->how.term == TERM_PRODUCT && !job->how.weights) {
        job->block.stats[at] = describe_plain_values(row.values, row.count);
    } else {
        row.doubles = NULL;
        describe_values(job, at, row);
    }
}

/* Rounds float64 rows to the float32 values that an index of postings holds. For hamming, a value
 * that float32 cannot hold becomes NaN, since it can equal no value of a sparse row. */
RULE void round_for_postings(const stats_job *job, int64_t entry) {
    double value = within_float32_range(job->block.doubles[entry]);
    bool equals_none = job->how.term == TERM_UNEQUAL && !fits_float32(value);
    job->block.values[entry] = equals_none ? NAN : (float)value;
}

/* Two rows, and their sums so far. */
typedef struct row_pair {
    row_view a;
    row_view b;
    row_stats a_stats;
    row_stats b_stats;
    bool same; /* both are the same row of a self-join */
    pair_sums sums;
} row_pair;

RULE row_pair pair_of(const comparison *how, const row_block *a, int64_t a_row, const row_block *b,
                      int64_t b_row) {
    row_pair pair = {row_at(a, a_row),
                     row_at(b, b_row),
                     stats_at(a, a_row),
                     stats_at(b, b_row),
                     how->self_join && a->first + a_row == b->first + b_row,
                     {0, 0, false}};
    return pair;
}

FOLDED_RULE void add_columns_as(term_kind term, const comparison *how, row_pair *pair,
                                const float *x, const float *y, int64_t first, int64_t count) {
    pair_sums sums = pair->sums;
    for (int64_t at = 0; at < count; at++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a dense row has values. */
        add_term(term, how, &sums, x[at], y[at], weight_at(how, first + at), pair->a_stats.total,
                 pair->b_stats.total);
    }
    pair->sums = sums;
}

/* Adds `count` dense columns from `first`, whose values are at x and y. */
RULE void add_columns(const comparison *how, row_pair *pair, const float *x, const float *y,
                      int64_t first, int64_t count) {
    switch (how->term) {
#define X(term)                                                                                    \
    case term:                                                                                     \
        add_columns_as(term, how, pair, x, y, first, count);                                       \
        break;
        ALL_TERMS(X)
#undef X
    }
}

/* Merges two sorted rows, without a branch on which of them has a column. The rows may have doubles
 * only if `float64` is set. */
FOLDED_RULE void merge_rows_as(term_kind term, bool float64, const comparison *how,
                               row_pair *pair) {
    const row_view *a = &pair->a;
    const row_view *b = &pair->b;
    pair_sums sums = pair->sums;
    for (int64_t i = 0, j = 0; i < a->count || j < b->count;) {
        int32_t a_col = i < a->count ? column_at(a, i) : INT32_MAX;
        int32_t b_col = j < b->count ? column_at(b, j) : INT32_MAX;
        double x = 0;
        double y = 0;
        if (float64) {
            x = a_col <= b_col ? entry_at(a, i) : 0;
            y = b_col <= a_col ? entry_at(b, j) : 0;
        } else {
            x = a_col <= b_col ? value_at(a->values, i) : 0.0F;
            y = b_col <= a_col ? value_at(b->values, j) : 0.0F;
        }
        add_term(term, how, &sums, x, y, weight_at(how, min64(a_col, b_col)), pair->a_stats.total,
                 pair->b_stats.total);
        i += a_col <= b_col;
        j += b_col <= a_col;
    }
    pair->sums = sums;
}

/* The first entry from `low` whose column is not below `col`. */
RULE int64_t seek_column(const row_view *row, int64_t low, int32_t col) {
    for (int64_t high = row->count; low < high;) {
        int64_t middle = low + (high - low) / 2;
        if (column_at(row, middle) < col) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Whether a column that only one row has adds nothing. */
RULE bool sums_shared_columns(const comparison *how) {
    return how->term == TERM_PRODUCT || how->term == TERM_BOTH;
}

RULE void add_shared_term(const comparison *how, pair_sums *sums, double x, double y, int32_t col) {
    add_term(how->term == TERM_BOTH ? TERM_BOTH : TERM_PRODUCT, how, sums, x, y,
             weight_at(how, col), 0, 0);
}

/* Sums the shared columns only. If one row is far longer, it is bisected instead of walked. */
RULE void intersect_rows(const comparison *how, row_pair *pair) {
    row_view few = pair->a.count < pair->b.count ? pair->a : pair->b;
    row_view many = pair->a.count < pair->b.count ? pair->b : pair->a;
    bool searched = many.count / 16 > few.count;
    for (int64_t i = 0, j = 0; i < few.count && j < many.count;) {
        int32_t col = column_at(&few, i);
        if (searched) {
            j = min64(seek_column(&many, j, col), many.count - 1);
        }
        int32_t other = column_at(&many, j);
        if (col == other) {
            add_shared_term(how, &pair->sums, entry_at(&few, i), entry_at(&many, j), col);
        }
        i += col <= other;
        j += other <= col;
    }
}

/* A row is at distance 0 from itself even if it is empty. Only dot has to be summed. */
RULE bool pair_is_trivial(const comparison *how, const row_pair *pair) {
    return pair->same && how->metric != GRAPH_METRIC_DOT;
}

RULE void sum_pair(const comparison *how, row_pair *pair) {
    if (pair_is_trivial(how, pair)) {
        return;
    }
    bool float64 = pair->a.doubles || pair->b.doubles;
    if (!pair->a.indices && !pair->b.indices && !float64) {
        add_columns(how, pair, pair->a.values, pair->b.values, 0, pair->a.count);
    } else if (sums_shared_columns(how)) {
        intersect_rows(how, pair);
    } else if (float64) {
        merge_rows_as(how->term, true, how, pair);
    } else {
        switch (how->term) {
#define X(term)                                                                                    \
    case term:                                                                                     \
        merge_rows_as(term, false, how, pair);                                                     \
        break;
            ALL_TERMS(X)
#undef X
        }
    }
}

/* The value of a summed pair. For sparse rows that share no column it comes from their stats alone,
 * so that a filter can compute the very same value without reading the rows. */
RULE float pair_value(const comparison *how, const row_pair *pair) {
    if (pair_is_trivial(how, pair)) {
        return how->similarities ? 1.0F : 0.0F;
    }
    bool disjoint = how->sparse && !pair->sums.shared;
    return finish_pair(how,
                       disjoint ? disjoint_sums(how, &pair->a_stats, &pair->b_stats) : pair->sums,
                       &pair->a_stats, &pair->b_stats);
}

/* Where the caller knows that neither row has doubles, saying so lets the compiler drop the code
 * that reads them, which would cost a kernel registers. */
FOLDED_RULE row_pair pair_as(bool float64, row_pair pair) {
    if (!float64) {
        pair.a.doubles = pair.b.doubles = NULL;
    }
    return pair;
}

FOLDED_RULE float compare_rows(bool float64, const comparison *how, const row_block *a,
                               int64_t a_row, const row_block *b, int64_t b_row) {
    row_pair pair = pair_as(float64, pair_of(how, a, a_row, b, b_row));
    sum_pair(how, &pair);
    return pair_value(how, &pair);
}

typedef struct pairs_job {
    comparison how;
    row_block a;
    row_block b;
    int32_t *a_rows; /* if both are NULL, each row is compared with itself */
    int32_t *b_rows;
    float *values;
    int64_t stride; /* between two values */
} pairs_job;

FOLDED_RULE void compare_pair_as(bool float64, const pairs_job *job, int64_t at) {
    job->values[at * job->stride] =
        compare_rows(float64, &job->how, &job->a, job->a_rows ? job->a_rows[at] : at, &job->b,
                     job->b_rows ? job->b_rows[at] : at);
}

RULE void compare_pair(const pairs_job *job, int64_t at) {
    compare_pair_as(false, job, at);
}

RULE void compare_float64_pair(const pairs_job *job, int64_t at) {
    compare_pair_as(true, job, at);
}
