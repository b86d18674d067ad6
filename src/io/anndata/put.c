/* Makes the elements of a new .h5ad. */
#include "graph/runtime/array_transfer.h"
#include "io/anndata/document.h"
#include "io/table/table_entries.h"

graph_status put_dict_unless_there(scope *owner, hdf5_node *group, const char *name,
                                   hdf5_node **dict) {
    *dict = node_child(group, name);
    /* A link stays, so that saving refuses it rather than dropping what it stands for. */
    return *dict && ((*dict)->form.kind == NODE_GROUP || (*dict)->form.fault[0])
               ? GRAPH_OK
               : element_put(owner, group, name, ENCODING_DICT, dict);
}

graph_status put_text(scope *owner, hdf5_node *group, const char *name, const char *text) {
    hdf5_node *node = NULL;
    TRY(nodes_put_text(owner, &group->children, name, text, &node));
    return element_set_encoding(owner, node, ENCODING_STRING);
}

graph_status put_integer(scope *owner, hdf5_node *group, const char *name, int64_t value) {
    hdf5_node *node = NULL;
    TRY(nodes_put_number(owner, &group->children, name, GRAPH_INT64, &value, &node));
    return element_set_encoding(owner, node, ENCODING_SCALAR);
}

graph_status put_real(scope *owner, hdf5_node *group, const char *name, double value) {
    hdf5_node *node = NULL;
    TRY(nodes_put_number(owner, &group->children, name, GRAPH_FLOAT64, &value, &node));
    return element_set_encoding(owner, node, ENCODING_SCALAR);
}

graph_status put_boolean(scope *owner, hdf5_node *group, const char *name, bool value) {
    hdf5_node *node = NULL;
    TRY(nodes_put_boolean(owner, &group->children, name, value, &node));
    return element_set_encoding(owner, node, ENCODING_SCALAR);
}

/* The numbers are borrowed if `borrow` is set and they are packed, of `type` and on the host. */
static graph_status put_numbers(scope *owner, hdf5_node *group, const char *name, graph_array array,
                                graph_type type, bool borrow, int32_t rank) {
    graph_array packed = graph_array_matrix(array.data, array.rows, array.cols, type, GRAPH_HOST);
    if (!borrow || array.type != (int32_t)type || is_on_device(&array) ||
        !array_is_packed(&array)) {
        TRY(array_export(owner, &array, type, name, &packed.data));
    }
    hdf5_node *node = NULL;
    TRY(element_put(owner, group, name, ENCODING_ARRAY, &node));
    node_set_numbers(node, packed, rank);
    return GRAPH_OK;
}

static graph_type stored_type(graph_array array) {
    return array.type == GRAPH_FLOAT16 ? GRAPH_FLOAT32 : (graph_type)array.type;
}

graph_status put_array(scope *owner, hdf5_node *group, const char *name, graph_array array,
                       int32_t rank) {
    return put_numbers(owner, group, name, array, stored_type(array), false, rank);
}

graph_status put_texts(scope *owner, hdf5_node *group, const char *name, id_list texts) {
    for (int64_t at = 0; texts.offsets && at < texts.count; at++) {
        span text = id_text(&texts, at, NULL);
        if (!span_is_utf8(text)) {
            return FAIL(owner->context, GRAPH_ERROR_DATA,
                        "the name '%s' is not UTF-8, as an .h5ad needs; convert the input",
                        span_excerpt(text).text);
        }
    }
    hdf5_node *node = NULL;
    TRY(element_put(owner, group, name, ENCODING_STRINGS, &node));
    node_set_texts(node, texts);
    return GRAPH_OK;
}

graph_status put_categorical(scope *owner, hdf5_node *group, const char *name, graph_array codes,
                             id_list categories) {
    hdf5_node *node = NULL;
    TRY(element_put(owner, group, name, ENCODING_CATEGORICAL, &node));
    TRY(nodes_put_boolean(owner, &node->attributes, "ordered", false, NULL));
    TRY(put_array(owner, node, "codes", codes, 1));
    return put_texts(owner, node, "categories", categories);
}

