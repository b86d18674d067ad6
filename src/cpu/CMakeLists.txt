target_sources(graph_objects PRIVATE
    assemble.c
    contract.c
    device.c
    direct.c
    label_sums.c
    level.c
    louvain.c
    pairs.c
    partition.c
    postings.c
    product.c
    search.c
    sort.c
    steps.c
    store.c
    stretch.c
)
