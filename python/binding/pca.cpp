// Binds pca.h, and pipeline.h, which holds a model.
#include "context.hpp"
#include "topics.hpp"

namespace {

graph_pca_options pca_options(bool whiten) {
    graph_pca_options options;
    graph_pca_options_init(&options, sizeof options);
    options.whiten = whiten;
    return options;
}

nb::list column_names(const Pca &model) {
    nb::list names;
    for (int64_t col = 0; col < graph_pca_cols(model.get()); col++) {
        names.append(decode_name(graph_pca_col_name(model.get(), col)));
    }
    return names;
}

void bind_model(nb::module_ &module) {
    nb::class_<Pca>(module, "Pca")
        .def_prop_ro("rows", value_of(graph_pca_rows))
        .def_prop_ro("whitens", value_of(graph_pca_whitens))
        .def_prop_ro("total_variance", value_of(graph_pca_total_variance))
        .def_prop_ro("variances", view_of(graph_pca_variances))
        .def_prop_ro("ratios", view_of(graph_pca_ratios))
        .def_prop_ro("means", view_of(graph_pca_means))
        .def_prop_ro("axes", view_of(graph_pca_axes))
        .def_prop_ro("column_names", column_names);

    module.def("load_pca_libraries",
               [](Context &context) { context.call(graph_pca_load_libraries); });
    module.def("fit_pca", [](Context &context, const Matrix &matrix, int64_t components,
                             bool whiten) {
        graph_pca_options options = pca_options(whiten);
        return context.make(graph_pca_destroy, graph_pca_fit, matrix.get(), components, &options);
    });
    module.def("project", [](Context &context, const Pca &model, const Matrix &matrix) {
        return context.make(graph_matrix_destroy, graph_pca_transform, model.get(), matrix.get());
    });
    module.def("read_pca", [](Context &context, const nb::bytes &path) {
        return context.make(graph_pca_destroy, graph_pca_read, path.c_str());
    });
    module.def("write_pca", [](Context &context, const nb::bytes &path, const Pca &model,
                               const std::optional<Table> &fitted) {
        context.call(graph_pca_write, path.c_str(), model.get(), or_null(fitted));
    });
}

Pipeline run_pipeline(Context &context, const Matrix &matrix,
                      std::optional<graph_preparation> preparation, int64_t variable_columns,
                      std::optional<int64_t> components, bool whiten, bool search_rows,
                      std::optional<int64_t> neighbors, const KnnOptions &knn, graph_kind kind,
                      const CommunityOptions &leiden, int64_t layout_dimensions,
                      const graph_layout_options &layout) {
    graph_pca_options pca = pca_options(whiten);
    graph_pipeline_options options;
    graph_pipeline_options_init(&options, sizeof options);
    options.preparation = preparation ? static_cast<int32_t>(*preparation) : GRAPH_PIPELINE_DEFAULT;
    options.variable_columns = variable_columns;
    options.components = components.value_or(GRAPH_PIPELINE_DEFAULT);
    options.pca = &pca;
    options.search_rows = search_rows;
    options.neighbors = neighbors.value_or(GRAPH_PIPELINE_DEFAULT);
    options.knn = &knn.fields;
    options.kind = kind;
    options.leiden = &leiden.fields;
    options.layout_dimensions = layout_dimensions;
    options.layout = &layout;
    return context.make(graph_pipeline_destroy, graph_pipeline_run, matrix.get(), &options);
}

nb::dict seconds_of_steps(const Pipeline &pipeline) {
    nb::dict seconds;
    for (int number = 0; graph_step_name(static_cast<graph_step>(number)); number++) {
        auto step = static_cast<graph_step>(number);
        if (step != GRAPH_STEP_LAYOUT || graph_pipeline_layout(pipeline.get()).data) {
            seconds[graph_step_name(step)] = graph_pipeline_seconds(pipeline.get(), step);
        }
    }
    return seconds;
}

void bind_pipeline(nb::module_ &module) {
    module.attr("pipeline_recall") = GRAPH_PIPELINE_RECALL;
    nb::class_<Pipeline>(module, "Pipeline")
        .def_prop_ro("preparation", value_of(graph_pipeline_preparation))
        .def_prop_ro("columns", view_of(graph_pipeline_columns))
        .def_prop_ro("model", part_of(graph_pipeline_model))
        .def_prop_ro("scores", part_of(graph_pipeline_scores))
        .def_prop_ro("neighbors", part_of(graph_pipeline_neighbors))
        .def_prop_ro("graph", part_of(graph_pipeline_graph))
        .def_prop_ro("communities", part_of(graph_pipeline_communities))
        .def_prop_ro("layout", view_of(graph_pipeline_layout))
        .def_prop_ro("seconds", seconds_of_steps);
    module.def("run_pipeline", run_pipeline);
}

} // namespace

void bind_pca(nb::module_ &module) {
    bind_model(module);
    bind_pipeline(module);
}
