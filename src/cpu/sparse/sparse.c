/* Checks and measures sparse matrices on the CPU. */
#include "cpu/sparse/ops.h"

static graph_status find_bad_index(scope *scratch, const int32_t *indices, int64_t count,
                                   int64_t limit, int64_t *first) {
    FIND_FIRST(scratch->context, first, count, indices[at] < 0 || indices[at] >= limit);
    return GRAPH_OK;
}

static graph_status find_bad_value(scope *scratch, const float *values, int64_t count,
                                   int64_t *first) {
    int32_t any = 0;
    /* This pass can use SIMD, and the one that finds the position is seldom needed. */
#pragma omp parallel for simd num_threads(context_threads(scratch->context, count))                \
    reduction(|                                                                                    \
              : any)
    for (int64_t at = 0; at < count; at++) {
        any |= !float_is_finite(values[at]);
    }
    FIND_FIRST(scratch->context, first, any ? count : 0, !float_is_finite(values[at]));
    return GRAPH_OK;
}

static graph_status find_bad_offset(scope *scratch, const csr_view *matrix, int64_t *first) {
    (void)scratch;
    *first = NOWHERE;
    for (int64_t at = 0; at <= matrix->rows && *first == NOWHERE; at++) {
        *first = csr_offset_is_wrong(matrix, at) ? at : NOWHERE;
    }
    return GRAPH_OK;
}

static graph_status find_noncanonical_row(scope *scratch, const csr_view *matrix, int64_t *first) {
    int threads = context_threads(scratch->context, matrix->entries);
    int64_t found = NOWHERE;
#pragma omp parallel for num_threads(threads) reduction(min                                        \
                                                        : found)                                   \
    ROW_SCHEDULE(matrix->rows, threads)
    for (int64_t row = 0; row < matrix->rows; row++) {
        for (int64_t entry = matrix->offsets[row] + 1; entry < matrix->offsets[row + 1]; entry++) {
            if (matrix->indices[entry - 1] >= matrix->indices[entry]) {
                found = min64(found, row);
            }
        }
    }
    *first = found;
    return GRAPH_OK;
}

static graph_status survey_values(scope *scratch, const csr_view *matrix, value_survey *survey) {
#pragma omp parallel num_threads(context_threads(scratch->context, matrix->entries))
    {
        value_survey part = value_survey_empty();
#pragma omp for
        for (int64_t entry = 0; entry < matrix->entries; entry++) {
            value_survey_add(&part, entry, matrix->values[entry]);
        }
#pragma omp critical(libgraph_survey)
        {
            survey->first_negative = min64(survey->first_negative, part.first_negative);
            survey->zeros += part.zeros;
            survey->largest = (uint32_t)max64(survey->largest, part.largest);
            survey->finest_bit = (int32_t)min64(survey->finest_bit, part.finest_bit);
        }
    }
    return GRAPH_OK;
}

/* Checks that the rows from `low` to before `high` equal the columns of the same numbers. Scanning
 * the matrix row by row meets a column's entries in the order in which their mirror images lie in
 * the matching row. So one cursor for each row replaces a binary search. */
static bool rows_mirror_columns(const graph_context *context, const csr_view *matrix, int64_t low,
                                int64_t high, int64_t *cursors) {
    const int64_t *offsets = matrix->offsets;
    memcpy(cursors + low, offsets + low, (size_t)(high - low) * sizeof *cursors);
    for (int64_t row = 0; row < high && !context_cancelled(context); row++) {
        for (int64_t entry = csr_lower_bound(matrix, row, max64(low, row + 1));
             entry < offsets[row + 1] && matrix->indices[entry] < high; entry++) {
            int32_t col = matrix->indices[entry];
            int64_t mirror = cursors[col]++;
            if (mirror == offsets[col + 1] || matrix->indices[mirror] != row ||
                value_at(matrix->values, mirror) != value_at(matrix->values, entry)) {
                return false;
            }
        }
    }
    for (int64_t row = low; row < high; row++) {
        if (cursors[row] < offsets[row + 1] && matrix->indices[cursors[row]] < row) {
            return false;
        }
    }
    return true;
}

static graph_status is_symmetric(scope *scratch, const csr_view *matrix, bool *symmetric) {
    int threads = context_threads(scratch->context, matrix->entries);
    int64_t *cursors = NULL;
    TRY(NEW(scratch, &cursors, matrix->rows));
    bool all = true;
#pragma omp parallel for num_threads(threads) reduction(&& : all)
    for (int part = 0; part < threads; part++) {
        all = all && rows_mirror_columns(scratch->context, matrix, matrix->rows * part / threads,
                                         matrix->rows * (part + 1) / threads, cursors);
    }
    scope_free(scratch, cursors);
    *symmetric = all;
    return context_poll(scratch->context);
}

static graph_status count_loops(scope *scratch, const csr_view *matrix, int64_t *count) {
    int64_t sum = 0;
    int threads = context_threads(scratch->context, matrix->rows);
#pragma omp parallel for num_threads(threads) reduction(+ : sum)
    for (int64_t row = 0; row < matrix->rows; row++) {
        sum += csr_has_loop(matrix, row);
    }
    *count = sum;
    return GRAPH_OK;
}

static void sum_row(const csr_view *matrix, int64_t row, bool loops_twice, int64_t *count,
                    double *sum) {
    double parts[ROW_SUM_PARTS] = {0};
    int64_t begin = matrix->offsets[row];
    *count = 0;
    for (int64_t entry = begin; entry < matrix->offsets[row + 1]; entry++) {
        csr_add_degree(matrix, row, entry, loops_twice, count,
                       &parts[(entry - begin) % ROW_SUM_PARTS]);
    }
    for (int half = ROW_SUM_PARTS / 2; half > 0; half /= 2) {
        for (int part = 0; part < half; part++) {
            parts[part] += parts[part + half];
        }
    }
    *sum = parts[0];
}

static graph_status sum_rows(graph_context *context, const csr_view *matrix, bool loops_twice,
                             int64_t *counts, double *sums) {
    int threads = context_threads(context, matrix->entries + matrix->rows);
#pragma omp parallel for num_threads(threads) ROW_SCHEDULE(matrix->rows, threads)
    for (int64_t row = 0; row < matrix->rows; row++) {
        sum_row(matrix, row, loops_twice, &counts[row], &sums[row]);
    }
    return GRAPH_OK;
}

static graph_status expand_rows(graph_context *context, const csr_view *matrix, int32_t *rows) {
    int threads = context_threads(context, matrix->entries);
#pragma omp parallel for num_threads(threads) ROW_SCHEDULE(matrix->rows, threads)
    for (int64_t row = 0; row < matrix->rows; row++) {
        for (int64_t entry = matrix->offsets[row]; entry < matrix->offsets[row + 1]; entry++) {
            rows[entry] = (int32_t)row;
        }
    }
    return GRAPH_OK;
}

SPARSE_STEPS(CPU_STEP)

const sparse_ops cpu_sparse_ops = {.find_bad_index = find_bad_index,
                                   .find_bad_value = find_bad_value,
                                   .find_bad_offset = find_bad_offset,
                                   .find_noncanonical_row = find_noncanonical_row,
                                   .survey_values = survey_values,
                                   .is_symmetric = is_symmetric,
                                   .count_loops = count_loops,
                                   .sum_rows = sum_rows,
                                   .expand_rows = expand_rows,
                                   .assemble = cpu_assemble,
                                   SPARSE_STEPS(STEP_ENTRY)};
