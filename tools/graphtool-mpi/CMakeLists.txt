find_package(Threads REQUIRED)

add_executable(graphtool-mpi
    block.c
    fold.c
    knn.c
    main.c
    pieces.c
    placement.c
    ring.c
    shared_output.c
    shared_search.c
    similarity.c
    team.c
    transfer.c
)
target_link_libraries(graphtool-mpi PRIVATE graphtool_commands MPI::MPI_C Threads::Threads)
