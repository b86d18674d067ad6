#include "centrality/path_counts.h"

#include <math.h>

arithmetic float64_arithmetic(void) {
    return (arithmetic){.type = GrB_FP64,
                        .plus_first = GxB_PLUS_FIRST_FP64,
                        .plus = GrB_PLUS_FP64,
                        .reciprocal = GrB_MINV_FP64,
                        .from_float64 = GrB_IDENTITY_FP64,
                        .times = GrB_TIMES_FP64};
}

/* The number mantissa * 2^exponent. The mantissa is 0, or from 0.5 to below 1. */
typedef struct wide {
    double mantissa;
    int64_t exponent;
} wide;

static wide normalize(double value, int64_t exponent) {
    int shift = 0;
    double mantissa = frexp(value, &shift);
    return (wide){mantissa, exponent + shift};
}

static void add(void *sum, const void *left, const void *right) {
    wide a = *(const wide *)left;
    wide b = *(const wide *)right;
    if (a.mantissa == 0 || b.mantissa == 0) {
        *(wide *)sum = a.mantissa == 0 ? b : a;
        return;
    }
    int64_t top = a.exponent > b.exponent ? a.exponent : b.exponent;
    *(wide *)sum = normalize(
        scalbln(a.mantissa, a.exponent - top) + scalbln(b.mantissa, b.exponent - top), top);
}

static void take_first(void *out, const void *count, const void *edge) {
    (void)edge;
    *(wide *)out = *(const wide *)count;
}

static void multiply(void *product, const void *left, const void *right) {
    const wide *a = left;
    const wide *b = right;
    *(double *)product = scalbln(a->mantissa * b->mantissa, a->exponent + b->exponent);
}

static void invert(void *out, const void *count) {
    const wide *a = count;
    *(wide *)out = normalize(1 / a->mantissa, -a->exponent);
}

static void widen(void *out, const void *value) {
    *(wide *)out = normalize(*(const double *)value, 0);
}

GrB_Info wide_arithmetic(workspace *work, arithmetic *out) {
    handles *sums = NULL;
    handles *products = NULL;
    handles *edges = NULL;
    TRY(new_handles(work, &sums));
    TRY(new_handles(work, &products));
    TRY(new_handles(work, &edges));
    TRY(GrB_Type_new(&sums->type, sizeof(wide)));
    GrB_Type type = sums->type;
    wide zero = {0, 0};
    TRY(GrB_BinaryOp_new(&sums->operation, add, type, type, type));
    TRY(GrB_Monoid_new_UDT(&sums->monoid, sums->operation, &zero));
    TRY(GrB_BinaryOp_new(&products->operation, multiply, GrB_FP64, type, type));
    TRY(GrB_UnaryOp_new(&products->function, invert, type, type));
    TRY(GrB_BinaryOp_new(&edges->operation, take_first, type, type, GrB_FP64));
    TRY(GrB_UnaryOp_new(&edges->function, widen, type, GrB_FP64));
    TRY(GrB_Semiring_new(&edges->semiring, sums->monoid, edges->operation));
    *out = (arithmetic){.type = type,
                        .plus_first = edges->semiring,
                        .plus = sums->operation,
                        .reciprocal = products->function,
                        .from_float64 = edges->function,
                        .times = products->operation};
    return GrB_SUCCESS;
}
