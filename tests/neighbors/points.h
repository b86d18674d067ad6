/* Dense points on the host, searches among them, and results brought back as plain arrays. */
#pragma once

#include "support/arrays.h"

/* Views a list of numbers as a matrix of `cols` columns. */
#define POINTS(cols, ...) reshaped(NUMBERS(__VA_ARGS__), cols)
graph_array reshaped(graph_array vector, int64_t cols);

/* Whole float32 coordinates below `limit`. The caller frees `data`. */
graph_array random_points(int64_t rows, int64_t cols, int64_t limit, uint64_t seed);

/* `queries` and `options` may be NULL. */
graph_lists *search_points(graph_context *context, graph_array rows, const graph_array *queries,
                           int64_t k, const graph_knn_options *options);

graph_knn_options knn_options(graph_metric metric, bool include_self);

/* Every element of a CSR, row after row. The caller frees them. */
double *csr_cells(graph_context *context, const graph_csr *csr);

/* Asserts that there are numbers within `tolerance` of the expected ones, which are float64. */
void assert_near(const char *name, const double *actual, graph_array expected, double tolerance);
