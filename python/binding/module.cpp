// The extension libgraph._core, which mirrors the C API for the Python package.
#include "topics.hpp"

#include <graph/status.h>

NB_MODULE(_core, module) {
    // The interpreter need not free what is still alive when it exits.
    nanobind::set_leak_warnings(false);
    module.attr("version") = graph_version();
    bind_context(module);
    bind_view(module);
    bind_store(module);
    bind_community(module);
    bind_matches(module);
    bind_markers(module);
    bind_members(module);
    bind_network(module);
    bind_analytics(module);
    bind_layout(module);
    bind_search(module);
    bind_pca(module);
    bind_cells(module);
    bind_files(module);
    bind_vertex_files(module);
    bind_attributes(module);
    bind_outputs(module);
    bind_tables(module);
    bind_validation(module);
}
