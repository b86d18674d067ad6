/* As many of the searched rows as fit at once, with what the sieves need of them. Each sieve's part
 * is made on first use, since most searches need only the quickest. */
#ifndef GRAPH_SRC_SEARCH_SEGMENT_H
#define GRAPH_SRC_SEARCH_SEGMENT_H

#include "graph/search/comparison.h"

/* What a search works in beside its input and result, if the device has twice that. */
static const int64_t SEGMENT_BYTES = (int64_t)5 << 29;

enum {
    MAX_FILTERS = 4
};

/* What to try for a query, each if the one before offered too much. The last is SIEVE_EXACT. */
typedef struct filter_chain {
    filter_kind kinds[MAX_FILTERS];
    int count;
} filter_chain;

filter_chain list_filters(const graph_context *context, const comparison *how);

typedef struct segment {
    scope memory;
    comparison how;
    search_shape shape;
    row_block rows;
    int64_t entries;
    int64_t stride;
    /* If the rows are arranged by region: the row at each position, and each region's first. */
    const int32_t *order;
    const int64_t *starts;
    postings index;
    transform space;
    packed_rows product;
    packed_rows direct;
    bool deduplicated;
    bool *redundant; /* NULL unless thinning found some */
} segment;

/* The device's search_shape, under the caps of the tuning. */
MUST_USE graph_status segment_shape(graph_context *context, search_shape *shape);

/* How many rows from `first` fit `bytes`, but at least a few. If `probed`, they need only the
 * product sieve. */
MUST_USE graph_status segment_fit(graph_context *context, const comparison *how,
                                  const graph_matrix *matrix, int64_t first, int64_t bytes,
                                  bool probed, int64_t *count);

/* The caller closes `out->memory`, even on failure. */
MUST_USE graph_status segment_load(graph_context *context, const comparison *how,
                                   const graph_matrix *matrix, int64_t first, int64_t count,
                                   segment *out);

/* Centres and scales a space, whose width and edge are set, by a sample of the block. */
MUST_USE graph_status segment_fit_transform(scope *keep, const comparison *how,
                                            const row_block *block, transform *space);

/* Packs the job's rows or queries for its sieve. */
MUST_USE graph_status segment_pack(scope *keep, pack_job *job, packed_rows *out);
void segment_drop_packed(scope *owner, packed_rows *packed);

/* Makes what a sieve needs of the rows, unless it is there. */
MUST_USE graph_status segment_prepare(segment *part, filter_kind kind);

/* Packs the queries of a stage whose `held` and `kind` are set, and fills in the rows' part. */
MUST_USE graph_status segment_stage(scope *keep, const segment *part, dense_stage *stage);

/* Leaves out of the dense sieves each row that has `copies` equal ones before it. */
MUST_USE graph_status segment_drop_duplicates(segment *part, int64_t copies);

#endif
