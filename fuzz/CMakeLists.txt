# Every build compiles the harness, so that it cannot fall behind the API.
add_library(fuzz_harness OBJECT parsers.c table_checks.c)
target_link_libraries(fuzz_harness PUBLIC graph_objects)

if(GRAPH_FUZZ)
    # No parser calls the algorithms, and optimising their loops would be most of the build.
    file(GLOB_RECURSE algorithms ${PROJECT_SOURCE_DIR}/src/cpu/*.c)
    list(FILTER algorithms EXCLUDE REGEX "/src/cpu/(primitives|runtime|sparse)/")
    set_source_files_properties(${algorithms} TARGET_DIRECTORY graph_objects
                                PROPERTIES COMPILE_OPTIONS -O0)

    add_custom_target(fuzzers)
    foreach(parser adjlist any attributes counts dimacs edges fvecs gml graphml hdf5 ids labels
                   metis model mtx npy npz pajek records svmlight table vertices word2vec)
        add_executable(fuzz_${parser})
        target_link_libraries(fuzz_${parser} PRIVATE fuzz_harness graph_objects)
        target_link_options(fuzz_${parser} PRIVATE
            -fsanitize=fuzzer LINKER:--defsym=LLVMFuzzerTestOneInput=fuzz_${parser})
        add_dependencies(fuzzers fuzz_${parser})
    endforeach()
endif()
