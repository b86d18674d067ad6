target_sources(graph_tests PRIVATE
    agreement.c
    community_scores.c
    leiden.c
    louvain.c
    louvain_options.c
    same_bytes.c
    scoring.c
    validate_flag.c
    validation.c
)

add_library(graph_tampering MODULE tampering.c)
target_include_directories(graph_tampering PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(graph_tampering PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(graph_tests graph_tampering graphtool)
