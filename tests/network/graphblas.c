/* graph/graphblas.h. These cases are a program of their own, since the main suite checks that the
 * library does not load GraphBLAS until it is needed. */
#include "support/networks.h"

#include <graph/graphblas.h>

static void start_graphblas(void) {
    cr_assert_eq(GrB_init(GrB_NONBLOCKING), GrB_SUCCESS);
}

static void stop_graphblas(void) {
    cr_assert_eq(GrB_finalize(), GrB_SUCCESS);
}

TestSuite(graphblas_cpu, .init = start_graphblas, .fini = stop_graphblas);
TestSuite(graphblas_cuda, .init = start_graphblas, .fini = stop_graphblas);

/* The entries are set one at a time, so that GraphBLAS still has them pending. */
static GrB_Matrix matrix_of(GrB_Type type, GrB_Index cols, const double values[3]) {
    GrB_Matrix matrix = NULL;
    cr_assert_eq(GrB_Matrix_new(&matrix, type, 3, cols), GrB_SUCCESS);
    cr_assert_eq(GxB_Matrix_Option_set_INT32(matrix, GxB_FORMAT, GxB_BY_COL), GrB_SUCCESS);
    cr_assert_eq(GrB_Matrix_setElement_FP64(matrix, values[2], 2, 0), GrB_SUCCESS);
    cr_assert_eq(GrB_Matrix_setElement_FP64(matrix, values[1], 0, 2), GrB_SUCCESS);
    cr_assert_eq(GrB_Matrix_setElement_FP64(matrix, values[0], 0, 1), GrB_SUCCESS);
    return matrix;
}

static void assert_element(GrB_Matrix matrix, GrB_Index row, GrB_Index col, double expected) {
    double value = -1;
    cr_assert_eq(GrB_Matrix_extractElement_FP64(&value, matrix, row, col), GrB_SUCCESS);
    cr_assert_eq(value, expected);
}

static void assert_shape(GrB_Matrix matrix, GrB_Index rows, GrB_Index cols, GrB_Index entries) {
    GrB_Index found[3] = {0};
    cr_assert(!GrB_Matrix_nrows(&found[0], matrix) && !GrB_Matrix_ncols(&found[1], matrix) &&
              !GrB_Matrix_nvals(&found[2], matrix));
    cr_assert(found[0] == rows && found[1] == cols && found[2] == entries);
}

BACKEND_TEST(graphblas, goes_to_the_store_and_back) {
    GrB_Matrix matrix = matrix_of(GrB_INT16, 5, (const double[]){-4, 0, 9});
    graph_csr *csr = NULL;
    ASSERT_OK(context, graph_csr_from_graphblas(context, matrix, &csr));
    GrB_Matrix_free(&matrix);
    assert_csr(context, "store", csr, NUMBERS(0, 2, 2, 3), NUMBERS(1, 2, 0), NUMBERS(-4, 0, 9));
    ASSERT_OK(context, graph_csr_to_graphblas(context, csr, &matrix));
    graph_csr_destroy(csr);
    assert_shape(matrix, 3, 5, 3);
    assert_element(matrix, 0, 1, -4);
    assert_element(matrix, 0, 2, 0);
    assert_element(matrix, 2, 0, 9);
    GrB_Matrix_free(&matrix);
}

BACKEND_TEST(graphblas, gets_ones_for_a_pattern_and_takes_an_empty_matrix) {
    graph_csr *csr = edges_consume(context, edges_two_triangles());
    GrB_Matrix matrix = NULL;
    ASSERT_OK(context, graph_csr_to_graphblas(context, csr, &matrix));
    graph_csr_destroy(csr);
    assert_shape(matrix, 6, 6, 7);
    assert_element(matrix, 4, 5, 1);
    cr_assert_eq(GrB_Matrix_clear(matrix), GrB_SUCCESS);
    ASSERT_OK(context, graph_csr_from_graphblas(context, matrix, &csr));
    GrB_Matrix_free(&matrix);
    ASSERT_OK(context, graph_csr_to_graphblas(context, csr, &matrix));
    assert_shape(matrix, 6, 6, 0);
    graph_csr_destroy(csr);
    GrB_Matrix_free(&matrix);
}

BACKEND_TEST(graphblas, gives_a_network_its_float64_weights_as_listed) {
    GrB_Matrix matrix = matrix_of(GrB_FP64, 3, (const double[]){0.1, 16777217, 1e200});
    graph_network *network = NULL;
    ASSERT_OK(context, graph_network_from_graphblas(context, matrix, NULL, &network));
    assert_numbers(context, "directed", graph_network_weights(network),
                   NUMBERS(0.1, 16777217, 1e200));
    graph_network_destroy(network);

    graph_network_options options = network_options(GRAPH_UNDIRECTED, GRAPH_LENGTHS);
    ASSERT_OK(context, graph_network_from_graphblas(context, matrix, &options, &network));
    assert_numbers(context, "undirected", graph_network_weights(network),
                   NUMBERS(0.1, 16777217, 0.1, 16777217));
    graph_network_destroy(network);

    /* A list that has no pair both ways would be refused. */
    cr_assert_eq(GrB_Matrix_removeElement(matrix, 2, 0), GrB_SUCCESS);
    ASSERT_OK(context, graph_network_from_graphblas(context, matrix, NULL, &network));
    cr_assert(graph_network_is_directed(network));
    graph_network_destroy(network);
    GrB_Matrix_free(&matrix);
}

BACKEND_TEST(graphblas, refuses_what_does_not_fit) {
    GrB_Matrix matrix = matrix_of(GrB_FP64, 4, (const double[]){1, 1e200, 1});
    graph_csr *csr = NULL;
    graph_network *network = NULL;
    ASSERT_FAILS(context, graph_csr_from_graphblas(context, matrix, &csr), GRAPH_ERROR_DATA,
                 "`values`");
    ASSERT_FAILS(context, graph_network_from_graphblas(context, matrix, NULL, &network),
                 GRAPH_ERROR_ARGUMENT, "not square");
    cr_assert_eq(GrB_Matrix_resize(matrix, 3, UINT64_C(1) << 31), GrB_SUCCESS);
    ASSERT_FAILS(context, graph_csr_from_graphblas(context, matrix, &csr), GRAPH_ERROR_ARGUMENT,
                 "2^31");
    cr_assert_eq(graph_csr_from_graphblas(NULL, matrix, &csr), GRAPH_ERROR_ARGUMENT);
    GrB_Matrix_free(&matrix);
    ASSERT_FAILS(context, graph_csr_from_graphblas(context, NULL, &csr), GRAPH_ERROR_ARGUMENT,
                 "is NULL");
    ASSERT_FAILS(context, graph_csr_to_graphblas(context, NULL, &matrix), GRAPH_ERROR_ARGUMENT,
                 "is NULL");
    GrB_Type pair = NULL;
    cr_assert_eq(GrB_Type_new(&pair, sizeof(double[2])), GrB_SUCCESS);
    cr_assert_eq(GrB_Matrix_new(&matrix, pair, 3, 3), GrB_SUCCESS);
    ASSERT_FAILS(context, graph_csr_from_graphblas(context, matrix, &csr), GRAPH_ERROR_ARGUMENT,
                 "user-defined type");
    GrB_Matrix_free(&matrix);
    GrB_Type_free(&pair);
    cr_assert(!csr && !network && !matrix);
}
