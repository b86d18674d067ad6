/* Vertices with arbitrary 64-bit ids. */
#include "support/networks.h"

#include <stdlib.h>
#include <string.h>

/* Ids are compared as bytes, since a float64 does not hold them. */
static void assert_ids(graph_context *context, const graph_numbering *numbering,
                       graph_array expected) {
    graph_array ids = graph_numbering_ids(numbering);
    cr_assert_eq(graph_numbering_vertices(numbering), expected.rows);
    cr_assert(ids.rows == expected.rows && ids.type == expected.type);
    uint64_t *found = host_copy(context, ids, ids.type);
    cr_assert_eq(memcmp(found, expected.data, (size_t)ids.rows * sizeof *found), 0);
    free(found);
}

BACKEND_TEST(numbering, orders_signed_ids) {
    static const int64_t from[] = {INT64_MAX, -1, INT64_MIN, INT64_MAX - 1};
    static const int8_t to[] = {0, -1, 7, 0};
    static const int64_t alone[] = {7, 5000000000};
    static const int64_t ids[] = {INT64_MIN, -1, 0, 7, 5000000000, INT64_MAX - 1, INT64_MAX};
    graph_array sources = HOST_VECTOR(from, GRAPH_INT64);
    graph_array targets = HOST_VECTOR(to, GRAPH_INT8);
    graph_array more = HOST_VECTOR(alone, GRAPH_INT64);
    graph_numbering *numbering = NULL;
    ASSERT_OK(context, graph_numbering_create(context, &sources, &targets, &more, &numbering));
    assert_ids(context, numbering, HOST_VECTOR(ids, GRAPH_INT64));
    assert_numbers(context, "sources", graph_numbering_sources(numbering), NUMBERS(6, 1, 0, 5));
    assert_numbers(context, "targets", graph_numbering_targets(numbering), NUMBERS(2, 1, 3, 2));

    static const int64_t asked[] = {INT64_MAX, -2, 5000000000, INT64_MIN + 1, INT64_MIN, 8};
    int16_t numbers[COUNT(asked)];
    graph_array wanted = HOST_VECTOR(asked, GRAPH_INT64);
    graph_array found = HOST_VECTOR(numbers, GRAPH_INT16);
    ASSERT_OK(context, graph_numbering_find(context, numbering, &wanted, &found));
    assert_numbers(context, "found", found, NUMBERS(6, -1, 4, -1, 0, -1));
    graph_numbering_destroy(numbering);
}

BACKEND_TEST(numbering, orders_unsigned_ids_for_a_store_and_a_network) {
    static const uint64_t from[] = {UINT64_MAX, UINT64_C(1) << 63, 3};
    static const int32_t to[] = {3, 0, 0};
    static const uint64_t ids[] = {0, 3, UINT64_C(1) << 63, UINT64_MAX};
    graph_array sources = HOST_VECTOR(from, GRAPH_UINT64);
    graph_array targets = HOST_VECTOR(to, GRAPH_INT32);
    graph_numbering *numbering = NULL;
    ASSERT_OK(context, graph_numbering_create(context, &sources, &targets, NULL, &numbering));
    assert_ids(context, numbering, HOST_VECTOR(ids, GRAPH_UINT64));

    sources = graph_numbering_sources(numbering);
    targets = graph_numbering_targets(numbering);
    graph_coo *coo = NULL;
    graph_network *network = NULL;
    graph_network_options options = network_options(GRAPH_DIRECTED, GRAPH_UNWEIGHTED);
    ASSERT_OK(context, graph_coo_create(context, 4, 4, &sources, &targets, NULL, &coo));
    ASSERT_OK(context,
              graph_network_create(context, 4, &sources, &targets, NULL, &options, &network));
    graph_numbering_destroy(numbering);
    assert_numbers(context, "rows", graph_coo_row_indices(coo), NUMBERS(1, 2, 3));
    assert_numbers(context, "network", graph_network_indices(network), NUMBERS(0, 0, 1));
    graph_network_destroy(network);
    graph_coo_destroy(coo);
}

