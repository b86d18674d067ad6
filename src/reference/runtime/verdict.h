/* Compares claimed values with the reference's, and counts the comparisons and the mismatches. */
#pragma once

#include "reference.h"
#include "runtime/workspace.h"

/* Counts one comparison and returns `holds`. The formatted message describes a mismatch. */
bool verdict_expect(reference_verdict *verdict, bool holds, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Notes the error of a real number, and says whether it is within `tolerance`. */
bool verdict_is_close(reference_verdict *verdict, double claimed, double right, double tolerance);

/* How far a claimed value may lie from the right one, once that is rounded to float32. */
typedef struct allowed_error {
    double relative;
    double absolute;
} allowed_error;

/* Expects `claimed` to be `right` as a canonical CSR, with sorted rows and no duplicates. */
GrB_Info verdict_compare_matrix(workspace *work, const reference_matrix *claimed, GrB_Matrix right,
                                allowed_error allowed, reference_verdict *verdict);
