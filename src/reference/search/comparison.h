/* Measures pairs of rows in batches of bounded size, and holds claimed values to the outcome. */
#ifndef GRAPH_SRC_REFERENCE_SEARCH_COMPARISON_H
#define GRAPH_SRC_REFERENCE_SEARCH_COMPARISON_H

#include "search/metrics.h"

typedef struct comparison {
    measure how;
    row_set a;
    row_set b;
    GrB_Index *each_row; /* 0, 1, ... for the rows of `b` */
    GrB_Index *one_row;  /* as long */
} comparison;

GrB_Info comparison_new(workspace *work, const reference_search *search, comparison *out);

/* Fills `out` for `count` listed pairs, or for one row of `a` and each row of `b`. */
GrB_Info compare_pairs(const comparison *rows, int64_t count, const GrB_Index *a_rows,
                       const GrB_Index *b_rows, estimate *out);
GrB_Info compare_row(const comparison *rows, int64_t a_row, estimate *out);

/* Expects a value that the estimate allows, or that is off by at most `share` of its scale. */
void expect_value(const reference_search *search, int64_t a_row, int64_t b_row, float claimed,
                  const estimate *right, double share, reference_verdict *verdict);

#endif
