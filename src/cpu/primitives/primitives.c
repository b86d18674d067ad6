/* Sorts, prefix sums, gathers and scatters on the CPU. */
#include "cpu/runtime/loops.h"
#include "graph/primitives/by_label.h"
#include "graph/primitives/host_sort.h"
#include "graph/primitives/ops.h"

static graph_status sort_keys(scope *scratch, segmented_keys *list) {
    const int64_t whole[] = {0, list->count};
    const int64_t *offsets = list->offsets ? list->offsets : whole;
    int64_t segments = list->offsets ? list->segments : 1;
    uint64_t *spare = NULL;
    TRY(NEW(scratch, &spare, list->count));
    int threads = context_threads(scratch->context, list->count);
#pragma omp parallel for num_threads(threads) ROW_SCHEDULE(segments, threads)
    for (int64_t segment = 0; segment < segments; segment++) {
        int64_t begin = offsets[segment] - offsets[0];
        host_sort((sort_buffer){.keys = list->keys + begin}, (sort_buffer){.keys = spare + begin},
                  offsets[segment + 1] - offsets[segment]);
    }
    scope_free(scratch, spare);
    return GRAPH_OK;
}

static graph_status sum_lengths(scope *scratch, int64_t *offsets, int64_t count, int64_t *total) {
    int64_t sum = 0;
    for (int64_t at = 1; at <= count; at++) {
        sum += offsets[at];
        offsets[at] = sum;
    }
    if (total) {
        *total = sum;
    }
    return context_poll(scratch->context);
}

static graph_status gather(graph_context *context, const int32_t *table, const int32_t *keys,
                           int64_t count, int32_t *out) {
#pragma omp parallel for num_threads(context_threads(context, count))
    for (int64_t at = 0; at < count; at++) {
        out[at] = table ? table[keys[at]] : (int32_t)at;
    }
    return GRAPH_OK;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the check does not see the builtin write. */
static graph_status scatter(graph_context *context, int32_t *table, const int32_t *keys,
                            int64_t count, const int32_t *values) {
#pragma omp parallel for num_threads(context_threads(context, count))
    for (int64_t at = 0; at < count; at++) {
        __atomic_store_n(&table[keys[at]], values[at], __ATOMIC_RELAXED);
    }
    return GRAPH_OK;
}

typedef struct histogram {
    const int32_t *labels;
    const int64_t *amounts;
    int64_t *sums;
} histogram;

static void add_amounts(const void *state, const int32_t *vertices, int count) {
    const histogram job = *(const histogram *)state;
    for (int at = 0; at < count; at++) {
        job.sums[job.labels[vertices[at]]] += job.amounts ? job.amounts[vertices[at]] : 1;
    }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the check does not follow the initialiser. */
static graph_status sum_by_label(graph_context *context, const int32_t *labels,
                                 const int64_t *amounts, int64_t vertices, int64_t *sums) {
    visit_by_label(context, labels, vertices, add_amounts, &(histogram){labels, amounts, sums});
    return context_poll(context);
}

const primitives_ops cpu_primitives_ops = {
    .sort_keys = sort_keys,
    .sum_lengths = sum_lengths,
    .sum_by_label = sum_by_label,
    .gather = gather,
    .scatter = scatter,
};
