/* Reads the labels and weights of a vertex's neighbours in batches. Neighbours that share the
 * vertex's label are summed apart. In a good clustering they are the majority, and in a table each
 * of their additions to the same slot would wait for the one before. */
#pragma once

#include "graph/community/rules/louvain_leiden.h"

#define INLINED static inline __attribute__((always_inline))

/* Calls an INLINED function(graph, ...) that is specialised for the level's kind of weights. */
#define BY_KIND(graph, ...)                                                                        \
    ((graph)->kind == WEIGHTS_UNIT    ? WITH_KIND(graph, WEIGHTS_UNIT, __VA_ARGS__)                \
     : (graph)->kind == WEIGHTS_FLOAT ? WITH_KIND(graph, WEIGHTS_FLOAT, __VA_ARGS__)               \
     : (graph)->kind == WEIGHTS_32    ? WITH_KIND(graph, WEIGHTS_32, __VA_ARGS__)                  \
                                      : WITH_KIND(graph, WEIGHTS_64, __VA_ARGS__))
#define WITH_KIND(graph, kind, function, ...)                                                      \
    function((level[]){level_of_kind(*(graph), kind)}, __VA_ARGS__)

INLINED level level_of_kind(level graph, weight_kind kind) {
    graph.kind = kind;
    return graph;
}

enum {
    BATCH_ENTRIES = 512,
    BATCH_LANES = 16
};

typedef struct neighbor_batch {
    int64_t own_weight; /* to the vertex's own label, without a self-loop */
    int64_t other_weight;
    int64_t count; /* the neighbours with other labels, which the arrays list */
    int32_t labels[BATCH_ENTRIES + BATCH_LANES];
    union {
        uint32_t narrow[BATCH_ENTRIES + BATCH_LANES]; /* WEIGHTS_32; WEIGHTS_UNIT has none */
        int64_t wide[BATCH_ENTRIES];
    };
} neighbor_batch;

INLINED int64_t neighbor_batch_weight(const neighbor_batch *batch, weight_kind kind,
                                      int64_t index) {
    return kind == WEIGHTS_UNIT ? 1
           : kind == WEIGHTS_32 ? batch->narrow[index]
                                : batch->wide[index];
}

/* A SIMD form of neighbor_batch_read. `weights` is of WEIGHTS_32, or NULL for WEIGHTS_UNIT. */
typedef void batch_reader(neighbor_batch *out, const int32_t *neighbours, const uint32_t *weights,
                          int length, const int32_t *labels, int32_t row, int32_t own);
batch_reader neighbor_batch_read_avx512;
batch_reader neighbor_batch_read_avx2;

/* The reader with the widest vectors that the processor supports, or NULL. */
INLINED batch_reader *widest_batch_reader(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f")) {
        return neighbor_batch_read_avx512;
    }
    if (__builtin_cpu_supports("avx2")) {
        return neighbor_batch_read_avx2;
    }
#endif
    return NULL;
}

/* Reads up to BATCH_ENTRIES of a row's entries from `begin` on. No branch depends on a label, so
 * the cache misses of loading the labels overlap. `own` is the row's label, and `self` its column.
 */
INLINED void neighbor_batch_read(neighbor_batch *out, const level *graph, const int32_t *labels,
                                 int32_t row, int32_t self, int64_t begin, int32_t own) {
    int length = (int)min64(BATCH_ENTRIES, graph->offsets[row + 1] - begin);
    const int32_t *neighbours = graph->indices + begin;
    weight_kind kind = graph->kind;
    bool suits_lanes = (kind == WEIGHTS_UNIT || kind == WEIGHTS_32) && length > BATCH_LANES / 2;
    batch_reader *reader = suits_lanes ? widest_batch_reader() : NULL;
    if (reader) {
        reader(out, neighbours,
               kind == WEIGHTS_32 ? (const uint32_t *)graph->weights + begin : NULL, length, labels,
               self, own);
        return;
    }
    int64_t count = 0;
    int64_t total = 0;
    int64_t other_weight = 0;
    for (int index = 0; index < length; index++) {
        int32_t label = labels[neighbours[index]];
        int64_t weight = level_weight(graph, begin + index);
        out->labels[count] = label;
        if (kind == WEIGHTS_32) {
            out->narrow[count] = (uint32_t)weight;
        } else if (kind != WEIGHTS_UNIT) {
            out->wide[count] = weight;
        }
        int64_t other = label != own;
        count += other;
        other_weight += weight & -other;
        total += neighbours[index] != self ? weight : 0;
    }
    out->count = count;
    out->other_weight = other_weight;
    out->own_weight = total - other_weight;
}

/* Prefetches the first entries of a row. The hardware prefetcher follows from there. */
INLINED void prefetch_row(const level *graph, int32_t row) {
    enum {
        LINE_ENTRIES = 16,
        MOST_ENTRIES = 256
    };
    int64_t begin = graph->offsets[row];
    int64_t end = min64(graph->offsets[row + 1], begin + MOST_ENTRIES);
    for (int64_t entry = begin & -LINE_ENTRIES; entry < end; entry += LINE_ENTRIES) {
        __builtin_prefetch(&graph->indices[entry]);
        if (graph->kind != WEIGHTS_UNIT) {
            __builtin_prefetch((char *)graph->weights +
                               entry * (graph->kind == WEIGHTS_64 ? 8 : 4));
        }
    }
}

/* Prefetches the labels of a short row's neighbours. A long row's loads overlap by themselves. */
INLINED void prefetch_labels(const level *graph, const int32_t *labels, int32_t row) {
    enum {
        MOST_LABELS = 32
    };
    const int64_t *bounds = &graph->offsets[row];
    int64_t end = bounds[1] - bounds[0] <= MOST_LABELS ? bounds[1] : 0;
    for (int64_t entry = bounds[0]; entry < end; entry++) {
        __builtin_prefetch(&labels[graph->indices[entry]]);
    }
}
