/* Keeps some of the cells of an .h5ad's tree, as indexing an AnnData does. */
#include "io/anndata/document.h"
#include "io/table/table_entries.h"

typedef struct subsetting {
    hdf5_file *file;
    int64_t rows;
    const int32_t *kept;
    int64_t count;
    int32_t *places; /* for each row, its new index or DROPPED */
} subsetting;

static graph_status check_rows(const subsetting *job, const hdf5_node *node, int64_t rows) {
    return rows == job->rows ? GRAPH_OK
                             : NODE_FAIL(job->file, node,
                                         "does not have one row for each of the %lld cells; "
                                         "write the file again",
                                         (long long)job->rows);
}

static graph_status subset_array(const subsetting *job, hdf5_node *node) {
    node_form *form = &node->form;
    TRY(hdf5_load(job->file, node));
    TRY(check_rows(job, node, form->rank > 0 ? form->shape[0] : -1));
    int64_t width = form->count / job->rows;
    form->shape[0] = job->count;
    form->count = job->count * width;
    if (form->kind == NODE_TEXTS) {
        scope *scratch = job->file->job->scratch;
        int32_t *positions = NULL;
        TRY(reading_check_shape(job->file->job, 0, job->rows * width, 1));
        TRY(NEW_HOST(scratch, &positions, form->count));
        for (int64_t at = 0; at < form->count; at++) {
            positions[at] = (int32_t)(job->kept[at / width] * width + at % width);
        }
        return ids_select(scratch, &node->texts, positions, form->count, &node->texts);
    }
    size_t row_bytes = (size_t)width * graph_type_size(form->type);
    for (int64_t row = 0; row < job->count; row++) {
        element_copy(node->numbers, row, node->numbers, job->kept[row], row_bytes);
    }
    return GRAPH_OK;
}

/* A matrix of pairs of cells loses columns too, and becomes sparse. */
static graph_status subset_matrix(const subsetting *job, hdf5_node *group, hdf5_node *node,
                                  bool is_pairwise) {
    scope *scratch = job->file->job->scratch;
    graph_table *table = job->file->job->table;
    const hdf5_node *values = node->form.kind == NODE_GROUP ? node_child(node, "data") : node;
    bool holds_booleans = values && values->form.kind == NODE_BOOLEANS;
    *table = (graph_table){.repeats_sum = true};
    TRY(element_load_matrix(job->file, node));
    TRY(check_rows(job, node, table->rows));
    TRY(is_pairwise ? check_rows(job, node, table->cols) : GRAPH_OK);
    TRY(table_make_sparse(scratch, table));
    TRY(table_filter(scratch, table,
                     (entry_filter){job->places, .col_places = is_pairwise ? job->places : NULL}));
    table->rows = table->ids.count = job->count;
    table->cols = is_pairwise ? job->count : table->cols;
    TRY(put_table(scratch, group, node->name, table));
    node_form *written = &node_child(node_child(group, node->name), "data")->form;
    if (holds_booleans && written->type == GRAPH_UINT8) {
        written->kind = NODE_BOOLEANS;
    }
    scope_free(scratch, table->row_indices);
    return GRAPH_OK;
}

// NOLINTNEXTLINE(misc-no-recursion): a tree is at most MAX_DEPTH deep
static graph_status subset(const subsetting *job, hdf5_node *group, hdf5_node *node,
                           bool is_pairwise) {
    element_encoding encoding = ENCODING_DICT;
    TRY(element_find_encoding(job->file, node, &encoding));
    bool is_group = node->form.kind == NODE_GROUP;
    if (encoding == ENCODING_CSR || encoding == ENCODING_CSC || (is_pairwise && !is_group)) {
        return subset_matrix(job, group, node, is_pairwise);
    }
    FOR_EACH_NODE (child, node->children) {
        if (encoding != ENCODING_CATEGORICAL || strcmp(child->name, "codes") == 0) {
            TRY(subset(job, node, child, is_pairwise));
        }
    }
    return is_group ? GRAPH_OK : subset_array(job, node);
}

graph_status places_of_kept(scope *owner, int64_t rows, graph_array kept, int32_t **places) {
    TRY(NEW_HOST(owner, places, rows));
    memset(*places, DROPPED, (size_t)rows * sizeof **places);
    for (int32_t at = 0; at < kept.rows; at++) {
        (*places)[((const int32_t *)kept.data)[at]] = at;
    }
    return GRAPH_OK;
}

graph_status h5ad_keep_rows(hdf5_file *file, int64_t rows, graph_array kept) {
    subsetting job = {file, rows, kept.data, kept.rows, NULL};
    TRY(places_of_kept(file->job->scratch, rows, kept, &job.places));
    FOR_EACH_NODE (node, file->root->children) {
        bool is_pairwise = strcmp(node->name, "obsp") == 0;
        hdf5_node *raw = strcmp(node->name, "raw") == 0 ? node_child(node, "X") : NULL;
        if (raw) {
            TRY(subset(&job, node, raw, false));
        } else if (is_pairwise || span_is_one_of(span_of(node->name), "X layers obs obsm")) {
            TRY(subset(&job, file->root, node, is_pairwise));
        }
    }
    return GRAPH_OK;
}
