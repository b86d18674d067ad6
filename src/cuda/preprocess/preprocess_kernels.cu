/* The loops of the steps on the GPU: a thread an item. */
#include "cuda/steps_kernels.h"

#include "cuda/grid.cuh"

#define X(rule, job_type, work)                                                                    \
    KERNEL(rule, rule##_args) {                                                                    \
        FOR_EACH_ITEM(item, args.items) {                                                          \
            rule(&args.job, item);                                                                 \
        }                                                                                          \
    }
ALL_STEPS(X)
#undef X

KERNEL(count_occurrences, prepare_job) {
    FOR_EACH_ITEM(entry, args.matrix.entries) {
        int64_t col = occurring_column(&args.matrix, entry);
        if (col >= 0) {
            atomicAdd(&args.occurrences[col], 1);
        }
    }
}
