/* What the library and the reference module know of each other: plain host arrays go in, and a
 * verdict comes out. */
#ifndef GRAPH_SRC_REFERENCE_REFERENCE_H
#define GRAPH_SRC_REFERENCE_REFERENCE_H

#include <stdbool.h>
#include <stdint.h>

#define REFERENCE_FILE "libgraph_reference.so"
#define REFERENCE_SYMBOL "graph_reference_module"

/* Raised with every change to this file, so that a stale module is refused. */
enum {
    REFERENCE_VERSION = 6
};

/* A CSR, a COO with no `offsets`, or a dense matrix with only `dense`, row after row. */
typedef struct reference_matrix {
    int64_t rows;
    int64_t cols;
    int64_t entries;
    int64_t *offsets;
    int32_t *row_indices;
    int32_t *col_indices;
    float *values; /* NULL: every entry is 1 */
    double *dense;
    bool undirected; /* its directions have been merged already */
} reference_matrix;

typedef enum reference_topic {
    REFERENCE_QUALITY,
    REFERENCE_COMMUNITIES,
    REFERENCE_COMPONENTS,
    REFERENCE_CONTRACTION,
    REFERENCE_CSR_FROM_COO,
    REFERENCE_TRANSPOSE,
    REFERENCE_SYMMETRIZE,
    REFERENCE_DEGREES,
    REFERENCE_EDGE_COUNT,
    REFERENCE_NEIGHBORS,
    REFERENCE_SIMILARITY_LISTS,
    REFERENCE_SIMILARITY_DENSE,
    REFERENCE_SIMILARITY_PAIRS,
    REFERENCE_SIMILARITY_EDGES,
    REFERENCE_PCA,
    REFERENCE_PCA_SCORES
} reference_topic;

typedef enum reference_merge {
    REFERENCE_MAX,
    REFERENCE_SUM,
    REFERENCE_MIN,
    REFERENCE_MEAN,
    REFERENCE_MUTUAL
} reference_merge;

/* In the order of graph_metric. */
typedef enum reference_metric {
    REFERENCE_COSINE,
    REFERENCE_DOT,
    REFERENCE_CORRELATION,
    REFERENCE_JACCARD,
    REFERENCE_DICE,
    REFERENCE_OVERLAP,
    REFERENCE_TANIMOTO, /* the last similarity */
    REFERENCE_EUCLIDEAN,
    REFERENCE_SQEUCLIDEAN,
    REFERENCE_MANHATTAN,
    REFERENCE_CHEBYSHEV,
    REFERENCE_MINKOWSKI,
    REFERENCE_CANBERRA,
    REFERENCE_BRAYCURTIS,
    REFERENCE_HAMMING,
    REFERENCE_HELLINGER,
    REFERENCE_JENSENSHANNON
} reference_metric;

/* A comparison of the rows of `a` with those of `b`, and the part of its result to check. */
typedef struct reference_search {
    reference_matrix a;
    reference_matrix b; /* in a self-join, `a` again */
    bool self_join;
    reference_metric metric;
    bool distance; /* give a similarity's distance */
    double p;
    double *weights;   /* one a column, or NULL */
    int64_t first_row; /* the result's rows are `row_count` of those of `a`, from this one */
    int64_t row_count;
    int64_t top;      /* or k; 0 is no limit */
    double threshold; /* NaN is none */
    double recall;    /* below 1 and above 0: lists of neighbours may lack the rest */
    bool upper;
    bool include_self;
    int64_t samples;
    int64_t *sample; /* the result's rows, pairs or entries to check, in ascending order */
    int64_t *a_rows; /* of listed pairs */
    int64_t *b_rows;
    float *values; /* of all listed pairs, or of the sampled rows of a dense result */
} reference_search;

/* A model of the input's rows, and their scores. Matrices lie row after row. */
typedef struct reference_pca {
    int64_t components;
    double *means;
    double *axes;
    double *variances; /* for scores, NULL unless they are whitened */
    double *scores;
} reference_pca;

/* An operation's inputs, which are valid, and its result, which may be anything. A topic uses only
 * the fields that its operation has. */
typedef struct reference_request {
    reference_topic topic;
    reference_merge merge;
    reference_matrix input;
    reference_matrix result; /* `rows` is one less than its offsets, and `cols` is not set */
    int64_t *labels;         /* one a row of the input, as are the next two */
    int64_t *degrees;
    double *weighted_degrees;
    int64_t groups;
    int64_t edges;
    int64_t self_loops;
    double resolution;
    double quality; /* the labels' modularity, or their CPM */
    bool is_cpm;
    reference_search search;
    reference_pca pca;
} reference_request;

typedef struct reference_verdict {
    int64_t checked;
    int64_t mismatches;
    double max_error;
    char first_mismatch[256];
} reference_verdict;

/* The functions return a GrB_Info, of which the library knows these. */
enum {
    REFERENCE_OK = 0,
    REFERENCE_OUT_OF_MEMORY = -102
};

typedef struct reference_module {
    int version;
    int (*start)(bool one_thread); /* once, before the first `judge` */
    int (*judge)(const reference_request *request, reference_verdict *verdict);
} reference_module;

#endif
