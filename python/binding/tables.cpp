// Binds the calls that work on tables in memory: table_create.h, columns.h, describe.h, clean.h and
// generate.h.
#include "context.hpp"
#include "topics.hpp"

namespace {

// Each holds the bytes of its names, with a NUL after each.
using Names = const std::optional<nb::bytes> &;

Table create_table(Context &context, const nb::bytes &title, int64_t rows, int64_t cols,
                   const View &row_indices, const View &col_indices,
                   const std::optional<View> &values, Names row_ids, Names col_ids,
                   graph_direction direction, bool symmetric, bool distances, bool lost_lengths,
                   bool counts_repeats, const std::optional<View> &labels, Names classes) {
    graph_table_options options;
    graph_table_options_init(&options, sizeof options);
    options.title = title.c_str();
    options.row_ids = row_ids ? row_ids->c_str() : nullptr;
    options.col_ids = col_ids ? col_ids->c_str() : nullptr;
    options.direction = direction;
    options.symmetric = symmetric;
    options.distances = distances;
    options.lost_lengths = lost_lengths;
    options.counts_repeats = counts_repeats;
    options.labels = or_null(labels);
    options.classes = classes ? classes->c_str() : nullptr;
    return context.make(graph_table_destroy, graph_table_create, rows, cols, &row_indices.array,
                        &col_indices.array, or_null(values), &options);
}

// `names` holds the bytes of each name, followed by a NUL.
Table create_columns(Context &context, const nb::bytes &title,
                     const std::optional<nb::bytes> &names, const std::optional<nb::bytes> &symbols,
                     int64_t count) {
    return context.make(graph_table_destroy, graph_columns_create, title.c_str(),
                        names ? names->c_str() : nullptr, symbols ? symbols->c_str() : nullptr,
                        count);
}

// Fills `places`, which must be a contiguous int32 vector on the host. Returns the number of common
// columns, and a warning or "".
nb::tuple match_columns(Context &context, const Table &like, const Table &table,
                        const View &places) {
    graph_column_match match{};
    match.size = sizeof match;
    context.call(graph_columns_match, like.get(), table.get(),
                 static_cast<int32_t *>(places.array.data), &match);
    return nb::make_tuple(match.cols, decode_message(match.warning));
}

// Returns the fields in the order of libgraph.Description.
nb::tuple describe_table(Context &context, const Table &table) {
    graph_description about{};
    about.size = sizeof about;
    context.call(graph_table_describe, table.get(), &about);
    auto if_graph = [&](auto value) {
        return graph_table_is_graph(table.get()) ? std::optional(value) : std::nullopt;
    };
    return nb::make_tuple(
        nb::make_tuple(graph_table_rows(table.get()), graph_table_cols(table.get())), about.entries,
        about.duplicates, about.nonzeros, about.sum, about.least, about.greatest,
        about.absolute_sum, about.imaginary_sum, about.least_degree, about.median_degree,
        about.greatest_degree, about.mean_degree, about.isolated, if_graph(about.is_symmetric != 0),
        if_graph(about.edges), if_graph(about.self_loops), if_graph(about.components),
        if_graph(about.largest_component));
}

// A `merge` rule asks for the undirected graph.
Table clean_table(Context &context, const Table &table, bool transpose, bool drop_values,
                  bool drop_loops, std::optional<graph_merge> merge, bool largest_component) {
    graph_clean_options options;
    graph_clean_options_init(&options, sizeof options);
    options.transpose = transpose;
    options.drop_values = drop_values;
    options.drop_loops = drop_loops;
    options.symmetrize = merge.has_value();
    options.merge = merge.value_or(GRAPH_MERGE_MAX);
    options.largest_component = largest_component;
    return context.make(graph_table_destroy, graph_table_clean, table.get(), &options);
}

template <class... Numbers, class Function>
auto generator(Function generate) {
    return [generate](Context &context, Numbers... numbers, uint64_t seed) {
        return context.make(graph_table_destroy, generate, numbers..., seed);
    };
}

} // namespace

void bind_tables(nb::module_ &module) {
    module.def("create_table", create_table);
    module.def("create_columns", create_columns);
    module.def("select_columns", [](Context &context, const Table &table) {
        return context.make(graph_table_destroy, graph_columns_select, table.get());
    });
    module.def("match_columns", match_columns);
    module.def("find_places", [](Context &context, const Table &table) {
        int32_t columns[2] = {0, 0};
        context.call(graph_columns_find_places, table.get(), &columns[0]);
        return nb::make_tuple(columns[0], columns[1]);
    });
    module.def("symbol_rank",
               [](const nb::bytes &name) { return graph_columns_symbol_rank(name.c_str()); });
    module.def("type_is_gene",
               [](const nb::bytes &type) { return graph_columns_type_is_gene(type.c_str()); });
    module.def("describe_table", describe_table);
    module.def("clean_table", clean_table);
    module.def("generate_rmat", generator<int32_t, int64_t>(graph_generate_rmat));
    module.def("generate_planted",
               generator<int64_t, int64_t, double, double>(graph_generate_planted));
    module.def("generate_points",
               generator<int64_t, int64_t, int64_t, double>(graph_generate_points));
}
