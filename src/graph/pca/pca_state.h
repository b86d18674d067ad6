/* The fields of a PCA model. */
#pragma once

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
    char *names;           /* the columns' names on the host, each ended by a NUL; may be NULL */
    int64_t *name_offsets; /* where each name starts, and where the last one ends */
};

/* Makes the call's result, whose arrays are allocated but not filled. */
MUST_USE graph_status pca_new(call *frame, int64_t rows, int64_t cols, int64_t components,
                              graph_pca **out);

/* Sets the total variance, and computes each component's share of it. */
void pca_set_total(graph_pca *model, double total_variance);
