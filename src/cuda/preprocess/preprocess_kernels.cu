/* The kernels that prepare matrices. */
#include "cuda/preprocess/kernels.h"
#include "cuda/runtime/grid.cuh"

PREPROCESS_STEPS(STEP_KERNEL)

KERNEL(count_occurrences, prepare_job) {
    FOR_EACH_ITEM(entry, args.matrix.entries) {
        int64_t col = occurring_column(&args.matrix, entry);
        if (col >= 0) {
            atomicAdd(&args.occurrences[col], 1);
        }
    }
}
