/* Works with a program that keeps its graphs in GraphBLAS. It ranks the vertices of a GrB_Matrix,
 * then has libgraph make the matrix undirected, and counts its triangles back in GraphBLAS.
 * Link it with -lgraph -lgraphblas. */
#include <graph/graph.h>
#include <graph/graphblas.h>

#include <stdio.h>

enum {
    VERTICES = 4,
    EDGES = 4
};

/* A cycle of three vertices, and a fourth that points into it. */
static const GrB_Index SOURCES[EDGES] = {0, 1, 2, 3};
static const GrB_Index TARGETS[EDGES] = {1, 2, 0, 0};
static const double WEIGHTS[EDGES] = {1, 1, 1, 1};

static bool rank(graph_context *context, GrB_Matrix matrix) {
    graph_network *network = NULL;
    double ranks[VERTICES] = {0};
    graph_array scores = graph_array_vector(ranks, VERTICES, GRAPH_FLOAT64, GRAPH_HOST);
    /* GRAPH_OK and GrB_SUCCESS are 0, so || stops at the first call that fails. */
    bool failed = graph_network_from_graphblas(context, matrix, NULL, &network) ||
                  graph_pagerank(context, network, NULL, &scores, NULL);
    if (!failed) {
        printf("PageRank %.4f %.4f %.4f %.4f\n", ranks[0], ranks[1], ranks[2], ranks[3]);
    }
    graph_network_destroy(network);
    return failed;
}

static bool count_triangles(graph_context *context, GrB_Matrix matrix) {
    graph_csr *directed = NULL;
    graph_csr *undirected = NULL;
    GrB_Matrix back = NULL;
    double corners = 0;
    bool failed = graph_csr_from_graphblas(context, matrix, &directed) ||
                  graph_csr_symmetrize(context, directed, GRAPH_MERGE_MAX, &undirected) ||
                  graph_csr_to_graphblas(context, undirected, &back) ||
                  GrB_mxm(back, back, NULL, GrB_PLUS_TIMES_SEMIRING_FP32, back, back, NULL) ||
                  GrB_Matrix_reduce_FP64(&corners, NULL, GrB_PLUS_MONOID_FP64, back, NULL);
    if (!failed) {
        printf("triangles %.0f\n", corners / 6);
    }
    GrB_Matrix_free(&back);
    graph_csr_destroy(undirected);
    graph_csr_destroy(directed);
    return failed;
}

int main(void) {
    graph_context *context = NULL;
    if (GrB_init(GrB_NONBLOCKING) != GrB_SUCCESS || graph_context_create(&context) != GRAPH_OK) {
        return 1;
    }
    GrB_Matrix matrix = NULL;
    bool failed = GrB_Matrix_new(&matrix, GrB_FP64, VERTICES, VERTICES) ||
                  GrB_Matrix_build_FP64(matrix, SOURCES, TARGETS, WEIGHTS, EDGES, GrB_PLUS_FP64) ||
                  rank(context, matrix) || count_triangles(context, matrix);
    if (failed) {
        const char *message = graph_context_error(context);
        fprintf(stderr, "%s\n", *message ? message : "GraphBLAS failed");
    }

    GrB_Matrix_free(&matrix);
    graph_context_destroy(context);
    GrB_finalize();
    return failed;
}
