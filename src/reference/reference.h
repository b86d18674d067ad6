/* The interface between the library and the reference module. A validation request of plain host
 * arrays goes in, and a verdict comes out. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define REFERENCE_FILE "libgraph_reference.so"
#define REFERENCE_SYMBOL "graph_reference_module"

/* Raise this with every change to the types below, so that a stale module is refused. */
enum {
    REFERENCE_VERSION = 7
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

/* What the reference can check, as X(topic, the function that checks it). */
#define REFERENCE_TOPICS(X)                                                                        \
    X(REFERENCE_QUALITY, judge_quality)                                                            \
    X(REFERENCE_COMMUNITIES, judge_communities)                                                    \
    X(REFERENCE_COMPONENTS, judge_components)                                                      \
    X(REFERENCE_CONTRACTION, judge_contraction)                                                    \
    X(REFERENCE_CSR_FROM_COO, judge_csr_from_coo)                                                  \
    X(REFERENCE_TRANSPOSE, judge_transpose)                                                        \
    X(REFERENCE_SYMMETRIZE, judge_symmetrize)                                                      \
    X(REFERENCE_DEGREES, judge_degrees)                                                            \
    X(REFERENCE_EDGE_COUNT, judge_edge_count)                                                      \
    X(REFERENCE_NEIGHBORS, judge_lists)                                                            \
    X(REFERENCE_SIMILARITY_LISTS, judge_lists)                                                     \
    X(REFERENCE_SIMILARITY_DENSE, judge_dense)                                                     \
    X(REFERENCE_SIMILARITY_PAIRS, judge_pairs)                                                     \
    X(REFERENCE_SIMILARITY_EDGES, judge_edges)                                                     \
    X(REFERENCE_PCA, judge_pca)                                                                    \
    X(REFERENCE_PCA_SCORES, judge_pca_scores)                                                      \
    X(REFERENCE_SUBGRAPH, judge_subgraph)                                                          \
    X(REFERENCE_BREADTH_FIRST, judge_breadth_first)                                                \
    X(REFERENCE_SHORTEST_PATHS, judge_shortest_paths)                                              \
    X(REFERENCE_STRONG_COMPONENTS, judge_strong_components)                                        \
    X(REFERENCE_CORES, judge_cores)                                                                \
    X(REFERENCE_TRIANGLES, judge_triangles)                                                        \
    X(REFERENCE_PAGERANK, judge_pagerank)                                                          \
    X(REFERENCE_BETWEENNESS, judge_betweenness)

#define REFERENCE_TOPIC_NAME(topic, judge) topic,
typedef enum reference_topic {
    REFERENCE_TOPICS(REFERENCE_TOPIC_NAME)
} reference_topic;

/* In the order of graph_merge. */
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
    REFERENCE_JENSENSHANNON,
    REFERENCE_HAVERSINE,
    REFERENCE_HAVERSINE_RADIANS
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
    int64_t top;      /* the length of a list, or k; 0 is no limit */
    double threshold; /* NaN is none */
    double recall; /* if between 0 and 1, the share of true neighbours that the lists must have */
    int64_t min_shared; /* the fewest columns that a listed pair shares */
    double shrink;      /* a similarity is multiplied by shared / (shared + shrink) */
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

/* The inputs and results of the analytics. The request's `input` has the network's edges, and its
 * `undirected` says whether it has no direction. Each result has an element for each vertex. */
typedef struct reference_analytics {
    double *weights; /* one an entry, or NULL if all are 1 */
    int64_t source;  /* of a search */
    /* The vertices of a subgraph, or the sources of a centrality, in any order and with repeats. */
    int32_t *chosen;        /* NULL: all vertices */
    double *chosen_weights; /* NULL: all equal */
    int64_t chosen_count;
    double damping;
    int64_t iterations; /* 0: until PageRank converges */
    bool count_pairs;

    int64_t *counts; /* hops, core numbers or triangles */
    double *reals;   /* distances, scores or clustering coefficients */
    int64_t *parents;
    bool has_totals;
    int64_t triangles;
    double transitivity;
    double mean_clustering;
} reference_analytics;

/* A validation request: an operation's inputs, which are valid, and a claimed result, which may be
 * malformed. A topic uses only the fields that its operation has. */
typedef struct reference_request {
    reference_topic topic;
    reference_merge merge;
    reference_matrix input;
    reference_matrix result; /* `rows` is one less than its offsets, and `cols` is not set */
    int64_t *labels;         /* one for each row of the input, as in the next two */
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
    reference_analytics analytics;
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
