/* The elements of a table's values, whatever their type. */
#ifndef GRAPH_SRC_IO_TABLE_ELEMENT_H
#define GRAPH_SRC_IO_TABLE_ELEMENT_H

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

/* `at` counts elements from the array's start. With no array, as in a pattern, it is 1. */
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

/* An integer element; -1 for anything outside 0 to 2^63 - 1. */
int64_t element_count(const graph_array *array, int64_t at);

/* Sizes that the compiler knows make single moves. */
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

/* Spells an element in at most NUMBER_BYTES. With `typed`, a whole real gets ".0", so that a
 * format with no header for it keeps the type. */
char *format_element(char *at, const graph_array *array, int64_t place, bool typed);

/* Each replaces an array that has no gaps by one in `owner`, and frees the old one if that is
 * there too. */

/* To stored_values: float64 if `real` or if int64 cannot hold them all, and else int64. */
MUST_USE graph_status elements_widen(scope *owner, graph_array *array, bool real);

/* Back to `type`, if that holds them all; floats are rounded. */
MUST_USE graph_status elements_narrow(scope *owner, graph_array *array, graph_type type);

#endif
