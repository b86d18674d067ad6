/* The operations of core numbers and triangles on the CPU. For triangles a thread marks a vertex's
 * upward neighbours in an array of its own, and then looks for marks among theirs. */
#include "cpu/sparse/frontier.h"
#include "graph/cohesion/ops.h"
#include "graph/cohesion/thresholds.h"

#include <omp.h>

enum {
    ROWS_AHEAD = 4
};

/* The rows of a vertex's neighbours lie anywhere, so they are fetched ahead. */
static void prefetch_neighbors(const csr_view *upward, int64_t entry) {
    if (entry + 2 * (int64_t)ROWS_AHEAD < upward->entries) {
        __builtin_prefetch(&upward->offsets[upward->indices[entry + 2 * (int64_t)ROWS_AHEAD]]);
        __builtin_prefetch(&upward->indices[upward->offsets[upward->indices[entry + ROWS_AHEAD]]]);
    }
}

/* `marks` is 0 for every vertex before and after. In between, an upward neighbour's mark is 1 more
 * than the triangles that it has been found in. */
static void count_at_vertex(const triangles_job *job, int64_t vertex, int32_t *marks) {
    const csr_view upward = job->upward;
    int64_t begin = upward.offsets[vertex];
    int64_t end = upward.offsets[vertex + 1];
    for (int64_t entry = begin; entry < end; entry++) {
        marks[upward.indices[entry]] = 1;
    }
    int64_t total = 0;
    for (int64_t entry = begin; entry < end; entry++) {
        prefetch_neighbors(&upward, entry);
        int32_t middle = upward.indices[entry];
        int32_t found = 0;
        for (int64_t at = upward.offsets[middle]; at < upward.offsets[middle + 1]; at++) {
            int32_t *mark = &marks[upward.indices[at]];
            if (*mark) {
                ++*mark;
                found++;
            }
        }
        marks[middle] += found;
        total += found;
    }
    for (int64_t entry = begin; entry < end; entry++) {
        int32_t neighbor = upward.indices[entry];
        if (marks[neighbor] > 1) {
            atomic_add64(&job->counts[neighbor], marks[neighbor] - 1);
        }
        marks[neighbor] = 0;
    }
    if (total > 0) {
        atomic_add64(&job->counts[vertex], total);
    }
}

static graph_status count_triangles(scope *scratch, const triangles_job *job) {
    graph_context *context = scratch->context;
    int64_t vertices = job->upward.rows;
    int threads = cpu_threads_that_fit(context, job->upward.entries, vertices * 4);
    int32_t *marks = NULL;
    TRY(NEW_ZEROED(scratch, &marks, threads * vertices));
    int64_t batch = triangle_batch(&job->upward, threads * THRESHOLD(context, triangle_batch_cpu));
    for (int64_t first = 0; first < vertices; first += batch) {
        TRY(context_progress(context, "triangles", (double)first / (double)vertices));
        int64_t last = min64(first + batch, vertices);
#pragma omp parallel for num_threads(threads) ROW_SCHEDULE(batch, threads)
        for (int64_t vertex = first; vertex < last; vertex++) {
            if (csr_degree(&job->upward, vertex) > 1 && !context_cancelled(context)) {
                count_at_vertex(job, vertex, marks + omp_get_thread_num() * vertices);
            }
        }
    }
    return context_poll(context);
}

COHESION_STEPS(CPU_STEP)
COHESION_REDUCTIONS(CPU_REDUCTION)
COHESION_VERTEX_MAPS(CPU_VERTEX_MAP)
COHESION_EDGE_MAPS(CPU_EDGE_MAP)

const cohesion_ops cpu_cohesion_ops = {.count_triangles = count_triangles,
                                       COHESION_RULES(STEP_ENTRY)};
