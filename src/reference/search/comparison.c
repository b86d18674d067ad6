/* Measures pairs of rows in batches of bounded size, and compares claimed values with the
 * results. */
#include "search/metrics.h"

#include "runtime/verdict.h"
#include "sparse/matrix.h"

#include <math.h>

/* A batch of this size repays the overhead of GraphBLAS calls, and takes tens of megabytes. */
static const double BATCH_ENTRIES = 1 << 19;

GrB_Info comparison_new(workspace *work, const reference_search *search, comparison *out) {
    TRY(measure_new(work, search, &out->how));
    TRY(measure_rows(work, &out->how, &search->a, &out->a));
    out->b = out->a;
    if (!search->self_join) {
        TRY(measure_rows(work, &out->how, &search->b, &out->b));
    }
    TRY(new_sequence(work, search->b.rows, &out->each_row));
    return NEW_ARRAY(work, &out->one_row, search->b.rows);
}

static GrB_Info gather(workspace *work, const row_set *set, const GrB_Index *rows, int64_t count,
                       int64_t cols, GrB_Matrix *out) {
    TRY(new_matrix(work, count, cols, out));
    return GrB_Matrix_extract(*out, NULL, NULL, set->matrix, rows, (GrB_Index)count, GrB_ALL,
                              (GrB_Index)cols, NULL);
}

/* Fills each row of X with the one query, but only in the columns where Y has an entry. */
static GrB_Info broadcast_query(workspace *work, int64_t cols, pair_batch *pairs) {
    GrB_Vector query = NULL;
    GrB_Matrix diagonal = NULL;
    TRY(new_vector(work, cols, &query));
    TRY(GrB_Col_extract(query, NULL, NULL, pairs->a->matrix, GrB_ALL, (GrB_Index)cols,
                        pairs->a_rows[0], GrB_DESC_T0));
    TRY(new_diagonal(work, query, &diagonal));
    TRY(new_matrix(work, pairs->count, cols, &pairs->x));
    return GrB_mxm(pairs->x, NULL, NULL, GxB_PLUS_SECOND_FP64, pairs->y, diagonal, NULL);
}

static GrB_Info compare_batch(workspace *work, const measure *how, pair_batch *pairs,
                              bool broadcast, estimate *out) {
    int64_t cols = how->search->a.cols;
    TRY(gather(work, pairs->b, pairs->b_rows, pairs->count, cols, &pairs->y));
    TRY(broadcast ? broadcast_query(work, cols, pairs)
                  : gather(work, pairs->a, pairs->a_rows, pairs->count, cols, &pairs->x));
    return measure_pairs(work, how, pairs, out);
}

static GrB_Info compare_batches(const comparison *rows, int64_t count, const GrB_Index *a_rows,
                                const GrB_Index *b_rows, bool broadcast, estimate *out) {
    for (int64_t first = 0, end = 0; first < count; first = end) {
        double entries = 0;
        for (; end < count && entries < BATCH_ENTRIES; end++) {
            entries +=
                1 + rows->b.lengths[b_rows[end]] + (broadcast ? 0 : rows->a.lengths[a_rows[end]]);
        }
        pair_batch pairs = {end - first, &rows->a, &rows->b, .a_rows = a_rows + first,
                            .b_rows = b_rows + first};
        workspace scratch = {0};
        TRY(workspace_finish(&scratch,
                             compare_batch(&scratch, &rows->how, &pairs, broadcast, out + first)));
    }
    return GrB_SUCCESS;
}

GrB_Info compare_pairs(const comparison *rows, int64_t count, const GrB_Index *a_rows,
                       const GrB_Index *b_rows, estimate *out) {
    return compare_batches(rows, count, a_rows, b_rows, false, out);
}

GrB_Info compare_row(const comparison *rows, int64_t a_row, estimate *out) {
    const reference_search *search = rows->how.search;
    for (int64_t at = 0; at < search->b.rows; at++) {
        rows->one_row[at] = (GrB_Index)a_row;
    }
    return compare_batches(rows, search->b.rows, rows->one_row, rows->each_row,
                           metric_needs_only_shared(search->metric), out);
}

void expect_value(const reference_search *search, int64_t a_row, int64_t b_row, float claimed,
                  const estimate *right, double share, reference_verdict *verdict) {
    bool holds = claimed >= right->low && claimed <= right->high;
    if (!holds || isfinite(claimed)) {
        bool close = verdict_is_close(verdict, claimed, right->value, share * right->scale);
        holds |= close && share > 0;
    }
    bool signed_value = search->metric == REFERENCE_DOT ||
                        (metric_is_similarity(search->metric) && !search->distance);
    verdict_expect(verdict, holds && (signed_value || claimed >= 0),
                   "the value of the rows %lld and %lld is %.9g, not %.9g", (long long)a_row,
                   (long long)b_row, claimed, right->value);
}
