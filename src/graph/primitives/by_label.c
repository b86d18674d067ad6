/* Each thread takes a range of the labels, and picks its vertices out of all. Where nearby vertices
 * have nearby labels, as in roads and meshes, it skips most blocks of vertices by their extremes.
 */
#include "graph/primitives/by_label.h"

#include "graph/runtime/rules/rule.h"
#include "graph/runtime/vectorised.h"

enum {
    BLOCKS = 1024,
    BATCH_VERTICES = 1024
};

typedef struct label_range {
    int32_t least;
    int32_t most;
} label_range;

typedef struct visit_plan {
    const int32_t *labels;
    vertex_visitor *visit;
    const void *job;
} visit_plan;

static void visit_all(const visit_plan *plan, int64_t begin, int64_t end) {
    for (; begin < end; begin += BATCH_VERTICES) {
        int32_t batch[BATCH_VERTICES];
        int count = (int)min64(BATCH_VERTICES, end - begin);
        for (int at = 0; at < count; at++) {
            batch[at] = (int32_t)begin + at;
        }
        plan->visit(plan->job, batch, count);
    }
}

/* Picks the vertices without a branch, which could not be predicted. */
static void visit_own(const visit_plan *plan, int64_t begin, int64_t end, label_range own) {
    const int32_t *labels = plan->labels;
    uint32_t width = (uint32_t)(own.most - own.least);
    for (; begin < end; begin += BATCH_VERTICES) {
        int32_t batch[BATCH_VERTICES];
        int count = 0;
        for (int64_t vertex = begin; vertex < min64(end, begin + BATCH_VERTICES); vertex++) {
            batch[count] = (int32_t)vertex;
            count += (uint32_t)(labels[vertex] - own.least) <= width;
        }
        plan->visit(plan->job, batch, count);
    }
}

VECTORISED static label_range find_extremes(const int32_t *labels, int64_t begin, int64_t end) {
    label_range range = {INT32_MAX, -1};
    for (int64_t vertex = begin; vertex < end; vertex++) {
        range.least = labels[vertex] < range.least ? labels[vertex] : range.least;
        range.most = labels[vertex] > range.most ? labels[vertex] : range.most;
    }
    return range;
}

void visit_by_label(graph_context *context, const int32_t *labels, int64_t vertices,
                    vertex_visitor *visit, const void *job) {
    const visit_plan plan = {labels, visit, job};
    int threads = context_threads(context, vertices);
    if (threads == 1) {
        visit_all(&plan, 0, vertices);
        return;
    }
    label_range blocks[BLOCKS];
    int64_t label_count = 0;
#pragma omp parallel for num_threads(threads) reduction(max : label_count)
    for (int64_t block = 0; block < BLOCKS; block++) {
        blocks[block] =
            find_extremes(labels, vertices * block / BLOCKS, vertices * (block + 1) / BLOCKS);
        label_count = max64(label_count, blocks[block].most + (int64_t)1);
    }
#pragma omp parallel for num_threads(threads)
    for (int64_t part = 0; part < threads; part++) {
        label_range own = {(int32_t)(label_count * part / threads),
                           (int32_t)(label_count * (part + 1) / threads - 1)};
        for (int64_t block = 0; block < BLOCKS && own.least <= own.most; block++) {
            int64_t begin = vertices * block / BLOCKS;
            int64_t end = vertices * (block + 1) / BLOCKS;
            if (blocks[block].least >= own.least && blocks[block].most <= own.most) {
                visit_all(&plan, begin, end);
            } else if (blocks[block].least <= own.most && blocks[block].most >= own.least) {
                visit_own(&plan, begin, end, own);
            }
        }
    }
}
