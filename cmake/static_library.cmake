# libgraph.a holds one object, in which only graph_* is global: hidden visibility does nothing in an
# archive, so the library's inner names would collide with a program's. The CUDA runtime goes into
# that object, as it goes into the shared library, so linking needs no CUDA toolkit.

set(object ${CMAKE_CURRENT_BINARY_DIR}/graph.o)
set(runtime)
if(GRAPH_HAS_CUDA)
    find_package(CUDAToolkit REQUIRED)
    set(runtime $<TARGET_FILE:CUDA::cudart_static>)
endif()
# Section groups are dissolved, or a program's copy of an inline function would displace ours.
add_custom_command(
    OUTPUT ${object}
    COMMAND ${CMAKE_LINKER} --relocatable -d --force-group-allocation -o ${object}
            $<TARGET_OBJECTS:graph_objects> ${runtime}
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=graph_* ${object}
    DEPENDS graph_objects $<TARGET_OBJECTS:graph_objects>
    COMMAND_EXPAND_LISTS VERBATIM)

add_library(graph_static STATIC ${object})
add_library(graph::graph_static ALIAS graph_static)
target_include_directories(graph_static INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_target_properties(graph_static PROPERTIES OUTPUT_NAME graph LINKER_LANGUAGE C
                      ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT GRAPH_INSTALL)
    set_target_properties(graph_static PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

# By name, so that the installed package and graph.pc hold no path of the building machine.
target_link_libraries(graph_static INTERFACE
    archive deflate expat utf8proc zstd z ${OpenMP_C_LIB_NAMES} stdc++ m rt ${CMAKE_DL_LIBS})
