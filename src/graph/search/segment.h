/* A segment is as many of the searched rows as fit the memory at once, with the packed copies or
 * the index that the filters read. Each is built on first use, since most searches need one. */
#pragma once

#include "graph/search/comparison.h"
#include "graph/search/rules/tree/tree.h"

/* The working memory of a search, beside its input and result, if the device has twice that. */
static const int64_t SEGMENT_BYTES = (int64_t)5 << 29;

enum {
    MAX_FILTERS = 4
};

/* The filters to try for a query, fastest first. Each is the fallback for an overflow of the one
 * before, and the last is FILTER_EXACT. */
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
    /* For an IVF search: the row at each packed position, and each list's first position. */
    const int32_t *order;
    const int64_t *starts;
    int32_t *direct_order; /* the same for a direct filter whose tiles are pruned */
    postings index;
    bitmaps bits;
    transform space;
    packed_rows product;
    packed_rows direct;
    spatial_tree tree;
    bool deduplicated;
    bool *redundant; /* the rows that segment_drop_duplicates left out, or NULL if none */
} segment;

/* Gets the device's search_shape, and applies the caps of thresholds.h. */
MUST_USE graph_status segment_shape(graph_context *context, search_shape *shape);

/* Counts the rows from `first` that fit in `bytes`, but gives a few even if none fit. `probed`
 * means an IVF search, which needs memory for the product filter only. */
MUST_USE graph_status segment_fit(graph_context *context, const comparison *how,
                                  const graph_matrix *matrix, int64_t first, int64_t bytes,
                                  bool probed, int64_t *count);

/* Loads `count` rows from `first`. The caller closes `out->memory`, even on failure. */
MUST_USE graph_status segment_load(graph_context *context, const comparison *how,
                                   const graph_matrix *matrix, int64_t first, int64_t count,
                                   segment *out);

/* Fits the centre and scale of `space` to a sample of the block. Its width and edge must be set. */
MUST_USE graph_status segment_fit_transform(scope *keep, const comparison *how,
                                            const row_block *block, transform *space);

/* Packs the job's rows or queries in the layout that its filter reads. */
MUST_USE graph_status segment_pack(scope *keep, pack_job *job, packed_rows *out);
void segment_drop_packed(scope *owner, packed_rows *packed);

/* Builds the packed rows or the index that a filter needs, unless the segment has them. */
MUST_USE graph_status segment_prepare(segment *part, filter_kind kind);

/* Packs the queries of a stage whose `held` and `kind` are set, and adds the packed rows. */
MUST_USE graph_status segment_stage(scope *keep, const segment *part, dense_stage *stage);

/* Hides from the dense filters each row that has at least `copies` equal rows before it. */
MUST_USE graph_status segment_drop_duplicates(segment *part, int64_t copies);
