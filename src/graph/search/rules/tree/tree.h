/* The layout of a k-d tree over the rows of a segment, and the rules that build it.
 *
 * The rows are put in an order in which every aligned run of LEAF_ROWS x 2^h positions is a node,
 * whose two halves are split along its widest column. So the tree is balanced whatever the data,
 * and has no pointers. Only every few levels have bounding boxes. Those levels are the tiers, and
 * the boxes with one parent are a group, which SIMD lanes or the lanes of a warp test at once.
 *
 * Invariant: a box holds its rows' points exactly, in float64. The order affects only the speed. */
#pragma once

#include "graph/search/rules/candidates.h"

enum {
    LEAF_BITS = 5,
    LEAF_ROWS = 1 << LEAF_BITS,
    /* In more columns than this, a search visits most leaves of any tree that fits in memory. */
    MOST_TREE_WIDTH = 12,
    /* Enough for 2^31 rows in groups of eight boxes. */
    MOST_TIERS = 9,
    /* The rows from which a node's widest column is judged. A sample also ignores rare outliers. */
    SPLIT_SAMPLES = 16,
    /* The row of a position, or the least row of a box, that is only padding. */
    NO_ROW = -1
};

/* clang-format off */
#define TREE_NORMS(X) \
    X(NORM_EUCLIDEAN) X(NORM_SQEUCLIDEAN) X(NORM_MANHATTAN) X(NORM_CHEBYSHEV) X(NORM_ARC) \
    X(NORM_MINKOWSKI) X(NORM_COSINE)
/* clang-format on */

/* How the tree measures the gaps between two points. NORM_ARC serves haversine, whose rows are
 * loaded as points on the unit sphere. Under NORM_COSINE, point_at puts the rows there. */
typedef enum tree_norm {
#define X(norm) norm,
    TREE_NORMS(X)
#undef X
    NORM_NONE
} tree_norm;

typedef struct spatial_tree {
    tree_norm norm;
    int width;
    int group_bits; /* a group has 2^group_bits boxes */
    int tiers;      /* tier 0 has the leaves, and the last tier has one group */
    int32_t first_group[MOST_TIERS];
    int32_t *order; /* the row at each position; NULL if there is no tree */
    double *points; /* for each leaf and column, LEAF_ROWS coordinates */
    double *boxes;  /* for each group and column, the boxes' lower and then their upper ends */
    int32_t *least; /* the least row in each box */
    bool *uniform;  /* whether all rows in each box are equal */
    double *scales; /* the distance that a gap of 1 in each column makes */
    /* Minkowski's distance is at least these multiples of two cheaper norms. See walk.h. */
    double euclidean_share;
    double other_share;
} spatial_tree;

/* A coordinate of a row's point. Of the rows that have a tree, only cosine's have stats. Those are
 * scaled to length 1, except that a row of zeros stays at the origin. */
RULE double point_at(const row_block *points, int64_t row, int64_t col) {
    int64_t at = row * points->cols + col;
    double value = points->doubles ? within_float32_range(points->doubles[at]) : points->values[at];
    return points->stats && value != 0 ? value / sqrt(points->stats[row].size) : value;
}

/* Orders the rows of `points` as a tree does. */
typedef struct arrange_job {
    row_block points;
    const double *scales;
    int32_t *order;
} arrange_job;

/* A node is sorted by the float32 difference of one column from `origin`. That is the value of one
 * of its own rows, so the precision follows the node's spread and not its place. */
typedef struct node_split {
    double origin;
    int64_t col;
} node_split;

