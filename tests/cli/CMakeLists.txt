target_sources(graph_tests PRIVATE
    classify.c
    communities.c
    components.c
    convert.c
    devices.c
    errors.c
    generate.c
    info.c
    knn.c
    louvain.c
    pca.c
    pipeline.c
    process.c
    report.c
    score.c
    search.c
    similarity.c
)
target_link_libraries(graph_tests PRIVATE PkgConfig::JANSSON)
add_dependencies(graph_tests graphtool)
