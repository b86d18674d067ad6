file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/graphblas\\.c$")
target_sources(graph_tests PRIVATE ${sources})

add_executable(graphblas_tests graphblas.c ../support/arrays.c ../support/edges.c
                               ../support/harness.c ../support/networks.c)
target_include_directories(graphblas_tests PRIVATE ..)
target_include_directories(graphblas_tests SYSTEM PRIVATE ${GRAPHBLAS_INCLUDE_DIR})
target_link_libraries(graphblas_tests PRIVATE graph PkgConfig::CRITERION ${GRAPHBLAS_LIBRARY} m)
add_test(NAME graphblas COMMAND graphblas_tests)
