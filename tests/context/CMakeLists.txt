find_package(Threads REQUIRED)

target_sources(graph_tests PRIVATE
    faults.c
    hosts.c
    lifetime.c
    misuse.c
    properties.c
    reference_module.c
    settings.c
    tour.c
)
target_link_libraries(graph_tests PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
