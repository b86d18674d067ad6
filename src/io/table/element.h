/* The elements of a table's values, whatever their type. */
#pragma once

#include "graph/runtime/memory.h"
#include "graph/runtime/rules/rule.h"

#include <graph/array.h>

/* A value in the widest type of its kind. */
typedef union stored_value {
    int64_t integer;
    double real;
} stored_value;

static inline bool type_is_real(int32_t type) {
    return type >= GRAPH_FLOAT16;
}

/* graph_type_size, without a call for the commonest types. */
static inline size_t element_size(const graph_array *array) {
    return array->type == GRAPH_FLOAT64 || array->type == GRAPH_INT64
               ? sizeof(stored_value)
               : graph_type_size(array->type);
}

static inline int64_t element_place(const graph_array *array, int64_t row, int64_t col) {
    return row * array->row_stride + col * array->col_stride;
}

double element_convert(const graph_array *array, int64_t at);

/* Reads the element at offset `at` as a float64. A pattern has no array, and gives 1. */
static inline double element_real(const graph_array *array, int64_t at) {
    if (!array->data) {
        return 1;
    }
    switch (array->type) {
    case GRAPH_FLOAT64:
        return ((const double *)array->data)[at];
    case GRAPH_FLOAT32:
        return ((const float *)array->data)[at];
    case GRAPH_INT64:
        return (double)((const int64_t *)array->data)[at];
    default:
        return element_convert(array, at);
    }
}

/* Reads an integer element, and gives -1 for anything outside 0 to 2^63 - 1. */
int64_t element_count(const graph_array *array, int64_t at);

/* The branches give the compiler constant sizes, which it turns into single moves. */
static inline void element_copy(void *to, int64_t to_at, const void *from, int64_t from_at,
                                size_t size) {
    char *target = (char *)to + (size_t)to_at * size;
    const char *source = (const char *)from + (size_t)from_at * size;
    if (size == 8) {
        memmove(target, source, 8);
    } else if (size == 4) {
        memmove(target, source, 4);
    } else {
        memmove(target, source, size);
    }
}

/* Formats an element in at most NUMBER_BYTES. With `typed`, a whole real gets ".0", so that it is
 * read back as a real from a format that does not declare its type. */
char *format_element(char *at, const graph_array *array, int64_t place, bool typed);

/* Converts a contiguous array to int64, or to float64 if `real` is set or int64 cannot hold it. The
 * new array is in `owner`, and the old one is freed if `owner` holds it. */
MUST_USE graph_status elements_widen(scope *owner, graph_array *array, bool real);

/* Converts a widened array back to `type`, if that can hold every element. Reals are rounded. */
MUST_USE graph_status elements_narrow(scope *owner, graph_array *array, graph_type type);
