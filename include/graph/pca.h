/* Principal component analysis: a model is fitted to rows, and then projects any rows.
 *
 * Rows may be dense, on the host or the GPU, or sparse. Sparse rows are never made dense, and dense
 * rows that do not fit the device or the memory limit are streamed. A result repeats exactly on one
 * machine and back end, at any thread count. Back ends agree to the tolerance. A model is
 * immutable, and any context on its device may use it. The caller destroys every `out`. */
#ifndef GRAPH_PCA_H
#define GRAPH_PCA_H

#include <graph/matrix.h>
#include <graph/table.h>

typedef struct graph_pca graph_pca;

typedef struct graph_pca_options {
    uint64_t size;  /* set by graph_pca_options_init */
    int64_t whiten; /* not 0: scores are divided by their standard deviation; default 0 */
} graph_pca_options;

/* Sets the defaults. Call it as graph_pca_options_init(&options, sizeof options). */
GRAPH_API void graph_pca_options_init(graph_pca_options *options, size_t size);

/* Finds the `components` axes of the largest variance. Each variance is right to 1e-4 of itself, or
 * 1e-12 of the largest. Fewer than 2 rows, or `components` outside 1 to min(rows, cols), is
 * GRAPH_ERROR_ARGUMENT, and a solver that does not converge is GRAPH_ERROR_DATA. Without OpenBLAS,
 * or cuBLAS and cuSOLVER, it is GRAPH_ERROR_UNSUPPORTED. `options` may be NULL. Costs at most about
 * rows * cols * min(rows, cols), and makes no square matrix of the longer side. */
GRAPH_CALL graph_status graph_pca_fit(graph_context *context, const graph_matrix *matrix,
                                      int64_t components, const graph_pca_options *options,
                                      graph_pca **out);

/* The scores of rows that have the model's columns: a dense matrix of packed float32 in the
 * device's memory, a column for each component. It owns its values, and graph_knn reads them where
 * they lie. A score beyond float32 is GRAPH_ERROR_DATA. Costs entries * components. */
GRAPH_CALL graph_status graph_pca_transform(graph_context *context, const graph_pca *model,
                                            const graph_matrix *matrix, graph_matrix **out);

/* Takes NULL. */
GRAPH_API void graph_pca_destroy(graph_pca *model);

/* Accessors give 0 or an empty view for NULL. Views last as long as the model. */

/* The shape of the rows that were fitted, the number of components, and whether it whitens. */
GRAPH_API int64_t graph_pca_rows(const graph_pca *model);
GRAPH_API int64_t graph_pca_cols(const graph_pca *model);
GRAPH_API int64_t graph_pca_components(const graph_pca *model);
GRAPH_API bool graph_pca_whitens(const graph_pca *model);

/* On the host: a float64 for each component, falling. Variances divide by rows - 1, and ratios are
 * their shares of the total variance. A component beyond the rank of the rows has variance 0. */
GRAPH_API graph_array graph_pca_variances(const graph_pca *model);
GRAPH_API graph_array graph_pca_ratios(const graph_pca *model);
GRAPH_API double graph_pca_total_variance(const graph_pca *model);

/* In the device's memory, as float64: the mean of each column, and the components x cols axes. The
 * axes are orthonormal, and the largest loading of each is positive. */
GRAPH_API graph_array graph_pca_means(const graph_pca *model);
GRAPH_API graph_array graph_pca_axes(const graph_pca *model);

/* A column's name in the file that the model was read from, or "". */
GRAPH_API const char *graph_pca_col_name(const graph_pca *model, int64_t col);

/* Writes a model as NumPy's .npz, which appears only when it is whole. docs/formats.md lists its
 * arrays. The columns take their names from `fitted`, or with NULL keep those that they were read
 * with. May fail with GRAPH_ERROR_IO. Linear time. */
GRAPH_CALL graph_status graph_pca_write(graph_context *context, const char *path,
                                        const graph_pca *model, const graph_table *fitted);

/* Reads such a file onto the context's device. May fail with GRAPH_ERROR_IO, or with
 * GRAPH_ERROR_DATA if it is not a model. Linear time. */
GRAPH_CALL graph_status graph_pca_read(graph_context *context, const char *path, graph_pca **out);

#endif
