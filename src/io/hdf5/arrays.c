/* Loads the arrays that .h5ad and 10x files lay out alike. */
#include "io/hdf5/file.h"
#include "io/read/indices.h"
#include "io/table/element.h"

graph_status hdf5_load_texts(hdf5_file *file, const hdf5_node *group, const char *name,
                             int64_t count, id_list *texts) {
    hdf5_node *node = NULL;
    TRY(hdf5_require(file, group, name, &node));
    if (node->form.kind != NODE_TEXTS || (count >= 0 && node->form.count != count)) {
        return NODE_FAIL(file, node, "is not a list of %lld names; write the file again",
                         (long long)(count >= 0 ? count : node->form.count));
    }
    TRY(hdf5_load(file, node));
    *texts = node->texts;
    return GRAPH_OK;
}

static bool holds_integers(const hdf5_node *node) {
    return node->form.kind == NODE_NUMBERS && !type_is_real(node->form.type);
}

graph_status hdf5_load_shape(hdf5_file *file, hdf5_node *shape) {
    graph_table *table = file->job->table;
    table->rows = table->cols = -1;
    if (holds_integers(shape) && shape->form.count == 2) {
        TRY(hdf5_load(file, shape));
        graph_array sizes = node_numbers(shape);
        table->rows = element_count(&sizes, 0);
        table->cols = element_count(&sizes, 1);
    }
    if (table->rows < 0 || table->cols < 0) {
        return NODE_FAIL(file, shape, "%s", "is not two sizes; write the file again");
    }
    return reading_check_shape(file->job, 0, table->rows, table->cols);
}

/* The caller may free the vector, so the node forgets it. */
static graph_status take_vector(hdf5_file *file, hdf5_node *node, graph_array *vector) {
    TRY(hdf5_load(file, node));
    *vector = node_numbers(node);
    node->is_loaded = false;
    return GRAPH_OK;
}

static graph_status find_integers(const hdf5_file *file, const hdf5_node *group, const char *name,
                                  int64_t count, hdf5_node **node) {
    TRY(hdf5_require(file, group, name, node));
    return holds_integers(*node) && (*node)->form.count == count
               ? GRAPH_OK
               : NODE_FAIL(file, *node, "is not %lld integers; write the file again",
                           (long long)count);
}

graph_status hdf5_load_sparse(hdf5_file *file, const hdf5_node *group, bool by_rows) {
    reading *job = file->job;
    graph_table *table = job->table;
    hdf5_node *data = NULL;
    hdf5_node *indices = NULL;
    hdf5_node *offsets = NULL;
    TRY(hdf5_require(file, group, "data", &data));
    if (data->form.kind != NODE_NUMBERS && data->form.kind != NODE_BOOLEANS) {
        return NODE_FAIL(file, data, "%s", "does not hold real numbers; convert it");
    }
    table->entries = data->form.count;
    TRY(find_integers(file, group, "indices", table->entries, &indices));
    TRY(find_integers(file, group, "indptr", (by_rows ? table->rows : table->cols) + 1, &offsets));
    graph_array vector;
    TRY(take_vector(file, indices, &vector));
    TRY(indices_load(job, &vector, 0, by_rows ? table->cols : table->rows,
                     by_rows ? &table->col_indices : &table->row_indices));
    TRY(take_vector(file, offsets, &vector));
    TRY(indices_from_offsets(job, &vector, by_rows ? &table->row_indices : &table->col_indices));
    TRY(take_vector(file, data, &table->values));
    scope_move(job->scratch, job->keep, table->values.data);
    return GRAPH_OK;
}
