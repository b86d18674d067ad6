// Binds network.h and subgraph.h.
#include "context.hpp"
#include "topics.hpp"

namespace {

graph_network_options network_options(graph_direction direction, graph_weighting weighting) {
    graph_network_options options;
    graph_network_options_init(&options, sizeof options);
    options.direction = direction;
    options.weighting = weighting;
    return options;
}

Network network_from_edges(Context &context, int64_t vertices, const View &sources,
                           const View &targets, const std::optional<View> &weights,
                           graph_direction direction, graph_weighting weighting) {
    graph_network_options options = network_options(direction, weighting);
    return context.make(graph_network_destroy, graph_network_create, vertices, &sources.array,
                        &targets.array, or_null(weights), &options);
}

Network network_from_csr(Context &context, const Csr &csr, const std::optional<View> &weights,
                         graph_direction direction, graph_weighting weighting) {
    graph_network_options options = network_options(direction, weighting);
    return context.make(graph_network_destroy, graph_network_from_csr, csr.get(), or_null(weights),
                        &options);
}

Network table_to_network(Context &context, const Table &table, graph_direction direction,
                         graph_weighting weighting) {
    graph_network_options options = network_options(direction, weighting);
    return context.make(graph_network_destroy, graph_table_to_network, table.get(), &options);
}

} // namespace

void bind_network(nb::module_ &module) {
    nb::enum_<graph_direction>(module, "Direction")
        .value("auto", GRAPH_DIRECTION_AUTO)
        .value("directed", GRAPH_DIRECTED)
        .value("undirected", GRAPH_UNDIRECTED)
        .value("as_listed", GRAPH_AS_LISTED);
    nb::enum_<graph_weighting>(module, "Weighting")
        .value("strengths", GRAPH_STRENGTHS)
        .value("lengths", GRAPH_LENGTHS)
        .value("none", GRAPH_UNWEIGHTED);

    nb::class_<Network>(module, "Network")
        .def_prop_ro("vertices", value_of(graph_network_vertices))
        .def_prop_ro("edges", value_of(graph_network_edges))
        .def_prop_ro("self_loops", value_of(graph_network_self_loops))
        .def_prop_ro("is_directed", value_of(graph_network_is_directed))
        .def_prop_ro("weighting", value_of(graph_network_weighting))
        .def_prop_ro("offsets", view_of(graph_network_offsets))
        .def_prop_ro("indices", view_of(graph_network_indices))
        .def_prop_ro("weights", view_of(graph_network_weights));

    module.def("network_from_edges", network_from_edges);
    module.def("network_from_csr", network_from_csr);
    module.def("table_to_network", table_to_network);
    module.def("csr_subgraph", [](Context &context, const Csr &csr, const View &vertices) {
        return context.make(graph_csr_destroy, graph_csr_subgraph, csr.get(), &vertices.array);
    });
    module.def("table_subgraph", [](Context &context, const Table &table, const View &vertices,
                                    graph_direction direction) {
        return context.make(graph_table_destroy, graph_table_subgraph, table.get(), &vertices.array,
                            direction);
    });
}
