/* The parallel loop of a reduction. */
#include "cpu/runtime/loops.h"
#include "graph/runtime/rules/atomic.h"

graph_status cpu_reduce(graph_context *context, reduce_range *reduce, const void *job,
                        int64_t items, int64_t work, tally *total) {
    int threads = context_threads(context, work);
    int64_t chunk = threads == 1 ? max64(items, 1) : cpu_chunk_rows(items, threads);
    *total = (tally){0};
#pragma omp parallel num_threads(threads)
    {
        tally part = {0};
#pragma omp for schedule(dynamic) nowait
        for (int64_t begin = 0; begin < items; begin += chunk) {
            reduce(job, begin, min64(begin + chunk, items), &part);
        }
        for (int index = 0; index < TALLY_SUMS; index++) {
            atomic_add64(&total->sums[index], part.sums[index]);
        }
        atomic_max64(&total->most, part.most);
    }
    return context_poll(context);
}
