/* Checks the results that have a value for each of some given pairs: dense rows, pairs and
 * edges. */
#include "search/metrics.h"
#include "topics.h"

#include <string.h>

static const double DENSE_TOLERANCE = 1e-5;

GrB_Info judge_dense(workspace *work, const reference_request *request,
                     reference_verdict *verdict) {
    const reference_search *search = &request->search;
    comparison rows;
    estimate *right = NULL;
    TRY(comparison_new(work, search, &rows));
    TRY(NEW_ARRAY(work, &right, search->b.rows));
    for (int64_t at = 0; at < search->samples; at++) {
        int64_t row = search->first_row + search->sample[at];
        const float *claimed = search->values + at * search->b.rows;
        TRY(compare_row(&rows, row, right));
        for (int64_t col = 0; col < search->b.rows; col++) {
            expect_value(search, row, col, claimed[col], &right[col], DENSE_TOLERANCE, verdict);
        }
    }
    return GrB_SUCCESS;
}

/* `a_rows` and `b_rows` list the sampled pairs. `values` is for all pairs, or NULL if each is 1. */
static GrB_Info compare_sample(workspace *work, const reference_search *search,
                               const GrB_Index *a_rows, const GrB_Index *b_rows,
                               const float *values, reference_verdict *verdict) {
    comparison rows;
    estimate *right = NULL;
    TRY(comparison_new(work, search, &rows));
    TRY(NEW_ARRAY(work, &right, search->samples));
    TRY(compare_pairs(&rows, search->samples, a_rows, b_rows, right));
    for (int64_t at = 0; at < search->samples; at++) {
        expect_value(search, (int64_t)a_rows[at], (int64_t)b_rows[at],
                     values ? values[search->sample[at]] : 1, &right[at], 0, verdict);
    }
    return GrB_SUCCESS;
}

GrB_Info judge_pairs(workspace *work, const reference_request *request,
                     reference_verdict *verdict) {
    const reference_search *search = &request->search;
    GrB_Index *a_rows = NULL;
    GrB_Index *b_rows = NULL;
    TRY(NEW_ARRAY(work, &a_rows, search->samples));
    TRY(NEW_ARRAY(work, &b_rows, search->samples));
    for (int64_t at = 0; at < search->samples; at++) {
        a_rows[at] = (GrB_Index)search->a_rows[search->sample[at]];
        b_rows[at] = (GrB_Index)search->b_rows[search->sample[at]];
    }
    return compare_sample(work, search, a_rows, b_rows, search->values, verdict);
}

static bool have_same_entries(const reference_matrix *one, const reference_matrix *other) {
    return one->rows == other->rows && one->entries == other->entries &&
           memcmp(one->offsets, other->offsets, (size_t)(one->rows + 1) * sizeof(int64_t)) == 0 &&
           memcmp(one->col_indices, other->col_indices, (size_t)one->entries * sizeof(int32_t)) ==
               0;
}

GrB_Info judge_edges(workspace *work, const reference_request *request,
                     reference_verdict *verdict) {
    const reference_search *search = &request->search;
    const reference_matrix *graph = &request->input;
    if (!verdict_expect(verdict, have_same_entries(graph, &request->result),
                        "the offsets or the indices are not those of the graph")) {
        return GrB_SUCCESS;
    }
    GrB_Index *sources = NULL;
    GrB_Index *targets = NULL;
    TRY(NEW_ARRAY(work, &sources, search->samples));
    TRY(NEW_ARRAY(work, &targets, search->samples));
    for (int64_t at = 0, row = 0; at < search->samples; at++) {
        while (graph->offsets[row + 1] <= search->sample[at]) {
            row++;
        }
        sources[at] = (GrB_Index)row;
        targets[at] = (GrB_Index)graph->col_indices[search->sample[at]];
    }
    return compare_sample(work, search, sources, targets, request->result.values, verdict);
}
