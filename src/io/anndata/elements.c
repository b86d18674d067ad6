/* The encodings of elements, and the loading of matrices. frames.c loads data frames. */
#include "io/anndata/elements.h"

#define TYPE_KEY "encoding-type"
#define VERSION_KEY "encoding-version"
#define OLD_CATEGORIES "__categories"

static const struct {
    const char *name;
    const char *version;
    bool is_group;
} ENCODINGS[] = {
    [ENCODING_ANNDATA] = {"anndata", "0.1.0", true},
    [ENCODING_RAW] = {"raw", "0.1.0", true},
    [ENCODING_DICT] = {"dict", "0.1.0", true},
    [ENCODING_FRAME] = {"dataframe", "0.2.0", true},
    [ENCODING_ARRAY] = {"array", "0.2.0", false},
    [ENCODING_STRINGS] = {"string-array", "0.2.0", false},
    [ENCODING_CSR] = {"csr_matrix", "0.1.0", true},
    [ENCODING_CSC] = {"csc_matrix", "0.1.0", true},
    [ENCODING_CATEGORICAL] = {"categorical", "0.2.0", true},
    [ENCODING_NULLABLE_INTEGERS] = {"nullable-integer", "0.1.0", true},
    [ENCODING_NULLABLE_BOOLEANS] = {"nullable-boolean", "0.1.0", true},
    [ENCODING_NULLABLE_STRINGS] = {"nullable-string-array", "0.1.0", true},
    [ENCODING_STRING] = {"string", "0.2.0", false},
    [ENCODING_SCALAR] = {"numeric-scalar", "0.2.0", false},
    [ENCODING_RECORDS] = {"rec-array", "0.2.0", false},
};

static bool is_encoded_as(const hdf5_node *node, const char *name, const char *version) {
    return span_is(node_attribute_text(node, TYPE_KEY), name) &&
           span_is(node_attribute_text(node, VERSION_KEY), version);
}

graph_status element_find_encoding(const hdf5_file *file, const hdf5_node *node,
                                   element_encoding *encoding) {
    TRY(hdf5_check(file, node));
    bool is_group = node->form.kind == NODE_GROUP;
    *encoding = is_group ? ENCODING_DICT : ENCODING_ARRAY;
    if (!node_attribute(node, TYPE_KEY)) {
        return GRAPH_OK;
    }
    for (size_t at = 0; at < sizeof ENCODINGS / sizeof *ENCODINGS; at++) {
        if (is_encoded_as(node, ENCODINGS[at].name, ENCODINGS[at].version) &&
            is_group == ENCODINGS[at].is_group) {
            *encoding = (element_encoding)at;
            return GRAPH_OK;
        }
    }
    return FAIL(file->worker.context, GRAPH_ERROR_UNSUPPORTED,
                "%s: '%s' has the encoding '%s' in version '%s', which cannot be read; remove or "
                "convert that element, or write the file with an older anndata",
                file->worker.name, node_shown(node).text,
                span_excerpt(node_attribute_text(node, TYPE_KEY)).text,
                span_excerpt(node_attribute_text(node, VERSION_KEY)).text);
}

graph_status element_set_encoding(scope *owner, hdf5_node *node, element_encoding encoding) {
    TRY(nodes_put_text(owner, &node->attributes, TYPE_KEY, ENCODINGS[encoding].name, NULL));
    return nodes_put_text(owner, &node->attributes, VERSION_KEY, ENCODINGS[encoding].version, NULL);
}

graph_status element_put(scope *owner, hdf5_node *group, const char *name,
                         element_encoding encoding, hdf5_node **out) {
    TRY(nodes_put(owner, &group->children, name, out));
    return element_set_encoding(owner, *out, encoding);
}

/* Makes a copy of a dataset the child of `group`, under another name. */
static graph_status adopt_copy(scope *owner, hdf5_node *group, const char *name,
                               const hdf5_node *dataset) {
    hdf5_node *copy = NULL;
    TRY(nodes_put(owner, &group->children, name, &copy));
    copy->path = dataset->path;
    copy->form = dataset->form;
    return element_set_encoding(owner, copy,
                                copy->form.kind == NODE_TEXTS ? ENCODING_STRINGS : ENCODING_ARRAY);
}