/* Id number k is a known increasing function of k, so no sort is needed to know the answer. */
BACKEND_TEST(numbering, reads_pairs_in_the_device_s_memory) {
    enum {
        VERTICES = 3001,
        ENDS = 40000
    };
    int64_t *ids = host_new(VERTICES, sizeof *ids);
    int64_t *ends = host_new(ENDS, sizeof *ends);
    int64_t *numbers = host_new(ENDS, sizeof *numbers);
    uint64_t state = 5;
    ids[0] = INT64_MIN / 3;
    for (int64_t vertex = 1; vertex < VERTICES; vertex++) {
        ids[vertex] = ids[vertex - 1] + 1 + (int64_t)(random_bits(&state) >> (12 + vertex % 52));
    }
    for (int64_t at = 0; at < ENDS; at++) {
        numbers[at] = at < VERTICES ? VERTICES - 1 - at : random_below(&state, VERTICES);
        ends[at] = ids[numbers[at]];
    }
    device_buffer buffer = device_buffer_new(context, ENDS * (int64_t)sizeof *ends);
    graph_array on_host = integers_of(ends, ENDS);
    graph_array on_device = graph_array_vector(buffer.data, ENDS, GRAPH_INT64, buffer.device);
    ASSERT_OK(context, graph_array_copy(context, &on_host, &on_device));
    graph_array sources = {buffer.data, ENDS / 2, 1, 2, 1, GRAPH_INT64, buffer.device};
    graph_array targets = sources;
    targets.data = (int64_t *)buffer.data + 1;

    graph_numbering *numbering = NULL;
    ASSERT_OK(context, graph_numbering_create(context, &sources, &targets, NULL, &numbering));
    assert_ids(context, numbering, integers_of(ids, VERTICES));
    graph_array expected = {numbers, ENDS / 2, 1, 2, 1, GRAPH_INT64, GRAPH_HOST};
    assert_numbers(context, "sources", graph_numbering_sources(numbering), expected);
    expected.data = numbers + 1;
    assert_numbers(context, "targets", graph_numbering_targets(numbering), expected);
    graph_numbering_destroy(numbering);
    graph_coo_destroy(buffer.owner);
    free(ids);
    free(ends);
    free(numbers);
}

BACKEND_TEST(numbering, may_be_empty) {
    graph_array none = integers_of(NULL, 0);
    graph_numbering *numbering = NULL;
    ASSERT_OK(context, graph_numbering_create(context, &none, &none, NULL, &numbering));
    cr_assert_eq(graph_numbering_vertices(numbering), 0);
    int64_t number = 0;
    graph_array wanted = NUMBERS(0);
    graph_array found = integers_of(&number, 1);
    ASSERT_OK(context, graph_numbering_find(context, numbering, &wanted, &found));
    cr_assert_eq(number, -1);
    graph_numbering_destroy(numbering);
}

BACKEND_TEST(numbering, refuses_ids_that_no_one_type_holds) {
    static const uint64_t large[] = {UINT64_MAX};
    graph_array sources = HOST_VECTOR(large, GRAPH_UINT64);
    graph_array negative = NUMBERS(-1);
    graph_array fraction = NUMBERS(0.5);
    graph_array two = NUMBERS(1, 2);
    graph_numbering *numbering = NULL;
    ASSERT_FAILS(context, graph_numbering_create(context, &sources, &negative, NULL, &numbering),
                 GRAPH_ERROR_DATA, "`targets` has a value that uint64 cannot hold");
    ASSERT_FAILS(context, graph_numbering_create(context, &fraction, &negative, NULL, &numbering),
                 GRAPH_ERROR_DATA, "`sources` has a value that int64 cannot hold");
    ASSERT_FAILS(context, graph_numbering_create(context, &sources, &two, NULL, &numbering),
                 GRAPH_ERROR_ARGUMENT, "`targets` has 2 elements");
}
