/* Reads a count folder: a Matrix Market file, with lists of its barcodes and of its features. Cell
 * Ranger and STARsolo store features x cells, and kallisto cells x genes. The table is cells x
 * features. An archive may stand for a folder of Cell Ranger's layout. */
#include "io/formats/formats.h"
#include "io/read/name_column.h"
#include "io/table/table_entries.h"
#include "io/tenx/files.h"

#include <stdio.h>

bool tenx_recognise(const byte_source *source) {
    return source->has_barcodes;
}

/* `files` is NULL for an archive. */
static graph_status read_matrix(reading *job, void *files) {
    graph_table *table = job->table;
    /* Naming a format stops the reader from taking a file with no banner for an edge list. */
    job->options.format = table->format;
    if (job->options.genome && !job->options.like) {
        return READ_FAIL(job, NO_GENOMES "; leave out --genome");
    }
    TRY(matrix_market_read(job));
    TRY(files && ((const tenx_files *)files)->cells_are_rows ? GRAPH_OK
                                                             : table_transpose(job->keep, table));
    table->is_features = true;
    table->cell_values = VALUES_COUNTS;
    return GRAPH_OK;
}

static graph_status read_names(const reading *job, const tenx_files *files) {
    TRY(names_read_file(job, files->barcodes, NULL, GRAPH_AXIS_ROWS));
    TRY(tenx_read_features(job, files->features, NULL));
    return files->symbols[0] ? tenx_read_symbols(job, files->symbols) : GRAPH_OK;
}

graph_status tenx_read_folder(reading *job, const char *folder) {
    tenx_files files;
    TRY(tenx_find_in_folder(job->keep->context, folder, &files));
    TRY(reading_run(job, files.matrix, NULL, read_matrix, &files));
    return read_names(job, &files);
}

/* The open file is the matrix of a folder, which may hold other samples too. */
static graph_status read_with_files_beside(reading *job) {
    tenx_files files;
    if (!tenx_find_beside(job->source.path, &files)) {
        return READ_FAIL(job, "is neither a 10x folder, an archive of one, nor a matrix.mtx with "
                              "its barcodes and features beside it; name the folder");
    }
    TRY(read_matrix(job, &files));
    return read_names(job, &files);
}

graph_status tenx_read(reading *job) {
    const byte_source *source = &job->source;
    if (hdf5_recognise(source)) {
        return hdf5_read(job);
    }
    if (!source->has_barcodes) {
        return read_with_files_beside(job);
    }
    TRY(read_matrix(job, NULL));
    span matrix = path_without(span_of(source->member), COMPRESSED_EXTENSIONS);
    int prefix = (int)(span_length(matrix) - (int64_t)strlen(TENX_MATRIX));
    char member[SHOWN_NAME_BYTES];
    snprintf(member, sizeof member, "%.*s" TENX_BARCODES, prefix, matrix.at);
    TRY(names_read_file(job, source->path, member, GRAPH_AXIS_ROWS));
    snprintf(member, sizeof member, "%.*s%s", prefix, matrix.at,
             source->other_features ? source->other_features : TENX_FEATURES);
    return tenx_read_features(job, source->path, member);
}
