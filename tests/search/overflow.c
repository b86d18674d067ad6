/* Searches among over 2^32 values. The last columns of a row spell its number in binary, so its
 * nearest other row is the one without its highest bit. */
#include "search/question.h"
#include "support/full_size.h"

enum {
    COLS = 1024,
    BITS = 23,
    QUERIES = 5
};

static void spell(int64_t number, int8_t *row) {
    memset(row, 1, COLS);
    for (int bit = 0; bit < BITS; bit++) {
        row[COLS - 1 - bit] = (int8_t)(1 + (number >> bit & 1));
    }
}

static void find_last_rows(graph_context *context, const graph_matrix *matrix) {
    int64_t rows = graph_matrix_rows(matrix);
    const int64_t numbers[QUERIES] = {1, rows / 2 + 7, rows - 5, rows - 2, rows - 1};
    int8_t cells[QUERIES][COLS];
    for (int query = 0; query < QUERIES; query++) {
        spell(numbers[query], cells[query]);
    }
    graph_array array = graph_array_matrix(cells, QUERIES, COLS, GRAPH_INT8, GRAPH_HOST);
    graph_matrix *queries = NULL;
    ASSERT_OK(context, graph_matrix_wrap_array(context, &array, &queries));
    graph_lists *lists = NULL;
    ASSERT_OK(context, graph_knn(context, matrix, queries, 2, NULL, &lists));
    answer found = answer_of_lists(context, lists);
    for (int64_t query = 0; query < QUERIES; query++) {
        int64_t number = numbers[query];
        int64_t highest = INT64_C(1) << (63 - __builtin_clzll((uint64_t)number));
        const int32_t *near = found.indices + 2 * query;
        cr_expect(near[0] == number && near[1] == number - highest, "row %lld finds %d and %d",
                  (long long)number, near[0], near[1]);
        cr_expect(found.values[2 * query] == 0 && found.values[2 * query + 1] == 1);
    }
    answer_free(&found);
    graph_lists_destroy(lists);
    graph_matrix_destroy(queries);
}

static graph_csr *store_of(graph_context *context, const int8_t *cells, int64_t rows) {
    int64_t *offsets = host_new(rows + 1, sizeof *offsets);
    int16_t *indices = host_new(rows * COLS, sizeof *indices);
    for (int64_t row = 0; row < rows; row++) {
        offsets[row + 1] = (row + 1) * COLS;
        for (int col = 0; col < COLS; col++) {
            indices[row * COLS + col] = (int16_t)col;
        }
    }
    const graph_array parts[] = {graph_array_vector(offsets, rows + 1, GRAPH_INT64, GRAPH_HOST),
                                 graph_array_vector(indices, rows * COLS, GRAPH_INT16, GRAPH_HOST),
                                 graph_array_vector(cells, rows * COLS, GRAPH_INT8, GRAPH_HOST)};
    graph_csr *csr = NULL;
    ASSERT_OK(context,
              graph_csr_create(context, rows, COLS, &parts[0], &parts[1], &parts[2], &csr));
    free(offsets);
    free(indices);
    return csr;
}

static void search_both_forms(graph_context *context, int64_t rows) {
    int8_t *cells = host_new(rows * COLS, sizeof *cells);
    for (int64_t row = 0; row < rows; row++) {
        spell(row, cells + row * COLS);
    }
    graph_array dense = graph_array_matrix(cells, rows, COLS, GRAPH_INT8, GRAPH_HOST);
    graph_matrix *matrix = NULL;
    ASSERT_OK(context, graph_matrix_wrap_array(context, &dense, &matrix));
    find_last_rows(context, matrix);
    graph_matrix_destroy(matrix);

    graph_csr *csr = store_of(context, cells, rows);
    ASSERT_OK(context, graph_matrix_wrap_csr(context, csr, &matrix));
    find_last_rows(context, matrix);
    graph_matrix_destroy(matrix);
    graph_csr_destroy(csr);
    free(cells);
}

/* The last three rows lie past value 2^32. Needs 13 GB on the host, and over 40 on the GPU. */
static void search_past_32_bits(graph_context *context) {
    search_both_forms(context, (INT64_C(1) << 32) / COLS + 3);
}

FULL_SIZE_TEST(cuda, large_overflow, searches_over_2_to_the_32_values, search_past_32_bits)

/* The same steps where there is no GPU, so that they cannot rot. */
Test(overflow_cpu, a_few_rows_have_the_neighbours_known_by_construction) {
    graph_context *context = open_context("cpu");
    search_both_forms(context, 2048 + 3);
    close_context(context);
}
