find_package(PkgConfig REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS C)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)

# All but main(), for graphtool-mpi too.
file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(graphtool_commands STATIC ${sources})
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
