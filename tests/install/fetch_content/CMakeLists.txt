# A user's project, which builds libgraph from its repository.
cmake_minimum_required(VERSION 3.25)
project(user LANGUAGES C)

include(FetchContent)
FetchContent_Declare(libgraph GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${COMMIT})
FetchContent_MakeAvailable(libgraph)

add_executable(louvain louvain.c)
target_link_libraries(louvain PRIVATE graph::graph)
