/* Spectra in which far more eigenvalues crowd at the top than the iteration's block holds. */
#include "pca/fitted.h"

#include <math.h>
#include <stdlib.h>

static graph_csr *new_path(graph_context *context, int32_t vertices) {
    int64_t *offsets = host_new(vertices + 1, sizeof *offsets);
    int32_t *indices = host_new(2 * (int64_t)vertices, sizeof *indices);
    int64_t entries = 0;
    for (int32_t vertex = 0; vertex < vertices; vertex++) {
        for (int32_t other = vertex - 1; other <= vertex + 1; other += 2) {
            indices[entries] = other;
            entries += other >= 0 && other < vertices;
        }
        offsets[vertex + 1] = entries;
    }
    graph_array arrays[] = {graph_array_vector(offsets, vertices + 1, GRAPH_INT64, GRAPH_HOST),
                            graph_array_vector(indices, entries, GRAPH_INT32, GRAPH_HOST)};
    graph_csr *path = NULL;
    ASSERT_OK(context,
              graph_csr_create(context, vertices, vertices, &arrays[0], &arrays[1], NULL, &path));
    free(offsets);
    free(indices);
    return path;
}

/* The squares of a path's eigenvalues are 4 cos^2(pi j / (n + 1)), each twice. Centring moves each
 * no further than the next, which at the top is less than 1e-7 away. */
BACKEND_TEST(large_pca, converges_on_the_adjacency_matrix_of_a_long_path) {
    enum {
        VERTICES = 50000
    };
    graph_csr *path = new_path(context, VERTICES);
    graph_matrix *rows = NULL;
    ASSERT_OK(context, graph_matrix_wrap_csr(context, path, &rows));
    fitted result = fit_valid(context, "a path", rows, 2, false);
    double variance = 4 * pow(cos(M_PI / (VERTICES + 1)), 2) / (VERTICES - 1);
    expect_variances("a path", &result, (double[]){variance, variance});
    fitted_free(&result);
    graph_matrix_destroy(rows);
    graph_csr_destroy(path);
}
