// Binds centrality.h, paths.h and cohesion.h. Each function fills the vectors that it is given, and
// returns the call's other results.
#include "context.hpp"
#include "topics.hpp"

namespace {

using OptionalView = const std::optional<View> &;

void make_pagerank_options(PagerankOptions *options, double damping, int64_t iterations,
                           OptionalView sources, OptionalView source_weights) {
    graph_pagerank_options &fields = (new (options) PagerankOptions{})->fields;
    graph_pagerank_options_init(&fields, sizeof fields);
    fields.damping = damping;
    fields.iterations = iterations;
    fields.sources = options->keep(0, sources);
    fields.source_weights = options->keep(1, source_weights);
}

void make_betweenness_options(BetweennessOptions *options, int64_t samples, uint64_t seed,
                              OptionalView sources, bool count_pairs) {
    graph_betweenness_options &fields = (new (options) BetweennessOptions{})->fields;
    graph_betweenness_options_init(&fields, sizeof fields);
    fields.samples = samples;
    fields.seed = seed;
    fields.sources = options->keep(0, sources);
    fields.count_pairs = count_pairs;
}

// Returns the number of iterations or of sources.
template <class Settings, class Function>
auto scorer(Function function) {
    return [function](Context &context, const Network &network, const Settings &options,
                      const View &scores) {
        int64_t count = 0;
        context.call(function, network.get(), &options.fields, &scores.array, &count);
        return count;
    };
}

void bind_centrality(nb::module_ &module) {
    nb::class_<PagerankOptions>(module, "PagerankOptions").def("__init__", make_pagerank_options);
    nb::class_<BetweennessOptions>(module, "BetweennessOptions")
        .def("__init__", make_betweenness_options);
    module.def("pagerank", scorer<PagerankOptions>(graph_pagerank));
    module.def("betweenness", scorer<BetweennessOptions>(graph_betweenness));
    module.def("top_scores", [](Context &context, const View &scores, const View &positions) {
        context.call(graph_top_scores, &scores.array, &positions.array);
    });
}

// Returns the number of vertices that were reached.
auto searcher(decltype(graph_breadth_first) *search) {
    return [search](Context &context, const Network &network, int64_t source,
                    OptionalView distances, OptionalView parents) {
        int64_t reached = 0;
        context.call(search, network.get(), source, or_null(distances), or_null(parents), &reached);
        return reached;
    };
}

void bind_paths(nb::module_ &module) {
    module.def("breadth_first", searcher(graph_breadth_first));
    module.def("shortest_paths", searcher(graph_shortest_paths));
    module.def("trace_path", [](Context &context, const View &parents, int64_t source,
                                int64_t target, const View &vertices) {
        int64_t count = 0;
        context.call(graph_trace_path, &parents.array, source, target, &vertices.array, &count);
        return count;
    });
    module.def("neighborhood", [](Context &context, const Network &network, int64_t center,
                                  int64_t hops, const View &vertices) {
        int64_t count = 0;
        context.call(graph_neighborhood, network.get(), center, hops, &vertices.array, &count);
        return count;
    });
    module.def("strong_components", [](Context &context, const Network &network) {
        return context.make(graph_partition_destroy, graph_strong_components, network.get());
    });
}

void bind_cohesion(nb::module_ &module) {
    module.def("cores", [](Context &context, const Network &network, const View &cores) {
        int64_t max_core = 0;
        context.call(graph_cores, network.get(), &cores.array, &max_core);
        return max_core;
    });
    module.def("triangles", [](Context &context, const Network &network, OptionalView counts,
                               OptionalView clustering) {
        graph_triangle_totals totals{};
        totals.size = sizeof totals;
        context.call(graph_triangles, network.get(), or_null(counts), or_null(clustering), &totals);
        return nb::make_tuple(totals.triangles, totals.transitivity, totals.mean_clustering);
    });
}

} // namespace

void bind_analytics(nb::module_ &module) {
    bind_centrality(module);
    bind_paths(module);
    bind_cohesion(module);
}
