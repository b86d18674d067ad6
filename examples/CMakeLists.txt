# Builds an example, and a test that runs it with the remaining arguments and looks for `output`.
# A name that ends in _static links the static library.
function(add_example name output)
    string(REGEX MATCH "_static$" linking ${name})
    string(REGEX REPLACE "_static$" "" source ${name})
    add_executable(example_${name} ${source}.c)
    target_link_libraries(example_${name} PRIVATE graph${linking})
    add_test(NAME example_${name} COMMAND example_${name} ${ARGN}
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/datasets)
    set_tests_properties(example_${name} PROPERTIES PASS_REGULAR_EXPRESSION "${output}"
                         FAIL_REGULAR_EXPRESSION "Sanitizer|runtime error" SKIP_RETURN_CODE 77)
endfunction()

# The expected figures are the known optimum for karate, scikit-learn's results for iris, and
# NetworkX's for the analytics.
add_example(centrality "pagerank\t34\t0.1009\n.*betweenness\t1\t0.4376\n" karate.mtx)
add_example(choose_k "k = 1: 144 of 150\nk = 3: 144 of 150\nk = 5: 145 of 150\n" iris.csv)
add_example(choose_resolution "\n1\t4\t0.4198\t" karate.mtx)
add_example(cluster_rows "\n149\t[0-9]\n" iris.csv)
add_example(components "components 1, mismatches 0" lesmis.tsv)
add_example(convert "coordinate integer symmetric\n(%[^\n]*\n)*77 77 254\n" lesmis.tsv)
add_example(gephi "ARI 0.4646 against club.*>Mr. Hi<.*</graphml>" karate.mtx karate_nodes.csv club)
add_example(graphblas "^PageRank 0.3326 0.3202 0.3097 0.0375\ntriangles 1\n")
target_include_directories(example_graphblas SYSTEM PRIVATE ${GRAPHBLAS_INCLUDE_DIR})
target_link_libraries(example_graphblas PRIVATE ${GRAPHBLAS_LIBRARY})
add_example(innermost_core "core: 10 vertices, 22 triangles, transitivity 0.6286\n" karate.mtx)
add_example(layout "<svg.*>Valjean<.*</svg>" lesmis.tsv)
add_example(louvain "modularity 0.41" karate.mtx)
add_example(markers "community 0.* petal_length +z = " iris.csv)
add_example(match_names "Mueller Maschinenbau GmbH -> M[^u]+ller Maschinenbau GmbH" suppliers.csv name)
add_example(members "Valjean leads community.*Marius carries 73% of the bridge from 0 to 1" lesmis.tsv)
add_example(nearby_places "metres\nAmsterdam\tBrussels\t17[0-9.]+\nBrussels\t" cities.csv)
add_example(near_duplicates
            "similarity\nstorm\tstorm_update\t0.9[0-9]+\nbudget\tbudget_copy\t1(.0)?\n$" notices.csv)
add_example(own_arrays "^0 0 0 1 1 1 with modularity 0.3571\n")
add_example(own_ids "^-7\t0.5\n42\tinf\n1000000000000\t0.75\n9007199254740993\t0\n$")
add_example(pca "\n0\t-2.684[0-9]*\t0.319.*0.9246 and 0.0531" iris.csv)
add_example(recommend "\n6\t4\t0.16168[0-9]*\t2\tNosferatu .1922.\tAlien" ratings.csv movies.csv)
add_example(report "<b>4</b>.nbsp.communities.*</html>.*>34</text>.*</svg>" karate.mtx - -)
add_example(shortest_path
            "^Anzelma\t0\nMmeThenardier\t[0-9]\nFantine\t[0-9]\nZephine\t7\n$" lesmis.tsv)

# tests/python/test_mpi_communities.py runs this one.
if(TARGET graphtool-mpi)
    find_package(MPI REQUIRED COMPONENTS C)
    add_executable(example_mpi_louvain mpi/louvain.c)
    target_link_libraries(example_mpi_louvain PRIVATE graph MPI::MPI_C)
endif()

if(GRAPH_HAS_CUDA)
    find_package(CUDAToolkit REQUIRED)
    foreach(name device_arrays device_arrays_static)
        add_example(${name} "ARI 1.0000 against the true clusters, on cuda:0")
        target_link_libraries(example_${name} PRIVATE CUDA::cudart_static)
    endforeach()
endif()
