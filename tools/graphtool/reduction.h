/* What the commands that run PCA share. */
#pragma once

#include "cli/job.h"

/* Loading cuBLAS and cuSOLVER takes about this long. */
#define GPU_LOADING_SECONDS 0.5

/* Adds the lists `explained_variance` and `explained_variance_ratio`. */
void reduction_summarize(json_t *summary, const graph_pca *model);

/* Checks the scores of `rows` against the reference, and the model if it was `fitted` to them. */
graph_status reduction_validate(job *run, const graph_matrix *rows, const graph_pca *model,
                                bool fitted, const graph_matrix *scores);

/* Writes the scores as a dense matrix. `options` may be NULL. */
graph_status reduction_write_scores(job *run, const graph_matrix *scores, const char *path,
                                    const graph_write_options *options);
