#include "graph/runtime/call.h"
#include "io/stream/sink.h"

#include <graph/text_file.h>

static graph_status write_text(graph_context *context, const char *path, const char *text) {
    REQUIRE(context, path);
    REQUIRE(context, text);
    byte_sink sink;
    graph_status status = sink_open(context, path, &sink);
    return sink_close(&sink, status == GRAPH_OK ? sink_write_text(&sink, text) : status);
}

graph_status graph_text_write(graph_context *context, const char *path, const char *text) {
    call frame;
    TRY(call_begin_host(context, &frame));
    return call_end(&frame, write_text(context, path, text));
}

static graph_status check_path(graph_context *context, const char *path) {
    REQUIRE(context, path);
    return sink_check(context, path);
}

graph_status graph_text_check_path(graph_context *context, const char *path) {
    call frame;
    TRY(call_begin_host(context, &frame));
    return call_end(&frame, check_path(context, path));
}
