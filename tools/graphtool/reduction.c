#include "graphtool/reduction.h"

static void summarize_reals(json_t *summary, const char *key, graph_array values) {
    json_t *list = json_array();
    for (int64_t at = 0; at < values.rows; at++) {
        json_array_append_new(list, json_real(((const double *)values.data)[at]));
    }
    json_object_set_new(summary, key, list);
}

void reduction_summarize(json_t *summary, const graph_pca *model) {
    summarize_reals(summary, "explained_variance", graph_pca_variances(model));
    summarize_reals(summary, "explained_variance_ratio", graph_pca_ratios(model));
}

graph_status reduction_validate(job *run, const graph_matrix *rows, const graph_pca *model,
                                bool fitted, const graph_matrix *scores) {
    graph_array means = graph_pca_means(model);
    graph_array axes = graph_pca_axes(model);
    graph_array variances = graph_pca_variances(model);
    graph_array values = graph_matrix_array(scores);
    if (fitted) {
        TRY(job_validated(run, graph_validate_pca(run->context, rows, &means, &axes, &variances,
                                                  &run->validation)));
    }
    return job_validated(run,
                         graph_validate_pca_scores(run->context, rows, &means, &axes,
                                                   graph_pca_whitens(model) ? &variances : NULL,
                                                   &values, &run->validation));
}

graph_status reduction_write_scores(job *run, const graph_matrix *scores, const char *path,
                                    const graph_write_options *options) {
    graph_array values = graph_matrix_array(scores);
    graph_dense_writer *writer = NULL;
    TRY(graph_dense_writer_open(run->context, path, values.rows, values.cols, options, &writer));
    graph_status status = graph_dense_writer_append(writer, &values);
    status = status == GRAPH_OK ? graph_dense_writer_finish(writer) : status;
    graph_dense_writer_destroy(writer);
    return status;
}
