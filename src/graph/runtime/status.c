#include <graph/status.h>

const char *graph_status_name(graph_status status) {
    switch (status) {
    case GRAPH_OK:
        return "success";
    case GRAPH_ERROR_ARGUMENT:
        return "wrong argument";
    case GRAPH_ERROR_DATA:
        return "invalid data";
    case GRAPH_ERROR_MEMORY:
        return "out of memory";
    case GRAPH_ERROR_DEVICE:
        return "device failure";
    case GRAPH_ERROR_IO:
        return "file failure";
    case GRAPH_ERROR_UNSUPPORTED:
        return "not supported";
    case GRAPH_ERROR_CANCELLED:
        return "cancelled";
    }
    return "unknown status";
}

const char *graph_version(void) {
    return GRAPH_VERSION_TEXT;
}
