/* Puts a pipeline's results in an .h5ad, where scanpy's own functions would have left them. */
#include "graph/preprocess/significance.h"
#include "graph/runtime/array_transfer.h"
#include "io/anndata/document.h"
#include "io/table/element.h"

#include <graph/h5ad.h>

#define COMMUNITIES_KEY "leiden"

typedef struct results {
    const graph_cells *cells;
    const graph_pipeline *pipeline;
    const graph_markers *markers;
} results;

static int32_t position_of(const h5ad_document *document, int32_t col) {
    return document->positions ? document->positions[col] : col;
}

/* Puts an empty dict in uns, with another called "params" in it. */
static graph_status put_step(h5ad_document *document, const char *name, hdf5_node **step,
                             hdf5_node **params) {
    hdf5_node *uns = NULL;
    TRY(h5ad_set_aside(document, "uns", name));
    TRY(put_dict_unless_there(document->memory, document->root, "uns", &uns));
    TRY(element_put(document->memory, uns, name, ENCODING_DICT, step));
    return element_put(document->memory, *step, "params", ENCODING_DICT, params);
}

static graph_status put_partition(h5ad_document *document, const char *key,
                                  const graph_partition *partition) {
    scope *owner = document->memory;
    hdf5_node *step = NULL;
    hdf5_node *params = NULL;
    TRY(h5ad_set_aside(document, "obs", key));
    TRY(put_categorical(owner, document->obs, key, graph_partition_labels(partition),
                        (id_list){.count = graph_partition_count(partition)}));
    TRY(frame_list_column(owner, document->obs, key));
    TRY(put_step(document, key, &step, &params));
    TRY(put_real(owner, params, "resolution", graph_partition_resolution(partition)));
    return put_real(owner, step, "modularity", graph_partition_modularity(partition));
}

static graph_status put_communities(h5ad_document *document, const graph_partition *communities) {
    TRY(put_partition(document, COMMUNITIES_KEY, communities));
    int64_t count = graph_partition_resolution_count(communities);
    for (int64_t index = 0; count > 1 && index < count; index++) {
        const graph_partition *one = graph_partition_at_resolution(communities, index);
        char key[sizeof COMMUNITIES_KEY + 1 + NUMBER_BYTES];
        *format_double(stpcpy(key, COMMUNITIES_KEY "_"), graph_partition_resolution(one)) = '\0';
        TRY(put_partition(document, key, one));
    }
    return GRAPH_OK;
}

static graph_status put_measure(h5ad_document *document, const char *name, graph_array measures,
                                graph_array kept) {
    graph_array values = graph_array_vector(NULL, kept.rows, measures.type, GRAPH_HOST);
    size_t size = element_size(&measures);
    TRY(scope_new_host(document->memory, &values.data, kept.rows, size));
    for (int64_t row = 0; row < kept.rows; row++) {
        element_copy(values.data, row, measures.data, ((const int32_t *)kept.data)[row], size);
    }
    TRY(h5ad_set_aside(document, "obs", name));
    TRY(put_array(document->memory, document->obs, name, values, 1));
    return frame_list_column(document->memory, document->obs, name);
}

static graph_status put_measures(h5ad_document *document, const graph_cells *cells) {
    graph_array kept = graph_cells_kept(cells);
    TRY(put_measure(document, "cell_counts", graph_cells_counts(cells), kept));
    TRY(put_measure(document, "cell_genes", graph_cells_genes(cells), kept));
    return put_measure(document, "cell_mito_share", graph_cells_mito_shares(cells), kept);
}

static graph_status put_variable_columns(h5ad_document *document, graph_array columns) {
    static const char name[] = "highly_variable";
    int64_t count = document->names.count;
    uint8_t *marks = NULL;
    TRY(NEW_HOST(document->memory, &marks, count));
    memset(marks, 0, (size_t)count);
    for (int64_t at = 0; at < columns.rows; at++) {
        marks[position_of(document, ((const int32_t *)columns.data)[at])] = 1;
    }
    TRY(h5ad_set_aside(document, "var", name));
    TRY(put_array(document->memory, document->var, name,
                  graph_array_vector(marks, count, GRAPH_UINT8, GRAPH_HOST), 1));
    node_child(document->var, name)->form.kind = NODE_BOOLEANS;
    return frame_list_column(document->memory, document->var, name);
}

/* A gene that PCA did not see has loadings of 0. */
static graph_status put_loadings(h5ad_document *document, const graph_pca *model,
                                 const int32_t *columns) {
    scope *owner = document->memory;
    graph_array axes = graph_pca_axes(model);
    double *on_host = NULL;
    TRY(array_export(owner, &axes, GRAPH_FLOAT64, "axes", &on_host));
    graph_array loadings =
        graph_array_matrix(NULL, document->names.count, axes.rows, GRAPH_FLOAT64, GRAPH_HOST);
    double *values = NULL;
    TRY(NEW_HOST(owner, &values, loadings.rows * loadings.cols));
    memset(values, 0, (size_t)(loadings.rows * loadings.cols) * sizeof *values);
    for (int32_t col = 0; col < axes.cols; col++) {
        int64_t gene = position_of(document, columns ? columns[col] : col);
        for (int64_t axis = 0; axis < axes.rows; axis++) {
            values[gene * axes.rows + axis] = on_host[axis * axes.cols + col];
        }
    }
    loadings.data = values;
    hdf5_node *varm = NULL;
    TRY(put_dict_unless_there(owner, document->root, "varm", &varm));
    return put_array(owner, varm, "PCs", loadings, 2);
}

