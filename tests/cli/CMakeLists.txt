file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(graph_tests PRIVATE ${sources})
target_link_libraries(graph_tests PRIVATE PkgConfig::JANSSON)
add_dependencies(graph_tests graphtool)
