find_package(PkgConfig REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)

# What both programs share.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS cli/*.c)
add_library(graph_cli STATIC ${sources})
target_include_directories(graph_cli PUBLIC .)
target_link_libraries(graph_cli PUBLIC graph PkgConfig::JANSSON OpenMP::OpenMP_C Threads::Threads m)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS graphtool/*.c)
add_executable(graphtool ${sources})
target_link_libraries(graphtool PRIVATE graph_cli)

if(PROJECT_IS_TOP_LEVEL AND NOT GRAPH_FUZZ)
    find_package(MPI QUIET COMPONENTS C)
endif()
if(MPI_C_FOUND)
    file(GLOB sources CONFIGURE_DEPENDS graphtool-mpi/*.c)
    add_executable(graphtool-mpi ${sources})
    target_link_libraries(graphtool-mpi PRIVATE graph_cli MPI::MPI_C)
endif()
