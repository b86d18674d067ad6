find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(graph_tests PRIVATE ${sources})
target_link_libraries(graph_tests PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
