/* Finds the classes among labels, and weighs and counts votes. */
#pragma once

#include "graph/neighbors/rules/neighbor_graph.h"

typedef struct classes_job {
    const int64_t *labels;
    uint64_t *keys;  /* the labels with the sign bit flipped, so that they sort as unsigned */
    int64_t *places; /* a prefix sum of which sorted keys begin a new class */
    int64_t *classes;
} classes_job;

#define LABEL_SIGN ((uint64_t)1 << 63)

RULE void key_label(const classes_job *job, int64_t row) {
    job->keys[row] = (uint64_t)job->labels[row] ^ LABEL_SIGN;
}

RULE void mark_class(const classes_job *job, int64_t at) {
    job->places[at + 1] = begins_run(job->keys, at);
}

RULE void write_class(const classes_job *job, int64_t at) {
    if (begins_run(job->keys, at)) {
        job->classes[job->places[at]] = (int64_t)(job->keys[at] ^ LABEL_SIGN);
    }
}

typedef struct vote_job {
    valued_lists lists;
    bool by_distance;
    const int64_t *labels;
    const int64_t *classes; /* ascending */
    coo_view ballots;       /* a query, a class and a weight for each listed pair */
    csr_view votes;         /* the ballots' sums, which elect_class turns into probabilities */
    int64_t *winners;
} vote_job;

RULE int32_t class_of(const vote_job *job, int64_t label) {
    int64_t low = 0;
    for (int64_t span = job->ballots.cols; span > 1; span -= span / 2) {
        low += job->classes[low + span / 2] <= label ? span / 2 : 0;
    }
    return (int32_t)low;
}

/* A vote by distance is the nearest row's distance divided by this one's. So no weight overflows,
 * and if the nearest row is an exact match, only exact matches get any weight. */
RULE void cast_ballot(const vote_job *job, int64_t entry) {
    const valued_lists *lists = &job->lists;
    float weight = 1;
    if (job->by_distance) {
        float own = listed_distance(lists, entry);
        float least = listed_distance(lists, lists->view.offsets[job->ballots.row_indices[entry]]);
        weight = own == least ? 1 : (float)((double)least / own);
    }
    job->ballots.col_indices[entry] = class_of(job, job->labels[lists->view.indices[entry]]);
    job->ballots.values[entry] = weight;
}

/* Picks a query's class and normalises its votes, of which it has at least one. Classes ascend
 * along the row, so a tie goes to the smallest. */
RULE void elect_class(const vote_job *job, int64_t query) {
    const csr_view *votes = &job->votes;
    int64_t best = votes->offsets[query];
    double total = 0;
    for (int64_t entry = best; entry < votes->offsets[query + 1]; entry++) {
        best = votes->values[entry] > votes->values[best] ? entry : best;
        total += votes->values[entry];
    }
    job->winners[query] = job->classes[votes->indices[best]];
    for (int64_t entry = votes->offsets[query]; entry < votes->offsets[query + 1]; entry++) {
        votes->values[entry] = (float)(votes->values[entry] / total);
    }
}

typedef struct spread_job {
    csr_view probabilities;
    int64_t first_row;
    float *tile; /* zeroed by the caller */
} spread_job;

RULE void spread_probabilities(const spread_job *job, int64_t tile_row) {
    const int64_t *offsets = job->probabilities.offsets + job->first_row + tile_row;
    for (int64_t entry = offsets[0]; entry < offsets[1]; entry++) {
        job->tile[tile_row * job->probabilities.cols + job->probabilities.indices[entry]] =
            job->probabilities.values[entry];
    }
}
