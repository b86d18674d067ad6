// Binds validate.h and validate_analytics.h, for the operations that Python has. Each function
// takes the C call's arguments in their order, and returns the fields of the report as a tuple.
#include "context.hpp"
#include "topics.hpp"

namespace {

using OptionalMatrix = std::optional<Matrix>;
using Similarity = graph_similarity_options;

// Each overload turns an argument from Python into the one that the C call takes.

template <class Number>
Number to_c(Number number) {
    return number;
}

template <class Object>
const Object *to_c(const Handle<Object> &handle) {
    return handle.get();
}

const graph_matrix *to_c(const OptionalMatrix &matrix) {
    return or_null(matrix);
}

const graph_array *to_c(const View &view) {
    return &view.array;
}

const graph_array *to_c(const std::optional<View> &view) {
    return or_null(view);
}

template <class Fields>
const Fields *to_c(const Options<Fields> &options) {
    return &options.fields;
}

const Similarity *to_c(const Similarity &options) {
    return &options;
}

template <class... Arguments, class Function>
auto validator(Function function) {
    return [function](Context &context, const Arguments &...arguments) {
        graph_validation report{};
        report.size = sizeof report;
        context.call(function, to_c(arguments)..., &report);
        return nb::make_tuple(report.checked, report.mismatches, report.max_error,
                              decode_message(report.first_mismatch));
    };
}

void bind_graph_validation(nb::module_ &module) {
    module.def("validate_modularity",
               validator<Csr, View, double, double>(graph_validate_modularity));
    module.def("validate_cpm", validator<Csr, View, double, double>(graph_validate_cpm));
    module.def("validate_communities",
               validator<Csr, View, int64_t, double, double>(graph_validate_communities));
    module.def("validate_cpm_communities",
               validator<Csr, View, int64_t, double, double>(graph_validate_cpm_communities));
    module.def("validate_components", validator<Csr, View, int64_t>(graph_validate_components));
    module.def("validate_contraction",
               validator<Csr, View, int64_t, View, View, View>(graph_validate_contraction));
    module.def("validate_symmetrize",
               validator<Csr, graph_merge, View, View, View>(graph_validate_symmetrize));
}

graph_status validate_triangles(graph_context *context, const graph_network *network,
                                const graph_array *counts, const graph_array *clustering,
                                int64_t triangles, double transitivity, double mean_clustering,
                                graph_validation *report) {
    graph_triangle_totals totals{sizeof totals, triangles, transitivity, mean_clustering};
    return graph_validate_triangles(context, network, counts, clustering, &totals, report);
}

void bind_analytics_validation(nb::module_ &module) {
    module.def("validate_pagerank",
               validator<Network, PagerankOptions, View>(graph_validate_pagerank));
    module.def("validate_betweenness",
               validator<Network, BetweennessOptions, View>(graph_validate_betweenness));
    module.def("validate_breadth_first",
               validator<Network, int64_t, View, View>(graph_validate_breadth_first));
    module.def("validate_shortest_paths",
               validator<Network, int64_t, View, View>(graph_validate_shortest_paths));
    module.def("validate_strong_components",
               validator<Network, View, int64_t>(graph_validate_strong_components));
    module.def("validate_cores", validator<Network, View>(graph_validate_cores));
    module.def("validate_triangles",
               validator<Network, View, View, int64_t, double, double>(validate_triangles));
    module.def("validate_subgraph",
               validator<Csr, View, View, View, View>(graph_validate_subgraph));
}

// The checks of a search all end with the size of the sample and its seed.
template <class... Arguments, class Function>
auto sampling_validator(Function function) {
    return validator<Arguments..., int64_t, uint64_t>(function);
}

void bind_search_validation(nb::module_ &module) {
    module.def("validate_knn",
               sampling_validator<Matrix, OptionalMatrix, int64_t, KnnOptions, View, View, View>(
                   graph_validate_knn));
    module.def(
        "validate_radius_search",
        sampling_validator<Matrix, OptionalMatrix, double, int64_t, KnnOptions, View, View, View>(
            graph_validate_radius_search));
    module.def("validate_similarity_lists",
               sampling_validator<Matrix, OptionalMatrix, Similarity, View, View, View>(
                   graph_validate_similarity_lists));
    module.def("validate_similarity_dense",
               sampling_validator<Matrix, OptionalMatrix, Similarity, int64_t, View>(
                   graph_validate_similarity_dense));
    module.def("validate_similarity_pairs",
               sampling_validator<Matrix, OptionalMatrix, Similarity, View, View, View>(
                   graph_validate_similarity_pairs));
    module.def("validate_similarity_edges",
               sampling_validator<Csr, OptionalMatrix, Similarity, View, View, View>(
                   graph_validate_similarity_edges));
}

} // namespace

void bind_validation(nb::module_ &module) {
    bind_graph_validation(module);
    bind_analytics_validation(module);
    bind_search_validation(module);
    module.def("validate_pca", validator<Matrix, View, View, View>(graph_validate_pca));
    module.def("validate_pca_scores",
               validator<Matrix, View, View, std::optional<View>, View>(graph_validate_pca_scores));
}
