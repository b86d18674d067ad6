/* ARI and NMI, against values worked out from their definitions. */
#include "support/arrays.h"

#include <math.h>

static void assert_agreement(graph_context *context, graph_array a, graph_array b, double ari,
                             double nmi) {
    for (int swapped = 0; swapped < 2; swapped++) {
        graph_agreement found = {.size = sizeof found};
        ASSERT_OK(context,
                  graph_labels_compare(context, swapped ? &b : &a, swapped ? &a : &b, &found));
        cr_assert(fabs(found.ari - ari) < 1e-14, "ARI %.17g, not %.17g", found.ari, ari);
        cr_assert(fabs(found.nmi - nmi) < 1e-14, "NMI %.17g, not %.17g", found.nmi, nmi);
    }
}

BACKEND_TEST(agreement, gives_the_known_values) {
    assert_agreement(context, NUMBERS(0, 0, 1, 1), NUMBERS(0, 0, 1, 2), 4.0 / 7, 0.8);
    assert_agreement(context, NUMBERS(0, 0, 1, 1), NUMBERS(0, 1, 0, 1), -0.5, 0);
    assert_agreement(context, NUMBERS(5, 5, 5, 5), NUMBERS(0, 1, 2, 3), 0, 0);
    static const uint64_t huge[] = {UINT64_MAX, UINT64_MAX, UINT64_MAX - 1, 0};
    assert_agreement(context, NUMBERS(9, 9, -4, -4), HOST_VECTOR(huge, GRAPH_UINT64), 4.0 / 7, 0.8);
}

BACKEND_TEST(agreement, is_one_for_equal_groupings) {
    assert_agreement(context, NUMBERS(0, 1, 0, 2), NUMBERS(7, -1, 7, 3), 1, 1);
    assert_agreement(context, NUMBERS(0, 0, 0), NUMBERS(1, 1, 1), 1, 1);
    assert_agreement(context, NUMBERS(0, 1, 2), NUMBERS(2, 0, 1), 1, 1);
    graph_array none = graph_array_vector(NULL, 0, GRAPH_INT32, GRAPH_HOST);
    assert_agreement(context, none, none, 1, 1);
}

BACKEND_TEST(agreement, takes_labels_from_the_device) {
    static const edge pairs[] = {{0, 1, 1}, {2, 3, 1}};
    graph_csr *graph = edges_consume(context, edges_listed(4, false, pairs, COUNT(pairs)));
    graph_partition *components = NULL;
    ASSERT_OK(context, graph_components(context, graph, &components));
    assert_agreement(context, graph_partition_labels(components), NUMBERS(0, 0, 1, 2), 4.0 / 7,
                     0.8);
    graph_partition_destroy(components);
    graph_csr_destroy(graph);
}

BACKEND_TEST(agreement, refuses_bad_arguments) {
    graph_array two = NUMBERS(0, 1);
    graph_array three = NUMBERS(0, 1, 2);
    graph_array fraction = NUMBERS(0, 0.5);
    graph_agreement found = {.size = sizeof found};
    ASSERT_FAILS(context, graph_labels_compare(context, &two, &three, &found), GRAPH_ERROR_ARGUMENT,
                 "`truth`");
    ASSERT_FAILS(context, graph_labels_compare(context, &two, &fraction, &found), GRAPH_ERROR_DATA,
                 "`truth`");
    ASSERT_FAILS(context, graph_labels_compare(context, NULL, &two, &found), GRAPH_ERROR_ARGUMENT,
                 "`labels`");
    ASSERT_FAILS(context, graph_labels_compare(context, &two, &two, NULL), GRAPH_ERROR_ARGUMENT,
                 "`agreement`");
    found.size = 0;
    ASSERT_FAILS(context, graph_labels_compare(context, &two, &two, &found), GRAPH_ERROR_ARGUMENT,
                 "`size`");
}
