/* The pipeline on AnnData's .h5ad files, which graph_table_read takes as the format "h5ad".
 * docs/cells.md says what is read and written.
 *
 * These files need libhdf5, which is loaded on first use. Without it, reading or writing one is
 * GRAPH_ERROR_UNSUPPORTED. libhdf5 runs in a child process that ends with the call, so that a
 * damaged file cannot crash the caller. */
#ifndef GRAPH_H5AD_H
#define GRAPH_H5AD_H

#include <graph/cells.h>
#include <graph/pipeline.h>

/* Completes the options of graph_cells_select and graph_pipeline_run from what a table's file shows
 * its values to be. `preparation` is that of graph_pipeline_options, and stays unless it is
 * GRAPH_PIPELINE_DEFAULT. 10x data, and an .h5ad's whole numbers from 0 up, are counts. An .h5ad's
 * embedding, or its matrix with a negative value, is used as it is. Other formats change nothing.
 *
 * An .h5ad's other values may be counts with fractions, or be normalised already. That is
 * GRAPH_ERROR_DATA unless a preparation was chosen. So is a limit on cells, unless the values are
 * counts. Opens no device, and takes constant time. */
GRAPH_CALL graph_status graph_pipeline_suit_table(graph_context *context, const graph_table *table,
                                                  int32_t *preparation,
                                                  graph_cells_options *selection);

/* Writes a pipeline's results under the keys that scanpy uses, with the rows of `table` that they
 * describe. `cells` is the selection of those rows, and `markers` is from
 * graph_pipeline_find_markers. Either may be NULL. Sizes that do not agree are
 * GRAPH_ERROR_ARGUMENT.
 *
 * If `table` is as graph_table_read gave it from an .h5ad, that file is read again, and all its
 * elements are kept. One whose key a result needs gets "_input" after that key. It is an error if
 * the file has changed, was a pipe, or is `path`. Any other table gives X, obs and var. The file
 * appears only when it is whole, and the same results give the same bytes. Linear time. Memory
 * holds a copy of the results, and if cells were dropped, of all the matrices. */
GRAPH_CALL graph_status graph_h5ad_write(graph_context *context, const char *path,
                                         const graph_table *table, const graph_cells *cells,
                                         const graph_pipeline *pipeline,
                                         const graph_markers *markers);

/* Fails now if graph_h5ad_write would refuse the name or `table`, which may be NULL, or lacks
 * libhdf5 or permission to write there. Creates nothing. */
GRAPH_CALL graph_status graph_h5ad_check_path(graph_context *context, const char *path,
                                              const graph_table *table);

#endif
