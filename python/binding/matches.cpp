// Binds records.h and matches.h. Paths are bytes, in the file system's encoding.
#include "context.hpp"
#include "topics.hpp"

#include <utility>

namespace {

using Records = Handle<graph_records>;
using Matches = Handle<graph_matches>;
using Choice = const std::optional<nb::bytes> &;

Records read_records(Context &context, const nb::bytes &path, const nb::bytes &column,
                     Choice id_column, std::optional<bool> header) {
    graph_records_options options;
    graph_records_options_init(&options, sizeof options);
    options.id_column = id_column ? id_column->c_str() : nullptr;
    options.header = !header ? GRAPH_HEADER_AUTO : *header ? GRAPH_HEADER_YES : GRAPH_HEADER_NO;
    return context.make(graph_records_destroy, graph_records_read, path.c_str(), column.c_str(),
                        &options);
}

// Each text and each id is followed by a NUL.
Records create_records(Context &context, const nb::bytes &texts, Choice ids) {
    std::vector<const char *> starts = split_at_nuls(texts);
    std::vector<const char *> id_starts = ids ? split_at_nuls(*ids) : std::vector<const char *>();
    if (ids && id_starts.size() != starts.size()) {
        throw nb::value_error("there are not as many ids as texts; give one for each");
    }
    if (starts.empty() || starts.size() > INT32_MAX) {
        throw nb::value_error("there are no texts, or too many; give from 1 to 2^31 - 1");
    }
    return context.make(graph_records_destroy, graph_records_create, starts.data(),
                        ids ? id_starts.data() : nullptr, static_cast<int32_t>(starts.size()));
}

auto strings_of(int64_t (*accessor)(const graph_records *, int64_t, char *, size_t)) {
    return [accessor](const Records &records) {
        nb::list strings;
        std::string text;
        for (int64_t row = 0; row < graph_records_count(records.get()); row++) {
            text.resize(static_cast<size_t>(accessor(records.get(), row, nullptr, 0)));
            accessor(records.get(), row, text.data(), text.size() + 1);
            strings.append(decode_name(text));
        }
        return strings;
    };
}

Matches find_matches(Context &context, const Records &a, const std::optional<Records> &b,
                     const std::string &tokens, const graph_similarity_options &limits) {
    graph_matches_options options;
    graph_matches_options_init(&options, sizeof options);
    options.tokens = tokens.c_str();
    options.top = limits.top;
    options.threshold = limits.threshold;
    options.upper = limits.upper;
    Owner both = std::make_shared<std::pair<Records, std::optional<Records>>>(a, b);
    return context.make_borrowing(both, graph_matches_destroy, graph_matches_find, a.get(),
                                  or_null(b), &options);
}

template <typename Write>
auto writer(Write *write) {
    return [write](Context &context, const nb::bytes &path, const Matches &matches) {
        context.call(write, path.c_str(), matches.get());
    };
}

} // namespace

void bind_matches(nb::module_ &module) {
    nb::class_<Records>(module, "Records")
        .def_prop_ro("id_column", value_of(graph_records_id_column))
        .def_prop_ro("ids", strings_of(graph_records_id))
        .def_prop_ro("texts", strings_of(graph_records_text));
    nb::class_<Matches>(module, "Matches")
        .def_prop_ro("offsets", view_of(graph_matches_offsets))
        .def_prop_ro("indices", view_of(graph_matches_indices))
        .def_prop_ro("similarities", view_of(graph_matches_similarities))
        .def_prop_ro("groups", view_of(graph_matches_groups))
        .def_prop_ro("sizes", view_of(graph_matches_sizes))
        .def_prop_ro("representatives", view_of(graph_matches_representatives))
        .def_prop_ro("token_count", value_of(graph_matches_token_count))
        .def_prop_ro("without_tokens", value_of(graph_matches_without_tokens));

    module.def("read_records", read_records);
    module.def("create_records", create_records);
    module.def("find_matches", find_matches);
    module.def("write_matches", writer(graph_matches_write));
    module.def("write_groups", writer(graph_matches_write_groups));
}
