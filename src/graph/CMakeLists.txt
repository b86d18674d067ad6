file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
target_sources(graph_objects PRIVATE ${sources})
