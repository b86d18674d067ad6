if(NOT GRAPH_HAS_CUDA)
    return()
endif()

# These reach inside the library, so they link its objects and not the shared library.
add_executable(launcher_tests busy_gpu.c launch.c pca_streams.c plan.c modelled_gpu.c
               ../support/harness.c)
target_include_directories(launcher_tests PRIVATE ..)
target_link_libraries(launcher_tests PRIVATE graph_objects graph_occupancy greedy_kernel
                      PkgConfig::CRITERION)
add_test(NAME launcher COMMAND launcher_tests --jobs 1 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME architectures COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_LIST_DIR}/architectures.cmake)

# cuda_occupancy.h is C++, and runs on the host.
add_library(graph_occupancy OBJECT occupancy.cpp)
target_link_libraries(graph_occupancy PRIVATE graph_objects)

add_executable(check_resources check_resources.c modelled_gpu.c)
target_link_libraries(check_resources PRIVATE graph_objects graph_occupancy)

# nvcc -G keeps values in memory, so this kernel is optimised in every build.
add_library(greedy_kernel OBJECT greedy_kernel.cu)
set_target_properties(greedy_kernel PROPERTIES COMPILE_OPTIONS "")
target_link_libraries(greedy_kernel PRIVATE graph_objects)
