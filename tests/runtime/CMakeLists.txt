find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(graph_tests PRIVATE ${sources})
target_link_libraries(graph_tests PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
# One test reads the list of all thresholds.
set_source_files_properties(settings.c TARGET_DIRECTORY graph_tests
    PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/src)
