/* Products with tall dense rows, which each thread centres a few at a time, just before OpenBLAS
 * reads them. So the centred rows stay in a core's cache, and never go to memory and back. Tasks
 * follow the shape alone, so the bits do not depend on the number of threads. */
#include "cpu/pca/ops.h"
#include "cpu/primitives/blas.h"

#include <omp.h>

enum {
    /* The rows that are centred at a time. With fewer, OpenBLAS spends much of its time on reading
     * the Gram matrix, or on copying the other factor. */
    GRAM_ROWS = 320,
    PRODUCT_ROWS = 192
};

FOLDED_RULE void centre_rows_as(bool from_doubles, bool to_doubles, const centred_rows *rows,
                                int64_t first, int64_t count, void *restrict out) {
    const csr_view dense = rows->dense;
    const double *means = rows->means;
    double scale = rows->scale;
    for (int64_t row = 0; row < count; row++) {
        int64_t start = (first + row) * dense.cols;
#pragma omp simd
        for (int64_t col = 0; col < dense.cols; col++) {
            double given = from_doubles ? dense.doubles[start + col] : dense.values[start + col];
            double value = (given - means[col]) * scale;
            if (to_doubles) {
                ((double *)out)[row * dense.cols + col] = value;
            } else {
                ((float *)out)[row * dense.cols + col] = (float)value;
            }
        }
    }
}

VECTORISED static void centre_rows(const centred_rows *rows, int64_t first, int64_t count,
                                   graph_type type, void *out) {
    if (rows->dense.doubles) {
        type == GRAPH_FLOAT64 ? centre_rows_as(true, true, rows, first, count, out)
                              : centre_rows_as(true, false, rows, first, count, out);
    } else {
        type == GRAPH_FLOAT64 ? centre_rows_as(false, true, rows, first, count, out)
                              : centre_rows_as(false, false, rows, first, count, out);
    }
}

/* Adds the rows from `first` to `end` to one part's Gram matrix. */
static void add_gram_part(const centred_rows *rows, int64_t first, int64_t end, graph_array gram,
                          void *buffer) {
    int64_t steps = divide_up(end - first, GRAM_ROWS);
    for (int64_t step = 0; step < steps; step++) {
        int64_t begin = first + (end - first) * step / steps;
        int64_t count = first + (end - first) * (step + 1) / steps - begin;
        centre_rows(rows, begin, count, gram.type, buffer);
        graph_array centred = graph_array_matrix(buffer, count, gram.cols, gram.type, GRAPH_HOST);
        matrix_product product = {transposed(centred), centred, gram, 1, 1, true};
        cpu_call_blas(&product, &product);
    }
}

graph_status cpu_add_gram_parts(scope *scratch, const centred_rows *rows, graph_array parts) {
    graph_context *context = scratch->context;
    int64_t count = rows->dense.rows;
    int64_t order = rows->dense.cols;
    int64_t tasks = parts.rows / order;
    int threads = cpu_blas_threads(context, tasks, (double)(count * order) * (double)order);
    int64_t each = min64(GRAM_ROWS, divide_up(count, tasks));
    graph_array buffers = graph_array_matrix(NULL, threads, each * order, parts.type, GRAPH_HOST);
    TRY(scope_new(scratch, &buffers.data, threads * buffers.cols, graph_type_size(parts.type)));
    blas_enter();
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (int64_t task = 0; task < tasks; task++) {
        if (!context_cancelled(context)) {
            add_gram_part(rows, count * task / tasks, count * (task + 1) / tasks,
                          submatrix(parts, task * order, order, 0, order),
                          submatrix(buffers, omp_get_thread_num(), 1, 0, buffers.cols).data);
        }
    }
    blas_leave();
    scope_free(scratch, buffers.data);
    return context_poll(context);
}

graph_status cpu_multiply_centred(scope *scratch, const centred_rows *rows, graph_array block,
                                  graph_array out) {
    graph_context *context = scratch->context;
    int64_t cols = rows->dense.cols;
    int64_t each = min64(PRODUCT_ROWS, out.rows);
    int threads = cpu_blas_threads(context, divide_up(out.rows, each),
                                   (double)(out.rows * cols) * (double)out.cols);
    double *buffers = NULL;
    TRY(NEW(scratch, &buffers, threads * each * cols));
    blas_enter();
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (int64_t first = 0; first < out.rows; first += each) {
        if (context_cancelled(context)) {
            continue;
        }
        int64_t count = min64(each, out.rows - first);
        graph_array centred = graph_array_matrix(buffers + omp_get_thread_num() * each * cols,
                                                 count, cols, GRAPH_FLOAT64, GRAPH_HOST);
        centre_rows(rows, first, count, GRAPH_FLOAT64, centred.data);
        matrix_product product = {centred, block, submatrix(out, first, count, 0, out.cols),
                                  1,       0,     false};
        cpu_call_blas(&product, &product);
    }
    blas_leave();
    scope_free(scratch, buffers);
    return context_poll(context);
}
