/* Reads a folder of 10x Genomics' Cell Ranger, or an archive of one: matrix.mtx of genes x cells,
 * barcodes.tsv, and features.tsv or genes.tsv. Each may be compressed, and may have a prefix, as
 * GEO gives them. The table is cells x genes. */
#include "io/formats.h"
#include "io/names_file.h"
#include "io/table_entries.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>

bool tenx_recognise(const byte_source *source) {
    return source->has_barcodes;
}

static graph_status read_matrix(reading *job, void *unused) {
    (void)unused;
    graph_table *table = job->table;
    /* Never an edge list, whatever it lacks. */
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
        /* Of a file that is there both packed and unpacked, take the latter. */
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
    TRY(names_read_file(job, paths[1], NULL, NAMES_OF_ROWS));
    return names_read_file(job, paths[2], NULL, NAMES_OF_GENES);
}

graph_status tenx_read(reading *job) {
    const byte_source *source = &job->source;
    if (!source->has_barcodes) {
        return READ_FAIL(job, "is neither a 10x folder nor an archive of one; name the folder");
    }
    TRY(read_matrix(job, NULL));
    span matrix = path_without(span_of(source->member), COMPRESSED_EXTENSIONS);
    int prefix = (int)(span_length(matrix) - (int64_t)strlen(TENX_MATRIX));
    char member[SHOWN_NAME_BYTES];
    snprintf(member, sizeof member, "%.*s" TENX_BARCODES, prefix, matrix.at);
    TRY(names_read_file(job, source->path, member, NAMES_OF_ROWS));
    snprintf(member, sizeof member, "%.*s%s", prefix, matrix.at,
             source->has_genes ? TENX_GENES : TENX_FEATURES);
    return names_read_file(job, source->path, member, NAMES_OF_GENES);
}
