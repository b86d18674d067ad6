file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/(stretches|tampering)\\.c$")
target_sources(graph_tests PRIVATE ${sources})

# The library hides its readers of rows, so they are compiled again.
add_library(graph_stretch_tests OBJECT stretches.c ${PROJECT_SOURCE_DIR}/src/cpu/community/stretch.c)
target_include_directories(graph_stretch_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(graph_stretch_tests PRIVATE PkgConfig::CRITERION)
target_link_libraries(graph_tests PRIVATE graph_stretch_tests)

add_library(graph_tampering MODULE tampering.c)
target_include_directories(graph_tampering PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(graph_tampering PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(graph_tests graph_tampering graphtool)
