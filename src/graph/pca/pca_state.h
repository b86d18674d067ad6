/* The inside of a PCA model. */
#ifndef GRAPH_SRC_PCA_PCA_STATE_H
#define GRAPH_SRC_PCA_PCA_STATE_H

#include "graph/runtime/call.h"

#include <graph/pca.h>

struct graph_pca {
    scope memory;
    int64_t rows;
    int64_t cols;
    int64_t components;
    int32_t device;
    bool whitens;
    double total_variance;
    double *variances; /* on the host, as are the ratios */
    double *ratios;
    double *means;
    double *axes;
    const char **col_names; /* on the host, if a file gave them */
};

/* Makes the call's result, with room for its arrays. */
MUST_USE graph_status pca_new(call *frame, int64_t rows, int64_t cols, int64_t components,
                              graph_pca **out);

/* Fills the ratios from the variances. */
void pca_set_total(graph_pca *model, double total_variance);

/* Fails unless the model is there, and on the context's device. */
MUST_USE graph_status pca_check(graph_context *context, const graph_pca *model);

#endif
