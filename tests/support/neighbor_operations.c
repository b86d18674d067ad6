/* The calls before and after a search. Results with no field in `outcome` go in its arrays. */
#include "support/arrays.h"
#include "support/operations.h"

#include <stdlib.h>

static graph_array weights_matrix(outcome *made, int64_t rows, int64_t cols) {
    made->rows = rows * cols;
    made->counts = host_new(made->rows, sizeof *made->counts);
    made->weights = host_new(made->rows, sizeof *made->weights);
    return graph_array_matrix(made->weights, rows, cols, GRAPH_FLOAT64, GRAPH_HOST);
}

static graph_status prepare_sparse(graph_context *context, const operands *given, int preparation,
                                   outcome *made) {
    graph_matrix *matrix = NULL;
    graph_matrix *prepared = NULL;
    graph_status status = graph_matrix_wrap_csr(context, given->csr, &matrix);
    if (status == GRAPH_OK) {
        status = graph_matrix_prepare(context, matrix, preparation, NULL, &prepared);
    }
    if (status == GRAPH_OK) {
        status = graph_coo_from_csr(context, graph_matrix_csr(prepared), &made->coo);
    }
    graph_matrix_destroy(prepared);
    graph_matrix_destroy(matrix);
    return status;
}

/* The matrix holds the edges' ends, five to a row. Its first half is the training data. */
static graph_status prepare_dense(graph_context *context, const operands *given, int preparation,
                                  outcome *made) {
    graph_array ends =
        graph_array_matrix(given->edges->to, given->edges->count / 5, 5, GRAPH_INT32, GRAPH_HOST);
    graph_array half = graph_array_matrix(ends.data, ends.rows / 2, 5, GRAPH_INT32, GRAPH_HOST);
    graph_matrix *matrices[3] = {NULL};
    graph_status status = graph_matrix_wrap_array(context, &ends, &matrices[0]);
    if (status == GRAPH_OK) {
        status = graph_matrix_wrap_array(context, &half, &matrices[1]);
    }
    if (status == GRAPH_OK) {
        status = graph_matrix_prepare(context, matrices[0], preparation, matrices[1], &matrices[2]);
    }
    if (status == GRAPH_OK) {
        graph_array from = graph_matrix_array(matrices[2]);
        graph_array to = weights_matrix(made, from.rows, from.cols);
        status = graph_array_copy(context, &from, &to);
    }
    for (int64_t at = 0; at < 3; at++) {
        graph_matrix_destroy(matrices[at]);
    }
    return status;
}

static graph_status make_graph(graph_context *context, const operands *given, int kind,
                               outcome *made) {
    return graph_csr_from_lists(context, given->neighbors, kind, &made->csr);
}

static graph_status classify(graph_context *context, const operands *given, int vote,
                             outcome *made) {
    int64_t rows = given->edges->rows;
    graph_array labels = graph_array_vector(given->labels, rows, GRAPH_INT32, GRAPH_HOST);
    graph_classification *result = NULL;
    graph_status status = graph_classify(context, given->neighbors, &labels, vote, &result);
    cr_assert_eq(status == GRAPH_OK, result != NULL);
    if (status == GRAPH_OK) {
        graph_array probabilities =
            weights_matrix(made, rows, graph_classification_classes(result).rows);
        status = graph_classification_copy_probabilities(context, result, 0, &probabilities);
    }
    if (status == GRAPH_OK) {
        graph_array from = graph_classification_labels(result);
        graph_array to = graph_array_vector(made->counts, rows, GRAPH_INT64, GRAPH_HOST);
        status = graph_array_copy(context, &from, &to);
    }
    graph_classification_destroy(result);
    return status;
}

const operation NEIGHBOR_OPERATIONS[] = {
    {"graph_matrix_prepare to binary", prepare_sparse, GRAPH_PREPARE_BINARY},
    {"graph_matrix_prepare to unit rows", prepare_sparse, GRAPH_PREPARE_L2},
    {"graph_matrix_prepare by TF-IDF", prepare_sparse, GRAPH_PREPARE_TFIDF},
    {"graph_matrix_prepare of dense rows", prepare_dense, GRAPH_PREPARE_TFIDF},
    {"graph_matrix_prepare of dense counts", prepare_dense, GRAPH_PREPARE_COUNTS},
    {"graph_matrix_prepare to standard columns", prepare_dense, GRAPH_PREPARE_STANDARDIZE},
    {"graph_csr_from_lists of connectivity", make_graph, GRAPH_KIND_CONNECTIVITY},
    {"graph_csr_from_lists of mutual", make_graph, GRAPH_KIND_MUTUAL},
    {"graph_csr_from_lists of similarity", make_graph, GRAPH_KIND_SIMILARITY},
    {"graph_csr_from_lists of distance", make_graph, GRAPH_KIND_DISTANCE},
    {"graph_csr_from_lists of umap", make_graph, GRAPH_KIND_UMAP},
    {"graph_csr_from_lists of snn", make_graph, GRAPH_KIND_SNN},
    {"graph_classify uniformly", classify, GRAPH_VOTE_UNIFORM},
    {"graph_classify by distance", classify, GRAPH_VOTE_DISTANCE},
    {0},
};
