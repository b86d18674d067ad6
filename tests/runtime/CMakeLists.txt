find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(graph_tests PRIVATE ${sources})
target_link_libraries(graph_tests PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
# These read the list of all thresholds, and the rules' elementary functions.
set_source_files_properties(settings.c elementary.c TARGET_DIRECTORY graph_tests
    PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/src)
