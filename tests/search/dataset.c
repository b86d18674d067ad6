#include "search/dataset.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *texture_name(texture kind) {
    static const char *const names[] = {"plain",      "few values",  "offset",      "far clusters",
                                        "duplicates", "near copies", "outliers",    "column scales",
                                        "row scales", "huge values", "tiny values", "all equal"};
    return names[kind];
}

const char *form_name(form kind) {
    static const char *const names[] = {"sparse",           "dense",         "dense on the host",
                                        "dense by columns", "non-canonical", "a pattern"};
    return names[kind];
}

static float draw_value(uint64_t *state, texture kind, int64_t row, int64_t col) {
    float plain = (float)(random_below(state, 1 << 25) - (1 << 24)) * 0x1p-24F;
    switch (kind) {
    case FEW_VALUES:
        return (float)(1 + random_below(state, 3));
    case OFFSET:
        return 10000 + plain;
    case FAR_CLUSTERS:
        return 1000 * (float)((row % 5 * (col + 1) + col) % 7 - 3) + plain / 100;
    case OUTLIERS:
        return row == 1 || row == 20 ? plain * 1e9F : plain;
    case COLUMN_SCALES:
        return ldexpf(plain, (int)(col * 13 % 41) - 20);
    case ROW_SCALES:
        return ldexpf(plain, (int)(row * 13 % 81) - 40);
    case HUGE_VALUES:
        return ldexpf(plain, 100);
    case TINY_VALUES:
        return ldexpf(plain, -130);
    default:
        return plain;
    }
}

static void copy_row(dataset *data, int64_t from, int64_t to) {
    memmove(data->cells + to * data->cols, data->cells + from * data->cols,
            (size_t)data->cols * sizeof(float));
}

dataset dataset_generate(int64_t rows, int64_t cols, int percent, texture kind, uint64_t seed) {
    dataset data = {rows, cols, .cells = host_new(rows * cols, sizeof(float))};
    for (int64_t row = 0; row < rows; row++) {
        float *cells = data.cells + row * cols;
        for (int64_t col = 0; col < cols; col++) {
            cells[col] = random_below(&seed, 100) < percent ? draw_value(&seed, kind, row, col) : 0;
        }
        if (kind == DUPLICATES && row >= 3 && random_below(&seed, 2) == 0) {
            copy_row(&data, random_below(&seed, 3), row);
        }
        if (kind == NEAR_COPIES || kind == ALL_EQUAL) {
            copy_row(&data, 0, row);
        }
        if (kind == NEAR_COPIES && row > 0) {
            cells[random_below(&seed, cols)] *= 1 + (float)random_below(&seed, 200) * 0x1p-23F;
        }
    }
    return data;
}

const char *fine_texture_name(fine_texture kind) {
    static const char *const names[] = {"full mantissas", "map points",     "Unix times",
                                        "last bits",      "distant clouds", "vanishing values"};
    return names[kind];
}

static double draw_fine_value(uint64_t *state, fine_texture kind, int64_t row, int64_t col) {
    double share = ldexp((double)random_below(state, 1 << 26), -26) +
                   ldexp((double)random_below(state, 1 << 26) + 1, -53);
    switch (kind) {
    case MAP_POINTS:
        return (col % 2 == 0 ? 500000 : 5400000) + 20 * share;
    case UNIX_TIMES:
        return 1700000000 + 10 * floor(12 * share);
    case LAST_BITS:
        return 1000000.1 + ldexp(floor(50 * share), -33);
    case DISTANT_CLOUDS:
        return 1e9 * (double)((row + col) % 3) + share;
    case VANISHING:
        return col == 0 ? share : ldexp(share, -(int)random_below(state, 300));
    default:
        return col == 0 || random_below(state, 3) > 0 ? share : 0;
    }
}

dataset dataset_generate_fine(int64_t rows, int64_t cols, fine_texture kind, uint64_t seed) {
    dataset data = {rows, cols, .doubles = host_new(rows * cols, sizeof(double))};
    for (int64_t cell = 0; cell < rows * cols; cell++) {
        data.doubles[cell] = draw_fine_value(&seed, kind, cell / cols, cell % cols);
    }
    return data;
}

dataset dataset_of(int64_t rows, int64_t cols, const float *cells) {
    dataset data = {rows, cols, .cells = host_new(rows * cols, sizeof(float))};
    memcpy(data.cells, cells, (size_t)(rows * cols) * sizeof(float));
    return data;
}

