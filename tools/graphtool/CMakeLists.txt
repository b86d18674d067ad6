find_package(PkgConfig REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS C)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)

# All but main(), for graphtool-mpi too.
add_library(graphtool_commands STATIC
    classify.c
    command_line.c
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
    graph_arguments.c
    graph_input.c
    html.c
    info.c
    input_list.c
    interrupts.c
    job.c
    knn.c
    knn_options.c
    matrix_input.c
    neighbors.c
    option_values.c
    options.c
    output.c
    output_folder.c
    paths.c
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
    running_sum.c
    score.c
    search_input.c
    search_options.c
    search_output.c
    similarity.c
    similarity_dense.c
    similarity_options.c
    similarity_pairs.c
    summary.c
    typed_command.c
    utf8.c
)
target_include_directories(graphtool_commands INTERFACE .)
target_link_libraries(graphtool_commands PUBLIC graph PkgConfig::JANSSON OpenMP::OpenMP_C m)

add_executable(graphtool main.c)
target_link_libraries(graphtool PRIVATE graphtool_commands)

if(PROJECT_IS_TOP_LEVEL AND NOT GRAPH_FUZZ)
    find_package(MPI QUIET COMPONENTS C)
endif()
if(MPI_C_FOUND)
    add_subdirectory(../graphtool-mpi ${CMAKE_CURRENT_BINARY_DIR}/mpi)
endif()
