/* Converts one element of an array to another type. */
#pragma once

#include "graph/runtime/rules/rule.h"

#include <graph/array.h>

#include <float.h>

/* Holds a value of any type exactly. If it is `whole`, `negative` and `magnitude` are exact even
 * where `real` is rounded. */
typedef struct any_number {
    double real;
    uint64_t magnitude;
    bool negative;
    bool whole;
} any_number;

RULE any_number number_from_unsigned(uint64_t value) {
    any_number result = {(double)value, value, false, true};
    return result;
}

RULE any_number number_from_signed(int64_t value) {
    any_number result = {(double)value, value < 0 ? 0 - (uint64_t)value : (uint64_t)value,
                         value < 0, true};
    return result;
}

RULE any_number number_from_real(double value) {
    double size = value < 0 ? -value : value;
    uint64_t magnitude = size < 0x1p64 ? (uint64_t)size : 0;
    any_number result = {value, magnitude, value < 0, (double)magnitude == size};
    return result;
}

RULE float float_from_half(uint16_t half) {
    uint32_t sign = (uint32_t)(half & 0x8000U) << 16;
    uint32_t rest = (uint32_t)(half & 0x7fffU) << 13;
    if ((half & 0x7c00U) == 0x7c00U) {
        return float_from_bits(sign | rest | 0x7f800000U);
    }
    return float_from_bits(sign | rest) * 0x1p112F; /* the difference of the exponents' biases */
}

RULE any_number number_load(const void *data, int32_t type, int64_t at) {
    switch (type) {
    case GRAPH_INT8:
        return number_from_signed(((const int8_t *)data)[at]);
    case GRAPH_UINT8:
        return number_from_unsigned(((const uint8_t *)data)[at]);
    case GRAPH_INT16:
        return number_from_signed(((const int16_t *)data)[at]);
    case GRAPH_UINT16:
        return number_from_unsigned(((const uint16_t *)data)[at]);
    case GRAPH_INT32:
        return number_from_signed(((const int32_t *)data)[at]);
    case GRAPH_UINT32:
        return number_from_unsigned(((const uint32_t *)data)[at]);
    case GRAPH_INT64:
        return number_from_signed(((const int64_t *)data)[at]);
    case GRAPH_UINT64:
        return number_from_unsigned(((const uint64_t *)data)[at]);
    case GRAPH_FLOAT16:
        return number_from_real(float_from_half(((const uint16_t *)data)[at]));
    case GRAPH_FLOAT32:
        return number_from_real(((const float *)data)[at]);
    default:
        return number_from_real(((const double *)data)[at]);
    }
}

RULE bool number_fits(any_number value, int bits, bool is_signed) {
    uint64_t largest = UINT64_MAX >> (64 - bits + is_signed);
    if (value.negative) {
        return value.whole && is_signed && value.magnitude <= largest + 1;
    }
    return value.whole && value.magnitude <= largest;
}

/* Returns false if the type cannot hold the value. A float may be rounded, but not to infinity. */
RULE bool number_store(void *data, int32_t type, int64_t at, any_number value) {
    uint64_t bits = value.negative ? 0 - value.magnitude : value.magnitude;
    switch (type) {
    case GRAPH_INT8:
    case GRAPH_UINT8:
        ((uint8_t *)data)[at] = (uint8_t)bits;
        return number_fits(value, 8, type == GRAPH_INT8);
    case GRAPH_INT16:
    case GRAPH_UINT16:
        ((uint16_t *)data)[at] = (uint16_t)bits;
        return number_fits(value, 16, type == GRAPH_INT16);
    case GRAPH_INT32:
    case GRAPH_UINT32:
        ((uint32_t *)data)[at] = (uint32_t)bits;
        return number_fits(value, 32, type == GRAPH_INT32);
    case GRAPH_INT64:
    case GRAPH_UINT64:
        ((uint64_t *)data)[at] = bits;
        return number_fits(value, 64, type == GRAPH_INT64);
    case GRAPH_FLOAT32:
        ((float *)data)[at] = (float)value.real;
        return float_is_finite((float)value.real) ||
               !(value.real >= -DBL_MAX && value.real <= DBL_MAX);
    default:
        ((double *)data)[at] = value.real;
        return true;
    }
}

/* Converts the element at `position`, counted row after row. */
RULE bool convert_element(const graph_array *from, const graph_array *to, int64_t position) {
    int64_t row = from->cols == 1 ? position : position / from->cols;
    int64_t col = position - row * from->cols;
    any_number value =
        number_load(from->data, from->type, row * from->row_stride + col * from->col_stride);
    return number_store(to->data, to->type, row * to->row_stride + col * to->col_stride, value);
}
