/* The kernels of this topic, and their arguments. */
#pragma once

#include "cuda/sparse/frontier.h"
#include "cuda/sparse/spmv.h"
#include "graph/centrality/rules/steps.h"

/* Betweenness works on a batch of sources, which are the bits of some words. A vertex has a slot
 * for each word, which is numbered word * vertices + vertex. */

/* The sources of a word that reach a vertex at one level. */
typedef struct slot_visit {
    int32_t slot;
    uint32_t sources;
} slot_visit;

typedef struct visit_chunk {
    slot_visit visit;
    int32_t index; /* among the chunks of the vertex's row */
} visit_chunk;

typedef struct brandes_counters {
    barrier_counter barrier;
    int64_t visits;    /* that this launch has appended */
    int64_t chunks[2]; /* that it has listed, by searching and by summing */
    int64_t level;     /* at which it stopped */
    int64_t unfinished;
    int64_t overflowed; /* a number of paths needed an exponent, and there were none */
} brandes_counters;

typedef struct brandes_args {
    brandes_job job;
    int64_t first_source;
    int64_t source_count;
    int word_sources; /* 32, unless the batch is smaller */

    uint32_t *done;     /* for each slot, the sources whose value is ready to be summed */
    uint32_t *fresh;    /* and those that reach it at the level that is being searched for */
    double *values;     /* `word_sources` for each slot: numbers of paths, and later coefficients */
    int32_t *exponents; /* likewise, or NULL while every exponent is 0 */
    slot_visit *visits; /* level after level */
    int64_t *level_starts;

    visit_chunk *chunks;
    scaled *chunk_sums; /* `word_sources` for each chunk */

    int64_t level;      /* at which a launch begins */
    int64_t last_level; /* and stops */
    brandes_counters *counters;
} brandes_args;

#define CENTRALITY_KERNELS(X) X(seed_sources) X(count_paths) X(sweep_back)

CENTRALITY_KERNELS(DECLARE_KERNEL)
CENTRALITY_STEPS(DECLARE_STEP_KERNEL)
CENTRALITY_REDUCTIONS(DECLARE_REDUCTION_KERNEL)
CENTRALITY_SPMVS(DECLARE_SPMV_KERNEL)
