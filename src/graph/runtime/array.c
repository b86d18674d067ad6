/* Makes and checks graph_array views. */
#include "graph/runtime/array_transfer.h"

#include "graph/runtime/backend.h"
#include "graph/runtime/call.h"

#include <string.h>

static const struct {
    size_t size;
    const char *name;
} TYPES[] = {
    [GRAPH_INT8] = {1, "int8"},       [GRAPH_UINT8] = {1, "uint8"},
    [GRAPH_INT16] = {2, "int16"},     [GRAPH_UINT16] = {2, "uint16"},
    [GRAPH_INT32] = {4, "int32"},     [GRAPH_UINT32] = {4, "uint32"},
    [GRAPH_INT64] = {8, "int64"},     [GRAPH_UINT64] = {8, "uint64"},
    [GRAPH_FLOAT16] = {2, "float16"}, [GRAPH_FLOAT32] = {4, "float32"},
    [GRAPH_FLOAT64] = {8, "float64"},
};

size_t graph_type_size(graph_type type) {
    return (size_t)type < sizeof TYPES / sizeof *TYPES ? TYPES[type].size : 0;
}

graph_array graph_array_matrix(const void *data, int64_t rows, int64_t cols, graph_type type,
                               int32_t device) {
    return (graph_array){(void *)data, rows, cols, cols, 1, (int32_t)type, device};
}

graph_array graph_array_vector(const void *data, int64_t count, graph_type type, int32_t device) {
    return graph_array_matrix(data, count, 1, type, device);
}

bool array_is_packed(const graph_array *array) {
    return (array->cols <= 1 || array->col_stride == 1) &&
           (array->rows <= 1 || array->row_stride == array->cols);
}

bool array_is_borrowable(const graph_context *context, const graph_array *array, graph_type type) {
    return array->device == context->device && array->type == (int32_t)type &&
           array_is_packed(array);
}

graph_array array_rows(const graph_array *array, int64_t first, int64_t count) {
    graph_array rows = *array;
    rows.rows = count;
    if (count * array->cols > 0) {
        int64_t size = (int64_t)graph_type_size(array->type);
        rows.data = (char *)array->data + first * array->row_stride * size;
    }
    return rows;
}

static size_t packed_bytes(const graph_array *array) {
    return (size_t)(array->rows * array->cols) * graph_type_size(array->type);
}

graph_status array_check(graph_context *context, const graph_array *array, const char *name) {
    if (!array) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "`%s` is NULL; pass a graph_array", name);
    }
    size_t size = graph_type_size(array->type);
    if (size == 0) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "`%s` has the type %d; give a graph_type", name,
                    array->type);
    }
    int64_t count = 0;
    if (array->rows < 0 || array->cols < 0 ||
        __builtin_mul_overflow(array->rows, array->cols, &count) || count > INT64_MAX / 16) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "`%s` cannot be %lld x %lld; check its shape",
                    name, (long long)array->rows, (long long)array->cols);
    }
    if (array->device != GRAPH_HOST && (array->device < 0 || array->device != context->device)) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "`%s` is on cuda:%d and the context is on %s; use a context on that device",
                    name, array->device - GRAPH_CUDA(0), context->device_name);
    }
    if (count == 0) {
        return GRAPH_OK;
    }
    if (!array->data || (uintptr_t)array->data % size != 0) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "the data of `%s` is NULL or not aligned; point it at %s elements", name,
                    TYPES[array->type].name);
    }
    return context->gpu ? context->backend->device->check_location(context, array, name) : GRAPH_OK;
}

graph_status array_check_vector(graph_context *context, const graph_array *array, int64_t count,
                                const char *name) {
    TRY(array_check(context, array, name));
    if (array->cols != 1) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "`%s` has %lld columns; give a vector", name,
                    (long long)array->cols);
    }
    if (count >= 0 && array->rows != count) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "`%s` has %lld elements; give %lld", name,
                    (long long)array->rows, (long long)count);
    }
    return GRAPH_OK;
}

/* Copies between two arrays that are both on the host or both on the GPU. */
static graph_status convert(scope *scratch, const graph_array *from, const graph_array *to,
                            const char *name) {
    graph_context *context = scratch->context;
    const device_ops *device = (to->device == GRAPH_HOST ? &cpu_backend : context->backend)->device;
    if (from->type == to->type && array_is_packed(from) && array_is_packed(to)) {
        return device->copy(context, to->data, from->data, packed_bytes(from));
    }
    int64_t misfit = NOWHERE;
    TRY(device->convert(scratch, from, to, &misfit));
    if (misfit != NOWHERE) {
        return FAIL(context, GRAPH_ERROR_DATA,
                    "row %lld of `%s` has a value that %s cannot hold; correct or rescale it",
                    (long long)(misfit / from->cols), name, TYPES[to->type].name);
    }
    return GRAPH_OK;
}

