// Each topic's file adds its classes and functions to the module. _core.pyi declares them.
#pragma once

#include <nanobind/nanobind.h>

void bind_analytics(nanobind::module_ &module);
void bind_attributes(nanobind::module_ &module);
void bind_cells(nanobind::module_ &module);
void bind_community(nanobind::module_ &module);
void bind_context(nanobind::module_ &module);
void bind_files(nanobind::module_ &module);
void bind_layout(nanobind::module_ &module);
void bind_matches(nanobind::module_ &module);
void bind_markers(nanobind::module_ &module);
void bind_members(nanobind::module_ &module);
void bind_network(nanobind::module_ &module);
void bind_outputs(nanobind::module_ &module);
void bind_pca(nanobind::module_ &module);
void bind_search(nanobind::module_ &module);
void bind_store(nanobind::module_ &module);
void bind_tables(nanobind::module_ &module);
void bind_validation(nanobind::module_ &module);
void bind_vertex_files(nanobind::module_ &module);
void bind_view(nanobind::module_ &module);
