/* All but the last three functions run in the worker, which has its own copy of the tree. */
#include "io/hdf5/save.h"

#include "io/stream/sink.h"

#include <stdlib.h>

typedef struct saving {
    const hdf5_node *root;
    int descriptor;
    int source_descriptor; /* or -1 */
    hid_t source;
    hid_t group_properties;
    hid_t dataset_properties;
    hid_t copy_properties;
    hid_t text_type;
    hid_t boolean_type;
} saving;

/* A node's elements as libhdf5 takes them. A text is a pointer. */
typedef struct packed_values {
    hid_t type;
    char *elements;
} packed_values;

/* Gives the pointers, and after them in the same allocation, the strings. */
static char *pack_texts(const id_list *texts) {
    int64_t bytes = texts->offsets ? texts->offsets[texts->count] - texts->offsets[0] + texts->count
                                   : texts->count * (NUMBER_BYTES + 1);
    char **pointers = worker_allocate(texts->count * (int64_t)sizeof *pointers + bytes, 1);
    char *next = (char *)(pointers + texts->count);
    for (int64_t at = 0; at < texts->count; at++) {
        char digits[NUMBER_BYTES];
        pointers[at] = next;
        next = span_copy(next, id_text(texts, at, digits)) + 1;
    }
    return (char *)pointers;
}

static packed_values pack(const saving *job, const hdf5_node *node) {
    if (node->form.kind == NODE_TEXTS) {
        return (packed_values){job->text_type, pack_texts(&node->texts)};
    }
    return (packed_values){node->form.kind == NODE_BOOLEANS ? job->boolean_type
                                                            : *h5.native_types[node->form.type],
                           node->numbers};
}

/* The columns have one type. Their strings last until the worker ends. */
static packed_values pack_records(const saving *job, const hdf5_node *node) {
    size_t size = h5.H5Tget_size(pack(job, node->children.first).type);
    size_t width = 0;
    FOR_EACH_NODE (column, node->children) {
        width += size;
    }
    packed_values records = {checked(h5.H5Tcreate(H5T_COMPOUND, width)),
                             worker_allocate(node->form.count, width)};
    size_t offset = 0;
    FOR_EACH_NODE (column, node->children) {
        worker_allow((double)node->form.count * (double)width * 2);
        packed_values values = pack(job, column);
        checked(h5.H5Tinsert(records.type, column->name, offset, values.type));
        for (size_t row = 0; row < (size_t)node->form.count; row++) {
            memcpy(records.elements + row * width + offset, values.elements + row * size, size);
        }
        offset += size;
    }
    return records;
}

/* Gives the open dataset, or attribute. */
static hid_t write_values(const saving *job, hid_t owner, const hdf5_node *node,
                          bool is_attribute) {
    worker_allow((double)node->form.count * 2 * sizeof(int64_t));
    packed_values values =
        node->form.kind == NODE_RECORDS ? pack_records(job, node) : pack(job, node);
    hid_t space =
        checked(h5.H5Screate_simple(node->form.rank, (const uint64_t *)node->form.shape, NULL));
    hid_t made =
        checked(is_attribute
                    ? h5.H5Acreate2(owner, node->name, values.type, space, H5P_DEFAULT, H5P_DEFAULT)
                    : h5.H5Dcreate2(owner, node->name, values.type, space, H5P_DEFAULT,
                                    job->dataset_properties, H5P_DEFAULT));
    if (node->form.count > 0) {
        checked(is_attribute ? h5.H5Awrite(made, values.type, values.elements)
                             : h5.H5Dwrite(made, values.type, H5S_ALL, H5S_ALL, H5P_DEFAULT,
                                           values.elements));
    }
    free(values.elements == node->numbers ? NULL : values.elements);
    h5.H5Idec_ref(space);
    return made;
}

