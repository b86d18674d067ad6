/* The operations on sparse matrices and dense rows that the drivers ask of a back end. */
#pragma once

#include "graph/runtime/backend.h"
#include "graph/sparse/rules/frontier.h"
#include "graph/sparse/rules/steps.h"

typedef struct sparse_ops {
    /* Each finds the first position that is wrong, or NOWHERE. The last needs valid offsets. */
    graph_status (*find_bad_index)(scope *scratch, const int32_t *indices, int64_t count,
                                   int64_t limit, int64_t *first);
    graph_status (*find_bad_value)(scope *scratch, const float *values, int64_t count,
                                   int64_t *first);
    graph_status (*find_bad_offset)(scope *scratch, const csr_view *matrix, int64_t *first);
    graph_status (*find_noncanonical_row)(scope *scratch, const csr_view *matrix, int64_t *first);

    graph_status (*survey_values)(scope *scratch, const csr_view *matrix, value_survey *survey);
    /* These two need square matrices. A self-loop counts only if its value is not zero. */
    graph_status (*is_symmetric)(scope *scratch, const csr_view *matrix, bool *symmetric);
    graph_status (*count_loops)(scope *scratch, const csr_view *matrix, int64_t *count);
    graph_status (*sum_rows)(graph_context *context, const csr_view *matrix, bool loops_twice,
                             int64_t *counts, double *sums);
    /* Writes each entry's row. */
    graph_status (*expand_rows)(graph_context *context, const csr_view *matrix, int32_t *rows);
    /* Sorts entries and merges duplicates. A sum beyond the range of float32 becomes infinite. */
    graph_status (*assemble)(scope *scratch, scope *keep, const coo_view *entries, assembly how,
                             csr_view *out);
    /* May be NULL. Transposes with cuSPARSE, or declines by leaving `out->offsets` NULL. */
    graph_status (*transpose)(scope *scratch, scope *keep, const csr_view *matrix, csr_view *out);
    SPARSE_STEPS(STEP_OPERATION)
} sparse_ops;

/* These declare, in a topic's table, the operations that it makes from its rules. Each waits for
 * the device. rules/frontier.h and rules/spmv.h say what they do. */
#define VERTEX_MAP_OPERATION(rule, job_type)                                                       \
    graph_status (*(rule))(graph_context * context, const job_type *job, frontier *front);
#define EDGE_MAP_OPERATION(rule, job_type)                                                         \
    graph_status (*(rule))(graph_context * context, const job_type *job, frontier *front,          \
                           round_limits limits);
#define SPMV_OPERATION(rule, job_type)                                                             \
    graph_status (*(rule))(graph_context * context, const job_type *job, const spmv *product,      \
                           tally *total);

/* Allocates the arrays of a view whose shape and number of entries are set. */
static inline graph_status csr_allocate(scope *keep, csr_view *matrix, bool with_values) {
    TRY(NEW(keep, &matrix->offsets, matrix->rows + 1));
    TRY(NEW(keep, &matrix->indices, matrix->entries));
    return with_values ? NEW(keep, &matrix->values, matrix->entries) : GRAPH_OK;
}
