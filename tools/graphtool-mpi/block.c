#include "graphtool-mpi/block.h"

#include <stdlib.h>

static graph_type type_of(const block *rows, int array) {
    static const graph_type SPARSE_TYPES[BLOCK_ARRAYS] = {GRAPH_INT64, GRAPH_INT32, GRAPH_FLOAT32};
    return rows->shape.dense ? (graph_type)rows->shape.dense_type : SPARSE_TYPES[array];
}

static bool has_array(const block *rows, int array) {
    return array == BLOCK_VALUES ? rows->shape.has_values : !rows->shape.dense;
}

static graph_array view_of(const block *rows, int array) {
    const block_shape *shape = &rows->shape;
    if (!has_array(rows, array)) {
        return (graph_array){0};
    }
    if (shape->dense) {
        return graph_array_matrix(rows->arrays[array], shape->rows, shape->cols,
                                  type_of(rows, array), GRAPH_HOST);
    }
    int64_t count = array == BLOCK_OFFSETS ? shape->rows + 1 : shape->entries;
    return graph_array_vector(rows->arrays[array], count, type_of(rows, array), GRAPH_HOST);
}

int64_t block_bytes(const block *rows, int array) {
    graph_array view = view_of(rows, array);
    return view.rows * view.cols * (int64_t)graph_type_size(type_of(rows, array));
}

static graph_status new_array(job *run, block *rows, int array) {
    rows->owns[array] = true;
    return job_new(run, &rows->arrays[array], block_bytes(rows, array), 1);
}

graph_status block_allocate(job *run, block *rows) {
    for (int array = 0; array < BLOCK_ARRAYS; array++) {
        TRY(has_array(rows, array) ? new_array(run, rows, array) : GRAPH_OK);
    }
    return GRAPH_OK;
}

static graph_status take_array(job *run, const graph_array *from, block *rows, int array) {
    graph_array to = view_of(rows, array);
    if (from->device == GRAPH_HOST && from->type == to.type && from->col_stride == 1 &&
        from->row_stride == to.row_stride) {
        rows->arrays[array] = from->data;
        return GRAPH_OK;
    }
    TRY(new_array(run, rows, array));
    to.data = rows->arrays[array];
    return graph_array_copy(run->context, from, &to);
}

graph_status block_of_piece(job *run, graph_piece chunk, int64_t cols, int64_t first_row,
                            block *out) {
    bool dense = chunk.offsets.rows == 0;
    int64_t rows = dense ? chunk.values.rows : chunk.offsets.rows - 1;
    /* graph_array_copy cannot write float16, and an empty array may have no type. */
    bool keeps_type = chunk.values.data && chunk.values.type != GRAPH_FLOAT16;
    *out = (block){.shape = {first_row, rows, cols, dense ? rows * cols : chunk.indices.rows, dense,
                             dense || chunk.values.data,
                             keeps_type ? chunk.values.type : GRAPH_FLOAT32}};
    const graph_array *arrays[BLOCK_ARRAYS] = {&chunk.offsets, &chunk.indices, &chunk.values};
    for (int array = 0; array < BLOCK_ARRAYS; array++) {
        TRY(has_array(out, array) ? take_array(run, arrays[array], out, array) : GRAPH_OK);
    }
    return GRAPH_OK;
}

graph_status block_of_matrix(job *run, const graph_matrix *matrix, int64_t first_row, block *out) {
    const graph_csr *csr = graph_matrix_csr(matrix);
    graph_piece chunk = {graph_csr_offsets(csr), graph_csr_indices(csr),
                         csr ? graph_csr_values(csr) : graph_matrix_array(matrix)};
    return block_of_piece(run, chunk, graph_matrix_cols(matrix), first_row, out);
}

graph_status block_cut(job *run, const block *rows, int64_t first, int64_t count, block *out) {
    const block_shape *all = &rows->shape;
    const int64_t *offsets = rows->arrays[BLOCK_OFFSETS];
    int64_t begin = all->dense ? first * all->cols : offsets[first];
    int64_t end = all->dense ? (first + count) * all->cols : offsets[first + count];
    *out = (block){.shape = {all->first_row + first, count, all->cols, end - begin, all->dense,
                             all->has_values, all->dense_type}};
    if (all->has_values) {
        int64_t size = (int64_t)graph_type_size(type_of(rows, BLOCK_VALUES));
        out->arrays[BLOCK_VALUES] = (char *)rows->arrays[BLOCK_VALUES] + begin * size;
    }
    if (all->dense) {
        return GRAPH_OK;
    }
    out->arrays[BLOCK_INDICES] = (int32_t *)rows->arrays[BLOCK_INDICES] + begin;
    TRY(new_array(run, out, BLOCK_OFFSETS));
    for (int64_t row = 0; row <= count; row++) {
        ((int64_t *)out->arrays[BLOCK_OFFSETS])[row] = offsets[first + row] - begin;
    }
    return GRAPH_OK;
}

graph_piece block_as_piece(const block *rows) {
    return (graph_piece){view_of(rows, BLOCK_OFFSETS), view_of(rows, BLOCK_INDICES),
                         view_of(rows, BLOCK_VALUES)};
}

graph_status block_wrap(job *run, const block *rows, block_matrix *out) {
    graph_piece chunk = block_as_piece(rows);
    if (rows->shape.dense) {
        return graph_matrix_wrap_array(run->context, &chunk.values, &out->matrix);
    }
    TRY(graph_csr_wrap(run->context, rows->shape.rows, rows->shape.cols, &chunk.offsets,
                       &chunk.indices, &chunk.values, &out->csr));
    return graph_matrix_wrap_csr(run->context, out->csr, &out->matrix);
}

void block_unwrap(block_matrix *wrapped) {
    graph_matrix_destroy(wrapped->matrix);
    graph_csr_destroy(wrapped->csr);
    *wrapped = (block_matrix){0};
}

void block_free(block *rows) {
    for (int array = 0; array < BLOCK_ARRAYS; array++) {
        free(rows->owns[array] ? rows->arrays[array] : NULL);
    }
    *rows = (block){0};
}
