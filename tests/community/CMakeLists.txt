file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/(neighbor_batches|tampering)\\.c$")
target_sources(graph_tests PRIVATE ${sources})

# The library hides its readers of rows, so they are compiled again.
add_library(graph_neighbor_batch_tests OBJECT neighbor_batches.c ${PROJECT_SOURCE_DIR}/src/cpu/community/neighbor_batch.c)
target_include_directories(graph_neighbor_batch_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(graph_neighbor_batch_tests PRIVATE PkgConfig::CRITERION)
target_link_libraries(graph_tests PRIVATE graph_neighbor_batch_tests)

add_library(graph_tampering MODULE tampering.c)
target_include_directories(graph_tampering PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(graph_tampering PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(graph_tests graph_tampering graphtool)
