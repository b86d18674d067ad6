/* Unweighted graphs whose analytics have a closed form. Each edge is listed once. */
#pragma once

#include "support/edges.h"

/* The edges v -> v + 1. */
edge_list edges_path(int64_t vertices);

/* A path, and an edge from its end to its start. */
edge_list edges_cycle(int64_t vertices);

/* The edges u -> v for all u < v. */
edge_list edges_clique(int64_t vertices);

/* Vertex row * side + column has edges to the next row and the next column. */
edge_list edges_grid(int64_t side);

/* Vertex 3d has edges to 3d + 1 and 3d + 2, and those to 3d + 3. So 2^d shortest paths lead from
 * vertex 0 to vertex 3d. */
edge_list edges_diamonds(int64_t diamonds);
