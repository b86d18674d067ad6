find_package(PkgConfig REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS C)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)

add_executable(graphtool
    classify.c
    communities.c
    community_graph.c
    community_method.c
    community_options.c
    community_output.c
    components.c
    convert.c
    devices.c
    feature_weights.c
    file_input.c
    generate.c
    graph_input.c
    html.c
    info.c
    interrupts.c
    job.c
    knn.c
    main.c
    matrix_input.c
    neighbors.c
    options.c
    output.c
    output_folder.c
    pca.c
    pipeline.c
    pipeline_options.c
    pipeline_output.c
    progress.c
    reduction.c
    report.c
    report_bars.c
    report_facts.c
    report_graph.c
    report_scatter.c
    report_table.c
    result_options.c
    score.c
    search_input.c
    search_options.c
    search_output.c
    similarity.c
    similarity_dense.c
    similarity_options.c
    similarity_pairs.c
    summary.c
)
target_link_libraries(graphtool PRIVATE graph PkgConfig::JANSSON OpenMP::OpenMP_C m)