static graph_status put_reduction(h5ad_document *document, const graph_pipeline *pipeline,
                                  hdf5_node *obsm) {
    scope *owner = document->memory;
    const graph_pca *model = graph_pipeline_model(pipeline);
    hdf5_node *step = NULL;
    hdf5_node *params = NULL;
    TRY(h5ad_set_aside(document, "obsm", "X_pca"));
    TRY(put_array(owner, obsm, "X_pca", graph_matrix_array(graph_pipeline_scores(pipeline)), 2));
    TRY(put_step(document, "pca", &step, &params));
    TRY(put_boolean(owner, params, "zero_center", true));
    TRY(put_array(owner, step, "variance", graph_pca_variances(model), 1));
    TRY(put_array(owner, step, "variance_ratio", graph_pca_ratios(model), 1));
    TRY(h5ad_set_aside(document, "varm", "PCs"));
    return document->columns == COLUMNS_OF_VAR
               ? put_loadings(document, model, graph_pipeline_columns(pipeline).data)
               : GRAPH_OK;
}

static graph_status put_neighbors(h5ad_document *document, const graph_pipeline *pipeline) {
    scope *owner = document->memory;
    const graph_lists *lists = graph_pipeline_neighbors(pipeline);
    const graph_csr *graph = graph_pipeline_graph(pipeline);
    int64_t rows = graph_lists_rows(lists);
    hdf5_node *obsp = NULL;
    TRY(put_dict_unless_there(owner, document->root, "obsp", &obsp));
    TRY(h5ad_set_aside(document, "obsp", "distances"));
    TRY(h5ad_set_aside(document, "obsp", "connectivities"));
    TRY(put_csr(owner, obsp, "distances", rows, graph_lists_offsets(lists),
                graph_lists_indices(lists), graph_lists_values(lists)));
    TRY(put_csr(owner, obsp, "connectivities", rows, graph_csr_offsets(graph),
                graph_csr_indices(graph), graph_csr_values(graph)));
    hdf5_node *step = NULL;
    hdf5_node *params = NULL;
    TRY(put_step(document, "neighbors", &step, &params));
    TRY(put_text(owner, step, "connectivities_key", "connectivities"));
    TRY(put_text(owner, step, "distances_key", "distances"));
    /* scanpy counts a cell among its own neighbours. */
    TRY(put_integer(owner, params, "n_neighbors", graph_lists_entries(lists) / rows + 1));
    TRY(put_text(owner, params, "method", "umap"));
    TRY(put_text(owner, params, "metric", graph_metric_name(graph_lists_metric(lists))));
    return graph_pipeline_model(pipeline) ? put_text(owner, params, "use_rep", "X_pca") : GRAPH_OK;
}

/* Puts a table with a column for each community, of its part of `texts`, or else of `numbers`. */
static graph_status put_by_community(scope *owner, hdf5_node *step, const char *name, int64_t count,
                                     const id_list *texts, const double *numbers) {
    hdf5_node *records = NULL;
    int64_t communities = texts->count / count;
    TRY(element_put(owner, step, name, ENCODING_RECORDS, &records));
    records->form = (node_form){NODE_RECORDS, .rank = 1, .shape = {count}, .count = count};
    records->is_loaded = true;
    for (int64_t community = 0; community < communities; community++) {
        char digits[NUMBER_BYTES + 1];
        hdf5_node *column = NULL;
        *format_integer(digits, community) = '\0';
        TRY(nodes_put(owner, &records->children, digits, &column));
        int64_t first = community * count;
        if (numbers) {
            node_set_numbers(
                column, graph_array_vector(numbers + first, count, GRAPH_FLOAT64, GRAPH_HOST), 1);
        } else {
            node_set_texts(
                column,
                (id_list){.count = count, .offsets = texts->offsets + first, .text = texts->text});
        }
    }
    return GRAPH_OK;
}

