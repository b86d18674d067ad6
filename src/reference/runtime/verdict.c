#include "runtime/verdict.h"

#include "sparse/matrix.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

bool verdict_expect(reference_verdict *verdict, bool holds, const char *format, ...) {
    verdict->checked++;
    if (!holds && verdict->mismatches++ == 0) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(verdict->first_mismatch, sizeof verdict->first_mismatch, format, arguments);
        va_end(arguments);
    }
    return holds;
}

bool verdict_is_close(reference_verdict *verdict, double claimed, double right, double tolerance) {
    double difference = fabs(claimed - right);
    double error = difference / fmax(1, fabs(right));
    verdict->max_error = fmax(verdict->max_error, isnan(error) ? INFINITY : error);
    return isfinite(difference) && difference <= tolerance;
}

/* Checks the claimed offsets. The claimed rows are safe to read only if this returns true. */
static bool compare_offsets(const reference_matrix *claimed, int64_t rows, const double *lengths,
                            reference_verdict *verdict) {
    if (!verdict_expect(verdict, claimed->rows == rows, "there are %lld offsets, not %lld",
                        (long long)claimed->rows + 1, (long long)rows + 1)) {
        return false;
    }
    int64_t offset = 0;
    for (int64_t row = 0; row <= rows; row++) {
        if (!verdict_expect(verdict, claimed->offsets[row] == offset,
                            "offset %lld is %lld, not %lld", (long long)row,
                            (long long)claimed->offsets[row], (long long)offset)) {
            return false;
        }
        offset += row < rows ? (int64_t)lengths[row] : 0;
    }
    return verdict_expect(verdict, claimed->entries == offset, "there are %lld entries, not %lld",
                          (long long)claimed->entries, (long long)offset);
}

static GrB_Info compare_entry(const reference_matrix *claimed, int64_t row, int64_t entry,
                              GrB_Matrix right, allowed_error allowed, reference_verdict *verdict) {
    int32_t col = claimed->col_indices[entry];
    if (entry > claimed->offsets[row] && claimed->col_indices[entry - 1] >= col) {
        verdict_expect(verdict, false, "row %lld is unsorted or has a duplicate", (long long)row);
        return GrB_SUCCESS;
    }
    double value = 0;
    GrB_Info found = GrB_Matrix_extractElement_FP64(&value, right, (GrB_Index)row, (GrB_Index)col);
    if (found == GrB_NO_VALUE || found == GrB_INVALID_INDEX) {
        verdict_expect(verdict, false, "there should be no entry (%lld, %d)", (long long)row, col);
        return GrB_SUCCESS;
    }
    TRY(found);
    double rounded = (float)value;
    double given = claimed->values ? claimed->values[entry] : 1;
    double tolerance = allowed.relative * fabs(rounded) + allowed.absolute;
    verdict_expect(verdict, verdict_is_close(verdict, given, rounded, tolerance),
                   "entry (%lld, %d) is %.9g, not %.9g", (long long)row, col, given, rounded);
    return GrB_SUCCESS;
}

GrB_Info verdict_compare_matrix(workspace *work, const reference_matrix *claimed, GrB_Matrix right,
                                allowed_error allowed, reference_verdict *verdict) {
    GrB_Index rows = 0;
    double *lengths = NULL;
    TRY(GrB_Matrix_nrows(&rows, right));
    TRY(matrix_sum_rows(work, right, (int64_t)rows, GxB_ONE_FP64, &lengths));
    if (!compare_offsets(claimed, (int64_t)rows, lengths, verdict)) {
        return GrB_SUCCESS;
    }
    for (int64_t row = 0; row < claimed->rows; row++) {
        for (int64_t entry = claimed->offsets[row]; entry < claimed->offsets[row + 1]; entry++) {
            TRY(compare_entry(claimed, row, entry, right, allowed, verdict));
        }
    }
    return GrB_SUCCESS;
}
