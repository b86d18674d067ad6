#include "support/arrays.h"

BACKEND_TEST(upper_triangle, keeps_the_diagonal_and_what_lies_above_it) {
    const edge edges[] = {{0, 0, 1}, {0, 2, 2}, {1, 0, 3}, {2, 0, 4}, {2, 2, 5}, {2, 3, 6}};
    for (int weighted = 0; weighted < 2; weighted++) {
        graph_csr *all = edges_consume(context, edges_listed(4, weighted, edges, COUNT(edges)));
        graph_csr *upper = NULL;
        ASSERT_OK(context, graph_csr_upper_triangle(context, all, &upper));
        graph_csr_destroy(all);
        assert_csr(context, "the upper triangle", upper, NUMBERS(0, 2, 2, 4, 4),
                   NUMBERS(0, 2, 2, 3), weighted ? NUMBERS(1, 2, 5, 6) : (graph_array){0});
        graph_csr_destroy(upper);
    }
}
