// Binds attributes.h and graphml.h. Paths are bytes, in the file system's encoding.
#include "context.hpp"
#include "topics.hpp"

#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <vector>

namespace {

using Choice = const std::optional<nb::bytes> &;

// A column's name, and then either its texts, each followed by a NUL, or its numbers with a byte
// for each that says whether it is missing.
using Column = std::tuple<nb::bytes, nb::bytes, std::optional<View>>;

graph_attributes_options options_of(Choice id_column, Choice name_column) {
    graph_attributes_options options;
    graph_attributes_options_init(&options, sizeof options);
    options.id_column = id_column ? id_column->c_str() : nullptr;
    options.name_column = name_column ? name_column->c_str() : nullptr;
    return options;
}

// Python's tables are shared and never change, so the attributes go to a copy.
template <class Join>
Table joined_copy(Context &context, const Table &table, Join join) {
    Table copy = context.make(graph_table_destroy, graph_table_clean, table.get(), nullptr);
    context.call(join, const_cast<graph_table *>(copy.get()));
    return copy;
}

Table read_attributes(Context &context, const Table &table, const nb::bytes &path, Choice id_column,
                      Choice name_column) {
    graph_attributes_options options = options_of(id_column, name_column);
    const char *name = path.c_str();
    return joined_copy(context, table, [&](graph_context *raw, graph_table *copy) {
        return graph_attributes_read(raw, name, copy, &options);
    });
}

Table set_attributes(Context &context, const Table &table, const std::vector<Column> &columns,
                     int64_t rows, Choice id_column, Choice name_column) {
    graph_attributes_options options = options_of(id_column, name_column);
    std::vector<std::vector<const char *>> texts;
    std::vector<graph_attribute> attributes;
    for (const auto &[name, bytes, numbers] : columns) {
        graph_attribute &attribute = attributes.emplace_back();
        attribute.name = name.c_str();
        if (numbers) {
            attribute.numbers = numbers->array;
            attribute.missing = reinterpret_cast<const bool *>(bytes.c_str());
        } else {
            attribute.texts = texts.emplace_back(split_at_nuls(bytes)).data();
        }
    }
    return joined_copy(context, table, [&](graph_context *raw, graph_table *copy) {
        return graph_attributes_set(raw, copy, attributes.data(),
                                    static_cast<int32_t>(attributes.size()), rows, &options);
    });
}

nb::object value_at(const graph_table *table, int32_t index, int64_t row) {
    int64_t length = graph_attributes_value(table, index, row, nullptr, 0);
    if (length < 0) {
        return nb::none();
    }
    std::string bytes(static_cast<size_t>(length), '\0');
    graph_attributes_value(table, index, row, bytes.data(), bytes.size() + 1);
    nb::str text = decode_name(bytes);
    switch (graph_attributes_type(table, index)) {
    case GRAPH_ATTRIBUTE_INTEGER:
        return nb::int_(text);
    case GRAPH_ATTRIBUTE_REAL:
        return nb::float_(text);
    default:
        return text;
    }
}

nb::dict attributes_of(const Table &table) {
    nb::dict columns;
    for (int32_t index = 0; index < graph_attributes_count(table.get()); index++) {
        nb::list values;
        for (int64_t row = 0; row < graph_table_rows(table.get()); row++) {
            values.append(value_at(table.get(), index, row));
        }
        columns[decode_name(graph_attributes_name(table.get(), index))] = values;
    }
    return columns;
}

Table attribute_labels(Context &context, const Table &table, const nb::bytes &column,
                       Choice missing) {
    return context.make(graph_table_destroy, graph_attributes_labels, table.get(), column.c_str(),
                        missing ? missing->c_str() : nullptr);
}

// `names` holds the bytes of each column's name, followed by a NUL. Returns a warning, or "".
nb::str write_graphml(Context &context, const nb::bytes &path, const Table &table,
                      graph_direction direction, const std::vector<View> &columns,
                      const nb::bytes &names, const std::optional<View> &positions) {
    std::vector<graph_array> arrays;
    for (const View &column : columns) {
        arrays.push_back(column.array);
    }
    std::vector<const char *> headers = split_at_nuls(names);
    graph_write_report report{};
    report.size = sizeof report;
    graph_graphml_options options;
    graph_graphml_options_init(&options, sizeof options);
    options.direction = direction;
    options.columns = arrays.data();
    options.names = headers.data();
    options.count = static_cast<int64_t>(arrays.size());
    options.positions = or_null(positions);
    options.report = &report;
    context.call(graph_graphml_write, path.c_str(), table.get(), &options);
    return decode_message(report.warning);
}

} // namespace

void bind_attributes(nb::module_ &module) {
    module.def("read_attributes", read_attributes);
    module.def("set_attributes", set_attributes);
    module.def("attributes_of", attributes_of);
    module.def("attribute_labels", attribute_labels);
    module.def("write_graphml", write_graphml);
}
