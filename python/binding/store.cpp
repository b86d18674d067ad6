// Binds store.h and matrix.h.
#include "context.hpp"
#include "topics.hpp"

#include <tuple>

namespace {

// Borrows the arrays of a canonical CSR (sorted rows, no duplicates), and copies those of any
// other.
graph_status wrap_or_create(graph_context *context, int64_t rows, int64_t cols,
                            const graph_array *offsets, const graph_array *indices,
                            const graph_array *values, bool distances, graph_csr **out) {
    graph_status status = graph_csr_wrap(context, rows, cols, offsets, indices, values, out);
    if (status == GRAPH_ERROR_DATA) {
        status = graph_csr_create(context, rows, cols, offsets, indices, values, out);
    }
    if (status == GRAPH_OK && distances) {
        graph_csr_mark_distances(*out);
    }
    return status;
}

Csr wrap_csr(Context &context, int64_t rows, int64_t cols, const View &offsets, const View &indices,
             const std::optional<View> &values, bool distances) {
    std::tuple arrays(offsets, indices, values);
    Owner borrowed = std::make_shared<decltype(arrays)>(arrays);
    return context.make_borrowing(borrowed, graph_csr_destroy, wrap_or_create, rows, cols,
                                  &offsets.array, &indices.array, or_null(values), distances);
}

// Borrows the pattern of a canonical CSR, whose entries then keep their positions. Any other CSR is
// only checked, and gives nothing.
std::optional<Csr> wrap_pattern(Context &context, int64_t rows, int64_t cols, const View &offsets,
                                const View &indices) {
    std::tuple arrays(offsets, indices);
    bool is_canonical = true;
    auto wrap_or_check = [&](graph_context *raw, graph_csr **out) {
        const graph_array *starts = &offsets.array, *ends = &indices.array;
        graph_status status = graph_csr_wrap(raw, rows, cols, starts, ends, nullptr, out);
        is_canonical = status != GRAPH_ERROR_DATA;
        return is_canonical ? status
                            : graph_csr_create(raw, rows, cols, starts, ends, nullptr, out);
    };
    Csr csr = context.make_borrowing(std::make_shared<decltype(arrays)>(arrays), graph_csr_destroy,
                                     wrap_or_check);
    return is_canonical ? std::optional(csr) : std::nullopt;
}

Csr csr_from_coo(Context &context, int64_t rows, int64_t cols, const View &row_indices,
                 const View &col_indices, const View &values) {
    Handle<graph_coo> coo = context.make(graph_coo_destroy, graph_coo_wrap, rows, cols,
                                         &row_indices.array, &col_indices.array, &values.array);
    return context.make(graph_csr_destroy, graph_csr_from_coo, coo.get());
}

void bind_csr(nb::module_ &module) {
    nb::enum_<graph_merge>(module, "Merge")
        .value("max", GRAPH_MERGE_MAX)
        .value("sum", GRAPH_MERGE_SUM)
        .value("min", GRAPH_MERGE_MIN)
        .value("mean", GRAPH_MERGE_MEAN)
        .value("mutual", GRAPH_MERGE_MUTUAL);

    nb::class_<Csr>(module, "Csr")
        .def_prop_ro("rows", value_of(graph_csr_rows))
        .def_prop_ro("cols", value_of(graph_csr_cols))
        .def_prop_ro("offsets", view_of(graph_csr_offsets))
        .def_prop_ro("indices", view_of(graph_csr_indices))
        .def_prop_ro("values", view_of(graph_csr_values))
        .def_prop_ro("holds_distances", value_of(graph_csr_holds_distances));

    module.def("wrap_csr", wrap_csr);
    module.def("wrap_pattern", wrap_pattern);
    module.def("csr_from_coo", csr_from_coo);
    module.def("is_symmetric", [](Context &context, const Csr &csr) {
        bool symmetric = false;
        context.call(graph_csr_is_symmetric, csr.get(), &symmetric);
        return symmetric;
    });
    module.def("symmetrize", [](Context &context, const Csr &csr, graph_merge merge) {
        return context.make(graph_csr_destroy, graph_csr_symmetrize, csr.get(), merge);
    });
}

void bind_matrix(nb::module_ &module) {
    nb::enum_<graph_preparation>(module, "Preparation")
        .value("none", GRAPH_PREPARE_NONE)
        .value("tfidf", GRAPH_PREPARE_TFIDF)
        .value("l2", GRAPH_PREPARE_L2)
        .value("binary", GRAPH_PREPARE_BINARY)
        .value("counts", GRAPH_PREPARE_COUNTS)
        .value("standardize", GRAPH_PREPARE_STANDARDIZE);

    nb::class_<Matrix>(module, "Matrix")
        .def_prop_ro("rows", value_of(graph_matrix_rows))
        .def_prop_ro("cols", value_of(graph_matrix_cols))
        .def_prop_ro("csr", part_of(graph_matrix_csr))
        .def_prop_ro("array", view_of(graph_matrix_array));

    module.def("sparse_matrix", [](Context &context, const Csr &csr) {
        return context.make_borrowing(csr.object, graph_matrix_destroy, graph_matrix_wrap_csr,
                                      csr.get());
    });
    module.def("dense_matrix", [](Context &context, const View &view) {
        return context.make_borrowing(view.owner, graph_matrix_destroy, graph_matrix_wrap_array,
                                      &view.array);
    });
    module.def("prepare", [](Context &context, const Matrix &matrix, graph_preparation preparation,
                             const std::optional<Matrix> &corpus) {
        return context.make(graph_matrix_destroy, graph_matrix_prepare, matrix.get(), preparation,
                            or_null(corpus));
    });
}

} // namespace

void bind_store(nb::module_ &module) {
    bind_csr(module);
    bind_matrix(module);
}
