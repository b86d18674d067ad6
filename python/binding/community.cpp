// Binds community.h, partition.h and score.h.
#include "context.hpp"
#include "topics.hpp"

namespace {

using Scores = Handle<graph_scores>;

void make_options(CommunityOptions *options, const View &resolutions, uint64_t seed,
                  graph_objective objective, graph_effort effort,
                  const std::optional<View> &initial, int32_t max_levels, bool keep_levels) {
    graph_community_options &fields = (new (options) CommunityOptions{})->fields;
    graph_community_options_init(&fields, sizeof fields);
    fields.resolutions = options->keep(0, resolutions);
    fields.seed = seed;
    fields.objective = objective;
    fields.effort = effort;
    fields.initial = options->keep(1, initial);
    fields.max_levels = max_levels;
    fields.keep_levels = keep_levels;
}

nb::list each_resolution(const Partition &partition) {
    nb::list partitions;
    for (int64_t index = 0; index < graph_partition_resolution_count(partition.get()); index++) {
        partitions.append(partition.part(graph_partition_at_resolution(partition.get(), index)));
    }
    return partitions;
}

nb::list each_level(const Partition &partition) {
    nb::list levels;
    for (int32_t index = 0; index < graph_partition_level_count(partition.get()); index++) {
        levels.append(
            View{graph_partition_labels_at_level(partition.get(), index), partition.object});
    }
    return levels;
}

auto detector(decltype(graph_louvain) *method) {
    return [method](Context &context, const Csr &graph, const CommunityOptions &options) {
        return context.make(graph_partition_destroy, method, graph.get(), &options.fields);
    };
}

void bind_detection(nb::module_ &module) {
    module.attr("default_resolution") = GRAPH_RESOLUTION_DEFAULT;
    nb::enum_<graph_objective>(module, "Objective")
        .value("modularity", GRAPH_OBJECTIVE_MODULARITY)
        .value("cpm", GRAPH_OBJECTIVE_CPM);
    nb::enum_<graph_effort>(module, "Effort")
        .value("fast", GRAPH_EFFORT_FAST)
        .value("default", GRAPH_EFFORT_DEFAULT)
        .value("best", GRAPH_EFFORT_BEST);

    nb::class_<CommunityOptions>(module, "CommunityOptions").def("__init__", make_options);
    nb::class_<Partition>(module, "Partition")
        .def_prop_ro("labels", view_of(graph_partition_labels))
        .def_prop_ro("count", value_of(graph_partition_count))
        .def_prop_ro("modularity", value_of(graph_partition_modularity))
        .def_prop_ro("quality", value_of(graph_partition_quality))
        .def_prop_ro("resolution", value_of(graph_partition_resolution))
        .def_prop_ro("each_resolution", each_resolution)
        .def_prop_ro("levels", each_level);

    module.def("louvain", detector(graph_louvain));
    module.def("leiden", detector(graph_leiden));
    module.def("components", [](Context &context, const Csr &graph) {
        return context.make(graph_partition_destroy, graph_components, graph.get());
    });
    module.def("contract", [](Context &context, const Csr &graph, const View &labels,
                              int64_t groups) {
        return context.make(graph_csr_destroy, graph_contract, graph.get(), &labels.array, groups);
    });
}

void bind_scores(nb::module_ &module) {
    nb::class_<Scores>(module, "Scores")
        .def_prop_ro("modularity", value_of(graph_scores_modularity))
        .def_prop_ro("cpm", value_of(graph_scores_cpm))
        .def_prop_ro("cpm_resolution", value_of(graph_scores_cpm_resolution))
        .def_prop_ro("coverage", value_of(graph_scores_coverage))
        .def_prop_ro("labels", view_of(graph_scores_labels))
        .def_prop_ro("sizes", view_of(graph_scores_sizes))
        .def_prop_ro("internal_weights", view_of(graph_scores_internal_weights))
        .def_prop_ro("volumes", view_of(graph_scores_volumes))
        .def_prop_ro("conductances", view_of(graph_scores_conductances))
        .def_prop_ro("components", view_of(graph_scores_components));

    module.def("score",
               [](Context &context, const Csr &graph, const View &labels, double resolution) {
                   return context.make(graph_scores_destroy, graph_score, graph.get(),
                                       &labels.array, resolution);
               });
    module.def("compare_labels", [](Context &context, const View &labels, const View &truth) {
        graph_agreement agreement{};
        agreement.size = sizeof agreement;
        context.call(graph_labels_compare, &labels.array, &truth.array, &agreement);
        return nb::make_tuple(agreement.ari, agreement.nmi);
    });
}

} // namespace

void bind_community(nb::module_ &module) {
    bind_detection(module);
    bind_scores(module);
}
