target_sources(graph_tests PRIVATE
    columns.c
    contrast.c
    counts.c
    pipeline.c
)
