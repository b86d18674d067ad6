/* Turns the values of a search's lists into the weights of a graph. */
#pragma once

#include "graph/runtime/rules/elementary.h"
#include "graph/sparse/rules/sparse.h"

#include <math.h>

typedef struct valued_lists {
    csr_view view; /* best first */
    bool similarities;
    bool dot; /* a distance is minus the similarity, and not 1 minus it */
} valued_lists;

typedef struct weights_job {
    valued_lists lists;
    float *weights; /* one for each entry */
} weights_job;

/* A listed value as a similarity or as a distance, converted if the lists hold the other. */
RULE float listed_value(const valued_lists *lists, int64_t entry, bool as_similarity) {
    float value = lists->view.values[entry];
    return lists->similarities == as_similarity ? value : (lists->dot ? 0.0F : 1.0F) - value;
}

RULE float listed_distance(const valued_lists *lists, int64_t entry) {
    float distance = listed_value(lists, entry, false);
    return distance > 0 || lists->dot ? distance : 0;
}

RULE void weigh_by_distance(const weights_job *job, int64_t entry) {
    job->weights[entry] = listed_distance(&job->lists, entry);
}

RULE void weigh_by_similarity(const weights_job *job, int64_t entry) {
    float similarity = listed_value(&job->lists, entry, true);
    job->weights[entry] = similarity > 0 ? similarity : 0;
}

/* UMAP (McInnes, Healy and Melville, 2018) gives a neighbour at distance d the strength
 * exp(-max(0, d - rho) / sigma). Here `rate` is 1 / sigma. */
typedef struct umap_row {
    int64_t begin; /* the list's entries, without the row's entry for itself */
    int64_t end;
    double rho; /* the first positive distance */
    double rate;
} umap_row;

RULE double umap_excess(const valued_lists *lists, const umap_row *row, int64_t entry) {
    double excess = listed_distance(lists, entry) - row->rho;
    return excess > 0 ? excess : 0;
}

/* Solves for the rate at which the strengths sum to log2(neighbours + 1), by Newton's method from
 * 0. The sum is convex and decreasing, so no step overshoots, at any scale of the distances. If
 * ties keep the sum too high, the rate stops at `fastest`. */
RULE void umap_solve(const valued_lists *lists, umap_row *row, double fastest) {
    const int most_steps = 64;
    const double tolerance = 1e-6;
    double target = M_LOG2E * rule_log((double)(row->end - row->begin + 1));
    for (int step = 0; step < most_steps && row->rate < fastest; step++) {
        double sum = 0;
        double slope = 0;
        for (int64_t entry = row->begin; entry < row->end; entry++) {
            double excess = umap_excess(lists, row, entry);
            double strength = rule_exp(-excess * row->rate);
            sum += strength;
            slope += excess * strength;
        }
        if (sum - target < tolerance) {
            return;
        }
        bool within = sum - target < (fastest - row->rate) * slope;
        row->rate = within ? row->rate + (sum - target) / slope : fastest;
    }
}

RULE void weigh_by_umap(const weights_job *job, int64_t list) {
    const double least_sigma = 1e-3; /* times the mean distance, counting the row's own 0 */
    const valued_lists *lists = &job->lists;
    umap_row row = {lists->view.offsets[list], lists->view.offsets[list + 1], 0, 0};
    if (row.begin < row.end && lists->view.indices[row.begin] == list) {
        job->weights[row.begin++] = 0;
    }
    double total = 0;
    for (int64_t entry = row.begin; entry < row.end; entry++) {
        total += listed_distance(lists, entry);
        row.rho = row.rho > 0 ? row.rho : total;
    }
    if (total > 0) {
        umap_solve(lists, &row, (double)(row.end - row.begin + 1) / (least_sigma * total));
    }
    for (int64_t entry = row.begin; entry < row.end; entry++) {
        job->weights[entry] = (float)rule_exp(-umap_excess(lists, &row, entry) * row.rate);
    }
}
