#include "preprocess/counts.h"

graph_array grouped_counts(int64_t rows, int64_t cols) {
    double *cells = host_new(rows * cols, sizeof *cells);
    uint32_t state = 1;
    for (int64_t row = 0; row < rows; row++) {
        for (int64_t col = 0; col + 1 < cols; col++) {
            state = state * 1664525U + 1013904223U;
            int64_t count = state >> 31 ? 1 + (state >> 8) % (2 + col % 11) : 0;
            bool marks = col < (int64_t)4 * GROUPS && col % GROUPS == row % GROUPS;
            cells[row * cols + col] = (double)(marks ? count + 20 : count);
        }
    }
    return graph_array_matrix(cells, rows, cols, GRAPH_FLOAT64, GRAPH_HOST);
}
