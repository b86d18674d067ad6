/* From rows of features to their communities in one call, on the context's device throughout:
 * preparation, PCA, nearest neighbours, a graph of them, Leiden, and if asked, a layout. Each step
 * gives what its own call would. The defaults are scanpy's, whose 15 neighbours include the row
 * itself. Every row is kept: cells.h drops empty droplets and poor cells beforehand. */
#ifndef GRAPH_PIPELINE_H
#define GRAPH_PIPELINE_H

#include <graph/community.h>
#include <graph/knn.h>
#include <graph/layout.h>
#include <graph/markers.h>
#include <graph/neighbor_graph.h>
#include <graph/pca.h>

/* Every step's result. It is immutable. */
typedef struct graph_pipeline graph_pipeline;

typedef enum graph_step {
    GRAPH_STEP_PREPARE = 0,
    GRAPH_STEP_PCA = 1,
    GRAPH_STEP_KNN = 2,
    GRAPH_STEP_GRAPH = 3,
    GRAPH_STEP_LEIDEN = 4,
    GRAPH_STEP_LAYOUT = 5
} graph_step;

/* The step's name, which is static, or NULL if there is no such step. A progress function gets each
 * name in turn, first with 0 done and last with 1, but "layout" only if one is asked for. */
GRAPH_API const char *graph_step_name(graph_step step);

/* As `components` or `neighbors`, this means the default, capped at what the matrix allows. As
 * `preparation`, it means GRAPH_PREPARE_COUNTS for a sparse matrix of integers from 0 up that are
 * not all 0 or 1, and otherwise no preparation. */
#define GRAPH_PIPELINE_DEFAULT (-1)

#define GRAPH_PIPELINE_RECALL 0.99

typedef struct graph_pipeline_options {
    uint64_t size;            /* set by graph_pipeline_options_init */
    int32_t preparation;      /* a graph_preparation; default GRAPH_PIPELINE_DEFAULT */
    int32_t kind;             /* a graph_kind other than distance; default umap */
    int64_t variable_columns; /* kept by GRAPH_PREPARE_COUNTS; 0 is all; default 2000 */
    int64_t components;       /* 0 is no PCA; GRAPH_PIPELINE_DEFAULT is 50 */
    int64_t neighbors;        /* graph_knn's k; GRAPH_PIPELINE_DEFAULT is 14 */
    int64_t search_rows;      /* not 0: search the prepared rows, and not their scores; default 0 */
    /* Each step's options. NULL gives its defaults, but with a recall of GRAPH_PIPELINE_RECALL. */
    const graph_pca_options *pca;
    const graph_knn_options *knn;
    const graph_community_options *leiden;
    uint64_t initialized;               /* set by graph_pipeline_options_init */
    int64_t layout_dimensions;          /* 2 or 3 lays out the graph; the default, 0, does not */
    const graph_layout_options *layout; /* NULL gives its defaults */
} graph_pipeline_options;

/* Sets the defaults. Call it as graph_pipeline_options_init(&options, sizeof options). */
GRAPH_API void graph_pipeline_options_init(graph_pipeline_options *options, size_t size);

/* Runs the steps, and fails as they do. Fewer than 2 rows, or no column that varies, is
 * GRAPH_ERROR_DATA. A sparse matrix is never made dense, unless it is standardised and its rows are
 * searched. `options` may be NULL. The caller destroys `out`, which does not refer to `matrix`. */
GRAPH_CALL graph_status graph_pipeline_run(graph_context *context, const graph_matrix *matrix,
                                           const graph_pipeline_options *options,
                                           graph_pipeline **out);

/* Frees a pipeline and all its results. Does nothing if it is NULL. */
GRAPH_API void graph_pipeline_destroy(graph_pipeline *pipeline);

/* The preparation that was used; none for NULL. */
GRAPH_API graph_preparation graph_pipeline_preparation(const graph_pipeline *pipeline);

/* The results below belong to the pipeline. Each is NULL or empty if its step did not run. */

/* The matrix that PCA was given. A standardised sparse matrix is only scaled, as PCA centres it. */
GRAPH_API const graph_matrix *graph_pipeline_prepared(const graph_pipeline *pipeline);

/* The variable columns that were kept, in ascending order, as int32 on the host. */
GRAPH_API graph_array graph_pipeline_columns(const graph_pipeline *pipeline);

GRAPH_API const graph_pca *graph_pipeline_model(const graph_pipeline *pipeline);
GRAPH_API const graph_matrix *graph_pipeline_scores(const graph_pipeline *pipeline);
GRAPH_API const graph_lists *graph_pipeline_neighbors(const graph_pipeline *pipeline);
GRAPH_API const graph_csr *graph_pipeline_graph(const graph_pipeline *pipeline);
GRAPH_API const graph_partition *graph_pipeline_communities(const graph_pipeline *pipeline);

/* The layout, as a float32 matrix on the host. */
GRAPH_API graph_array graph_pipeline_layout(const graph_pipeline *pipeline);

/* The wall-clock time that a step took. */
GRAPH_API double graph_pipeline_seconds(const graph_pipeline *pipeline, graph_step step);

/* graph_markers_find for the pipeline's communities, by Wilcoxon's test over all the columns of
 * `counts`, which is the matrix that it was run on. If the table would exceed 2^22 rows, each
 * community lists its equal part of them. The caller destroys `out`. */
GRAPH_CALL graph_status graph_pipeline_find_markers(graph_context *context,
                                                    const graph_pipeline *pipeline,
                                                    const graph_matrix *counts,
                                                    graph_markers **out);

#endif
