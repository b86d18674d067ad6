/* The spatial tree, which is the search's filter for dense rows of few columns. */
#pragma once

#include "graph/search/search.h"
#include "graph/search/tree/ops.h"

enum {
    /* The queries on which the cost of a tree is measured before the others are given to it. */
    TRIAL_QUERIES = 128
};

/* Describes the tree for rows of `cols` columns, without building it. Its norm is NORM_NONE if no
 * tree can serve the comparison. */
spatial_tree tree_describe(const graph_context *context, const comparison *how, int64_t cols);

/* Builds the tree of a loaded segment in the segment's memory, unless it has one or can have none.
 */
MUST_USE graph_status tree_build(segment *part);

/* Puts the rows of a block in the order of a tree like `tree`, so that near rows follow each other.
 */
MUST_USE graph_status tree_arrange(scope *keep, const spatial_tree *tree, const row_block *block,
                                   int32_t **order);

/* Whether a tree of `rows` of the job's rows promises to repay building it. */
bool tree_is_promising(const graph_context *context, const search *job, const listing *wanted,
                       int64_t rows);

/* Whether one promising tree of all the job's rows fits the memory. It may be larger than a usual
 * segment, since each further tree would cost every query another walk. */
bool tree_takes_all_rows(graph_context *context, const search *job, const listing *wanted);

/* The time of one query that scans `leaves` leaves, in the unit of tree_shape. */
double tree_query_time(const graph_context *context, const spatial_tree *tree, int64_t top,
                       double leaves);

/* Whether walking the segment's tree is faster than the exhaustive search. */
bool tree_is_faster(const graph_context *context, const search *job, const listing *wanted,
                    const segment *part, double leaves);

/* Adds each query's best rows of the segment to the results, and sets `searched`, unless the
 * exhaustive search would be faster. */
MUST_USE graph_status tree_search(const search *job, const listing *wanted, segment *part,
                                  search_results *results, bool *searched);
