/* Finds the precision that an array's values need, and the values that no matrix can hold. */
#pragma once

#include "graph/runtime/rules/atomic.h"
#include "graph/runtime/rules/convert.h"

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

RULE void survey_precision(const precision_job *job, int64_t item) {
    const graph_array *array = &job->array;
    int64_t row = item / job->lanes;
    bool needs_float64 = false;
    bool has_normal = false;
    for (int64_t col = item % job->lanes; col < array->cols; col += job->lanes) {
        int64_t at = row * array->row_stride + col * array->col_stride;
        int64_t position = INT64_MAX - (row * array->cols + col);
        any_number element = number_load(array->data, array->type, at);
        double value = element.real;
        bool is_long = (array->type == GRAPH_INT64 || array->type == GRAPH_UINT64) &&
                       element.magnitude >> DBL_MANT_DIG != 0;
        if (is_long && number_from_real(value).magnitude != element.magnitude) {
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
