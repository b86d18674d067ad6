/* The operations that preparing a matrix asks of a back end. */
#pragma once

#include "graph/preprocess/rules/steps.h"
#include "graph/runtime/backend.h"

typedef struct preprocess_ops {
    /* Adds each column's number of non-zero entries to the job's `occurrences`. */
    graph_status (*count_occurrences)(graph_context *context, const prepare_job *job);
    /* Does the work of all the sum_slice steps, faster if the rows are sparse and long. It is NULL
     * on the CPU. */
    graph_status (*sum_long_rows)(graph_context *context, const column_sums_job *job);
    PREPROCESS_STEPS(STEP_OPERATION)
} preprocess_ops;
