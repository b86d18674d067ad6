/* The worker that reads a file. Where it can, it only says where a dataset's chunks lie, since
 * libhdf5 would inflate them on one thread. */
#include "io/hdf5/serve.h"

#include "graph/runtime/rules/rule.h"
#include "io/hdf5/worker.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_NODES = 1 << 18, /* Links can make a small file's tree endless. */
    FILTER_LZF = 32000,
    SLICE_BYTES = 1 << 20 /* A dataset that has no chunks is read in slices. */
};

#define WRITE_AGAIN "write the file again"

typedef struct listing {
    const served_file *file;
    int64_t nodes;
    int depth;
} listing;

/* A dataset or an attribute, with its type and its space. */
typedef struct open_array {
    hid_t id;
    hid_t type;
    hid_t space;
    bool is_attribute;
} open_array;

static open_array array_open(hid_t id, bool is_attribute) {
    return (open_array){id, checked(is_attribute ? h5.H5Aget_type(id) : h5.H5Dget_type(id)),
                        checked(is_attribute ? h5.H5Aget_space(id) : h5.H5Dget_space(id)),
                        is_attribute};
}

static void array_close(const open_array *array) {
    h5.H5Idec_ref(array->type);
    h5.H5Idec_ref(array->space);
}

static graph_type integer_type(size_t size, bool is_signed) {
    static const graph_type types[][2] = {{GRAPH_UINT8, GRAPH_INT8},
                                          {GRAPH_UINT16, GRAPH_INT16},
                                          {GRAPH_UINT32, GRAPH_INT32},
                                          {GRAPH_UINT64, GRAPH_INT64}};
    return types[(size > 1) + (size > 2) + (size > 4)][is_signed];
}

static void describe_type(hid_t type, node_form *form) {
    size_t size = h5.H5Tget_size(type);
    int class_id = h5.H5Tget_class(type);
    form->kind = NODE_NUMBERS;
    if (class_id == H5T_INTEGER && size <= sizeof(int64_t)) {
        form->type = integer_type(size, h5.H5Tget_sign(type) != H5T_SGN_NONE);
    } else if (class_id == H5T_FLOAT && size <= sizeof(double)) {
        form->type = size <= sizeof(float) ? GRAPH_FLOAT32 : GRAPH_FLOAT64;
    } else if (class_id == H5T_ENUM && size == 1 && h5.H5Tget_nmembers(type) == 2) {
        form->kind = NODE_BOOLEANS;
        form->type = GRAPH_UINT8;
    } else {
        form->kind = class_id == H5T_STRING ? NODE_TEXTS : NODE_OTHER;
    }
}

static node_form describe(const served_file *file, const open_array *array) {
    node_form form = {.rank = (int32_t)checked(h5.H5Sget_simple_extent_ndims(array->space))};
    if (form.rank > MAX_RANK) {
        return (node_form){NODE_OTHER, .fault = "has over 8 dimensions; reshape it"};
    }
    uint64_t shape[MAX_RANK];
    checked(h5.H5Sget_simple_extent_dims(array->space, shape, NULL));
    double count = 1;
    for (int axis = 0; axis < form.rank; axis++) {
        form.shape[axis] = shape[axis] > INT64_MAX ? INT64_MAX : (int64_t)shape[axis];
        count *= (double)shape[axis];
    }
    double bytes = count * fmax(1, (double)h5.H5Tget_size(array->type));
    if (bytes > (double)file->size * MAX_INFLATION) {
        form = (node_form){.kind = NODE_OTHER};
        snprintf(form.fault, sizeof form.fault,
                 "declares %.3g bytes, which a file of %lld cannot hold; " WRITE_AGAIN, bytes,
                 (long long)file->size);
        return form;
    }
    form.count = (int64_t)count;
    form.bytes = (int64_t)bytes;
    describe_type(array->type, &form);
    /* A null space, as anndata writes for None, has rank 0 and yet no element. */
    if (h5.H5Sget_simple_extent_npoints(array->space) != form.count) {
        form.kind = NODE_OTHER;
    }
    return form;
}

