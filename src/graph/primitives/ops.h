/* The sorts, prefix sums, gathers and scatters that the drivers ask of a back end. */
#pragma once

#include "graph/runtime/backend.h"

/* Keys in consecutive segments, where every key of a segment is below every key of the next. */
typedef struct segmented_keys {
    uint64_t *keys;
    int64_t count;
    int bits; /* how many of the low bits the keys use */
    int64_t segments;
    const int64_t *offsets; /* counted from offsets[0]; NULL if there is one segment */
} segmented_keys;

typedef struct primitives_ops {
    /* Sorts keys that `scratch` owns. `list->keys` may then point to another of its arrays. */
    graph_status (*sort_keys)(scope *scratch, segmented_keys *list);
    /* An in-place prefix sum, which turns the `count` lengths after offsets[0] into offsets.
     * offsets[0] is 0, and `count` is below 2^31. If `total` is NULL, it does not wait for the
     * device. */
    graph_status (*sum_lengths)(scope *scratch, int64_t *offsets, int64_t count, int64_t *total);
    /* Adds each vertex's amount, or 1 if `amounts` is NULL, to the sum of its label. */
    graph_status (*sum_by_label)(graph_context *context, const int32_t *labels,
                                 const int64_t *amounts, int64_t vertices, int64_t *sums);
    /* out[i] = table[keys[i]], or i if `table` is NULL. `out` may be `keys`. */
    graph_status (*gather)(graph_context *context, const int32_t *table, const int32_t *keys,
                           int64_t count, int32_t *out);
    /* table[keys[i]] = values[i], where equal keys have equal values. */
    graph_status (*scatter)(graph_context *context, int32_t *table, const int32_t *keys,
                            int64_t count, const int32_t *values);
} primitives_ops;
