find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
set(host_limits ${PROJECT_SOURCE_DIR}/src/graph/runtime/host_limits.c)
target_sources(graph_tests PRIVATE ${sources} ${host_limits})
target_link_libraries(graph_tests PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
# These read the list of all thresholds, the rules' elementary functions, and the host's limits.
set_source_files_properties(settings.c elementary.c host_limits.c ${host_limits}
    TARGET_DIRECTORY graph_tests PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/src)
