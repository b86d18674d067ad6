#include "io/table/element.h"

#include "graph/runtime/rules/convert.h"
#include "io/text/number.h"

double element_convert(const graph_array *array, int64_t at) {
    return number_load(array->data, array->type, at).real;
}

int64_t element_count(const graph_array *array, int64_t at) {
    any_number value = number_load(array->data, array->type, at);
    return value.negative || value.magnitude > INT64_MAX ? -1 : (int64_t)value.magnitude;
}

char *format_element(char *at, const graph_array *array, int64_t place, bool typed) {
    char *end = at;
    switch (array->type) {
    case GRAPH_INT64:
        return format_integer(at, ((const int64_t *)array->data)[place]);
    case GRAPH_UINT64:
        return format_unsigned(at, ((const uint64_t *)array->data)[place]);
    case GRAPH_FLOAT64:
        end = format_double(at, ((const double *)array->data)[place]);
        break;
    case GRAPH_FLOAT16:
    case GRAPH_FLOAT32:
        end = format_float(at, (float)element_real(array, place));
        break;
    default:
        return format_integer(at, (int64_t)element_real(array, place));
    }
    if (!typed) {
        return end;
    }
    for (at += *at == '-'; at < end; at++) {
        if (!is_digit(*at)) {
            return end;
        }
    }
    *end++ = '.';
    *end++ = '0';
    return end;
}

/* Converts an array to `type`, or leaves it as it is if that cannot hold every element. */
static graph_status retype(scope *owner, graph_array *array, graph_type type) {
    if (array->type == (int32_t)type) {
        return GRAPH_OK;
    }
    int64_t count = array->rows * array->cols;
    void *data = NULL;
    TRY(scope_new_host(owner, &data, count, graph_type_size(type)));
    bool fits = true;
#pragma omp parallel for num_threads(context_threads(owner->context, count)) reduction(&& : fits)
    for (int64_t at = 0; at < count; at++) {
        fits = number_store(data, type, at, number_load(array->data, array->type, at)) && fits;
    }
    scope_free(owner, fits ? array->data : data);
    if (fits) {
        array->data = data;
        array->type = type;
    }
    return context_poll(owner->context);
}

graph_status elements_widen(scope *owner, graph_array *array, bool real) {
    if (!real && !type_is_real(array->type)) {
        TRY(retype(owner, array, GRAPH_INT64));
    }
    return !real && array->type == GRAPH_INT64 ? GRAPH_OK : retype(owner, array, GRAPH_FLOAT64);
}

graph_status elements_narrow(scope *owner, graph_array *array, graph_type type) {
    return retype(owner, array, type == GRAPH_FLOAT16 ? GRAPH_FLOAT32 : type);
}
