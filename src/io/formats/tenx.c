/* Reads a folder of 10x Genomics' Cell Ranger, or an archive of one: matrix.mtx of genes x cells,
 * barcodes.tsv, and features.tsv or genes.tsv. Each may be compressed, and may have a prefix, as
 * GEO gives them. The table is cells x genes. */
#include "io/formats/formats.h"
#include "io/read/name_column.h"
#include "io/table/table_entries.h"

#include <graph/tenx.h>

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

bool tenx_recognise(const byte_source *source) {
    return source->has_barcodes;
}

static graph_status read_matrix(reading *job, void *unused) {
    (void)unused;
    graph_table *table = job->table;
    /* Naming a format stops the reader from taking a file with no banner for an edge list. */
    job->options.format = table->format;
    TRY(matrix_market_read(job));
    TRY(table_transpose(job->keep, table));
    table->is_features = true;
    return GRAPH_OK;
}

/* Finds the one file whose name ends in `ending`, or else in `older`. */
static graph_status find_file(graph_context *context, const char *folder, const char *ending,
                              const char *older, char *path) {
    DIR *listing = opendir(folder);
    if (!listing) {
        return FAIL(context, GRAPH_ERROR_IO, "%s: cannot open it: %s; check the permissions",
                    folder, strerror(errno));
    }
    int found = 0;
    char stem[NAME_MAX + 1] = "";
    for (const struct dirent *entry = NULL; (entry = readdir(listing));) {
        span name = path_without(span_of(entry->d_name), COMPRESSED_EXTENSIONS);
        if (*name.at == '.' ||
            !(span_ends_with(name, ending) || (older && span_ends_with(name, older)))) {
            continue;
        }
        /* If a file is there both compressed and uncompressed, prefer the uncompressed one. */
        bool again = span_equal(name, span_of(stem));
        if (!again || *name.end == '\0') {
            snprintf(path, PATH_MAX, "%s/%s", folder, entry->d_name);
        }
        found += !again;
        *span_copy(stem, name) = '\0';
    }
    closedir(listing);
    if (found != 1) {
        return FAIL(context, GRAPH_ERROR_IO,
                    "%s: is a folder with %d files named like %s; name a file in it, or a 10x "
                    "folder of one sample",
                    folder, found, ending);
    }
    return GRAPH_OK;
}

graph_status tenx_read_folder(reading *job, const char *folder) {
    graph_context *context = job->keep->context;
    char paths[3][PATH_MAX];
    TRY(find_file(context, folder, TENX_MATRIX, NULL, paths[0]));
    TRY(find_file(context, folder, TENX_BARCODES, NULL, paths[1]));
    TRY(find_file(context, folder, TENX_FEATURES, TENX_GENES, paths[2]));
    TRY(reading_run(job, paths[0], NULL, read_matrix, NULL));
    TRY(names_read_file(job, paths[1], NULL, GRAPH_AXIS_ROWS));
    return tenx_read_features(job, paths[2], NULL);
}

/* Finds the file, perhaps compressed, with the prefix of `matrix` and the given `ending`. */
static bool find_beside(const char *matrix, const char *ending, char *path) {
    span stem = path_without(span_of(matrix), COMPRESSED_EXTENSIONS);
    if (!span_ends_with(stem, TENX_MATRIX)) {
        return false;
    }
    int prefix = (int)(span_length(stem) - (int64_t)strlen(TENX_MATRIX));
    snprintf(path, PATH_MAX, "%.*s%s", prefix, matrix, ending);
    span extensions = span_of(COMPRESSED_EXTENSIONS);
    while (access(path, F_OK) != 0) {
        span extension = span_next_word(&extensions);
        if (span_length(extension) == 0) {
            return false;
        }
        snprintf(path, PATH_MAX, "%.*s%s.%.*s", prefix, matrix, ending, (int)span_length(extension),
                 extension.at);
    }
    return true;
}

/* Each path has PATH_MAX bytes. */
static bool find_names_beside(const char *matrix, char *barcodes, char *features) {
    return find_beside(matrix, TENX_BARCODES, barcodes) &&
           (find_beside(matrix, TENX_FEATURES, features) ||
            find_beside(matrix, TENX_GENES, features));
}

bool graph_tenx_is_matrix(const char *path) {
    char barcodes[PATH_MAX];
    char features[PATH_MAX];
    return path && find_names_beside(path, barcodes, features);
}

/* The open file is the matrix of a folder, which may hold other samples too. */
static graph_status read_with_files_beside(reading *job) {
    char barcodes[PATH_MAX];
    char features[PATH_MAX];
    if (!find_names_beside(job->source.path, barcodes, features)) {
        return READ_FAIL(job, "is neither a 10x folder, an archive of one, nor a matrix.mtx with "
                              "its barcodes and features beside it; name the folder");
    }
    TRY(read_matrix(job, NULL));
    TRY(names_read_file(job, barcodes, NULL, GRAPH_AXIS_ROWS));
    return tenx_read_features(job, features, NULL);
}

graph_status tenx_read(reading *job) {
    const byte_source *source = &job->source;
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
             source->has_genes ? TENX_GENES : TENX_FEATURES);
    return tenx_read_features(job, source->path, member);
}