/* Chooses the split of a node with `count` rows. Columns that tie take turns by `level`. */
RULE node_split choose_split(const arrange_job *job, const int32_t *rows, int64_t count,
                             int level) {
    const row_block *points = &job->points;
    int32_t sample[SPLIT_SAMPLES];
    for (int at = 0; at < SPLIT_SAMPLES; at++) {
        sample[at] = rows[(2 * at + 1) * count / SPLIT_SAMPLES / 2];
    }
    node_split split = {0, 0};
    double widest = -1;
    for (int turn = 0; turn < points->cols; turn++) {
        int col = (level + turn) % (int)points->cols;
        double low = INFINITY;
        double high = -INFINITY;
        for (int at = 0; at < SPLIT_SAMPLES; at++) {
            double value = point_at(points, sample[at], col);
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
        double extent = job->scales[col] > 0 ? (high - low) * job->scales[col] : -1;
        split.col = extent > widest ? col : split.col;
        widest = extent > widest ? extent : widest;
    }
    double a = point_at(points, sample[SPLIT_SAMPLES / 4], split.col);
    double b = point_at(points, sample[SPLIT_SAMPLES / 2], split.col);
    double c = point_at(points, sample[SPLIT_SAMPLES * 3 / 4], split.col);
    split.origin = fmax(fmin(a, b), fmin(fmax(a, b), c));
    return split;
}

RULE uint32_t split_rank(const arrange_job *job, node_split split, int64_t row) {
    return float_to_ordered((float)(point_at(&job->points, row, split.col) - split.origin));
}

typedef struct tree_job {
    comparison how;
    row_block rows;
    spatial_tree tree;
    int tier;
    int64_t children; /* the rows, or the boxes of the tier below, without padding */
} tree_job;

RULE void scale_tree_column(const tree_job *job, int64_t col) {
    double weight = weight_at(&job->how, col);
    double power = job->how.term == TERM_POWER ? job->how.p : 1 + (job->how.term == TERM_SQUARE);
    job->tree.scales[col] = job->how.term == TERM_LARGEST ? weight > 0 : pow(weight, 1 / power);
}

RULE double *leaf_column(const spatial_tree *tree, int64_t leaf, int width, int col) {
    return tree->points + (leaf * width + col) * LEAF_ROWS;
}

/* The lower ends of a group's boxes in one column. The upper ends follow them. */
RULE double *group_column(const spatial_tree *tree, int64_t group, int bits, int width, int col) {
    return tree->boxes + ((group * width + col) << (bits + 1));
}

RULE void fill_leaf(const tree_job *job, int64_t position) {
    const spatial_tree *tree = &job->tree;
    bool present = position < job->rows.rows;
    if (!present) {
        tree->order[position] = NO_ROW;
    }
    for (int col = 0; col < tree->width; col++) {
        leaf_column(tree, position / LEAF_ROWS, tree->width, col)[position % LEAF_ROWS] =
            present ? point_at(&job->rows, tree->order[position], col) : 0;
    }
}

/* The least of `count` lower ends and the greatest of as many upper ends, or zeros for none. */
RULE void enclose_ends(const double *lows, const double *highs, int64_t count, double *low,
                       double *high) {
    double least = count > 0 ? lows[0] : 0;
    double greatest = count > 0 ? highs[0] : 0;
    for (int64_t at = 1; at < count; at++) {
        least = lows[at] < least ? lows[at] : least;
        greatest = highs[at] > greatest ? highs[at] : greatest;
    }
    *low = least;
    *high = greatest;
}

/* Makes one box of a tier from its children, which are a leaf's rows or a group of boxes. */
RULE void enclose_children(const tree_job *job, int64_t node) {
    const spatial_tree *tree = &job->tree;
    int bits = tree->group_bits;
    int64_t size = (int64_t)1 << bits;
    bool is_leaf = job->tier == 0;
    int64_t most = is_leaf ? (int64_t)LEAF_ROWS : size;
    int64_t count = max64(0, min64(most, job->children - node * most));
    int64_t first_below = is_leaf ? 0 : tree->first_group[job->tier - 1];
    int64_t below = count > 0 ? first_below + node : 0;
    int64_t box = tree->first_group[job->tier] * size + node;
    bool uniform = true;
    for (int col = 0; col < tree->width; col++) {
        const double *lows = is_leaf ? leaf_column(tree, below, tree->width, col)
                                     : group_column(tree, below, bits, tree->width, col);
        double *ends = group_column(tree, box >> bits, bits, tree->width, col) + (box & (size - 1));
        enclose_ends(lows, is_leaf ? lows : lows + size, count, ends, ends + size);
        uniform &= ends[0] == ends[size];
    }
    const int32_t *rows = (is_leaf ? tree->order : tree->least) + below * most;
    int32_t least = count > 0 ? rows[0] : NO_ROW;
    for (int64_t at = 1; at < count; at++) {
        least = rows[at] < least ? rows[at] : least;
    }
    tree->least[box] = least;
    tree->uniform[box] = uniform;
}
