/* The operations that the spatial tree asks of a back end. */
#pragma once

#include "graph/search/ops.h"
#include "graph/search/rules/tree/steps.h"

/* A time in nanoseconds that grows with the number of columns. */
typedef struct linear_cost {
    double fixed;
    double per_column;
} linear_cost;

/* What a back end's tree looks like, and the measured times from which the driver chooses between
 * it and the exhaustive search. Only their ratios matter, and none changes a result. */
typedef struct tree_shape {
    int group_bits;
    int64_t batch_queries;    /* the most queries between two reports of progress */
    double batch_time;        /* the most time between them */
    int64_t most_top;         /* the longest lists to select without a threshold */
    int64_t parallel_queries; /* fewer queries than this take as long as this many */
    int64_t arranged_queries; /* so many queries repay putting them in the order of a tree */
    double level_time;        /* to build a level of any size */
    double split_time;        /* to take one row through one level */
    linear_cost leaf;         /* to scan a leaf, with its share of the boxes */
    double key_time;          /* to select and sort each key of a list */
    double merge_time;        /* added to that for each other key of the list */
    double stage_time;        /* the exhaustive search: one stage of any size */
    linear_cost packing;      /* to prepare one row */
    linear_cost product;      /* one pair in the product filter */
    linear_cost direct;       /* one pair in a direct filter */
    linear_cost exact;        /* one pair in the pair function */
    double candidate_time;    /* to refine one candidate */
} tree_shape;

typedef struct tree_ops {
    const tree_shape *shape;
    graph_status (*arrange)(scope *scratch, const arrange_job *job);
    graph_status (*walk)(scope *scratch, const walk_job *job, int64_t items);
    TREE_STEPS(STEP_OPERATION)
} tree_ops;
