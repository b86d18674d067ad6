if(NOT GRAPH_HAS_CUDA)
    target_sources(graph_objects PRIVATE absent.c)
    return()
endif()

target_sources(graph_objects PRIVATE
    algebra.c
    assemble.c
    contract.c
    cub_calls.cu
    device.c
    errors.c
    inventory.c
    launch.c
    level.c
    louvain.c
    partition.c
    plan.c
    primitives.c
    rows.c
    search.c
    steps.c
    store.c
    transpose.c

    algebra_kernels.cu
    assemble_kernels.cu
    contract_kernels.cu
    direct_kernels.cu
    fill_sparse_kernels.cu
    level_kernels.cu
    louvain_kernels.cu
    partition_kernels.cu
    product_kernels.cu
    region_kernels.cu
    rows_kernels.cu
    search_kernels.cu
    sift_sparse_kernels.cu
    steps_kernels.cu
    store_kernels.cu
)
target_include_directories(graph_objects SYSTEM PUBLIC ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
