/* The kernels that make networks and subgraphs. */
#include "cuda/network/kernels.h"
#include "cuda/sparse/csr_entries.cuh"

/* The lanes of a warp have the entries of one word. */
KERNEL(mark_entries, selection_job) {
    static_assert((int)WORD_BITS == (int)WARP_THREADS, "a ballot is a word of marks");
    const csr_view &matrix = args.matrix;
    for_each_entry(
        matrix.offsets, matrix.rows, matrix.entries, [&](int32_t row, int64_t entry, bool valid) {
            unsigned marks = __ballot_sync(ALL_LANES, valid && entry_passes(&args, row, entry));
            if (lane() == 0 && valid) {
                args.marks[entry / WORD_BITS] = marks;
                args.ranks[entry / WORD_BITS + 1] = __popc(marks);
            }
        });
}

NETWORK_STEPS(STEP_KERNEL)
NETWORK_REDUCTIONS(REDUCTION_KERNEL)