static graph_status put_markers(h5ad_document *document, const graph_markers *markers) {
    scope *owner = document->memory;
    graph_array features = graph_markers_features(markers);
    const double *scores = graph_markers_scores(markers).data;
    int64_t count = features.rows / graph_markers_community_count(markers);
    int32_t *genes = NULL;
    double *p_values = NULL;
    TRY(NEW_HOST(owner, &genes, features.rows));
    TRY(NEW_HOST(owner, &p_values, features.rows));
    for (int64_t at = 0; at < features.rows; at++) {
        genes[at] = position_of(document, ((const int32_t *)features.data)[at]);
        p_values[at] = normal_p_value(scores[at]);
    }
    id_list names;
    TRY(ids_select(owner, &document->names, genes, features.rows, &names));
    hdf5_node *step = NULL;
    hdf5_node *params = NULL;
    TRY(put_step(document, "rank_genes_groups", &step, &params));
    TRY(put_text(owner, params, "groupby", COMMUNITIES_KEY));
    TRY(put_text(owner, params, "reference", "rest"));
    TRY(put_text(owner, params, "method", "wilcoxon"));
    TRY(put_text(owner, params, "corr_method", "benjamini-hochberg"));
    TRY(put_boolean(owner, params, "use_raw", document->columns == COLUMNS_OF_RAW));
    TRY(document->layer ? put_text(owner, params, "layer", document->layer) : GRAPH_OK);
    TRY(put_by_community(owner, step, "names", count, &names, NULL));
    TRY(put_by_community(owner, step, "scores", count, &names, scores));
    TRY(put_by_community(owner, step, "logfoldchanges", count, &names,
                         graph_markers_fold_changes(markers).data));
    TRY(put_by_community(owner, step, "pvals", count, &names, p_values));
    return put_by_community(owner, step, "pvals_adj", count, &names,
                            graph_markers_p_adjusted(markers).data);
}

static graph_status put_results(h5ad_document *document, const void *state) {
    const results *found = state;
    const graph_pipeline *pipeline = found->pipeline;
    graph_array columns = graph_pipeline_columns(pipeline);
    graph_array layout = graph_pipeline_layout(pipeline);
    hdf5_node *obsm = NULL;
    TRY(graph_cells_measured(found->cells) ? put_measures(document, found->cells) : GRAPH_OK);
    TRY(put_communities(document, graph_pipeline_communities(pipeline)));
    if (columns.data && document->columns == COLUMNS_OF_VAR) {
        TRY(put_variable_columns(document, columns));
    }
    TRY(put_dict_unless_there(document->memory, document->root, "obsm", &obsm));
    TRY(graph_pipeline_model(pipeline) ? put_reduction(document, pipeline, obsm) : GRAPH_OK);
    TRY(put_neighbors(document, pipeline));
    if (layout.data) {
        TRY(h5ad_set_aside(document, "uns", "umap"));
        TRY(h5ad_set_aside(document, "obsm", "X_umap"));
        TRY(put_array(document->memory, obsm, "X_umap", layout, 2));
    }
    bool has_markers = graph_markers_features(found->markers).rows > 0 && document->names.count > 0;
    return has_markers ? put_markers(document, found->markers) : GRAPH_OK;
}

/* Whether every community lists as many features, as the columns of one table must. */
static bool is_rectangular(const graph_markers *markers) {
    graph_array communities = graph_markers_communities(markers);
    int64_t count = communities.rows / max64(1, graph_markers_community_count(markers));
    for (int64_t at = 0; at < communities.rows; at++) {
        if (count == 0 || ((const int32_t *)communities.data)[at] != at / count) {
            return false;
        }
    }
    return true;
}

static bool results_fit(const graph_table *table, const results *found) {
    const graph_partition *communities = graph_pipeline_communities(found->pipeline);
    graph_array columns = graph_pipeline_columns(found->pipeline);
    const graph_pca *model = graph_pipeline_model(found->pipeline);
    bool measured = graph_cells_measured(found->cells);
    return (!measured || graph_cells_counts(found->cells).rows == table->rows) &&
           graph_partition_labels(communities).rows ==
               (measured ? graph_cells_kept(found->cells).rows : table->rows) &&
           (columns.data ? element_count(&columns, columns.rows - 1) < table->cols
                         : !model || graph_pca_cols(model) == table->cols) &&
           (!found->markers ||
            (graph_markers_feature_count(found->markers) == table->cols &&
             graph_markers_community_count(found->markers) == graph_partition_count(communities) &&
             is_rectangular(found->markers)));
}

static graph_status write_results(call *frame, const char *path, const graph_table *table,
                                  const results *found) {
    const graph_pipeline *pipeline = found->pipeline;
    REQUIRE(frame->context, table);
    REQUIRE(frame->context, pipeline);
    if (!results_fit(table, found) || table->imaginary.data) {
        return FAIL(frame->context, GRAPH_ERROR_ARGUMENT,
                    "the results do not fit the %lld rows and %lld columns of %s; give the table, "
                    "the cells and the markers of this pipeline",
                    (long long)table->rows, (long long)table->cols, table->name);
    }
    return h5ad_write(&frame->scratch, path, table, graph_cells_kept(found->cells), put_results,
                      found);
}

graph_status graph_h5ad_write(graph_context *context, const char *path, const graph_table *table,
                              const graph_cells *cells, const graph_pipeline *pipeline,
                              const graph_markers *markers) {
    call frame;
    TRY(call_begin(context, &frame));
    return call_end(&frame,
                    write_results(&frame, path, table, &(results){cells, pipeline, markers}));
}

graph_status graph_h5ad_check_path(graph_context *context, const char *path,
                                   const graph_table *table) {
    call frame;
    TRY(call_begin_host(context, &frame));
    return call_end(&frame, h5ad_check(context, path, table));
}
