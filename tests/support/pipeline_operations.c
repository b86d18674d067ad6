/* The pipeline, and the calls around it. */
#include "support/arrays.h"
#include "support/operations.h"

enum {
    COLS = 5,
    TOP = 2,
    GROUPS = 3,
    DROPLETS = 120
};

static graph_status run_pipeline(graph_context *context, const graph_matrix *matrix,
                                 int preparation, outcome *made) {
    graph_pipeline_options options;
    graph_pipeline_options_init(&options, sizeof options);
    options.preparation = preparation;
    options.variable_columns = COLS - 1;
    options.components = preparation == GRAPH_PREPARE_COUNTS ? 0 : 3;
    options.kind = GRAPH_KIND_CONNECTIVITY;
    graph_pipeline *result = NULL;
    graph_status status = graph_pipeline_run(context, matrix, &options, &result);
    cr_assert_eq(status == GRAPH_OK, result != NULL);
    if (result) {
        made->numbers[0] = graph_partition_modularity(graph_pipeline_communities(result));
        made->numbers[1] = (double)graph_csr_entries(graph_pipeline_graph(result));
    }
    graph_pipeline_destroy(result);
    return status;
}

/* The counts are the edges' ends, five to a row. */
static graph_status from_counts(graph_context *context, const operands *given, int preparation,
                                outcome *made) {
    graph_array ends = graph_array_matrix(given->edges->to, given->edges->count / COLS, COLS,
                                          GRAPH_INT32, GRAPH_HOST);
    graph_matrix *matrix = NULL;
    graph_status status = graph_matrix_wrap_array(context, &ends, &matrix);
    status = status == GRAPH_OK ? run_pipeline(context, matrix, preparation, made) : status;
    graph_matrix_destroy(matrix);
    return status;
}

static graph_status from_sparse(graph_context *context, const operands *given, int preparation,
                                outcome *made) {
    graph_matrix *matrix = NULL;
    graph_status status = graph_matrix_wrap_csr(context, given->csr, &matrix);
    status = status == GRAPH_OK ? run_pipeline(context, matrix, preparation, made) : status;
    graph_matrix_destroy(matrix);
    return status;
}

static graph_status contrast(graph_context *context, const operands *given, int variant,
                             outcome *made) {
    (void)variant;
    graph_array labels =
        graph_array_vector(given->labels, given->edges->rows, GRAPH_INT32, GRAPH_HOST);
    graph_contrast found[2][GROUPS * TOP] = {{{0}}};
    graph_matrix *matrix = NULL;
    graph_status status = graph_matrix_wrap_csr(context, given->csr, &matrix);
    if (status == GRAPH_OK) {
        status = graph_contrast_groups(context, matrix, &labels, GROUPS, TOP, found[0], found[1]);
    }
    made->numbers[0] = found[0][0].score;
    made->numbers[1] = found[1][0].score;
    graph_matrix_destroy(matrix);
    return status;
}

/* Every fourth row is a cell, and the others are empty droplets. */
static graph_status select_cells(graph_context *context, const operands *given, int is_sparse,
                                 outcome *made) {
    (void)given;
    int64_t offsets[DROPLETS + 1] = {0};
    int32_t indices[DROPLETS * COLS];
    float values[DROPLETS * COLS];
    for (int at = 0; at < DROPLETS * COLS; at++) {
        int row = at / COLS;
        offsets[row + 1] = at + 1;
        indices[at] = at % COLS;
        values[at] = (float)(row % 4 == 0 ? 100 + at % 7 : 1);
    }
    graph_array arrays[] = {
        graph_array_vector(offsets, DROPLETS + 1, GRAPH_INT64, GRAPH_HOST),
        graph_array_vector(indices, offsets[DROPLETS], GRAPH_INT32, GRAPH_HOST),
        graph_array_vector(values, offsets[DROPLETS], GRAPH_FLOAT32, GRAPH_HOST),
        graph_array_matrix(values, DROPLETS, COLS, GRAPH_FLOAT32, GRAPH_HOST)};
    graph_cells_options options = {sizeof options, .empty_droplets = GRAPH_DROPLETS_DROP};
    graph_csr *csr = NULL;
    graph_matrix *matrix = NULL;
    graph_cells *cells = NULL;
    graph_status status = is_sparse ? graph_csr_create(context, DROPLETS, COLS, &arrays[0],
                                                       &arrays[1], &arrays[2], &csr)
                                    : GRAPH_OK;
    if (status == GRAPH_OK) {
        status = csr ? graph_matrix_wrap_csr(context, csr, &matrix)
                     : graph_matrix_wrap_array(context, &arrays[3], &matrix);
    }
    status =
        status == GRAPH_OK ? graph_cells_select(context, matrix, NULL, &options, &cells) : status;
    if (status == GRAPH_OK) {
        cr_assert_eq(graph_cells_kept(cells).rows, DROPLETS / 4);
        status = run_pipeline(context, graph_cells_matrix(cells), GRAPH_PREPARE_COUNTS, made);
    }
    graph_cells_destroy(cells);
    graph_matrix_destroy(matrix);
    graph_csr_destroy(csr);
    return status;
}

const operation PIPELINE_OPERATIONS[] = {
    {"graph_pipeline_run on dense counts", from_counts, GRAPH_PREPARE_COUNTS},
    {"graph_pipeline_run on dense rows as they are", from_counts, GRAPH_PREPARE_NONE},
    {"graph_pipeline_run on sparse counts", from_sparse, GRAPH_PREPARE_COUNTS},
    {"graph_pipeline_run on sparse rows", from_sparse, GRAPH_PREPARE_STANDARDIZE},
    {"graph_cells_select on dense counts", select_cells, 0},
    {"graph_cells_select on sparse counts", select_cells, 1},
    {"graph_contrast_groups", contrast, 0},
    {0},
};
