/* The adjacency matrix of a network, and the selections of its edges that several checks make. */
#pragma once

#include "topics.h"

/* A(u, v) is the weight of the edge from u to v, or 1 unless `weighted`. */
GrB_Info network_import(workspace *work, const reference_request *request, bool weighted,
                        GrB_Matrix *out);

/* The pattern of A + A' without its diagonal, with every entry 1. */
GrB_Info network_import_simple(workspace *work, const reference_request *request, GrB_Matrix *out);

/* The request's chosen vertices in ascending order, each once, or all vertices if it has none. */
GrB_Info list_chosen(workspace *work, const reference_request *request, GrB_Index **out,
                     int64_t *count);

/* Keeps the edges (u, v) for which values[u] - values[v] passes `test` against `bound`. The values
 * are finite, one for each vertex. The entries of `out` are those differences. */
GrB_Info select_edges(workspace *work, GrB_Matrix graph, const double *values,
                      GrB_IndexUnaryOp test, double bound, GrB_Matrix *out);

/* The number of entries in each row of a square matrix. */
GrB_Info count_row_entries(workspace *work, GrB_Matrix graph, double **counts);

/* The transpose of a square matrix. */
GrB_Info reverse_edges(workspace *work, GrB_Matrix graph, GrB_Matrix *out);

/* Orders the vertices in rounds. Vertex v is in round 0 if needs[v] is not positive, and else in
 * the first round before which needs[v] of the vertices with an edge to it have come. If that never
 * happens, its round is the number of vertices.
 *
 * Breadth-first search, topological sorting and peeling are all cases of this. GraphBLAS would need
 * a product for each round, of which a path has as many as vertices. So a queue finds the order in
 * linear time, and a check then uses it as a certificate, in a few products. */
GrB_Info order_in_rounds(workspace *work, GrB_Matrix graph, const double *needs, double **rounds);