static int filter_at(hid_t properties, int position) {
    return (int)checked(
        h5.H5Pget_filter2(properties, (unsigned)position, NULL, NULL, NULL, 0, NULL, NULL));
}

static void check_filters(hid_t properties, node_form *form) {
    for (int position = 0; position < h5.H5Pget_nfilters(properties); position++) {
        int filter = filter_at(properties, position);
        char name[32] = "LZF";
        if (filter != FILTER_LZF) {
            snprintf(name, sizeof name, "the filter %d", filter);
        }
        if (filter >= H5Z_FILTER_RESERVED) {
            snprintf(form->fault, sizeof form->fault,
                     "is compressed with %s, which is no part of libhdf5; " WRITE_AGAIN
                     " with compression='gzip'",
                     name);
        }
    }
}

/* The storage comes first, since even the shape of a virtual dataset may open other files. */
static node_form describe_dataset(const served_file *file, hid_t dataset) {
    hid_t properties = checked(h5.H5Dget_create_plist(dataset));
    node_form form = {NODE_OTHER, .fault = "is stored in other files, which are never opened; "
                                           "write a file that holds all its data"};
    if (h5.H5Pget_layout(properties) != H5D_VIRTUAL && h5.H5Pget_external_count(properties) == 0) {
        open_array array = array_open(dataset, false);
        form = describe(file, &array);
        check_filters(properties, &form);
        array_close(&array);
    }
    h5.H5Idec_ref(properties);
    return form;
}

