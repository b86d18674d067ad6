// Binds columns.h.
#include "context.hpp"
#include "topics.hpp"

#include <cstring>

namespace {

// `names` has each name's bytes and a NUL.
Table create_columns(Context &context, const nb::bytes &title,
                     const std::optional<nb::bytes> &names, int64_t count) {
    return context.make(graph_table_destroy, graph_columns_create, title.c_str(),
                        names ? names->c_str() : nullptr, count);
}

// Fills `places`, a packed int32 vector on the host. Gives the common width, and a warning or "".
nb::tuple match_columns(Context &context, const Table &like, const Table &table,
                        const View &places) {
    graph_column_match match{};
    match.size = sizeof match;
    context.call(graph_columns_match, like.get(), table.get(),
                 static_cast<int32_t *>(places.array.data), &match);
    return nb::make_tuple(match.cols, decode(match.warning, strlen(match.warning), "replace"));
}

} // namespace

void bind_columns(nb::module_ &module) {
    module.def("create_columns", create_columns);
    module.def("select_columns", [](Context &context, const Table &table) {
        return context.make(graph_table_destroy, graph_columns_select, table.get());
    });
    module.def("match_columns", match_columns);
}
