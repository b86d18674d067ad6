/* Assembles a canonical CSR, whose rows are sorted and have no duplicates, from entries in any
 * order. Converting a COO, transposing and symmetrising are all this one operation: a radix sort by
 * row and column, in linear time, and a merge of equal positions. Duplicates are summed in float64
 * in ascending order, so the order of the input never changes the result. */
#include "graph/runtime/array_transfer.h"
#include "graph/sparse/ops.h"
#include "graph/sparse/sparse_store.h"

graph_status csr_check_sums(scope *scratch, const csr_view *matrix) {
    int64_t overflow = NOWHERE;
    TRY(scratch->context->backend->sparse->find_bad_value(scratch, matrix->values, matrix->entries,
                                                          &overflow));
    if (overflow != NOWHERE) {
        return FAIL(scratch->context, GRAPH_ERROR_DATA,
                    "merged entries sum to more than float32 holds; scale the values down");
    }
    return GRAPH_OK;
}

static graph_status assemble(scope *scratch, scope *keep, const coo_view *entries, assembly how,
                             csr_view *out) {
    TRY(scratch->context->backend->sparse->assemble(scratch, keep, entries, how, out));
    /* Only sums can overflow, so only they are checked. */
    bool has_sums = how.mirror ? how.merge == GRAPH_MERGE_SUM : out->entries < entries->entries;
    return out->values && has_sums ? csr_check_sums(scratch, out) : GRAPH_OK;
}

graph_status csr_assemble(scope *keep, const coo_view *entries, assembly how, csr_view *out) {
    scope scratch = scope_open(keep->context);
    return scope_finish(&scratch, assemble(&scratch, keep, entries, how, out));
}

graph_status csr_as_coo(scope *keep, const csr_view *matrix, coo_view *out) {
    *out = (coo_view){.rows = matrix->rows,
                      .cols = matrix->cols,
                      .entries = matrix->entries,
                      .col_indices = matrix->indices,
                      .values = matrix->values};
    TRY(NEW(keep, &out->row_indices, matrix->entries));
    return keep->context->backend->sparse->expand_rows(keep->context, matrix, out->row_indices);
}

graph_status csr_reassemble(scope *keep, const csr_view *matrix, assembly how, csr_view *out) {
    coo_view entries;
    TRY(csr_as_coo(keep, matrix, &entries));
    TRY(csr_assemble(keep, &entries, how, out));
    scope_free(keep, entries.row_indices);
    return GRAPH_OK;
}

/* Points `*pointer` at a copy of the elements at `data`, unless that is NULL. */
static graph_status duplicate(scope *keep, const void *data, int64_t count, graph_type type,
                              void *pointer) {
    graph_array view = graph_array_vector(data, count, type, keep->context->device);
    return data ? array_import(keep, &view, type, false, "store", pointer) : GRAPH_OK;
}

graph_status csr_copy_entries(scope *keep, csr_view *matrix) {
    TRY(duplicate(keep, matrix->indices, matrix->entries, GRAPH_INT32, &matrix->indices));
    return duplicate(keep, matrix->values, matrix->entries, GRAPH_FLOAT32, &matrix->values);
}

graph_status csr_copy(scope *keep, csr_view *matrix) {
    TRY(duplicate(keep, matrix->offsets, matrix->rows + 1, GRAPH_INT64, &matrix->offsets));
    return csr_copy_entries(keep, matrix);
}

static graph_status transpose_view(scope *scratch, scope *keep, const csr_view *matrix,
                                   csr_view *out) {
    const sparse_ops *store = scratch->context->backend->sparse;
    *out = (csr_view){0};
    if (store->transpose) {
        TRY(store->transpose(scratch, keep, matrix, out));
    }
    if (out->offsets) {
        return GRAPH_OK;
    }
    coo_view entries;
    TRY(csr_as_coo(scratch, matrix, &entries));
    coo_view swapped = {entries.cols,        entries.rows,        entries.entries,
                        entries.col_indices, entries.row_indices, entries.values};
    return csr_assemble(keep, &swapped, (assembly){0}, out);
}

graph_status csr_transpose(scope *keep, const csr_view *matrix, csr_view *out) {
    scope scratch = scope_open(keep->context);
    return scope_finish(&scratch, transpose_view(&scratch, keep, matrix, out));
}
