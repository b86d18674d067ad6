/* graph_array_copy, between types, layouts, and the host and the device. */
#include "support/arrays.h"

#include <math.h>
#include <string.h>

enum {
    ROWS = 3,
    COLS = 2,
    ROOM = 256
};

/* Row after row, column after column with gaps, or backwards. */
static graph_array matrix_in(char *memory, int32_t device, graph_type type, int layout) {
    graph_array matrix = graph_array_matrix(memory + ROOM / 2, ROWS, COLS, type, device);
    static const int64_t strides[][2] = {{COLS, 1}, {1, ROWS + 2}, {-COLS, -1}};
    matrix.row_stride = strides[layout][0];
    matrix.col_stride = strides[layout][1];
    return matrix;
}

/* Host, device, device, host: each kind of copy is made once. */
static void assert_round_trip(graph_context *context, device_buffer device, graph_type first,
                              graph_type second, int layout) {
    const double numbers[ROWS * COLS] = {0, 1, 127, 64, first, second + layout};
    double back[ROWS * COLS] = {0};
    double host[2][ROOM / sizeof(double)];
    const graph_array stops[] = {
        graph_array_matrix(numbers, ROWS, COLS, GRAPH_FLOAT64, GRAPH_HOST),
        matrix_in((char *)host[0], GRAPH_HOST, first, layout),
        matrix_in(device.data, device.device, second, layout / 2),
        matrix_in((char *)device.data + ROOM, device.device, first, (layout + 2) % 3),
        matrix_in((char *)host[1], GRAPH_HOST, second, (layout + 1) % 3),
        graph_array_matrix(back, ROWS, COLS, GRAPH_FLOAT64, GRAPH_HOST),
    };
    for (int64_t at = 1; at < COUNT(stops); at++) {
        ASSERT_OK(context, graph_array_copy(context, &stops[at - 1], &stops[at]));
    }
    for (int64_t at = 0; at < COUNT(numbers); at++) {
        cr_assert(back[at] == numbers[at], "types %d and %d, layout %d: element %lld is %g", first,
                  second, layout, (long long)at, back[at]);
    }
}

static void assert_writes_only_its_elements(graph_context *context, device_buffer device) {
    static const int16_t given[] = {1, 2, 3, 4, 5, 6};
    graph_array from = graph_array_matrix(given, 2, 3, GRAPH_INT16, GRAPH_HOST);
    graph_array whole = graph_array_vector(device.data, 9, GRAPH_INT32, device.device);
    graph_array guards = NUMBERS(-1, -1, -1, -1, -1, -1, -1, -1, -1);
    graph_array by_column = {device.data, 2, 3, 1, 3, GRAPH_INT32, device.device};
    ASSERT_OK(context, graph_array_copy(context, &guards, &whole));
    ASSERT_OK(context, graph_array_copy(context, &from, &by_column));
    assert_numbers(context, "by column", whole, NUMBERS(1, 4, -1, 2, 5, -1, 3, 6, -1));
}

static void assert_reads_float16(graph_context *context, device_buffer device) {
    static const uint16_t halves[] = {0x0001, 0x3555, 0x7bff, 0xfc00, 0xc000};
    graph_array numbers = NUMBERS(0x1p-24, 0x1.554p-2, 65504, -INFINITY, -2);
    graph_array bits = HOST_VECTOR(halves, GRAPH_UINT16);
    graph_array there = graph_array_vector(device.data, bits.rows, GRAPH_UINT16, device.device);
    ASSERT_OK(context, graph_array_copy(context, &bits, &there));
    there.type = GRAPH_FLOAT16;
    assert_numbers(context, "float16 on the device", there, numbers);

    graph_array alternate = {(void *)halves, 3, 1, 2, 1, GRAPH_FLOAT16, GRAPH_HOST};
    there = graph_array_vector(device.data, 3, GRAPH_FLOAT64, device.device);
    ASSERT_OK(context, graph_array_copy(context, &alternate, &there));
    assert_numbers(context, "strided float16", there, NUMBERS(0x1p-24, 65504, -2));
}

BACKEND_TEST(array_copy, keeps_numbers_through_every_type_and_layout) {
    device_buffer device = device_buffer_new(context, (int64_t)2 * ROOM);
    for (graph_type first = GRAPH_INT8; first <= GRAPH_FLOAT64; first++) {
        for (graph_type second = GRAPH_INT8; second <= GRAPH_FLOAT64; second++) {
            if (first != GRAPH_FLOAT16 && second != GRAPH_FLOAT16) {
                assert_round_trip(context, device, first, second, (int)(first + second) % 3);
            }
        }
    }
    assert_writes_only_its_elements(context, device);
    assert_reads_float16(context, device);
    graph_coo_destroy(device.owner);
}

static void assert_keeps_all_64_bits(graph_context *context, device_buffer device) {
    static const int64_t given[] = {INT64_MAX, ((int64_t)1 << 53) + 1};
    uint64_t back[2] = {0};
    graph_array from = HOST_VECTOR(given, GRAPH_INT64);
    graph_array there = graph_array_vector(device.data, 2, GRAPH_UINT64, device.device);
    graph_array to = HOST_VECTOR(back, GRAPH_UINT64);
    ASSERT_OK(context, graph_array_copy(context, &from, &there));
    ASSERT_OK(context, graph_array_copy(context, &there, &to));
    cr_assert_eq(memcmp(given, back, sizeof back), 0);
}

BACKEND_TEST(array_copy, takes_a_types_whole_range_and_names_the_first_misfit) {
    static const struct {
        graph_type type;
        double ends[2];
        double misfits[2];
    } cases[] = {
        {GRAPH_INT8, {-128, 127}, {-129, 128}},
        {GRAPH_UINT8, {0, 255}, {-1, 256}},
        {GRAPH_INT16, {-32768, 32767}, {-32769, 32768}},
        {GRAPH_UINT16, {0, 65535}, {0.5, 65536}},
        {GRAPH_INT32, {-0x1p31, 0x1p31 - 1}, {NAN, 0x1p31}},
        {GRAPH_UINT32, {0, 0x1p32 - 1}, {-INFINITY, 0x1p32}},
        {GRAPH_INT64, {-0x1p63, 0x1p63 - 1024}, {-0x1p63 - 2048, 0x1p63}},
        {GRAPH_UINT64, {0, 0x1p64 - 2048}, {-1, 0x1p64}},
        {GRAPH_FLOAT32, {-INFINITY, 0x1.fffffep127}, {-1e39, 0x1p128}},
    };
    device_buffer device = device_buffer_new(context, ROOM);
    for (int64_t at = 0; at < COUNT(cases); at++) {
        graph_array ends = HOST_VECTOR(cases[at].ends, GRAPH_FLOAT64);
        graph_array there = graph_array_vector(device.data, 2, cases[at].type, device.device);
        ASSERT_OK(context, graph_array_copy(context, &ends, &there));
        assert_numbers(context, "the ends of a range", there, ends);
        there.rows = 4;
        for (int side = 0; side < 2; side++) {
            graph_array from = NUMBERS(0, 1, cases[at].misfits[side], cases[at].misfits[side]);
            ASSERT_FAILS(context, graph_array_copy(context, &from, &there), GRAPH_ERROR_DATA,
                         "row 2 of");
        }
    }
    assert_keeps_all_64_bits(context, device);
    graph_coo_destroy(device.owner);
}
