/* The metrics, stated on two matrices X and Y of one shape: pair i is row i of each. */
#ifndef GRAPH_SRC_REFERENCE_SEARCH_METRICS_H
#define GRAPH_SRC_REFERENCE_SEARCH_METRICS_H

#include "reference.h"
#include "runtime/workspace.h"

typedef struct measure {
    const reference_search *search;
    GrB_Vector weights; /* NULL: each is 1 */
    double total_weight;
    double columns;    /* those whose weight is not 0 */
    GrB_BinaryOp term; /* a distance's, for one column */
} measure;

/* Rows as the metric takes them, with no zeros and no columns of weight 0, and their facts. */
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
    double scale; /* of which a dense result may be off by a share */
    bool shares;  /* for a similarity: both rows have an entry in some column */
} estimate;

static inline bool metric_is_similarity(reference_metric metric) {
    return metric <= REFERENCE_TANIMOTO;
}

static inline bool metric_needs_only_shared(reference_metric metric) {
    return metric_is_similarity(metric) && metric != REFERENCE_CORRELATION;
}

GrB_Info measure_new(workspace *work, const reference_search *search, measure *out);
GrB_Info measure_rows(workspace *work, const measure *how, const reference_matrix *given,
                      row_set *out);
GrB_Info measure_pairs(workspace *work, const measure *how, const pair_batch *pairs, estimate *out);

#endif