static hid_t make_object(const saving *job, hid_t group, const hdf5_node *node) {
    worker_allow((double)node->form.bytes * 2);
    if (node->form.kind == NODE_GROUP) {
        return checked(
            h5.H5Gcreate2(group, node->name, H5P_DEFAULT, job->group_properties, H5P_DEFAULT));
    }
    if (node->is_loaded) {
        return write_values(job, group, node, false);
    }
    checked(
        h5.H5Ocopy(job->source, node->path, group, node->name, job->copy_properties, H5P_DEFAULT));
    return checked(h5.H5Oopen(group, node->name, H5P_DEFAULT));
}

// NOLINTNEXTLINE(misc-no-recursion): a tree is at most MAX_DEPTH deep
static void fill_object(const saving *job, hid_t object, const hdf5_node *node) {
    FOR_EACH_NODE (attribute, node->attributes) {
        checked(h5.H5Idec_ref(write_values(job, object, attribute, true)));
    }
    for (const hdf5_node *child = node->form.kind == NODE_GROUP ? node->children.first : NULL;
         child; child = child->next) {
        hid_t made = make_object(job, object, child);
        fill_object(job, made, child);
        checked(h5.H5Idec_ref(made));
    }
}

/* These are the types that h5py gives to `str` and to `bool`. */
static void make_types(saving *job) {
    job->text_type = checked(h5.H5Tcopy(*h5.H5T_C_S1_g));
    checked(h5.H5Tset_size(job->text_type, H5T_VARIABLE));
    checked(h5.H5Tset_cset(job->text_type, H5T_CSET_UTF8));
    job->boolean_type = checked(h5.H5Tenum_create(*h5.native_types[GRAPH_INT8]));
    checked(h5.H5Tenum_insert(job->boolean_type, "FALSE", &(int8_t){0}));
    checked(h5.H5Tenum_insert(job->boolean_type, "TRUE", &(int8_t){1}));
}

static void write_file(void *state) {
    saving *job = state;
    make_types(job);
    job->group_properties = timeless_properties(h5.H5P_CLS_GROUP_CREATE_ID_g);
    job->dataset_properties = timeless_properties(h5.H5P_CLS_DATASET_CREATE_ID_g);
    job->copy_properties = checked(h5.H5Pcreate(*h5.H5P_CLS_OBJECT_COPY_ID_g));
    checked(h5.H5Pset_copy_object(job->copy_properties, H5O_COPY_WITHOUT_ATTR_FLAG));
    job->source = job->source_descriptor >= 0 ? worker_open_file(job->source_descriptor) : 0;
    hid_t file = worker_create_file(job->descriptor);
    fill_object(job, file, job->root);
    checked(h5.H5Fclose(file));
    worker_answer("", 0);
}

// NOLINTNEXTLINE(misc-no-recursion): a tree is at most MAX_DEPTH deep
static graph_status check_tree(const hdf5_file *source, const hdf5_node *node) {
    FOR_EACH_NODE (child, node->children) {
        TRY(check_tree(source, child));
    }
    return hdf5_check(source, node);
}

static graph_status fill_sink(byte_sink *sink, const hdf5_node *root, const hdf5_file *source) {
    graph_context *context = sink->memory.context;
    if (!sink->temporary[0] || sink->relay) {
        return FAIL(context, GRAPH_ERROR_IO,
                    "%s: HDF5 cannot be written to a pipe or a device; name a plain file",
                    sink->name);
    }
    saving job = {.root = root,
                  .descriptor = sink->descriptor,
                  .source_descriptor = source ? source->stored.descriptor : -1};
    hdf5_worker worker = {.context = context,
                          .name = sink->name,
                          .blame = GRAPH_ERROR_IO,
                          .verdict = "cannot write it",
                          .remedy = "check that the disk has room, and that the input is sound"};
    TRY(worker_start(&worker, write_file, &job));
    graph_status status = worker_receive(&worker, NULL, 0);
    worker_stop(&worker);
    return status;
}

graph_status hdf5_save(graph_context *context, const char *path, const hdf5_node *root,
                       const hdf5_file *source) {
    TRY(source ? check_tree(source, root) : GRAPH_OK);
    byte_sink sink;
    graph_status status = sink_open(context, path, &sink);
    return sink_close(&sink, status == GRAPH_OK ? fill_sink(&sink, root, source) : status);
}
