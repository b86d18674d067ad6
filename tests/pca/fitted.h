/* A model and the scores of the rows that it was fitted to. */
#pragma once

#include "search/dataset.h"

typedef struct fitted {
    graph_pca *model;
    int64_t components;
    const double *variances;
    double *axes; /* on the host, row after row, as are the scores */
    double *scores;
} fitted;

/* A matrix's cells on the host, row after row. The caller frees them. */
double *host_cells(graph_context *context, graph_array matrix);

/* The scores of any rows, likewise. */
double *scores_of(graph_context *context, const graph_pca *model, const graph_matrix *rows);

/* Both calls must succeed. */
fitted fit_matrix(graph_context *context, const graph_matrix *rows, int64_t components,
                  bool whiten);

/* The same, and the GraphBLAS reference must accept the model and the scores. */
fitted fit_valid(graph_context *context, const char *name, const graph_matrix *rows,
                 int64_t components, bool whiten);
fitted fit_dataset(graph_context *context, const char *name, const dataset *data, form kind,
                   int64_t components);

void fitted_free(fitted *result);

/* Holds each variance to the tolerance that pca.h promises. */
void expect_variances(const char *name, const fitted *result, const double *right);
