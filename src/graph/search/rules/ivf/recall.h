/* Samples rows, and measures the recall and the cost of IVF probes on exactly solved queries. */
#pragma once

#include "graph/search/rules/ivf/probes.h"

/* A stratified sample: one random row from each of `count` equal ranges of the rows. */
typedef struct row_sample {
    int64_t rows;
    int64_t count; /* from 1 to `rows` */
    uint64_t seed;
} row_sample;

RULE int64_t stratum_start(const row_sample *sample, int64_t at) {
    return at * sample->rows / sample->count;
}

RULE int64_t sampled_row(const row_sample *sample, int64_t at) {
    int64_t start = stratum_start(sample, at);
    uint64_t length = (uint64_t)(stratum_start(sample, at + 1) - start);
    return start + (int64_t)(mix64(sample->seed + (uint64_t)at) % length);
}

/* Copies the sample's rows, from its `first` on, as far as they lie in the dense block `from`. */
typedef struct sample_copy_job {
    row_sample sample;
    int64_t first;
    row_block from;
    csr_view to; /* dense, and of the block's type */
    int lanes;
} sample_copy_job;

RULE void copy_sampled_row(const sample_copy_job *job, int64_t item) {
    int64_t cols = job->from.cols;
    int64_t at = item / job->lanes;
    int64_t row = sampled_row(&job->sample, job->first + at) - job->from.first;
    if (row >= 0 && row < job->from.rows) {
        for (int64_t col = item % job->lanes; col < cols; col += job->lanes) {
            if (job->to.doubles) {
                job->to.doubles[at * cols + col] = job->from.doubles[row * cols + col];
            } else {
                job->to.values[at * cols + col] = job->from.values[row * cols + col];
            }
        }
    }
}

/* Costs, in units of one pair in the exact search's product filter. They are the same on every
 * device, because the choice between the exact and the IVF search changes the result. */
enum {
    /* Comparing a point with a centre also makes a key, and takes part in a selection. */
    CENTRE_COST = 8,
    /* A probed row costs more because the queries are gathered and the panels are not full. */
    PROBED_COST = 2,
    /* If k-means could not split a list, the filter may not separate its rows either. */
    CROWDED_COST = 24
};

RULE int64_t probe_cost(int64_t size, int64_t crowded) {
    return size * (size > crowded ? CROWDED_COST : PROBED_COST);
}

typedef struct recall_job {
    csr_view truth; /* the exact lists, of `top` rows each */
    int64_t top;
    probe_table probes;
    const int32_t *assignments;
    const int64_t *sizes;
    int64_t crowded; /* k-means would have split a list larger than this if it could */
    int32_t *ranks;  /* the probe that finds each true neighbour, or `probes.count` if none */
    float *radii;    /* each query's distance to its last true neighbour */
    int64_t *costs;  /* for each rank of probe, its cost summed over the queries */
} recall_job;

RULE void rank_neighbor(const recall_job *job, int64_t entry) {
    const int32_t *ivf_lists = probes_of(&job->probes, entry / job->top);
    int32_t assignment = job->assignments[job->truth.indices[entry]];
    int32_t rank = 0;
    while (rank < job->probes.count && ivf_lists[rank] != assignment) {
        rank++;
    }
    job->ranks[entry] = rank;
    if (entry % job->top == job->top - 1) {
        job->radii[entry / job->top] = job->truth.values[entry];
    }
}

RULE void price_probe(const recall_job *job, int64_t item) {
    int64_t rank = item % job->probes.count;
    int64_t size = job->sizes[probes_of(&job->probes, item / job->probes.count)[rank]];
    atomic_add64(&job->costs[rank], probe_cost(size, job->crowded));
}

typedef struct misses_job {
    row_sample sample;
    const float *radii;
    csr_view lists;
    int64_t *misses; /* counts the listed rows that are beyond their sampled query's radius */
} misses_job;

RULE void count_misses(const misses_job *job, int64_t at) {
    const int64_t *ends = job->lists.offsets + sampled_row(&job->sample, at);
    int64_t misses = 0;
    for (int64_t entry = ends[0]; entry < ends[1]; entry++) {
        misses += job->lists.values[entry] > job->radii[at];
    }
    atomic_add64(job->misses, misses);
}
