#include "io/tenx/files.h"

#include <graph/tenx.h>

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

/* Cell Ranger's matrix, and the others that STARsolo lays out in the same way. */
static const char MATRICES[] = TENX_MATRIX " spliced.mtx unspliced.mtx ambiguous.mtx "
                                           "UniqueAndMult-EM.mtx UniqueAndMult-PropUnique.mtx "
                                           "UniqueAndMult-Rescue.mtx UniqueAndMult-Uniform.mtx";

static bool ends_with(span name, span ending) {
    return span_length(name) >= span_length(ending) &&
           span_equal_any_case((span){name.end - span_length(ending), name.end}, ending);
}

static bool ends_with_one_of(span name, const char *endings) {
    for (span rest = span_of(endings); span_length(rest) > 0;) {
        if (ends_with(name, span_next_word(&rest))) {
            return true;
        }
    }
    return false;
}

/* Counts the files whose names have one of the endings, and gives the path of one of them. */
static int count_files(DIR *listing, const char *folder, const char *endings, char *path) {
    int found = 0;
    char stem[NAME_MAX + 1] = "";
    rewinddir(listing);
    for (const struct dirent *entry = NULL; (entry = readdir(listing));) {
        span name = path_without(span_of(entry->d_name), COMPRESSED_EXTENSIONS);
        if (*name.at == '.' || !ends_with_one_of(name, endings)) {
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
    return found;
}

static graph_status require_one(graph_context *context, const char *folder, int found,
                                const char *ending) {
    return found == 1 ? GRAPH_OK
                      : FAIL(context, GRAPH_ERROR_IO,
                             "%s: is a folder with %d files named like %s; name a file in it, or "
                             "the folder of one sample's matrix, such as filtered, raw or "
                             "counts_unfiltered",
                             folder, found, ending);
}

static graph_status find_listed(graph_context *context, DIR *listing, const char *folder,
                                tenx_files *files) {
    int others = count_files(listing, folder, ".mtx", files->matrix);
    int matrices = count_files(listing, folder, TENX_MATRIX, files->matrix);
    if (others > 0 && tenx_find_beside(files->matrix, files) &&
        (matrices == 0 || files->cells_are_rows)) {
        return others == 1 ? GRAPH_OK
                           : FAIL(context, GRAPH_ERROR_IO,
                                  "%s: is a folder with %d matrices; name the one that you want, "
                                  "with --from 10x",
                                  folder, others);
    }
    TRY(require_one(context, folder, matrices, TENX_MATRIX));
    TRY(require_one(context, folder, count_files(listing, folder, TENX_BARCODES, files->barcodes),
                    TENX_BARCODES));
    int lists = count_files(listing, folder, TENX_FEATURES " " TENX_GENES, files->features);
    lists = lists > 0 ? lists : count_files(listing, folder, TENX_PEAKS, files->features);
    return require_one(context, folder, lists, TENX_FEATURES);
}

graph_status tenx_find_in_folder(graph_context *context, const char *folder, tenx_files *files) {
    *files = (tenx_files){0};
    DIR *listing = opendir(folder);
    if (!listing) {
        return FAIL(context, GRAPH_ERROR_IO, "%s: cannot open it: %s; check the permissions",
                    folder, strerror(errno));
    }
    graph_status status = find_listed(context, listing, folder, files);
    closedir(listing);
    return status;
}

/* Finds the file, perhaps compressed, named `prefix` and `ending`. Without one, `path` is "". */
static bool find_file(span prefix, const char *ending, char *path) {
    int length = (int)span_length(prefix);
    snprintf(path, PATH_MAX, "%.*s%s", length, prefix.at, ending);
    span extensions = span_of(COMPRESSED_EXTENSIONS);
    while (access(path, F_OK) != 0) {
        span extension = span_next_word(&extensions);
        if (span_length(extension) == 0) {
            path[0] = '\0';
            return false;
        }
        snprintf(path, PATH_MAX, "%.*s%s.%.*s", length, prefix.at, ending,
                 (int)span_length(extension), extension.at);
    }
    return true;
}

static bool find_cell_ranger_files(span prefix, tenx_files *files) {
    return find_file(prefix, TENX_BARCODES, files->barcodes) &&
           (find_file(prefix, TENX_FEATURES, files->features) ||
            find_file(prefix, TENX_GENES, files->features) ||
            find_file(prefix, TENX_PEAKS, files->features));
}

static bool find_kallisto_files(span prefix, tenx_files *files) {
    files->cells_are_rows = find_file(prefix, "barcodes.txt", files->barcodes) &&
                            find_file(prefix, "genes.txt", files->features);
    if (files->cells_are_rows) {
        find_file(prefix, "genes.names.txt", files->symbols);
    }
    return files->cells_are_rows;
}

bool tenx_find_beside(const char *matrix, tenx_files *files) {
    span stem = path_without(span_of(matrix), COMPRESSED_EXTENSIONS);
    files->symbols[0] = '\0';
    files->cells_are_rows = false;
    for (span rest = span_of(MATRICES); span_length(rest) > 0;) {
        span ending = span_next_word(&rest);
        if (ends_with(stem, ending) &&
            find_cell_ranger_files((span){stem.at, stem.end - span_length(ending)}, files)) {
            return true;
        }
    }
    /* kallisto has NAME.barcodes.txt for NAME.mtx, and for the likes of NAME.nascent.mtx. */
    span extension = path_extension(stem);
    if (!span_is(extension, "mtx")) {
        return false;
    }
    span kind = path_extension((span){stem.at, extension.at - 1});
    return find_kallisto_files((span){stem.at, extension.at}, files) ||
           (span_length(kind) > 0 && find_kallisto_files((span){stem.at, kind.at}, files));
}

bool graph_tenx_is_matrix(const char *path) {
    tenx_files files;
    return path && tenx_find_beside(path, &files);
}
