/* The exact search of a sample of queries, from which a search at a recall takes its probes. */
#pragma once

#include "graph/search/search.h"

enum {
    FEWEST_SAMPLED = 1000,
    /* An IVF list of more than this many times the mean size counts as crowded. */
    CROWDING = 8
};

typedef struct calibration {
    search job;
    double recall;
    int64_t others; /* the neighbours wanted for a query, not counting itself */
    bool by_reach;  /* the table of probes is as wide as it can be, and `keys` are kept */
    ivf_index ivf;
    row_sample sample;
    recall_job rules;
    int32_t *ranks; /* a host copy of recall_job.ranks for the whole sample */
    uint32_t *keys; /* a host copy of probe_table.keys for the whole sample, or NULL */
    float *radii;   /* set only for the queries that this process has */
} calibration;

static inline int64_t crowded_size(const calibration *state) {
    return CROWDING * search_all_rows(&state->job) / state->ivf.count;
}

/* The number of IVF lists for queries that want `others` rows, not counting themselves. */
int64_t count_ivf_lists(int64_t rows, int64_t others);

/* Chooses the number of lists, and a sample of at least `fewest` queries if there are so many. */
calibration calibration_begin(const search *job, double recall, uint64_t seed, int64_t fewest);

/* Whether IVF applies to the job's metric and shape. */
bool can_probe(const graph_context *context, const calibration *state);

/* Solves the sample, once `ivf` is built. It fills `rules`, `ranks`, `radii` and perhaps `keys`. */
MUST_USE graph_status calibrate(scope *keep, calibration *state);

/* The least number above `too_few` and up to `enough` that exceeds so many of the `ranks` of each
 * query's first `others` neighbours that the recall holds, or 0 if there is none. `missed` receives
 * the fraction of those neighbours that it misses. */
int64_t fewest_probes(const calibration *state, int64_t others, int64_t too_few, int64_t enough,
                      double *missed);
