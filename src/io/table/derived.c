#include "io/table/derived.h"

#include "io/attributes/attribute_set.h"

graph_status derived_begin(call *frame, const graph_table *original, graph_table **view) {
    TRY(NEW_RESULT(frame, view));
    scope memory = (*view)->memory;
    **view = *original;
    (*view)->memory = memory;
    (*view)->first_row = 0;
    (*view)->whole = NULL;
    (*view)->origin = NULL;
    return GRAPH_OK;
}

graph_status table_keep_vertices(scope *owner, graph_table *view, const int32_t *positions,
                                 int64_t count) {
    view->rows = view->cols = count;
    TRY(ids_select(owner, &view->ids, positions, count, &view->ids));
    if (view->col_ids.given) {
        TRY(ids_select(owner, &view->col_ids, positions, count, &view->col_ids));
    }
    const int32_t *labels = view->labels;
    TRY(labels ? NEW_HOST(owner, &view->labels, count) : GRAPH_OK);
    for (int64_t at = 0; labels && at < count; at++) {
        view->labels[at] = labels[positions[at]];
    }
    return attributes_select(owner, &view->attributes, positions, count);
}

void table_forget_ambiguity(graph_table *view) {
    view->weights_ambiguous = view->beyond_float32 = view->lost_lengths = false;
    view->ambiguity[0] = view->length_fault[0] = '\0';
}

typedef struct handover {
    call *frame;
    const graph_table *original;
    const graph_table *labelled; /* the original, or the caller's labels */
} handover;

/* Moves an array into the result if a step made it, and else copies it from the original. */
static graph_status copy_array(const handover *to, void *pointer, int64_t count, size_t size) {
    const graph_table *original = to->original;
    const void *const borrowed[] = {original->row_indices, original->col_indices,
                                    original->values.data, original->imaginary.data,
                                    to->labelled->labels,  original->columns,
                                    original->column_names};
    void *data = NULL;
    memcpy(&data, pointer, sizeof data);
    for (size_t i = 0; data && i < sizeof borrowed / sizeof *borrowed; i++) {
        if (data == borrowed[i]) {
            void *copy = NULL;
            TRY(scope_new_host(&to->frame->result, &copy, count, size));
            memcpy(copy, data, (size_t)count * size);
            memcpy(pointer, &copy, sizeof copy);
            return GRAPH_OK;
        }
    }
    scope_move(&to->frame->scratch, &to->frame->result, data);
    return GRAPH_OK;
}

graph_status derived_finish(call *frame, const graph_table *original, const graph_table *labelled,
                            graph_table *view) {
    handover to = {frame, original, labelled};
    size_t size = graph_type_size(view->values.type);
    TRY(copy_array(&to, &view->row_indices, view->entries, sizeof *view->row_indices));
    TRY(copy_array(&to, &view->col_indices, view->entries, sizeof *view->col_indices));
    TRY(copy_array(&to, &view->values.data, view->entries, size));
    TRY(copy_array(&to, &view->imaginary.data, view->entries, size));
    TRY(copy_array(&to, &view->labels, view->rows, sizeof *view->labels));
    TRY(copy_array(&to, &view->columns, view->column_count, sizeof *view->columns));
    TRY(copy_array(&to, &view->column_names, view->column_names_bytes, 1));
    scope *result = &frame->result;
    TRY(ids_select(result, &view->ids, NULL, view->ids.count, &view->ids));
    TRY(attributes_select(result, &view->attributes, NULL, view->rows));
    view->symbols = (id_list){0};
    TRY(ids_select(result, &view->col_ids, NULL, view->col_ids.count, &view->col_ids));
    return ids_select(result, &view->classes, NULL, view->classes.count, &view->classes);
}
