target_sources(graph_tests PRIVATE
    classify.c
    corpus.c
    forms.c
    graphs.c
    points.c
    prepare.c
    same_bytes.c
)
