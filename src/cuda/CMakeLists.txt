if(NOT GRAPH_HAS_CUDA)
    target_sources(graph_objects PRIVATE absent.c)
    return()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cu)
list(FILTER sources EXCLUDE REGEX "/absent\\.c$")
target_sources(graph_objects PRIVATE ${sources})
target_include_directories(graph_objects SYSTEM PUBLIC ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
set_source_files_properties(runtime/device.c TARGET_DIRECTORY graph_objects
                            PROPERTIES COMPILE_DEFINITIONS GRAPH_DEBUG_KERNELS=$<CONFIG:Debug>)
