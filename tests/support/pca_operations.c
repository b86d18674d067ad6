/* A fit and its scores, along each of PCA's paths. */
#include "support/arrays.h"
#include "support/operations.h"

#include <math.h>
#include <stdlib.h>

enum {
    COMPONENTS = 2,
    /* The smallest Gram matrix for which PCA uses its iterative solver. */
    ORDER = 128,
    LENGTH = 4 * ORDER
};

static graph_status reduce(graph_context *context, const graph_matrix *matrix, outcome *made) {
    graph_pca *model = NULL;
    graph_matrix *scores = NULL;
    graph_status status = graph_pca_fit(context, matrix, COMPONENTS, NULL, &model);
    cr_assert_eq(status == GRAPH_OK, model != NULL);
    if (model) {
        status = graph_pca_transform(context, model, matrix, &scores);
        cr_assert_eq(status == GRAPH_OK, scores != NULL);
        const double *ratios = graph_pca_ratios(model).data;
        /* A memory limit changes the path, and so the last digits. */
        for (int at = 0; at < COMPONENTS; at++) {
            made->numbers[at] = round(1e4 * ratios[at]);
        }
    }
    graph_matrix_destroy(scores);
    graph_pca_destroy(model);
    return status;
}

static graph_status of_sparse(graph_context *context, const operands *given, int variant,
                              outcome *made) {
    (void)variant;
    graph_matrix *matrix = NULL;
    graph_status status = graph_matrix_wrap_csr(context, given->csr, &matrix);
    status = status == GRAPH_OK ? reduce(context, matrix, made) : status;
    graph_matrix_destroy(matrix);
    return status;
}

enum {
    OUTRIGHT = 0,
    ITERATED = 1,
    WIDE = 2
};

/* The values have a low rank, so that the iteration ends soon and needs its Householder QR. */
static graph_status of_dense(graph_context *context, const operands *given, int variant,
                             outcome *made) {
    (void)given;
    int16_t *elements = host_new((int64_t)ORDER * LENGTH, sizeof *elements);
    for (int element = 0; element < ORDER * LENGTH; element++) {
        elements[element] = (int16_t)((int64_t)element * element % 7);
    }
    int64_t order = variant & ITERATED ? ORDER : 8;
    graph_array array =
        graph_array_matrix(elements, variant & WIDE ? order : LENGTH,
                           variant & WIDE ? LENGTH : order, GRAPH_INT16, GRAPH_HOST);
    graph_matrix *matrix = NULL;
    ASSERT_OK(context, graph_testing_set(context, "pca_direct_order", ORDER - 1));
    graph_status status = graph_matrix_wrap_array(context, &array, &matrix);
    status = status == GRAPH_OK ? reduce(context, matrix, made) : status;
    graph_matrix_destroy(matrix);
    free(elements);
    return status;
}

const operation PCA_OPERATIONS[] = {
    {"graph_pca_fit of sparse rows", of_sparse, 0},
    {"graph_pca_fit of dense rows", of_dense, OUTRIGHT},
    {"graph_pca_fit of wide rows", of_dense, WIDE},
    {"graph_pca_fit by iteration", of_dense, ITERATED},
    {0},
};
