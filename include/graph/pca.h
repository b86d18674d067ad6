/* Principal component analysis: a model is fitted to rows, and then projects any rows.
 *
 * Rows may be dense, on the host or the GPU, or sparse. Sparse rows are never made dense, and dense
 * rows that do not fit the device or the memory limit are streamed. A result repeats exactly on one
 * machine and back end, at any thread count. Back ends agree to graph_pca_fit's accuracy. A model
 * is immutable, and any context on its device may use it. The caller destroys every `out`. */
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

/* Opens the device, and loads the libraries that PCA needs on it: OpenBLAS, or cuBLAS and cuSOLVER.
 * If one is missing, it is GRAPH_ERROR_UNSUPPORTED. The calls below load them too, so this serves
 * only to choose another device before any work is done. */
GRAPH_CALL graph_status graph_pca_load_libraries(graph_context *context);

/* Finds the `components` axes of the largest variance. Each variance is right to 1e-4 of itself, or
 * 1e-12 of the largest. Fewer than 2 rows, or `components` outside 1 to min(rows, cols), is
 * GRAPH_ERROR_ARGUMENT, and a solver that does not converge is GRAPH_ERROR_DATA. Without OpenBLAS,
 * or cuBLAS and cuSOLVER, it is GRAPH_ERROR_UNSUPPORTED. `options` may be NULL. Costs at most about
 * rows * cols * min(rows, cols), and never forms a Gram matrix of the longer side. */
GRAPH_CALL graph_status graph_pca_fit(graph_context *context, const graph_matrix *matrix,
                                      int64_t components, const graph_pca_options *options,
                                      graph_pca **out);

/* Makes a model from the parts that the accessors below give, which it copies. `rows` is how many
 * rows were fitted. `names` has a string for each column, one after another and each ended by a
 * NUL. `names` and `options` may be NULL. Shapes that disagree are GRAPH_ERROR_ARGUMENT, and an
 * element that is not finite, or a negative one in `variances`, is GRAPH_ERROR_DATA. It does not
 * check that the axes are orthonormal. Linear time. */
GRAPH_CALL graph_status graph_pca_create(graph_context *context, int64_t rows,
                                         const graph_array *means, const graph_array *axes,
                                         const graph_array *variances, double total_variance,
                                         const char *names, const graph_pca_options *options,
                                         graph_pca **out);

/* Projects rows that have the model's columns. The scores are a packed float32 matrix in the
 * device's memory, with a column for each component. It owns its values, and graph_knn reads them
 * in place. A score beyond float32 is GRAPH_ERROR_DATA. Costs entries * components. */
GRAPH_CALL graph_status graph_pca_transform(graph_context *context, const graph_pca *model,
                                            const graph_matrix *matrix, graph_matrix **out);

/* Frees a model. Does nothing if it is NULL. */
GRAPH_API void graph_pca_destroy(graph_pca *model);

/* Accessors give 0 or an empty view for NULL. Views last as long as the model. */

/* The shape of the rows that were fitted, the number of components, and whether it whitens. */
GRAPH_API int64_t graph_pca_rows(const graph_pca *model);
GRAPH_API int64_t graph_pca_cols(const graph_pca *model);
GRAPH_API int64_t graph_pca_components(const graph_pca *model);
GRAPH_API bool graph_pca_whitens(const graph_pca *model);

/* On the host: a float64 for each component, in descending order. Variances divide by rows - 1, and
 * ratios are fractions of the total variance. A component beyond the rank has variance 0. */
GRAPH_API graph_array graph_pca_variances(const graph_pca *model);
GRAPH_API graph_array graph_pca_ratios(const graph_pca *model);
GRAPH_API double graph_pca_total_variance(const graph_pca *model);

/* In the device's memory, as float64: the mean of each column, and the components x cols axes. The
 * axes are orthonormal, and the largest loading of each is positive. */
GRAPH_API graph_array graph_pca_means(const graph_pca *model);
GRAPH_API graph_array graph_pca_axes(const graph_pca *model);

/* A column's name, or "". Only a model that was read or created with names has any. */
GRAPH_API const char *graph_pca_col_name(const graph_pca *model, int64_t col);

/* All the names, as uint8 on the host in the form that graph_pca_create takes, or an empty view. */
GRAPH_API graph_array graph_pca_col_names(const graph_pca *model);

/* Writes a model as NumPy's .npz, which appears only when it is whole. docs/formats.md lists its
 * arrays. The columns take their names from `fitted`. If that is NULL, they keep the model's own
 * names. May fail with GRAPH_ERROR_IO. Linear time. */
GRAPH_CALL graph_status graph_pca_write(graph_context *context, const char *path,
                                        const graph_pca *model, const graph_table *fitted);

/* Reads such a file onto the context's device. May fail with GRAPH_ERROR_IO, or with
 * GRAPH_ERROR_DATA if it is not a model. Linear time. */
GRAPH_CALL graph_status graph_pca_read(graph_context *context, const char *path, graph_pca **out);

#endif
