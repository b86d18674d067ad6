target_sources(graph_tests PRIVATE
    corpus.c
    errors.c
    fitted.c
    known_values.c
    model_file.c
    paths.c
    shapes.c
    spectrum.c
    validation.c
)
