# The Python package's extension, with the library and graphtool. pip runs this through ../pyproject.toml.
cmake_minimum_required(VERSION 3.26)
project(libgraph_python LANGUAGES C CXX)

# An RPATH, unlike a RUNPATH, comes before LD_LIBRARY_PATH, so the package loads its own library.
add_link_options(LINKER:--disable-new-dtags)

set(GRAPH_TOOL ON)
add_subdirectory(.. libgraph EXCLUDE_FROM_ALL)

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module
             ${SKBUILD_SABI_COMPONENT})
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core STABLE_ABI NB_SUPPRESS_WARNINGS
    binding/analytics.cpp
    binding/attributes.cpp
    binding/cells.cpp
    binding/community.cpp
    binding/context.cpp
    binding/files.cpp
    binding/interrupt.cpp
    binding/layout.cpp
    binding/markers.cpp
    binding/matches.cpp
    binding/members.cpp
    binding/module.cpp
    binding/network.cpp
    binding/outputs.cpp
    binding/pca.cpp
    binding/search.cpp
    binding/store.cpp
    binding/tables.cpp
    binding/validate.cpp
    binding/vertex_files.cpp
    binding/view.cpp
)
target_compile_options(_core PRIVATE -Wall -Wextra)
target_link_libraries(_core PRIVATE graph::graph)

set_target_properties(_core PROPERTIES INSTALL_RPATH $ORIGIN)
install(TARGETS _core LIBRARY DESTINATION libgraph)

# The library opens some of its dependencies by name, on first use. wheel/build puts OpenBLAS and
# libhdf5 beside it, and the extra `cuda` installs NVIDIA's libraries beside the package.
target_link_options(graph BEFORE PRIVATE "LINKER:-rpath,$ORIGIN:$ORIGIN/../nvidia/cu13/lib")
# A wheel cannot hold links, so the library goes in once, under its soname.
install(PROGRAMS $<TARGET_FILE:graph::graph> DESTINATION libgraph
        RENAME $<TARGET_SONAME_FILE_NAME:graph::graph>)

set_target_properties(graphtool PROPERTIES EXCLUDE_FROM_ALL OFF)
install(PROGRAMS $<TARGET_FILE:graphtool> DESTINATION libgraph)

# The reference for validation is built if GraphBLAS is found. The library loads it from its folder.
if(TARGET graph_reference)
    install(PROGRAMS $<TARGET_FILE:graph_reference> DESTINATION libgraph)
endif()
