/* Finds the precision that an array's values need, and the values that no matrix can hold. */
#ifndef GRAPH_SRC_SPARSE_RULES_PRECISION_H
#define GRAPH_SRC_SPARSE_RULES_PRECISION_H

#include "graph/runtime/rules/atomic.h"

#include <graph/array.h>

#include <float.h>
#include <math.h>

/* A position is row * cols + col. It is stored as INT64_MAX minus the position, so that an atomic
 * maximum finds the first one, and the initial 0 means none. */
typedef struct precision_survey {
    int64_t not_finite;    /* the position of a value that is not finite in float32 */
    int64_t long_integer;  /* the position of an integer that float64 would round */
    int64_t needs_float64; /* 1 if float32 would round some value */
    int64_t has_normal;    /* 1 if some value is as large as a normal float32 */
} precision_survey;

typedef struct precision_job {
    graph_array array;
    int64_t lanes; /* the number of items that share a row */
    precision_survey *survey;
} precision_job;

RULE bool fits_float32(double value) {
    return (double)(float)value == value;
}

/* Reads an element, and clears `is_exact` if float64 rounds it. A float16 always fits float32, so
 * it is read as 0 if it is finite and as infinity if not. Narrower integers never come here. */
RULE double surveyed_value(const graph_array *array, int64_t at, bool *is_exact) {
    switch (array->type) {
    case GRAPH_INT32:
        return ((const int32_t *)array->data)[at];
    case GRAPH_UINT32:
        return ((const uint32_t *)array->data)[at];
    case GRAPH_INT64: {
        int64_t given = ((const int64_t *)array->data)[at];
        *is_exact = (double)given < 0x1p63 && (int64_t)(double)given == given;
        return (double)given;
    }
    case GRAPH_UINT64: {
        uint64_t given = ((const uint64_t *)array->data)[at];
        *is_exact = (double)given < 0x1p64 && (uint64_t)(double)given == given;
        return (double)given;
    }
    case GRAPH_FLOAT16:
        return (((const uint16_t *)array->data)[at] & 0x7c00U) == 0x7c00U ? INFINITY : 0;
    case GRAPH_FLOAT32:
        return ((const float *)array->data)[at];
    default:
        return ((const double *)array->data)[at];
    }
}

RULE void survey_precision(const precision_job *job, int64_t item) {
    const graph_array *array = &job->array;
    int64_t row = item / job->lanes;
    bool needs_float64 = false;
    bool has_normal = false;
    for (int64_t col = item % job->lanes; col < array->cols; col += job->lanes) {
        int64_t at = row * array->row_stride + col * array->col_stride;
        int64_t position = INT64_MAX - (row * array->cols + col);
        bool is_exact = true;
        double value = surveyed_value(array, at, &is_exact);
        if (!is_exact) {
            atomic_max64(&job->survey->long_integer, position);
        }
        if (!float_is_finite((float)value)) {
            atomic_max64(&job->survey->not_finite, position);
        }
        needs_float64 |= !fits_float32(value);
        has_normal |= fabs(value) >= FLT_MIN;
    }
    atomic_max64(&job->survey->needs_float64, needs_float64);
    atomic_max64(&job->survey->has_normal, has_normal);
}

#endif
