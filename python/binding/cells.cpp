// Binds cells.h and h5ad.h.
#include "context.hpp"
#include "topics.hpp"

namespace {

using Cells = Handle<graph_cells>;

graph_cells_options limits_of(graph_droplets empty_droplets, double min_counts, double max_counts,
                              int64_t min_genes, int64_t max_genes, double max_mito_share) {
    graph_cells_options options;
    graph_cells_options_init(&options, sizeof options);
    options.empty_droplets = empty_droplets;
    options.min_counts = min_counts;
    options.max_counts = max_counts;
    options.min_genes = min_genes;
    options.max_genes = max_genes;
    options.max_mito_share = max_mito_share;
    return options;
}

nb::tuple suit_table(Context &context, const Table &table,
                     std::optional<graph_preparation> preparation, graph_droplets empty_droplets,
                     double min_counts, double max_counts, int64_t min_genes, int64_t max_genes,
                     double max_mito_share) {
    graph_cells_options options =
        limits_of(empty_droplets, min_counts, max_counts, min_genes, max_genes, max_mito_share);
    int32_t chosen = preparation ? *preparation : GRAPH_PIPELINE_DEFAULT;
    context.call(graph_pipeline_suit_table, table.get(), &chosen, &options);
    if (chosen != GRAPH_PIPELINE_DEFAULT) {
        preparation = static_cast<graph_preparation>(chosen);
    }
    return nb::make_tuple(preparation, static_cast<graph_droplets>(options.empty_droplets));
}

void write_h5ad(Context &context, const nb::bytes &path, const Table &table, const Cells &cells,
                const Pipeline &pipeline, const std::optional<Handle<graph_markers>> &markers) {
    context.call(graph_h5ad_write, path.c_str(), table.get(), cells.get(), pipeline.get(),
                 or_null(markers));
}

Cells select_cells(Context &context, const Matrix &counts, const std::optional<Table> &rows,
                   const std::optional<Table> &columns, graph_droplets empty_droplets,
                   double min_counts, double max_counts, int64_t min_genes, int64_t max_genes,
                   double max_mito_share) {
    graph_cells_options options =
        limits_of(empty_droplets, min_counts, max_counts, min_genes, max_genes, max_mito_share);
    options.columns = or_null(columns);
    Owner borrowed = std::make_shared<std::pair<Matrix, std::optional<Table>>>(counts, rows);
    return context.make_borrowing(borrowed, graph_cells_destroy, graph_cells_select, counts.get(),
                                  or_null(rows), &options);
}

nb::list status_names() {
    nb::list names;
    for (int status = GRAPH_CELL_KEPT; status <= GRAPH_CELL_HIGH_MITO; status++) {
        names.append(graph_cell_status_name(static_cast<graph_cell_status>(status)));
    }
    return names;
}

} // namespace

void bind_cells(nb::module_ &module) {
    nb::enum_<graph_droplets>(module, "Droplets")
        .value("auto", GRAPH_DROPLETS_AUTO)
        .value("drop", GRAPH_DROPLETS_DROP)
        .value("keep", GRAPH_DROPLETS_KEEP);
    nb::class_<Cells>(module, "Cells")
        .def_prop_ro("measured", value_of(graph_cells_measured))
        .def_prop_ro("counts", view_of(graph_cells_counts))
        .def_prop_ro("genes", view_of(graph_cells_genes))
        .def_prop_ro("mito_shares", view_of(graph_cells_mito_shares))
        .def_prop_ro("statuses", view_of(graph_cells_statuses))
        .def_prop_ro("kept", view_of(graph_cells_kept))
        .def_prop_ro("matrix", part_of(graph_cells_matrix))
        .def_prop_ro("names", part_of(graph_cells_names))
        .def_prop_ro("empty_below", [](const Cells &cells) {
            return graph_cells_limit(cells.get(), GRAPH_CELL_EMPTY);
        });
    module.attr("cell_statuses") = status_names();
    module.def("select_cells", select_cells);
    module.def("suit_table", suit_table);
    module.def("write_h5ad", write_h5ad);
    module.def("check_h5ad_path", [](Context &context, const nb::bytes &path, const Table &table) {
        context.call(graph_h5ad_check_path, path.c_str(), table.get());
    });
    module.def("write_cells", [](Context &context, const nb::bytes &path, const Cells &cells,
                                 const std::optional<Table> &rows) {
        context.call(graph_cells_write, path.c_str(), cells.get(), or_null(rows));
    });
}
