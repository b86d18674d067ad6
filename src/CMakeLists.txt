find_package(OpenMP REQUIRED COMPONENTS C)

# The library's code, as objects, so that the launcher's tests can reach inside.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS graph/*.c cpu/*.c)
add_library(graph_objects OBJECT ${sources})
target_include_directories(graph_objects PUBLIC ${PROJECT_SOURCE_DIR}/include .)
target_compile_definitions(graph_objects PRIVATE GRAPH_VERSION_TEXT="${PROJECT_VERSION}")
target_link_libraries(graph_objects PUBLIC OpenMP::OpenMP_C m ${CMAKE_DL_LIBS})

add_subdirectory(cuda)
add_subdirectory(io)

add_library(graph SHARED)
add_library(graph::graph ALIAS graph)
target_include_directories(graph PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(graph PRIVATE graph_objects)
target_link_options(graph PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--as-needed)
set_target_properties(graph PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0
                      LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# cuBLAS, cuSOLVER and cuSPARSE are opened by name, so the library searches the toolkit that built
# it, and then the usual one. The links are resolved, since conda's lib/ has other libraries too.
if(GRAPH_HAS_CUDA)
    find_package(CUDAToolkit REQUIRED)
    file(REAL_PATH ${CUDA_CUDART} cudart)
    cmake_path(GET cudart PARENT_PATH toolkit_libraries)
    target_link_options(graph PRIVATE LINKER:-rpath,${toolkit_libraries}:/usr/local/cuda/lib64)
endif()

include(${PROJECT_SOURCE_DIR}/cmake/static_library.cmake)
add_subdirectory(reference)
