/* Reads the labels and weights of a few neighbours. A thread issues all loads of a batch before it
 * uses the first, to hide their latency. */
#pragma once

#include "cuda/community/label_table.cuh"

static constexpr int BATCH = 4;

/* The entries of a row, or of one chunk of a hub's row. */
struct entry_range {
    int64_t begin;
    int length;
};

DEVICE entry_range row_range(const row_lists &lists, int32_t row, bool valid) {
    int64_t begin = lists.offsets[row];
    return {begin, valid ? (int)(lists.offsets[row + 1] - begin) : 0};
}

DEVICE entry_range chunk_range(const row_lists &lists, const hub_chunk &chunk) {
    int64_t begin = lists.offsets[chunk.row] + chunk.part * lists.chunk_entries;
    return {begin, (int)min64(lists.chunk_entries, lists.offsets[chunk.row + 1] - begin)};
}

template <int COUNT, bool WIDE>
struct neighbor_batch {
    int32_t labels[COUNT]; /* STAY for a self-loop, and where there is no entry */
    weight_sum<WIDE> weights[COUNT];

    /* Adds the weights to the table, apart from those of the label `own`, whose sum it returns. */
    __device__ weight_sum<WIDE> add_to(team_table<WIDE> &table, int32_t own, bool weigh) const {
        weight_sum<WIDE> own_weight = 0;
#pragma unroll
        for (int index = 0; index < COUNT; index++) {
            if (labels[index] == own) {
                own_weight += weights[index];
            } else if (labels[index] != STAY) {
                table.add(labels[index], weights[index], weigh);
            }
        }
        return own_weight;
    }

    /* Sums by label without a table, by comparing all pairs. Only the first entry of a label keeps
     * it, and none keeps `own`, whose sum is returned. */
    __device__ weight_sum<WIDE> merge(int32_t own) {
        weight_sum<WIDE> own_weight = 0;
#pragma unroll
        for (int at = 0; at < COUNT; at++) {
            if (labels[at] == own) {
                own_weight += weights[at];
                labels[at] = STAY;
            }
#pragma unroll
            for (int later = at + 1; later < COUNT; later++) {
                if (labels[later] == labels[at]) {
                    weights[at] += weights[later];
                    labels[later] = STAY;
                }
            }
        }
        return own_weight;
    }
};

/* Reads entries of the row of `vertex`. batch.load(values, index, otherwise) gives the value of one
 * entry, or `otherwise` if the batch has no such entry. This does what level_weight does, but
 * converts a float only once all loads are under way. */
template <bool WIDE, int COUNT, typename Batch>
DEVICE neighbor_batch<COUNT, WIDE> read_neighbours(const level &graph, const int32_t *labels,
                                                   const Batch &batch, int32_t vertex, bool weigh) {
    weight_kind kind = weigh ? graph.kind : WEIGHTS_UNIT;
    neighbor_batch<COUNT, WIDE> read;
    int32_t neighbours[COUNT];
#pragma unroll
    for (int index = 0; index < COUNT; index++) {
        neighbours[index] = batch.load(graph.indices, index, vertex);
        read.weights[index] = 1;
    }
    if (WIDE && kind == WEIGHTS_64) {
#pragma unroll
        for (int index = 0; index < COUNT; index++) {
            read.weights[index] =
                (weight_sum<WIDE>)batch.load((const int64_t *)graph.weights, index, int64_t{});
        }
    } else if (kind != WEIGHTS_UNIT) {
#pragma unroll
        for (int index = 0; index < COUNT; index++) {
            read.weights[index] = batch.load((const uint32_t *)graph.weights, index, 0U);
        }
    }
#pragma unroll
    for (int index = 0; index < COUNT; index++) {
        read.labels[index] = neighbours[index] != vertex ? labels[neighbours[index]] : STAY;
    }
    if (kind == WEIGHTS_FLOAT) {
#pragma unroll
        for (weight_sum<WIDE> &weight : read.weights) {
            weight = (weight_sum<WIDE>)quantize(__uint_as_float((uint32_t)weight), graph.scale);
        }
    }
    return read;
}

/* Entries of one range, which lie `step` apart from its position `first` on. */
struct strided_batch {
    entry_range range;
    int first;
    int step;

    template <typename T>
    __device__ T load(const T *values, int index, T otherwise) const {
        const T *start = values + range.begin + first;
        return first + index * step < range.length ? __ldcs(start + index * step) : otherwise;
    }
};
