#include "support/shapes.h"

edge_list edges_path(int64_t vertices) {
    edge_list list = edges_new(vertices, false);
    for (int64_t vertex = 0; vertex + 1 < vertices; vertex++) {
        edges_add(&list, vertex, vertex + 1, 1);
    }
    return list;
}

edge_list edges_cycle(int64_t vertices) {
    edge_list list = edges_path(vertices);
    edges_add(&list, vertices - 1, 0, 1);
    return list;
}

edge_list edges_clique(int64_t vertices) {
    edge_list list = edges_new(vertices, false);
    for (int64_t from = 0; from < vertices; from++) {
        for (int64_t to = from + 1; to < vertices; to++) {
            edges_add(&list, from, to, 1);
        }
    }
    return list;
}

edge_list edges_grid(int64_t side) {
    edge_list list = edges_new(side * side, false);
    for (int64_t vertex = 0; vertex < side * side; vertex++) {
        if (vertex % side + 1 < side) {
            edges_add(&list, vertex, vertex + 1, 1);
        }
        if (vertex / side + 1 < side) {
            edges_add(&list, vertex, vertex + side, 1);
        }
    }
    return list;
}

edge_list edges_diamonds(int64_t diamonds) {
    edge_list list = edges_new(3 * diamonds + 1, false);
    for (int64_t start = 0; start < 3 * diamonds; start += 3) {
        for (int64_t side = 1; side <= 2; side++) {
            edges_add(&list, start, start + side, 1);
            edges_add(&list, start + side, start + 3, 1);
        }
    }
    return list;
}
