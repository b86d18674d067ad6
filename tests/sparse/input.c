/* Making a store from a caller's arrays. */
#include "support/arrays.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

static const graph_array NO_VALUES = {0};

enum {
    SLOT_BYTES = 256
};

/* A copy of `numbers` as `type`, `stride` apart, in the `slot`th part of `memory`. */
static graph_array lay_out(graph_context *context, graph_array numbers, graph_type type,
                           int64_t stride, device_buffer memory, int64_t slot) {
    char *middle = (char *)memory.data + (2 * slot + 1) * SLOT_BYTES;
    graph_array array = graph_array_vector(middle, numbers.rows, type, memory.device);
    array.row_stride = stride;
    ASSERT_OK(context, graph_array_copy(context, &numbers, &array));
    return array;
}

static void assert_reads(graph_context *context, graph_type type, int64_t stride,
                         device_buffer memory) {
    graph_array offsets = lay_out(context, NUMBERS(0, 2, 2, 4), type, stride, memory, 0);
    graph_array rows = lay_out(context, NUMBERS(0, 0, 2, 2), type, stride, memory, 1);
    graph_array cols = lay_out(context, NUMBERS(1, 99, 0, 7), type, stride, memory, 2);
    graph_array values = lay_out(context, NUMBERS(5, 0, 127, 1), type, stride, memory, 3);
    graph_csr *made[3] = {0};
    graph_coo *coo = NULL;
    ASSERT_OK(context, graph_csr_create(context, 3, 100, &offsets, &cols, &values, &made[0]));
    ASSERT_OK(context, graph_csr_wrap(context, 3, 100, &offsets, &cols, &values, &made[1]));
    ASSERT_OK(context, graph_coo_wrap(context, 3, 100, &rows, &cols, &values, &coo));
    ASSERT_OK(context, graph_csr_from_coo(context, coo, &made[2]));
    for (int64_t at = 0; at < 3; at++) {
        char name[64];
        snprintf(name, sizeof name, "type %d, stride %lld, device %d, call %lld", type,
                 (long long)stride, memory.device, (long long)at);
        assert_csr(context, name, made[at], NUMBERS(0, 2, 2, 4), NUMBERS(1, 99, 0, 7),
                   NUMBERS(5, 0, 127, 1));
        graph_csr_destroy(made[at]);
    }
    graph_coo_destroy(coo);
}

BACKEND_TEST(store_input, reads_every_type_and_stride_from_host_and_device) {
    static const int64_t strides[] = {1, 3, -2};
    double host[SLOT_BYTES];
    device_buffer device = device_buffer_new(context, sizeof host);
    for (graph_type type = GRAPH_INT8; type <= GRAPH_FLOAT64; type++) {
        for (int64_t at = 0; at < COUNT(strides) && type != GRAPH_FLOAT16; at++) {
            assert_reads(context, type, strides[at], (device_buffer){.data = host});
            assert_reads(context, type, strides[at], device);
        }
    }
    graph_coo_destroy(device.owner);

    static const uint16_t halves[] = {0x3c00, 0xc100};
    graph_array values = HOST_VECTOR(halves, GRAPH_FLOAT16);
    graph_array offsets = NUMBERS(0, 2);
    graph_array indices = NUMBERS(0, 1);
    graph_csr *csr = NULL;
    ASSERT_OK(context, graph_csr_create(context, 1, 2, &offsets, &indices, &values, &csr));
    assert_csr(context, "float16", csr, offsets, indices, NUMBERS(1, -2.5));
    graph_csr_destroy(csr);
}

