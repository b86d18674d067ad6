/* A threshold is a size at which the code takes another path. None changes a result, unless its
 * comment says so. Each topic lists its own in its thresholds.h, and tests lower them through
 * graph_testing_set, so that small data reaches every path. */
#pragma once

#include <graph/context.h>

enum {
    MAX_OVERRIDES = 128
};

typedef struct threshold_override {
    const char *name; /* static */
    int64_t value;
} threshold_override;

/* A threshold's value in a context: its default, unless a test has set another. */
#define THRESHOLD(context, name) context_threshold(context, #name, default_##name)
#define THRESHOLD_DEFAULT(name, value) default_##name = (value),
int64_t context_threshold(const graph_context *context, const char *name, int64_t default_value);

#define RUNTIME_THRESHOLDS(X)                                                                      \
    /* CPU loops with less work stay on one thread, which is cheaper than waking the others. */    \
    X(parallel_work, 8192)                                                                         \
    /* The bytes of each of the two pinned buffers that large copies to and from a GPU go through. \
     */                                                                                            \
    X(pinned_chunk, 8 << 20)

enum {
    RUNTIME_THRESHOLDS(THRESHOLD_DEFAULT)
};