void dataset_add_odd_rows(dataset *data) {
    int64_t cols = data->cols;
    cr_assert_geq(data->rows, 12);
    for (int64_t col = 0; col < cols; col++) {
        data->cells[2 * cols + col] = 0;
        data->cells[9 * cols + col] = 0;
        data->cells[3 * cols + col] = 0.1F * (float)(col % 7 + 1);
        data->cells[4 * cols + col] = 0.3F;
        data->cells[6 * cols + col] = 4 * data->cells[5 * cols + col];
    }
    copy_row(data, 7, 11);
}

void dataset_fit_metric(dataset *data, graph_metric metric) {
    for (int64_t row = 0; metric >= GRAPH_METRIC_HELLINGER && row < data->rows; row++) {
        float *cells = data->cells + row * data->cols;
        bool empty = true;
        for (int64_t col = 0; col < data->cols; col++) {
            cells[col] = fabsf(cells[col]);
            empty &= cells[col] == 0;
        }
        cells[0] = empty ? 1 : cells[0];
    }
}

static graph_csr *new_store(graph_context *context, const dataset *data, form kind) {
    int64_t *offsets = host_new(data->rows + 1, sizeof *offsets);
    int32_t *indices = host_new(data->rows * data->cols, sizeof *indices);
    float *values = host_new(data->rows * data->cols, sizeof *values);
    int64_t entries = 0;
    for (int64_t row = 0; row < data->rows; row++) {
        for (int64_t at = 0; at < data->cols; at++) {
            int64_t col = kind == SPARSE_NONCANONICAL ? data->cols - 1 - at : at;
            values[entries] = data->cells[row * data->cols + col];
            indices[entries] = (int32_t)col;
            entries +=
                values[entries] != 0 || (kind == SPARSE_NONCANONICAL && (row + col) % 3 == 0);
        }
        offsets[row + 1] = entries;
    }
    graph_array arrays[] = {graph_array_vector(offsets, data->rows + 1, GRAPH_INT64, GRAPH_HOST),
                            graph_array_vector(indices, entries, GRAPH_INT32, GRAPH_HOST),
                            graph_array_vector(values, entries, GRAPH_FLOAT32, GRAPH_HOST)};
    graph_csr *store = NULL;
    ASSERT_OK(context, graph_csr_create(context, data->rows, data->cols, &arrays[0], &arrays[1],
                                        kind == SPARSE_PATTERN ? NULL : &arrays[2], &store));
    free(offsets);
    free(indices);
    free(values);
    return store;
}

static graph_array new_array(graph_context *context, const dataset *data, form kind,
                             held_rows *held) {
    graph_type type = data->doubles ? GRAPH_FLOAT64 : GRAPH_FLOAT32;
    size_t size = graph_type_size(type);
    graph_array array = graph_array_matrix(NULL, data->rows, data->cols, type, GRAPH_HOST);
    if (kind == DENSE) {
        device_buffer buffer = device_buffer_new(context, data->rows * data->cols * (int64_t)size);
        held->buffer = buffer.owner;
        array.data = buffer.data;
        array.device = buffer.device;
    } else if (kind == DENSE_ON_HOST) {
        array.data = held->host = host_new(data->rows * data->cols, size);
    } else {
        array.type = GRAPH_FLOAT64;
        array.row_stride = 1;
        array.col_stride = data->rows + 3;
        array.data = held->host = host_new(array.col_stride * data->cols, sizeof(double));
    }
    const void *values = data->doubles ? (void *)data->doubles : (void *)data->cells;
    graph_array cells = graph_array_matrix(values, data->rows, data->cols, type, GRAPH_HOST);
    ASSERT_OK(context, graph_array_copy(context, &cells, &array));
    return array;
}

held_rows rows_hold(graph_context *context, const dataset *data, form kind) {
    held_rows held = {0};
    if (data && (kind == SPARSE || kind >= SPARSE_NONCANONICAL)) {
        held.store = new_store(context, data, kind);
        ASSERT_OK(context, graph_matrix_wrap_csr(context, held.store, &held.matrix));
    } else if (data) {
        graph_array array = new_array(context, data, kind, &held);
        ASSERT_OK(context, graph_matrix_wrap_array(context, &array, &held.matrix));
    }
    return held;
}

void rows_release(held_rows *held) {
    graph_matrix_destroy(held->matrix);
    graph_csr_destroy(held->store);
    graph_coo_destroy(held->buffer);
    free(held->host);
}
