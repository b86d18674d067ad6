/* Connected components and the renumbering of labels, on the CPU. Components come from a lock-free
 * union-find, in nearly linear time. */
#include "cpu/sparse/frontier.h"
#include "graph/components/ops.h"
#include "graph/components/rules/sampling.h"
#include "graph/primitives/by_label.h"
#include "graph/primitives/host_sort.h"
#include "graph/primitives/ops.h"
#include "graph/primitives/union_find.h"

static void connect_row(const csr_view *graph, int32_t row, bool symmetric, const int32_t *labels,
                        const int32_t *other_labels, int32_t *parents) {
    int32_t root = row;
    for (int64_t entry = graph->offsets[row]; entry < graph->offsets[row + 1]; entry++) {
        int32_t col = graph->indices[entry];
        if (symmetric && col >= row) {
            break;
        }
        if (entry_connects(graph, row, entry, labels, other_labels) &&
            union_find_parent(parents, col) != root) {
            root = union_find_join(parents, root, col);
        }
    }
}

/* Joins a row to its first few neighbours that have the same label. */
static void connect_sample(const csr_view *graph, int32_t row, const int32_t *labels,
                           int32_t *parents) {
    int left = SAMPLED_EDGES;
    for (int64_t entry = graph->offsets[row]; entry < graph->offsets[row + 1] && left > 0;
         entry++) {
        if (entry_connects(graph, row, entry, labels, NULL)) {
            union_find_join(parents, row, graph->indices[entry]);
            left--;
        }
    }
}

static graph_status connect_by_sampling(scope *scratch, const csr_view *graph,
                                        const int32_t *labels, int threads, int32_t *roots) {
    graph_context *context = scratch->context;
    int32_t *skipped = NULL;
    TRY(NEW_ZEROED(scratch, &skipped, graph->rows));
#pragma omp parallel for num_threads(threads) ROW_SCHEDULE(graph->rows, threads)
    for (int64_t row = 0; row < graph->rows; row++) {
        connect_sample(graph, (int32_t)row, labels, roots);
    }
    union_find_flatten(roots, graph->rows);
#pragma omp parallel for num_threads(threads)
    for (int64_t row = 0; row < graph->rows; row++) {
        /* Reading first keeps the threads from contending for the place of a large community. */
        if (__atomic_load_n(&skipped[labels[row]], __ATOMIC_RELAXED) != roots[row]) {
            __atomic_store_n(&skipped[labels[row]], roots[row], __ATOMIC_RELAXED);
        }
    }
#pragma omp parallel for num_threads(threads) ROW_SCHEDULE(graph->rows, threads)
    for (int64_t row = 0; row < graph->rows; row++) {
        if (union_find_parent(roots, (int32_t)row) != skipped[labels[row]] &&
            !context_cancelled(context)) {
            connect_row(graph, (int32_t)row, false, labels, NULL, roots);
        }
    }
    return GRAPH_OK;
}

static graph_status connect(graph_context *context, const csr_view *graph, bool symmetric,
                            const int32_t *labels, const int32_t *other_labels, int32_t *roots) {
    TRY(cpu_backend.primitives->gather(context, NULL, NULL, graph->rows, roots));
    int threads = context_threads(context, graph->entries);
    if (sampling_pays(graph, symmetric, labels, other_labels)) {
        scope scratch = scope_open(context);
        TRY(scope_finish(&scratch, connect_by_sampling(&scratch, graph, labels, threads, roots)));
    } else {
#pragma omp parallel for num_threads(threads) ROW_SCHEDULE(graph->rows, threads)
        for (int64_t row = 0; row < graph->rows; row++) {
            if (!context_cancelled(context)) {
                connect_row(graph, (int32_t)row, symmetric, labels, other_labels, roots);
            }
        }
    }
    union_find_flatten(roots, graph->rows);
    return context_poll(context);
}

static graph_status new_buffers(scope *scratch, int64_t count, sort_buffer *data,
                                sort_buffer *spare) {
    TRY(NEW(scratch, &data->keys, count));
    TRY(NEW(scratch, &data->values, count));
    TRY(NEW(scratch, &spare->keys, count));
    return NEW(scratch, &spare->values, count);
}

static graph_status find_roots(scope *scratch, const int64_t *labels, int64_t vertices,
                               int32_t *roots) {
    sort_buffer data;
    sort_buffer spare;
    TRY(new_buffers(scratch, vertices, &data, &spare));
    for (int64_t vertex = 0; vertex < vertices; vertex++) {
        data.keys[vertex] = (uint64_t)labels[vertex];
        data.values[vertex] = (uint32_t)vertex;
    }
    host_sort(data, spare, vertices);
    int64_t first = 0;
    for (int64_t at = 0; at < vertices; at++) {
        first = data.keys[at] == data.keys[first] ? first : at;
        roots[data.values[at]] = (int32_t)data.values[first];
    }
    return GRAPH_OK;
}

typedef struct census {
    const int32_t *labels;
    int32_t *sizes; /* by label */
} census;

static void count_vertices(const void *state, const int32_t *vertices, int count) {
    const census job = *(const census *)state;
    for (int at = 0; at < count; at++) {
        job.sizes[job.labels[vertices[at]]]++;
    }
}

static graph_status rank(scope *scratch, int32_t *labels, int64_t vertices, int64_t *count) {
    int32_t *sizes = NULL;
    TRY(NEW_ZEROED(scratch, &sizes, vertices));
    visit_by_label(scratch->context, labels, vertices, count_vertices, &(census){labels, sizes});
    int64_t groups = 0;
#pragma omp parallel for num_threads(context_threads(scratch->context, vertices)) reduction(+ : groups)
    for (int64_t root = 0; root < vertices; root++) {
        groups += sizes[root] > 0;
    }
    sort_buffer data;
    sort_buffer spare;
    TRY(new_buffers(scratch, groups, &data, &spare));
    for (int64_t root = 0, at = 0; root < vertices; root++) {
        if (sizes[root] > 0) {
            data.keys[at] = (uint64_t)(vertices - sizes[root]);
            data.values[at++] = (uint32_t)root;
        }
    }
    host_sort(data, spare, groups);
    int32_t *ranks = sizes;
    for (int64_t at = 0; at < groups; at++) {
        ranks[data.values[at]] = (int32_t)at;
    }
    *count = groups;
    return cpu_backend.primitives->gather(scratch->context, ranks, labels, vertices, labels);
}

static graph_status compact(scope *scratch, int32_t *labels, int64_t vertices, int64_t *count) {
    int32_t *numbers = NULL;
    TRY(NEW_ZEROED(scratch, &numbers, *count));
    visit_by_label(scratch->context, labels, vertices, count_vertices, &(census){labels, numbers});
    int32_t next = 0;
    for (int64_t label = 0; label < *count; label++) {
        next += numbers[label] > 0;
        numbers[label] = next - 1;
    }
    *count = next;
    return cpu_backend.primitives->gather(scratch->context, numbers, labels, vertices, labels);
}

COMPONENTS_STEPS(CPU_STEP)
COMPONENTS_REDUCTIONS(CPU_REDUCTION)
COMPONENTS_VERTEX_MAPS(CPU_VERTEX_MAP)
COMPONENTS_EDGE_MAPS(CPU_EDGE_MAP)

const components_ops cpu_components_ops = {.connect = connect,
                                           .find_roots = find_roots,
                                           .rank = rank,
                                           .compact = compact,
                                           COMPONENTS_RULES(STEP_ENTRY)};
