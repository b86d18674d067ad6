// Binds layout.h. Each function fills the matrix that it is given.
#include "context.hpp"
#include "topics.hpp"

void bind_layout(nb::module_ &module) {
    nb::class_<graph_layout_options>(module, "LayoutOptions")
        .def("__init__", [](graph_layout_options *options, double min_dist, double spread,
                            int64_t epochs, uint64_t seed) {
            graph_layout_options_init(options, sizeof *options);
            options->min_dist = min_dist;
            options->spread = spread;
            options->epochs = epochs;
            options->seed = seed;
        });
    module.def("layout", [](Context &context, const Csr &graph, const graph_layout_options &options,
                            const View &positions) {
        context.call(graph_layout, graph.get(), &options, &positions.array);
    });
    module.def("place", [](Context &context, const View &positions, const View &neighbors,
                           const View &distances, const View &out) {
        context.call(graph_layout_place, &positions.array, &neighbors.array, &distances.array,
                     &out.array);
    });
}