BACKEND_TEST(store_input, wrap_borrows_what_fits_and_create_copies) {
    device_buffer memory = device_buffer_new(context, (int64_t)8 * SLOT_BYTES);
    graph_array offsets = lay_out(context, NUMBERS(0, 1, 2), GRAPH_INT64, 1, memory, 0);
    graph_array indices = lay_out(context, NUMBERS(1, 0), GRAPH_INT32, 1, memory, 1);
    graph_array values = lay_out(context, NUMBERS(3, 4), GRAPH_FLOAT32, 1, memory, 2);
    graph_array spaced = lay_out(context, NUMBERS(3, 4), GRAPH_FLOAT32, 2, memory, 3);
    int64_t before = graph_context_memory_used(context);
    graph_csr *borrowed = NULL;
    graph_coo *coo = NULL;
    ASSERT_OK(context, graph_csr_wrap(context, 2, 2, &offsets, &indices, &values, &borrowed));
    ASSERT_OK(context, graph_coo_wrap(context, 2, 2, &indices, &indices, &values, &coo));
    cr_assert_eq(graph_context_memory_used(context), before);
    cr_assert_eq(graph_csr_offsets(borrowed).data, offsets.data);
    cr_assert_eq(graph_csr_indices(borrowed).data, indices.data);
    cr_assert_eq(graph_csr_values(borrowed).data, values.data);
    cr_assert_eq(graph_coo_values(coo).data, values.data);
    graph_csr_destroy(borrowed);
    graph_coo_destroy(coo);

    graph_csr *mixed = NULL;
    ASSERT_OK(context, graph_csr_wrap(context, 2, 2, &offsets, &indices, &spaced, &mixed));
    cr_assert_eq(graph_csr_indices(mixed).data, indices.data);
    assert_numbers(context, "spaced values", graph_csr_values(mixed), NUMBERS(3, 4));
    graph_csr_destroy(mixed);

    graph_csr *copied = NULL;
    ASSERT_OK(context, graph_csr_create(context, 2, 2, &offsets, &indices, &values, &copied));
    ASSERT_OK(context, graph_coo_create(context, 2, 2, &indices, &indices, &values, &coo));
    lay_out(context, NUMBERS(9, 9, 9), GRAPH_INT64, 1, memory, 0);
    lay_out(context, NUMBERS(9, 9), GRAPH_INT32, 1, memory, 1);
    lay_out(context, NUMBERS(9, 9), GRAPH_FLOAT32, 1, memory, 2);
    assert_csr(context, "copied", copied, NUMBERS(0, 1, 2), NUMBERS(1, 0), NUMBERS(3, 4));
    assert_numbers(context, "copied rows", graph_coo_row_indices(coo), NUMBERS(0, 1));
    assert_numbers(context, "copied values", graph_coo_values(coo), NUMBERS(4, 3));
    graph_csr_destroy(copied);
    graph_coo_destroy(coo);
    graph_coo_destroy(memory.owner);
}

BACKEND_TEST(store_input, makes_a_csr_canonical_and_refuses_to_wrap_one_that_is_not) {
    graph_array offsets = NUMBERS(0, 1, 1, 5, 8);
    graph_array indices = NUMBERS(2, 4, 0, 4, 1, 2, 2, 2);
    /* In ascending order the last row sums to 0, and in the order given to 1. */
    graph_array values = NUMBERS(0, 1.5, 7, 2, 0, 0x1p80, -0x1p80, 1);
    graph_csr *csr = NULL;
    ASSERT_OK(context, graph_csr_create(context, 4, 6, &offsets, &indices, &values, &csr));
    assert_csr(context, "with values", csr, NUMBERS(0, 1, 1, 4, 5), NUMBERS(2, 0, 1, 4, 2),
               NUMBERS(0, 7, 0, 3.5, 0));
    cr_assert(graph_csr_rows(csr) == 4 && graph_csr_cols(csr) == 6 && graph_csr_entries(csr) == 5);
    graph_csr_destroy(csr);

    ASSERT_OK(context, graph_csr_create(context, 4, 6, &offsets, &indices, NULL, &csr));
    assert_csr(context, "without values", csr, NUMBERS(0, 1, 1, 4, 5), NUMBERS(2, 0, 1, 4, 2),
               NO_VALUES);
    cr_assert_null(graph_csr_values(csr).data);
    graph_csr_destroy(csr);

    ASSERT_FAILS(context, graph_csr_wrap(context, 4, 6, &offsets, &indices, &values, &csr),
                 GRAPH_ERROR_DATA, "row 2 is unsorted");
    cr_assert_null(csr);
    graph_array repeated = NUMBERS(2, 0, 1, 3, 4, 1, 2, 2);
    ASSERT_FAILS(context, graph_csr_wrap(context, 4, 6, &offsets, &repeated, NULL, &csr),
                 GRAPH_ERROR_DATA, "row 3 is unsorted or has a duplicate");

    /* A float32 sum would lose both ones. */
    offsets = NUMBERS(0, 3);
    indices = NUMBERS(0, 0, 0);
    values = NUMBERS(-0x1p24, -1, -1);
    ASSERT_OK(context, graph_csr_create(context, 1, 1, &offsets, &indices, &values, &csr));
    assert_csr(context, "summed in float64", csr, NUMBERS(0, 1), NUMBERS(0), NUMBERS(-0x1p24 - 2));
    graph_csr_destroy(csr);
}

