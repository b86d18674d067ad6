/* Compares given pairs of sparse rows, such as a graph's edges, for the metrics that sum only the
 * columns that two rows share.
 *
 * The longer row of a pair is its owner, and the shorter one the owner's partner. The pairs are
 * grouped by owner. A back end puts an owner's columns in a table once, and looks up those of each
 * partner in their order, so the sums are the pair function's. A pair then costs its shorter row's
 * length, which for m edges is m^1.5 in all at worst (Chiba and Nishizeki, 1985). */
#pragma once

#include "graph/runtime/rules/step.h"
#include "graph/search/rules/pair.h"

enum {
    /* An owner's table is rebuilt for every thousand or more partners. So the pair function, which
     * bisects the owner, is faster for a partner that is this many times shorter. */
    BISECTED_RATIO = 1024
};

/* A batch of pairs, of which those that a row of `pairs.a` owns are compared. A value is NaN until
 * it is known. */
typedef struct partners_job {
    pairs_job pairs;
    int64_t count;
    int64_t short_row; /* two rows of up to this length go to the pair function */
    bool takes_all;    /* the rows of `a` own every pair that is left */
    /* If the pairs are the entries of `a` itself, this has all their values, and else it is NULL.
     * Each value is then also written to the entry for the opposite direction. */
    float *entry_values;
    int64_t *offsets; /* of each owner's part of `listed` */
    int32_t *ranks;   /* each pair's place in that part, or -1 */
    int32_t *listed;
} partners_job;

RULE int64_t row_length(const row_block *block, int64_t row) {
    return block->offsets[row + 1] - block->offsets[row];
}

/* Compares a pair at once, or counts it for its owner, or leaves it for later. Sum 0 counts the
 * pairs that are listed, and sum 1 those that are left. */
RULE void route_pair(const partners_job *job, int64_t at, tally *part) {
    const pairs_job *pairs = &job->pairs;
    job->ranks[at] = -1;
    if (!isnan(pairs->values[at])) {
        return;
    }
    int32_t owner = pairs->a_rows[at];
    int32_t partner = pairs->b_rows[at];
    int64_t own = row_length(&pairs->a, owner);
    int64_t other = row_length(&pairs->b, partner);
    if (max64(own, other) <= job->short_row ||
        min64(own, other) * BISECTED_RATIO < max64(own, other)) {
        pairs->values[at] = compare_rows(false, &pairs->how, &pairs->a, owner, &pairs->b, partner);
    } else if (job->takes_all || own > other || (own == other && owner >= partner)) {
        job->ranks[at] = (int32_t)atomic_add64(&job->offsets[owner + 1], 1);
        part->sums[0]++;
    } else {
        part->sums[1]++;
    }
}

RULE void list_pair(const partners_job *job, int64_t at) {
    if (job->ranks[at] >= 0) {
        job->listed[job->offsets[job->pairs.a_rows[at]] + job->ranks[at]] = (int32_t)at;
    }
}

/* A row's values, or NULL if it is enough to take each as 1. */
RULE const float *needed_values(const comparison *how, const row_block *block, int64_t row) {
    bool all_count = how->term == TERM_BOTH && block->stats[row].count == row_length(block, row);
    return all_count || !block->values ? NULL : block->values + block->offsets[row];
}

/* Writes the value of a pair whose shared columns add up to `sum`. */
RULE void finish_partner(const partners_job *job, int64_t at, double sum) {
    const pairs_job *pairs = &job->pairs;
    int32_t owner = pairs->a_rows[at];
    int32_t partner = pairs->b_rows[at];
    row_pair pair = pair_of(&pairs->how, &pairs->a, owner, &pairs->b, partner);
    float value = pair_is_trivial(&pairs->how, &pair)
                      ? pair_value(&pairs->how, &pair)
                      : (float)similarity_value(&pairs->how, sum, &pair.a_stats, &pair.b_stats);
    pairs->values[at] = value + 0.0F;
    if (job->entry_values) {
        int64_t entry = seek_column(&pair.b, 0, owner);
        if (entry < pair.b.count && column_at(&pair.b, entry) == owner) {
            job->entry_values[pairs->b.offsets[partner] + entry] = value + 0.0F;
        }
    }
}
