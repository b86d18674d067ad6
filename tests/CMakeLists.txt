find_package(PkgConfig REQUIRED)
pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)

# One suite for every back end. Each folder adds its own files.
file(GLOB sources CONFIGURE_DEPENDS support/*.c)
add_executable(graph_tests ${sources})
target_include_directories(graph_tests PRIVATE .)
target_link_libraries(graph_tests PRIVATE graph PkgConfig::CRITERION m)
add_test(NAME suite COMMAND graph_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
# Cases run side by side, where OpenMP threads that spin while they wait starve each other.
set_tests_properties(suite PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)

add_subdirectory(runtime)
add_subdirectory(sparse)
add_subdirectory(components)
add_subdirectory(preprocess)
add_subdirectory(community)
add_subdirectory(neighbors)
add_subdirectory(pca)
add_subdirectory(search)
add_subdirectory(pipeline)
add_subdirectory(io)
add_subdirectory(cli)
add_subdirectory(launcher)
