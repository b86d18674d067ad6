/* Counts the neighbours that rows share. A pair of rows has one wedge for each neighbour that both
 * list, so once the wedges are sorted by pair, the length of a pair's run is its count. */
#pragma once

#include "graph/sparse/rules/sparse.h"

enum {
    SNN_WEAKEST = 15 /* as in Seurat, weights below 1 / SNN_WEAKEST are dropped */
};

typedef struct snn_job {
    csr_view sets;    /* each row's neighbours, and itself */
    csr_view holders; /* the transpose: the rows whose sets hold each neighbour */
    int32_t *earlier; /* for each entry of `sets`, how many earlier rows hold that neighbour */
    int64_t *wedges;  /* offsets of each row's wedges with earlier rows */
    /* The remaining fields describe one batch of rows. */
    int64_t first_row;
    int lanes;           /* how many items divide one row's wedges among them */
    sorted_entries list; /* the wedges' pairs, with rows counted from `first_row` */
    int64_t *places;     /* a prefix sum of which wedges give an edge */
    coo_view edges;      /* where the batch's edges go */
} snn_job;

RULE void count_wedges(const snn_job *job, int64_t row) {
    int64_t total = 0;
    for (int64_t entry = job->sets.offsets[row]; entry < job->sets.offsets[row + 1]; entry++) {
        int32_t neighbour = job->sets.indices[entry];
        int64_t earlier =
            csr_lower_bound(&job->holders, neighbour, row) - job->holders.offsets[neighbour];
        job->earlier[entry] = (int32_t)earlier;
        total += earlier;
    }
    job->wedges[row + 1] = total;
}

RULE void list_wedges(const snn_job *job, int64_t item) {
    int32_t batch_row = (int32_t)(item / job->lanes);
    int64_t row = job->first_row + batch_row;
    uint64_t *keys = job->list.keys + (job->wedges[row] - job->wedges[job->first_row]);
    for (int64_t entry = job->sets.offsets[row]; entry < job->sets.offsets[row + 1]; entry++) {
        const int32_t *others =
            job->holders.indices + job->holders.offsets[job->sets.indices[entry]];
        int64_t count = job->earlier[entry];
        for (int64_t at = item % job->lanes; at < count; at += job->lanes) {
            keys[at] = entry_key(job->list.col_bits, batch_row, others[at]);
        }
        keys += count;
    }
}

typedef struct snn_pair {
    int64_t row;
    int64_t col;
    int64_t shared;
    int64_t either;
} snn_pair;

/* The pair whose run begins at `at`. */
RULE snn_pair snn_pair_at(const snn_job *job, int64_t at) {
    const sorted_entries *list = &job->list;
    uint64_t key = list->keys[at];
    snn_pair pair = {job->first_row + key_row(list->col_bits, key), key_col(list->col_bits, key), 1,
                     0};
    while (at + pair.shared < list->count && list->keys[at + pair.shared] == key) {
        pair.shared++;
    }
    const int64_t *offsets = job->sets.offsets;
    pair.either = offsets[pair.row + 1] - offsets[pair.row] + offsets[pair.col + 1] -
                  offsets[pair.col] - pair.shared;
    return pair;
}

RULE void mark_snn_edge(const snn_job *job, int64_t at) {
    bool kept = begins_run(job->list.keys, at);
    if (kept) {
        snn_pair pair = snn_pair_at(job, at);
        kept = pair.shared * SNN_WEAKEST >= pair.either;
    }
    job->places[at + 1] = kept;
}

RULE void write_snn_edge(const snn_job *job, int64_t at) {
    if (job->places[at + 1] > job->places[at]) {
        snn_pair pair = snn_pair_at(job, at);
        coo_set(&job->edges, job->edges.entries + job->places[at], pair.row, pair.col,
                (float)((double)pair.shared / (double)pair.either));
    }
}
