// Binds members.h. Paths are bytes, in the file system's encoding.
#include "context.hpp"
#include "topics.hpp"

namespace {

using Members = Handle<graph_members>;
using Bridges = Handle<graph_bridges>;

Bridges find_bridges(Context &context, const Csr &graph, const View &labels, int64_t communities,
                     int64_t top, int64_t carriers) {
    graph_bridges_options options;
    graph_bridges_options_init(&options, sizeof options);
    options.top = top;
    options.carriers = carriers;
    return context.make(graph_bridges_destroy, graph_bridges_find, graph.get(), &labels.array,
                        communities, &options);
}

template <typename Result, typename Write>
auto writer(Write *write) {
    return [write](Context &context, const nb::bytes &path, const Result &result,
                   const std::optional<Table> &ids, const std::optional<Table> &communities,
                   int64_t top) {
        graph_members_write_options options;
        graph_members_write_options_init(&options, sizeof options);
        options.table = or_null(ids);
        options.communities = or_null(communities);
        options.top = top;
        context.call(write, path.c_str(), result.get(), &options);
    };
}

} // namespace

void bind_members(nb::module_ &module) {
    nb::class_<Members>(module, "Members")
        .def_prop_ro("degrees", view_of(graph_members_degrees))
        .def_prop_ro("inside_degrees", view_of(graph_members_inside_degrees))
        .def_prop_ro("pageranks", view_of(graph_members_pageranks))
        .def_prop_ro("participations", view_of(graph_members_participations))
        .def_prop_ro("ranks", view_of(graph_members_ranks))
        .def_prop_ro("offsets", view_of(graph_members_offsets))
        .def_prop_ro("vertices", view_of(graph_members_vertices));
    nb::class_<Bridges>(module, "Bridges")
        .def_prop_ro("weights", view_of(graph_bridges_weights))
        .def_prop_ro("communities", view_of(graph_bridges_communities))
        .def_prop_ro("offsets", view_of(graph_bridges_offsets))
        .def_prop_ro("carriers", view_of(graph_bridges_carriers))
        .def_prop_ro("shares", view_of(graph_bridges_shares));

    module.def("members",
               [](Context &context, const Csr &graph, const View &labels, int64_t communities) {
                   return context.make(graph_members_destroy, graph_members_find, graph.get(),
                                       &labels.array, communities);
               });
    module.def("bridges", find_bridges);
    module.def("write_members", writer<Members>(graph_members_write));
    module.def("write_bridges", writer<Bridges>(graph_bridges_write));
}
