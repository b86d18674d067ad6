/* The search of a dense self-join that multiplies each pair of rows once. mirror.c explains it. */
#pragma once

#include "graph/search/results.h"
#include "graph/search/stages.h"

typedef struct mirror_job {
    segment *part; /* with all of the rows, which are also the queries */
    listing wanted;
    int64_t capacity; /* of a new query's buffer */
    stage_plan plan;
    search_results *results; /* which have no pairs yet */

    /* The rows that got no list, and must be searched in the ordinary way; NULL for all. */
    int32_t *left;
    int64_t left_count;
} mirror_job;

/* Gives most rows their lists, or none if that would not pay or the memory is short. The list of
 * the others goes in `keep`. `silent` turns off the reports of progress. */
MUST_USE graph_status mirror_search(scope *keep, mirror_job *job, bool silent);
