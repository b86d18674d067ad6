target_sources(graph_tests PRIVATE
    corpus.c
    dataset.c
    errors.c
    features.c
    full_size.c
    known_values.c
    metrics.c
    operations.c
    overflow.c
    paths.c
    question.c
    recall.c
    reuse.c
    shapes.c
    shares.c
    trial.c
    validation.c
)
# A trial puts each threshold back to its default.
set_source_files_properties(trial.c TARGET_DIRECTORY graph_tests
    PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/src)