/* Sets `staged` to `like` if that is packed and of `type`, and else to a new packed array of that
 * type on the same device. */
static graph_status stage(scope *scratch, const graph_array *like, graph_type type,
                          graph_array *staged) {
    *staged = *like;
    if (like->type == (int32_t)type && array_is_packed(like)) {
        return GRAPH_OK;
    }
    *staged = graph_array_matrix(NULL, like->rows, like->cols, type, like->device);
    return (like->device == GRAPH_HOST ? scope_new_host : scope_new)(
        scratch, &staged->data, like->rows * like->cols, graph_type_size(type));
}

/* Copies between the host and a GPU. The data travels packed and in the type of the host's array,
 * so that the GPU does the converting. */
static graph_status transfer(scope *scratch, const graph_array *from, const graph_array *to,
                             const char *name) {
    graph_context *context = scratch->context;
    graph_type type = from->device == GRAPH_HOST ? from->type : to->type;
    if (type == GRAPH_FLOAT16 && !array_is_packed(from)) {
        type = GRAPH_FLOAT32;
    }
    graph_array source;
    graph_array target;
    TRY(stage(scratch, from, type, &source));
    TRY(stage(scratch, to, type, &target));
    if (source.data != from->data) {
        TRY(convert(scratch, from, &source, name));
    }
    TRY(context->backend->device->copy(context, target.data, source.data, packed_bytes(&source)));
    return target.data == to->data ? GRAPH_OK : convert(scratch, &target, to, name);
}

graph_status array_copy(graph_context *context, const graph_array *from, const graph_array *to,
                        const char *name) {
    if (to->type == GRAPH_FLOAT16) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "float16 is for inputs only; write to float32");
    }
    if (from->rows * from->cols == 0) {
        return GRAPH_OK;
    }
    scope scratch = scope_open(context);
    return scope_finish(&scratch, from->device == to->device ? convert(&scratch, from, to, name)
                                                             : transfer(&scratch, from, to, name));
}

graph_status array_import(scope *keep, const graph_array *array, graph_type type, bool borrow,
                          const char *name, void *pointer) {
    graph_context *context = keep->context;
    graph_array ours =
        graph_array_matrix(array->data, array->rows, array->cols, type, context->device);
    if (!(borrow && array->data && array_is_borrowable(context, array, type))) {
        TRY(scope_new(keep, &ours.data, array->rows * array->cols, graph_type_size(type)));
        TRY(array_copy(context, array, &ours, name));
    }
    memcpy(pointer, &ours.data, sizeof ours.data);
    return GRAPH_OK;
}

graph_status array_export(scope *keep, const graph_array *array, graph_type type, const char *name,
                          void *pointer) {
    graph_array host = graph_array_matrix(NULL, array->rows, array->cols, type, GRAPH_HOST);
    TRY(scope_new_host(keep, &host.data, host.rows * host.cols, graph_type_size(type)));
    memcpy(pointer, &host.data, sizeof host.data);
    return array_copy(keep->context, array, &host, name);
}

graph_status array_output(scope *scratch, const graph_array *vector, int64_t count, graph_type type,
                          const char *name, void *pointer) {
    TRY(vector ? array_check_vector(scratch->context, vector, count, name) : GRAPH_OK);
    if (vector && vector->data && array_is_borrowable(scratch->context, vector, type)) {
        memcpy(pointer, &vector->data, sizeof vector->data);
        return GRAPH_OK;
    }
    return scope_new(scratch, pointer, count, graph_type_size(type));
}

graph_status array_deliver(graph_context *context, const void *data, graph_type type,
                           const graph_array *vector, const char *name) {
    if (!vector || vector->data == data) {
        return GRAPH_OK;
    }
    graph_array ours = graph_array_vector(data, vector->rows, type, context->device);
    return array_copy(context, &ours, vector, name);
}

static graph_status check_and_copy(graph_context *context, const graph_array *from,
                                   const graph_array *to) {
    TRY(array_check(context, from, "from"));
    TRY(array_check(context, to, "to"));
    if (from->rows != to->rows || from->cols != to->cols) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "cannot copy %lld x %lld to %lld x %lld; give arrays of one shape",
                    (long long)from->rows, (long long)from->cols, (long long)to->rows,
                    (long long)to->cols);
    }
    return array_copy(context, from, to, "from");
}

graph_status graph_array_copy(graph_context *context, const graph_array *from,
                              const graph_array *to) {
    call frame;
    TRY(call_begin_for(context, &frame, is_on_device(from) || is_on_device(to)));
    return call_end(&frame, check_and_copy(context, from, to));
}
