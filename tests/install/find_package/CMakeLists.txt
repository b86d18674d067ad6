# A user's project, against an installed libgraph.
cmake_minimum_required(VERSION 3.25)
project(user LANGUAGES C)

find_package(graph 0.1 REQUIRED)

add_executable(louvain louvain.c)
target_link_libraries(louvain PRIVATE graph::graph)

add_executable(louvain_static louvain.c)
target_link_libraries(louvain_static PRIVATE graph::graph_static)
