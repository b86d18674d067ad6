/* Every call that computes, in one form, so that a test can put each through the same trial. */
#pragma once

#include "support/edges.h"

/* One matrix in each form that a call takes. */
typedef struct operands {
    const edge_list *edges;
    graph_coo *coo;
    graph_csr *csr;
    int64_t *offsets; /* the edges by row, but unsorted and with their duplicates */
    int32_t *indices;
    float *values;
    int32_t *labels; /* of uneven groups, some of them empty */
    int64_t groups;
    graph_lists *neighbors; /* of the rows by cosine, once operands_search has found them */
    /* Made by operands_connect, as networks[is directed][its weighting]. */
    graph_network *networks[2][GRAPH_UNWEIGHTED + 1];
} operands;

operands operands_new(graph_context *context, const edge_list *edges);
void operands_search(graph_context *context, operands *given);
void operands_connect(graph_context *context, operands *given);
void operands_free(operands *given);

/* What a call made. The rest stays zero. */
typedef struct outcome {
    graph_csr *csr;
    graph_coo *coo;
    graph_partition *partition;
    graph_network *network;
    graph_numbering *numbering;
    graph_members *members;
    graph_bridges *bridges;
    int64_t rows; /* of the next two */
    int64_t *counts;
    double *weights;
    double numbers[3];
} outcome;

void outcome_free(outcome *made);

typedef struct operation {
    const char *name;
    graph_status (*run)(graph_context *context, const operands *given, int variant, outcome *made);
    int variant;
} operation;

/* Each list ends with an operation that has no name. */
extern const operation STORE_OPERATIONS[];
extern const operation SEARCH_OPERATIONS[];
extern const operation COMMUNITY_OPERATIONS[];
extern const operation QUICK_COMMUNITY_OPERATIONS[]; /* the same kernels, in few launches */
extern const operation LAYOUT_OPERATIONS[];
extern const operation MARKER_OPERATIONS[];
extern const operation MATCH_OPERATIONS[];
extern const operation PCA_OPERATIONS[];
extern const operation NEIGHBOR_OPERATIONS[]; /* these need operands_search */
extern const operation NETWORK_OPERATIONS[];
extern const operation ANALYTICS_OPERATIONS[]; /* these need operands_connect */
extern const operation PIPELINE_OPERATIONS[];  /* whose bytes may differ between back ends */
