file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(graph_tests PRIVATE ${sources})
