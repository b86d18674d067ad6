file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(graph_tests PRIVATE ${sources})
# A trial puts each threshold back to its default.
set_source_files_properties(trial.c TARGET_DIRECTORY graph_tests
    PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/src)
