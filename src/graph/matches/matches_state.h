/* The private fields of graph_matches. */
#pragma once

#include "io/records/records_state.h"

#include <graph/matches.h>

struct graph_matches {
    scope memory;
    const graph_records *a;
    const graph_records *b; /* NULL if `a` was matched with itself */
    int64_t token_count;
    int64_t without_tokens;

    int64_t pairs;
    int64_t *offsets;
    int32_t *indices;
    float *similarities;

    int64_t records; /* of both sets */
    int64_t group_count;
    int32_t *groups;
    int32_t *sizes;
    int32_t *representatives;
};

/* Fills in the groups from the pairs. */
MUST_USE graph_status matches_find_groups(call *frame, graph_matches *matches);
