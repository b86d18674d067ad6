/* Two arithmetics for counts of paths, which can double with every second edge of a path. */
#pragma once

#include "runtime/workspace.h"

typedef struct arithmetic {
    GrB_Type type;
    GrB_Semiring plus_first; /* counts times the pattern of a float64 matrix */
    GrB_BinaryOp plus;
    GrB_UnaryOp reciprocal;
    GrB_UnaryOp from_float64;
    GrB_BinaryOp times; /* whose result is a float64 */
} arithmetic;

/* Plain float64, which is fast. */
arithmetic float64_arithmetic(void);

/* A float64 mantissa with a 64-bit exponent of its own, which cannot overflow. */
GrB_Info wide_arithmetic(workspace *work, arithmetic *out);