static void assert_refuses_bad_csrs(graph_context *context) {
    static const struct {
        double offsets[4];
        double indices[3];
        double values[3];
        const char *words;
    } cases[] = {
        {{0, 2, 1, 3}, {0, 1, 2}, {1, 1, 1}, "element 2 of `offsets`"},
        {{0, 0x1p62, -0x1p62, 3}, {0, 1, 2}, {1, 1, 1}, "element 2 of `offsets`"},
        {{0, -0x1p31, 2, 3}, {0, 1, 2}, {1, 1, 1}, "element 1 of `offsets`"},
        {{1, 1, 2, 3}, {0, 1, 2}, {1, 1, 1}, "element 0 of `offsets`"},
        {{0, 1, 2, 2}, {0, 1, 2}, {1, 1, 1}, "element 3 of `offsets`"},
        {{0, 1, 2, 0x1p32 + 3}, {0, 1, 2}, {1, 1, 1}, "element 3 of `offsets`"},
        {{0, 1, 2, 3}, {0, 3, 4}, {1, 1, 1}, "element 1 of `indices` is 3"},
        {{0, 1, 2, 3}, {0, 1, -1}, {1, 1, 1}, "element 2 of `indices` is -1"},
        {{0, 1, 2, 3}, {0, 0x1p32, 2}, {1, 1, 1}, "row 1 of `indices`"},
        {{0, 1, 2, 3}, {0.5, 1, 2}, {1, 1, 1}, "row 0 of `indices`"},
        {{0, 1, 2, 3}, {0, 1, 2}, {1, NAN, NAN}, "element 1 of `values`"},
        {{0, 1, 2, 3}, {0, 1, 2}, {1, 1, -INFINITY}, "element 2 of `values`"},
        {{0, 1, 2, 3}, {0, 1, 2}, {1, 1e39, 1}, "row 1 of `values`"},
        {{0, 2, 2, 3}, {1, 1, 2}, {FLT_MAX, FLT_MAX, 1}, "more than float32"},
    };
    for (int64_t at = 0; at < COUNT(cases); at++) {
        graph_array offsets = HOST_VECTOR(cases[at].offsets, GRAPH_FLOAT64);
        graph_array indices = HOST_VECTOR(cases[at].indices, GRAPH_FLOAT64);
        graph_array values = HOST_VECTOR(cases[at].values, GRAPH_FLOAT64);
        graph_csr *csr = (graph_csr *)&offsets;
        ASSERT_FAILS(context, graph_csr_create(context, 3, 3, &offsets, &indices, &values, &csr),
                     GRAPH_ERROR_DATA, cases[at].words);
        cr_assert_null(csr);
    }
}

/* Two faults far apart, so that different threads or blocks find them. */
static void assert_names_the_first_fault(graph_context *context) {
    edge_list edges = edges_new(3, true);
    for (int entry = 0; entry < 20000; entry++) {
        edges_add(&edges, 0, entry == 7001 || entry == 19999 ? 3 : 1,
                  entry == 9000 || entry == 15000 ? NAN : 1);
    }
    graph_array good = graph_array_vector(edges.from, edges.count, GRAPH_INT32, GRAPH_HOST);
    graph_array bad = graph_array_vector(edges.to, edges.count, GRAPH_INT32, GRAPH_HOST);
    graph_array values = graph_array_vector(edges.weights, edges.count, GRAPH_FLOAT32, GRAPH_HOST);
    graph_coo *coo = NULL;
    ASSERT_FAILS(context, graph_coo_wrap(context, 3, 4, &bad, &good, NULL, &coo), GRAPH_ERROR_DATA,
                 "element 7001 of `row_indices`");
    ASSERT_FAILS(context, graph_coo_create(context, 4, 3, &good, &bad, NULL, &coo),
                 GRAPH_ERROR_DATA, "element 7001 of `col_indices`");
    ASSERT_FAILS(context, graph_coo_wrap(context, 3, 3, &good, &good, &values, &coo),
                 GRAPH_ERROR_DATA, "element 9000 of `values`");
    edges_free(&edges);
}

BACKEND_TEST(store_input, refuses_bad_data_and_says_where) {
    assert_refuses_bad_csrs(context);
    assert_names_the_first_fault(context);

    static const edge huge[] = {{0, 1, FLT_MAX}, {1, 0, FLT_MAX}};
    graph_csr *csr = edges_consume(context, edges_listed(2, true, huge, COUNT(huge)));
    graph_csr *merged = NULL;
    ASSERT_FAILS(context, graph_csr_symmetrize(context, csr, GRAPH_MERGE_SUM, &merged),
                 GRAPH_ERROR_DATA, "more than float32");
    ASSERT_OK(context, graph_csr_symmetrize(context, csr, GRAPH_MERGE_MEAN, &merged));
    assert_numbers(context, "mean", graph_csr_values(merged), NUMBERS(FLT_MAX, FLT_MAX));
    graph_csr_destroy(merged);
    graph_csr_destroy(csr);
}