static void *read_all(const open_array *array, hid_t type, int64_t count) {
    void *values = worker_allocate(count, h5.H5Tget_size(type));
    if (count > 0) {
        checked(array->is_attribute
                    ? h5.H5Aread(array->id, type, values)
                    : h5.H5Dread(array->id, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    }
    return values;
}

/* `width` is 0 for strings of variable length, which are read as pointers. */
static span text_at(const void *values, size_t width, int64_t at) {
    if (width == 0) {
        const char *text = ((char *const *)values)[at];
        return span_of(text ? text : "");
    }
    const char *text = (const char *)values + (size_t)at * width;
    return (span){text, text + strnlen(text, width)};
}

static void send_texts(const open_array *array, int64_t count) {
    size_t width = h5.H5Tis_variable_str(array->type) > 0 ? 0 : h5.H5Tget_size(array->type);
    void *values = read_all(array, array->type, count);
    int64_t *offsets = worker_allocate(count + 1, sizeof *offsets);
    for (int64_t at = 0; at < count; at++) {
        offsets[at + 1] = offsets[at] + span_length(text_at(values, width, at));
    }
    char *text = worker_allocate(offsets[count], 1);
    for (int64_t at = 0; at < count; at++) {
        span_copy(text + offsets[at], text_at(values, width, at));
        free(width == 0 ? ((char **)values)[at] : NULL);
    }
    worker_answer(offsets, (count + 1) * (int64_t)sizeof *offsets);
    worker_answer(text, offsets[count]);
    free(text);
    free(offsets);
    free(values);
}

static hid_t memory_type(const open_array *array, const node_form *form) {
    return form->kind == NODE_NUMBERS ? *h5.native_types[form->type] : array->type;
}

static void send_values(const open_array *array, const node_form *form) {
    if (form->kind == NODE_TEXTS) {
        send_texts(array, form->count);
        return;
    }
    void *values = read_all(array, memory_type(array, form), form->count);
    worker_answer(values, form->count * (int64_t)graph_type_size(form->type));
    free(values);
}

/* With NULL for `name`, closes a list. */
static void send_header(listing *list, const char *name, node_form form) {
    node_header header = {name ? (int64_t)strlen(name) + 1 : 0, form};
    list->nodes += name != NULL;
    if (list->nodes > MAX_NODES || list->depth >= MAX_DEPTH || header.name_bytes > MAX_NAME_BYTES) {
        worker_fail("its objects are too many, nested too deeply, or have too long a name");
    }
    worker_allow((double)list->file->size / MAX_INFLATION);
    worker_answer(&header, sizeof header);
    if (name) {
        worker_answer(name, header.name_bytes);
    }
}

/* Attributes of other types are left out. */
static int list_attribute(hid_t owner, const char *name, const void *about, void *state) {
    (void)about;
    listing *list = state;
    open_array array = array_open(checked(h5.H5Aopen(owner, name, H5P_DEFAULT)), true);
    node_form form = describe(list->file, &array);
    if (form.kind != NODE_OTHER) {
        send_header(list, name, form);
        send_values(&array, &form);
    }
    array_close(&array);
    h5.H5Idec_ref(array.id);
    return 0;
}

/* Sends an object's header, its attributes and its children, and closes both lists. `about` is
 * libhdf5's H5L_info_t, which starts with the link's type, or NULL for the root. */
static int list_link(hid_t group, const char *name, const void *about, void *state) {
    listing *list = state;
    node_form form = {NODE_OTHER, .fault = "is a link, which is never followed; write a file that "
                                           "holds the data in its place"};
    /* A name with a slash is damaged, and opening it would follow the links on that path. */
    bool is_hard = !about || (*(const int *)about == H5L_TYPE_HARD && !strchr(name, '/'));
    hid_t object = is_hard ? checked(h5.H5Oopen(group, name, H5P_DEFAULT)) : 0;
    int kind = is_hard ? h5.H5Iget_type(object) : 0;
    if (is_hard) {
        form = kind == H5I_DATASET
                   ? describe_dataset(list->file, object)
                   : (node_form){.kind = kind == H5I_GROUP ? NODE_GROUP : NODE_OTHER};
    }
    send_header(list, name, form);
    if (is_hard) {
        checked(h5.H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_INC, NULL, list_attribute, list));
    }
    send_header(list, NULL, form);
    if (kind == H5I_GROUP) {
        list->depth++;
        checked(h5.H5Literate(object, H5_INDEX_NAME, H5_ITER_INC, NULL, list_link, list));
        list->depth--;
    }
    send_header(list, NULL, form);
    if (is_hard) {
        h5.H5Idec_ref(object);
    }
    return 0;
}

/* libhdf5 would give zeros for the missing parts. */
static void require_written(bool is_written) {
    if (!is_written) {
        worker_fail("a dataset has parts that were never written");
    }
}

static bool is_stored_as_in_memory(const open_array *array, const node_form *form) {
    return form->kind != NODE_TEXTS && form->count > 0 &&
           h5.H5Tequal(array->type, memory_type(array, form)) > 0;
}

static void send_places(chunk_plan plan, chunk_place *places) {
    worker_answer(&plan, sizeof plan);
    worker_answer(places, plan.count * (int64_t)sizeof *places);
    free(places);
}

/* This and send_chunks tell the caller where in the file to read the values. They return false,
 * having sent nothing, if libhdf5 must read them. */
static bool send_slices(const open_array *array, const node_form *form) {
    int64_t offset = (int64_t)h5.H5Dget_offset(array->id);
    require_written(form->count == 0 || (offset >= 0 && offset < INT64_MAX - form->bytes));
    if (!is_stored_as_in_memory(array, form)) {
        return false;
    }
    chunk_plan plan = {divide_up(form->bytes, SLICE_BYTES), 1,
                       SLICE_BYTES / (int64_t)graph_type_size(form->type), false};
    chunk_place *places = worker_allocate(plan.count, sizeof *places);
    for (int64_t at = 0; at < plan.count; at++) {
        places[at].offset = offset + at * SLICE_BYTES;
        places[at].bytes = min64(SLICE_BYTES, form->bytes - at * SLICE_BYTES);
    }
    send_places(plan, places);
    return true;
}

/* Finds the bit of each filter in a chunk's mask, and says whether there is no other filter. */
static bool find_filters(hid_t properties, unsigned *shuffle, unsigned *deflate) {
    int count = h5.H5Pget_nfilters(properties);
    int position = 0;
    if (position < count && filter_at(properties, position) == H5Z_FILTER_SHUFFLE) {
        *shuffle = 1U << position++;
    }
    if (position < count && filter_at(properties, position) == H5Z_FILTER_DEFLATE) {
        *deflate = 1U << position++;
    }
    return position == count;
}

static bool send_chunks(const open_array *array, const node_form *form, hid_t properties) {
    uint64_t tile[MAX_RANK] = {0};
    uint64_t stored = 0;
    checked(h5.H5Pget_chunk(properties, MAX_RANK, tile));
    checked(h5.H5Dget_num_chunks(array->id, array->space, &stored));
    int64_t count = form->count > 0;
    for (int axis = 0; axis < form->rank && count > 0; axis++) {
        count *= divide_up(form->shape[axis], max64(1, (int64_t)tile[axis]));
    }
    require_written((int64_t)stored >= count);
    unsigned shuffle = 0;
    unsigned deflate = 0;
    if (!is_stored_as_in_memory(array, form) || form->rank < 1 || form->rank > 2 ||
        !find_filters(properties, &shuffle, &deflate)) {
        return false;
    }
    chunk_plan plan = {count, form->rank == 2 ? (int64_t)tile[0] : 1, (int64_t)tile[form->rank - 1],
                       true};
    /* Looking up one chunk walks past the earlier ones, so very many small ones do not repay it. */
    if (count > plan.rows * plan.cols) {
        return false;
    }
    int64_t across = divide_up(form->shape[form->rank - 1], plan.cols);
    chunk_place *places = worker_allocate(count, sizeof *places);
    for (int64_t at = 0; at < count; at++) {
        const uint64_t corner[] = {(uint64_t)(at / across * plan.rows),
                                   (uint64_t)(at % across * plan.cols)};
        unsigned skipped = 0;
        uint64_t offset = 0;
        uint64_t bytes = 0;
        checked(h5.H5Dget_chunk_info_by_coord(array->id, corner + (form->rank == 1), &skipped,
                                              &offset, &bytes));
        require_written(bytes > 0 && offset != HADDR_UNDEF);
        places[at] = (chunk_place){(int64_t)offset, (int64_t)bytes, (deflate & ~skipped) != 0,
                                   (shuffle & ~skipped) != 0};
    }
    send_places(plan, places);
    return true;
}

static void send_dataset(const served_file *file, hid_t dataset) {
    open_array array = array_open(dataset, false);
    node_form form = describe(file, &array);
    worker_allow((double)form.bytes);
    hid_t properties = checked(h5.H5Dget_create_plist(dataset));
    int layout = h5.H5Pget_layout(properties);
    if (!(layout == H5D_CONTIGUOUS && send_slices(&array, &form)) &&
        !(layout == H5D_CHUNKED && send_chunks(&array, &form, properties))) {
        worker_answer(&(chunk_plan){0}, sizeof(chunk_plan));
        send_values(&array, &form);
    }
    h5.H5Idec_ref(properties);
    array_close(&array);
    h5.H5Idec_ref(dataset);
}

void hdf5_serve(void *file) {
    listing list = {.file = file};
    hid_t opened = worker_open_file(list.file->descriptor);
    list_link(opened, "/", NULL, &list);
    for (;;) {
        int64_t length = 0;
        worker_await(&length, sizeof length);
        char *path = worker_allocate(length, 1);
        worker_await(path, length);
        send_dataset(file, checked(h5.H5Oopen(opened, path, H5P_DEFAULT)));
        free(path);
    }
}
