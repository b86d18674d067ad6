// Binds markers.h. Paths are bytes, in the file system's encoding.
#include "context.hpp"
#include "topics.hpp"

namespace {

using Markers = Handle<graph_markers>;

Markers find_markers(Context &context, const Matrix &matrix, const View &labels,
                     int64_t communities, graph_marker_test test, graph_marker_input input,
                     int64_t top) {
    graph_markers_options options;
    graph_markers_options_init(&options, sizeof options);
    options.test = test;
    options.input = input;
    options.top = top;
    return context.make(graph_markers_destroy, graph_markers_find, matrix.get(), &labels.array,
                        communities, &options);
}

Markers pipeline_markers(Context &context, const Pipeline &pipeline, const Matrix &counts) {
    return context.make(graph_markers_destroy, graph_pipeline_find_markers, pipeline.get(),
                        counts.get());
}

void write_markers(Context &context, const nb::bytes &path, const Markers &markers,
                   const std::optional<Table> &features, const std::optional<Table> &communities) {
    context.call(graph_markers_write, path.c_str(), markers.get(), or_null(features),
                 or_null(communities));
}

} // namespace

void bind_markers(nb::module_ &module) {
    nb::enum_<graph_marker_test>(module, "MarkerTest")
        .value("wilcoxon", GRAPH_MARKERS_WILCOXON)
        .value("t", GRAPH_MARKERS_WELCH);
    nb::enum_<graph_marker_input>(module, "MarkerInput")
        .value("whole_counts", GRAPH_MARKERS_WHOLE_COUNTS)
        .value("counts", GRAPH_MARKERS_COUNTS)
        .value("logs", GRAPH_MARKERS_LOGS);
    nb::class_<Markers>(module, "Markers")
        .def_prop_ro("communities", view_of(graph_markers_communities))
        .def_prop_ro("features", view_of(graph_markers_features))
        .def_prop_ro("scores", view_of(graph_markers_scores))
        .def_prop_ro("fold_changes", view_of(graph_markers_fold_changes))
        .def_prop_ro("shares_in", view_of(graph_markers_shares_in))
        .def_prop_ro("shares_out", view_of(graph_markers_shares_out))
        .def_prop_ro("p_adjusted", view_of(graph_markers_p_adjusted));
    module.def("markers", find_markers);
    module.def("pipeline_markers", pipeline_markers);
    module.def("write_markers", write_markers);
}