/* In anndata 0.7, a categorical column is its codes, and its categories are in a group apart. */
static graph_status upgrade_frame(scope *owner, hdf5_node *frame) {
    const hdf5_node *old = node_child(frame, OLD_CATEGORIES);
    nodes_remove(&frame->children, OLD_CATEGORIES);
    FOR_EACH_NODE (column, frame->children) {
        const hdf5_node *categories = node_child(old, column->name);
        if (!categories) {
            continue;
        }
        hdf5_node codes = *column;
        const hdf5_node *order = node_attribute(categories, "ordered");
        bool is_ordered = order && order->form.kind == NODE_BOOLEANS && order->form.count == 1 &&
                          *(const uint8_t *)order->numbers;
        *column = (hdf5_node){.name = codes.name, .path = codes.path, .next = codes.next};
        TRY(element_set_encoding(owner, column, ENCODING_CATEGORICAL));
        TRY(nodes_put_boolean(owner, &column->attributes, "ordered", is_ordered, NULL));
        TRY(adopt_copy(owner, column, "codes", &codes));
        TRY(adopt_copy(owner, column, "categories", categories));
    }
    return element_set_encoding(owner, frame, ENCODING_FRAME);
}

// NOLINTNEXTLINE(misc-no-recursion): a tree is at most MAX_DEPTH deep
static graph_status upgrade_frames(scope *owner, hdf5_node *node) {
    if (is_encoded_as(node, "dataframe", "0.1.0")) {
        return upgrade_frame(owner, node);
    }
    FOR_EACH_NODE (child, node->children) {
        TRY(upgrade_frames(owner, child));
    }
    return GRAPH_OK;
}

static graph_status refuse_other_contents(const hdf5_file *file) {
    char names[MESSAGE_BYTES / 4] = "";
    node_list_children(file->root, "", names, sizeof names);
    return FAIL(file->worker.context, GRAPH_ERROR_UNSUPPORTED,
                "%s: this HDF5 file is neither an .h5ad nor a 10x count matrix, and holds: %s; "
                "export an array with numpy.save(OUT, h5py.File(IN)[NAME][:])",
                file->worker.name, names[0] ? names : "nothing");
}

graph_status elements_open(hdf5_file *file) {
    element_encoding encoding = ENCODING_DICT;
    TRY(element_find_encoding(file, file->root, &encoding));
    const hdf5_node *obs = node_child(file->root, "obs");
    if (!obs || !node_child(file->root, "var")) {
        return refuse_other_contents(file);
    }
    TRY(hdf5_check(file, obs));
    if (obs->form.kind != NODE_GROUP) {
        return FAIL(file->worker.context, GRAPH_ERROR_UNSUPPORTED,
                    "%s: has the encoding of anndata 0.6 or older, which cannot be read; renew it "
                    "with anndata.read_h5ad(IN).write_h5ad(OUT)",
                    file->worker.name);
    }
    return upgrade_frames(file->job->scratch, file->root);
}

static graph_status load_dense(hdf5_file *file, hdf5_node *node) {
    reading *job = file->job;
    const node_form *form = &node->form;
    if ((form->kind != NODE_NUMBERS && form->kind != NODE_BOOLEANS) || form->rank != 2) {
        return NODE_FAIL(file, node, "%s",
                         "is not a matrix of real numbers; choose another with --layer");
    }
    TRY(reading_check_shape(job, 0, form->shape[0], form->shape[1]));
    TRY(hdf5_load(file, node));
    node->is_loaded = false;
    scope_move(job->scratch, job->keep, node->numbers);
    table_set_dense(job->table, graph_array_matrix(node->numbers, form->shape[0], form->shape[1],
                                                   form->type, GRAPH_HOST));
    return GRAPH_OK;
}

graph_status element_load_matrix(hdf5_file *file, hdf5_node *node) {
    element_encoding encoding = ENCODING_DICT;
    TRY(element_find_encoding(file, node, &encoding));
    if (encoding != ENCODING_CSR && encoding != ENCODING_CSC) {
        return load_dense(file, node);
    }
    hdf5_node *shape = node_attribute(node, "shape");
    TRY(shape ? hdf5_load_shape(file, shape)
              : NODE_FAIL(file, node, "%s", "has no shape; write the file again"));
    return hdf5_load_sparse(file, node, encoding == ENCODING_CSR);
}
