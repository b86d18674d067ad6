target_sources(graph_objects PRIVATE
    archive.c
    cells.c
    clean.c
    column_names.c
    compressors.c
    dense_writer.c
    describe.c
    dictionary.c
    edge_layout.c
    edge_list.c
    edge_list_write.c
    element.c
    feature_layout.c
    feature_table.c
    feature_table_write.c
    fvecs.c
    generate.c
    graphml.c
    gzip.c
    host_arrays.c
    ids.c
    labels_read.c
    labels_write.c
    matrix_market.c
    matrix_market_header.c
    matrix_market_write.c
    metis_read.c
    metis_write.c
    name_column.c
    names.c
    names_file.c
    npy.c
    npy_header.c
    npz_read.c
    npz_write.c
    number.cpp
    partial_files.c
    pca_file.c
    read.c
    read_share.c
    reading.c
    result_write.c
    row_sample.c
    scores_write.c
    side_files.c
    sink.c
    sink_buffer.c
    source.c
    span.c
    svmlight.c
    table.c
    table_components.c
    table_entries.c
    table_sort.c
    table_store.c
    table_totals.c
    tenx.c
    text.c
    text_emit.c
    text_file.c
    text_kind.c
    text_parse.c
    values.c
    values_binary.c
    write.c
    write_pieces.c
    write_tiles.c
)

# Global, because the targets that link the objects are in other folders.
find_package(ZLIB REQUIRED GLOBAL)
find_package(LibArchive REQUIRED GLOBAL)
find_package(PkgConfig REQUIRED)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET GLOBAL libzstd)
target_link_libraries(graph_objects PUBLIC ZLIB::ZLIB LibArchive::LibArchive PkgConfig::ZSTD)
