/* Prepares matrices on the CPU. */
#include "cpu/runtime/loops.h"
#include "graph/preprocess/ops.h"

/* This runs on one thread, because several would contend for the counters of common columns. */
static graph_status count_occurrences(graph_context *context, const prepare_job *job) {
    for (int64_t entry = 0; entry < job->matrix.entries; entry++) {
        int64_t col = occurring_column(&job->matrix, entry);
        if (col >= 0) {
            job->occurrences[col]++;
        }
    }
    return context_poll(context);
}

PREPROCESS_STEPS(CPU_STEP)

const preprocess_ops cpu_preprocess_ops = {.count_occurrences = count_occurrences,
                                           PREPROCESS_STEPS(STEP_ENTRY)};
