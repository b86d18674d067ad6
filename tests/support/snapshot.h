/* The bytes of a call's results, on the host, to be compared with those of another run. */
#pragma once

#include "support/operations.h"

typedef struct snapshot {
    int64_t count;
    struct snapshot_part *parts;
} snapshot;

/* Copies the outcome, and frees it. */
snapshot snapshot_take(graph_context *context, outcome *made);

/* Runs an operation, which must succeed. */
snapshot snapshot_of(graph_context *context, const operation *call, const operands *given,
                     const char *circumstance);

/* Frees `actual`. If it differs from `expected`, the test fails but goes on, and the log has the
 * circumstance and the first position that differs. */
void expect_same_bytes(const snapshot *expected, snapshot actual, const char *call,
                       const char *circumstance);

void snapshot_free(snapshot *taken);
