/* The metrics between pairs of rows, in batches. Pair i of a batch is row i of its matrices X and
 * Y. metrics.c measures one batch, and comparison.c makes the batches. */
#pragma once

#include "reference.h"
#include "runtime/workspace.h"

typedef struct measure {
    const reference_search *search;
    GrB_Vector weights; /* NULL: each is 1 */
    double total_weight;
    double columns;    /* those whose weight is not 0 */
    GrB_BinaryOp term; /* what one column adds to a distance */
} measure;

/* Rows prepared for the metric, without zeros or columns of weight 0, and statistics of each. */
typedef struct row_set {
    GrB_Matrix matrix;
    double *lengths; /* the numbers of entries */
    double *squares; /* a similarity's sums of squares, which are about the mean for correlation */
    double *means;
} row_set;

typedef struct pair_batch {
    int64_t count;
    const row_set *a;
    const row_set *b;
    const GrB_Index *a_rows;
    const GrB_Index *b_rows;
    GrB_Matrix x; /* if metric_needs_only_shared, it may lack the entries that Y lacks */
    GrB_Matrix y;
} pair_batch;

/* A pair's value, and the float32 values that correct float64 arithmetic can give for it. */
typedef struct estimate {
    double value;
    float low;
    float high;
    double scale;  /* the tolerance of a dense result is relative to this */
    double shared; /* for a similarity: the number of columns in which both rows have an entry */
} estimate;

static inline bool metric_is_similarity(reference_metric metric) {
    return metric <= REFERENCE_TANIMOTO;
}

static inline bool metric_takes_places(reference_metric metric) {
    return metric == REFERENCE_HAVERSINE || metric == REFERENCE_HAVERSINE_RADIANS;
}

static inline bool metric_needs_only_shared(reference_metric metric) {
    return metric_is_similarity(metric) && metric != REFERENCE_CORRELATION;
}

GrB_Info measure_new(workspace *work, const reference_search *search, measure *out);
GrB_Info measure_rows(workspace *work, const measure *how, const reference_matrix *given,
                      row_set *out);
GrB_Info measure_pairs(workspace *work, const measure *how, const pair_batch *pairs, estimate *out);
GrB_Info measure_arcs(workspace *work, const measure *how, const pair_batch *pairs, estimate *out);

typedef struct comparison {
    measure how;
    row_set a;
    row_set b;
    GrB_Index *each_row; /* 0, 1, ... for the rows of `b` */
    GrB_Index *one_row;  /* room to repeat a row of `a` once for each row of `b` */
} comparison;

GrB_Info comparison_new(workspace *work, const reference_search *search, comparison *out);

/* These fill `out` for `count` listed pairs, or for one row of `a` and each row of `b`. */
GrB_Info compare_pairs(const comparison *rows, int64_t count, const GrB_Index *a_rows,
                       const GrB_Index *b_rows, estimate *out);
GrB_Info compare_row(const comparison *rows, int64_t a_row, estimate *out);

/* Expects a value that the estimate allows, or that is off by at most `share` of its scale. */
void expect_value(const reference_search *search, int64_t a_row, int64_t b_row, float claimed,
                  const estimate *right, double share, reference_verdict *verdict);
