# GraphBLAS is large, so only this module links it, and the library loads the module on first use.
find_path(GRAPHBLAS_INCLUDE_DIR GraphBLAS.h PATH_SUFFIXES suitesparse)
find_library(GRAPHBLAS_LIBRARY graphblas)
if(NOT GRAPHBLAS_INCLUDE_DIR OR NOT GRAPHBLAS_LIBRARY)
    if(GRAPH_TESTS)
        message(FATAL_ERROR "The tests need SuiteSparse:GraphBLAS 7.4 or newer; install "
                            "libgraphblas-dev, or set GRAPH_TESTS=OFF.")
    endif()
    message(NOTICE "GraphBLAS (libgraphblas-dev) was not found: building without validation.")
    return()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(graph_reference MODULE ${sources})
# Neither src/ nor include/ is on the include path, so no product code can find its way in.
target_include_directories(graph_reference PRIVATE .)
target_include_directories(graph_reference SYSTEM PRIVATE ${GRAPHBLAS_INCLUDE_DIR})
target_link_libraries(graph_reference PRIVATE ${GRAPHBLAS_LIBRARY} m)
target_link_options(graph_reference PRIVATE LINKER:--as-needed)
add_dependencies(graph graph_reference)
