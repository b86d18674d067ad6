// Binds the searches and what is made of their lists: similarity.h, knn.h, neighbor_graph.h and
// classify.h.
#include "context.hpp"
#include "topics.hpp"

#include <nanobind/ndarray.h>

namespace {

using Classification = Handle<graph_classification>;
using Index = Handle<graph_index>;
using SimilarityOptions = graph_similarity_options;

graph_metric find_metric(Context &context, const std::string &name) {
    graph_metric metric = GRAPH_METRIC_COSINE;
    context.check(graph_metric_find(context.raw, name.c_str(), &metric));
    return metric;
}

void bind_lists(nb::module_ &module) {
    nb::list metrics;
    for (int metric = 0; graph_metric_name(static_cast<graph_metric>(metric)); metric++) {
        metrics.append(graph_metric_name(static_cast<graph_metric>(metric)));
    }
    module.attr("metrics") = nb::tuple(metrics);

    nb::enum_<graph_kind> kinds(module, "Kind");
    for (int number = 0; graph_kind_name(static_cast<graph_kind>(number)); number++) {
        auto kind = static_cast<graph_kind>(number);
        kinds.value(graph_kind_name(kind), kind);
    }

    nb::class_<Lists>(module, "Lists")
        .def_prop_ro("rows", value_of(graph_lists_rows))
        .def_prop_ro("cols", value_of(graph_lists_cols))
        .def_prop_ro("offsets", view_of(graph_lists_offsets))
        .def_prop_ro("indices", view_of(graph_lists_indices))
        .def_prop_ro("values", view_of(graph_lists_values))
        .def_prop_ro("shared", view_of(graph_lists_shared))
        .def_prop_ro("hold_similarities", value_of(graph_lists_hold_similarities))
        .def_prop_ro("recall", value_of(graph_lists_recall));

    module.def("check_kind", [](Context &context, graph_kind kind, const std::string &metric) {
        context.check(graph_kind_check(context.raw, kind, find_metric(context, metric)));
    });
    module.def("graph_of_lists", [](Context &context, const Lists &lists, graph_kind kind) {
        return context.make(graph_csr_destroy, graph_csr_from_lists, lists.get(), kind);
    });
}

void make_similarity_options(SimilarityOptions *options, Context &context,
                             const std::string &metric, bool distance, double p) {
    graph_similarity_options_init(options, sizeof *options);
    options->metric = find_metric(context, metric);
    options->distance = distance;
    options->p = p;
}

struct Receiver {
    Context &context;
    const nb::callable &receive;
};

graph_status pass_tile_to_python(void *user, int64_t first_row, const graph_array *tile) {
    auto &[context, receive] = *static_cast<Receiver *>(user);
    bool received = context.call_back([&receive = receive, first_row, tile] {
        nb::ndarray<nb::numpy, float> values(
            static_cast<float *>(tile->data),
            {static_cast<size_t>(tile->rows), static_cast<size_t>(tile->cols)});
        receive(first_row, values.cast(nb::rv_policy::copy));
    });
    return received ? GRAPH_OK : GRAPH_ERROR_CANCELLED;
}

void bind_similarity(nb::module_ &module) {
    using Other = const std::optional<Matrix> &;
    using Settings = const SimilarityOptions &;

    nb::class_<SimilarityOptions>(module, "SimilarityOptions")
        .def("__init__", make_similarity_options)
        .def_rw("first_row", &SimilarityOptions::first_row)
        .def_rw("row_count", &SimilarityOptions::row_count)
        .def_rw("top", &SimilarityOptions::top)
        .def_rw("threshold", &SimilarityOptions::threshold)
        .def_rw("min_shared", &SimilarityOptions::min_shared)
        .def_rw("shrink", &SimilarityOptions::shrink)
        .def_rw("upper", &SimilarityOptions::upper);

    module.def("similarity_lists",
               [](Context &context, const Matrix &a, Other b, Settings options) {
                   return context.make(graph_lists_destroy, graph_similarity_lists, a.get(),
                                       or_null(b), &options);
               });
    module.def("similarity_dense",
               [](Context &context, const Matrix &a, Other b, Settings options, const View &out) {
                   context.call(graph_similarity_dense, a.get(), or_null(b), &options, &out.array);
               });
    module.def("similarity_tiles", [](Context &context, const Matrix &a, Other b, Settings options,
                                      const nb::callable &receive) {
        Receiver receiver{context, receive};
        context.call(graph_similarity_tiles, a.get(), or_null(b), &options, pass_tile_to_python,
                     &receiver);
    });
    module.def("similarity_pairs", [](Context &context, const Matrix &a, Other b, Settings options,
                                      const View &a_rows, const View &b_rows, const View &out) {
        context.call(graph_similarity_pairs, a.get(), or_null(b), &options, &a_rows.array,
                     &b_rows.array, &out.array);
    });
    module.def("similarity_edges",
               [](Context &context, const Csr &graph, Other features, Settings options) {
                   return context.make(graph_csr_destroy, graph_similarity_edges, graph.get(),
                                       or_null(features), &options);
               });
}

void make_knn_options(KnnOptions *options, Context &context, const std::string &metric, double p,
                      const std::optional<View> &feature_weights, bool include_self, double recall,
                      uint64_t seed) {
    graph_metric found = find_metric(context, metric);
    graph_knn_options &fields = (new (options) KnnOptions{})->fields;
    graph_knn_options_init(&fields, sizeof fields);
    fields.metric = found;
    fields.p = p;
    fields.feature_weights = options->keep(0, feature_weights);
    fields.include_self = include_self;
    fields.recall = recall;
    fields.seed = seed;
}

void bind_knn(nb::module_ &module) {
    using Queries = const std::optional<Matrix> &;

    nb::class_<KnnOptions>(module, "KnnOptions").def("__init__", make_knn_options);
    nb::class_<Index>(module, "Index");

    module.def("knn", [](Context &context, const Matrix &rows, Queries queries, int64_t k,
                         const KnnOptions &options) {
        return context.make(graph_lists_destroy, graph_knn, rows.get(), or_null(queries), k,
                            &options.fields);
    });
    module.def("make_index", [](Context &context, const Matrix &rows, const KnnOptions &options) {
        return context.make_borrowing(rows.object, graph_index_destroy, graph_index_create,
                                      rows.get(), &options.fields);
    });
    module.def("search", [](Context &context, const Index &index, Queries queries, int64_t k) {
        return context.make(graph_lists_destroy, graph_index_search, index.get(), or_null(queries),
                            k);
    });
    module.def("radius_search", [](Context &context, const Matrix &rows, Queries queries,
                                   double radius, int64_t k, const KnnOptions &options) {
        return context.make(graph_lists_destroy, graph_radius_search, rows.get(), or_null(queries),
                            radius, k, &options.fields);
    });
    module.def("lists_from_distances", [](Context &context, const Matrix &distances, int64_t k,
                                          double radius, bool self_join) {
        return context.make(graph_lists_destroy, graph_lists_from_distances, distances.get(), k,
                            radius, self_join);
    });
    module.def("index_radius_search",
               [](Context &context, const Index &index, Queries queries, double radius, int64_t k) {
                   return context.make(graph_lists_destroy, graph_index_radius_search, index.get(),
                                       or_null(queries), radius, k);
               });
}

void bind_classifier(nb::module_ &module) {
    nb::enum_<graph_vote>(module, "Vote")
        .value("uniform", GRAPH_VOTE_UNIFORM)
        .value("distance", GRAPH_VOTE_DISTANCE);

    nb::class_<Classification>(module, "Classification")
        .def_prop_ro("labels", view_of(graph_classification_labels))
        .def_prop_ro("classes", view_of(graph_classification_classes));

    module.def("classify",
               [](Context &context, const Lists &lists, const View &labels, graph_vote vote) {
                   return context.make(graph_classification_destroy, graph_classify, lists.get(),
                                       &labels.array, vote);
               });
    module.def(
        "copy_probabilities", [](Context &context, const Classification &votes, const View &out) {
            context.call(graph_classification_copy_probabilities, votes.get(), 0, &out.array);
        });
}

} // namespace

void bind_search(nb::module_ &module) {
    bind_lists(module);
    bind_similarity(module);
    bind_knn(module);
    bind_classifier(module);
}