/* `parts` are the offsets, the indices and the values. */
static graph_status put_csr_parts(scope *owner, hdf5_node *group, const char *name, int64_t cols,
                                  const graph_array parts[3], bool borrow) {
    hdf5_node *node = NULL;
    hdf5_node *shape = NULL;
    int64_t *sizes = NULL;
    TRY(element_put(owner, group, name, ENCODING_CSR, &node));
    TRY(NEW_HOST(owner, &sizes, 2));
    sizes[0] = parts[0].rows - 1;
    sizes[1] = cols;
    TRY(nodes_put(owner, &node->attributes, "shape", &shape));
    node_set_numbers(shape, graph_array_vector(sizes, 2, GRAPH_INT64, GRAPH_HOST), 1);
    /* SciPy needs offsets and indices of one type. */
    graph_type type = parts[1].rows > INT32_MAX ? GRAPH_INT64 : GRAPH_INT32;
    TRY(put_numbers(owner, node, "indptr", parts[0], type, borrow, 1));
    TRY(put_numbers(owner, node, "indices", parts[1], type, borrow, 1));
    return put_numbers(owner, node, "data", parts[2], stored_type(parts[2]), borrow, 1);
}

graph_status put_csr(scope *owner, hdf5_node *group, const char *name, int64_t cols,
                     graph_array offsets, graph_array indices, graph_array values) {
    if (!values.data) {
        float *ones = NULL;
        TRY(NEW_HOST(owner, &ones, indices.rows));
        for (int64_t at = 0; at < indices.rows; at++) {
            ones[at] = 1;
        }
        values = graph_array_vector(ones, indices.rows, GRAPH_FLOAT32, GRAPH_HOST);
    }
    return put_csr_parts(owner, group, name, cols, (graph_array[]){offsets, indices, values},
                         false);
}

graph_status put_table(scope *owner, hdf5_node *group, const char *name, graph_table *view) {
    if (view->dense) {
        return put_numbers(owner, group, name, view->values, stored_type(view->values), true, 2);
    }
    if (view->symmetry != GRAPH_GENERAL || !table_is_sorted(view)) {
        TRY(table_make_canonical(owner, view));
    }
    TRY(view->values.data ? GRAPH_OK : table_give_ones(owner, view));
    graph_array parts[] = {{0}, graph_table_col_indices(view), view->values};
    TRY(table_row_offsets(owner, view, &parts[0]));
    return put_csr_parts(owner, group, name, view->cols, parts, true);
}

graph_status put_frame(scope *owner, hdf5_node *group, const char *name, id_list index,
                       hdf5_node **frame) {
    hdf5_node *order = NULL;
    TRY(element_put(owner, group, name, ENCODING_FRAME, frame));
    TRY(nodes_put_text(owner, &(*frame)->attributes, "_index", "_index", NULL));
    TRY(nodes_put(owner, &(*frame)->attributes, "column-order", &order));
    node_set_texts(order, (id_list){0});
    return put_texts(owner, *frame, "_index", index);
}

graph_status frame_list_column(scope *owner, hdf5_node *frame, const char *name) {
    id_list old = frame_column_names(frame);
    dictionary names = {.memory = owner};
    int64_t number = 0;
    for (int64_t at = 0; at < old.count; at++) {
        TRY(dictionary_add(&names, id_text(&old, at, NULL), &number));
    }
    TRY(dictionary_add(&names, span_of(name), &number));
    hdf5_node *order = NULL;
    TRY(nodes_put(owner, &frame->attributes, "column-order", &order));
    node_set_texts(order,
                   (id_list){.count = names.count, .offsets = names.offsets, .text = names.text});
    return GRAPH_OK;
}
