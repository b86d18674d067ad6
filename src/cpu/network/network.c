/* The operations that make networks and subgraphs on the CPU. */
#include "cpu/runtime/loops.h"
#include "graph/network/ops.h"

/* Marks the words from `begin` to before `end`. */
static void mark_words(const void *state, int64_t begin, int64_t end, tally *unused) {
    (void)unused;
    const selection_job job = *(const selection_job *)state;
    const csr_view *matrix = &job.matrix;
    int64_t entry = begin * WORD_BITS;
    int64_t last = min64(end * WORD_BITS, matrix->entries);
    for (int32_t row = row_of(matrix->offsets, 0, (int32_t)(matrix->rows - 1), entry); entry < last;
         row++) {
        int64_t row_end = min64(matrix->offsets[row + 1], last);
        for (entry = has_place(job.test.places, row) ? entry : row_end; entry < row_end; entry++) {
            job.marks[(uint64_t)entry / WORD_BITS] |= (uint32_t)entry_passes(&job, row, entry)
                                                      << (uint64_t)entry % WORD_BITS;
        }
    }
    for (int64_t word = begin; word < end; word++) {
        job.ranks[word + 1] = count_bits(job.marks[word]);
    }
}

static graph_status mark_entries(graph_context *context, const selection_job *job) {
    int64_t entries = job->matrix.entries;
    tally unused;
    return cpu_reduce(context, mark_words, job, divide_up(entries, WORD_BITS), entries, &unused);
}

NETWORK_STEPS(CPU_STEP)
NETWORK_REDUCTIONS(CPU_REDUCTION)

const network_ops cpu_network_ops = {.mark_entries = mark_entries, NETWORK_RULES(STEP_ENTRY)};
