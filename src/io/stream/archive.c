/* The layers that libarchive reads: tar and zip, and every compression but gzip. Members are
 * streamed, never extracted. */
#include "io/stream/source.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <stdio.h>

typedef struct archive_reader {
    struct archive *archive;
    source_layer *below;
    graph_status below_status;
    locale_t utf8; /* for the members' names; 0 if the system has none */
    char input[HEAD_BYTES];
} archive_reader;

static la_ssize_t read_below(struct archive *archive, void *state, const void **bytes) {
    (void)archive;
    archive_reader *reader = state;
    int64_t count = 0;
    if (reader->below_status == GRAPH_OK) {
        reader->below_status = layer_read(reader->below, reader->input, HEAD_BYTES, &count);
    }
    *bytes = reader->input;
    return reader->below_status == GRAPH_OK ? count : ARCHIVE_FATAL;
}

static graph_status failure(const source_layer *layer) {
    const archive_reader *reader = layer->state;
    TRY(reader->below_status);
    const char *cause = archive_error_string(reader->archive);
    return layer_corrupt(layer, span_excerpt(span_of(cause ? cause : "it ends too soon")).text);
}

static graph_status read_member(source_layer *layer, char *bytes, int64_t room, int64_t *count) {
    const archive_reader *reader = layer->state;
    *count = archive_read_data(reader->archive, bytes, (size_t)room);
    return *count >= 0 ? reader->below_status : failure(layer);
}

/* libarchive accepts a tar that is cut between two members, so check for its closing block. */
static bool lacks_end_mark(struct archive *archive) {
    return (archive_format(archive) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR &&
           archive_filter_bytes(archive, 0) == archive_read_header_position(archive);
}

/* libarchive converts a member's name to the thread's locale, and gives no name if that fails. The
 * "C" locale fails for any name outside ASCII, so switch to UTF-8 meanwhile. */
static int read_header(const archive_reader *reader, struct archive_entry **entry) {
    locale_t before = uselocale(reader->utf8);
    int outcome = archive_read_next_header(reader->archive, entry);
    if ((outcome == ARCHIVE_OK || outcome == ARCHIVE_WARN) && !archive_entry_pathname(*entry)) {
        archive_entry_copy_pathname(*entry, "a file whose name cannot be decoded");
    }
    uselocale(before);
    return outcome;
}

/* `*entry` is NULL after the last member. */
static graph_status next_member(source_layer *layer, struct archive_entry **entry) {
    const archive_reader *reader = layer->state;
    int outcome = read_header(reader, entry);
    if (outcome == ARCHIVE_EOF && !lacks_end_mark(reader->archive)) {
        *entry = NULL;
    } else if (outcome != ARCHIVE_OK && outcome != ARCHIVE_WARN) {
        return failure(layer);
    }
    return reader->below_status;
}

static graph_status pass_other_members(source_layer *layer) {
    struct archive_entry *entry = NULL;
    do {
        TRY(next_member(layer, &entry));
    } while (entry);
    return GRAPH_OK;
}

static void close_reader(source_layer *layer) {
    const archive_reader *reader = layer->state;
    archive_read_free(reader->archive);
    if (reader->utf8) {
        freelocale(reader->utf8);
    }
}

typedef int support_function(struct archive *archive);

static graph_status open_reader(source_layer *layer, support_function *const *supports) {
    scope *memory = &layer->source->memory;
    archive_reader *reader = NULL;
    TRY(NEW_HOST(memory, &reader, 1));
    reader->below = layer->below;
    reader->below_status = GRAPH_OK;
    reader->archive = archive_read_new();
    if (!reader->archive) {
        return FAIL(memory->context, GRAPH_ERROR_MEMORY,
                    "libarchive cannot start; free some memory");
    }
    reader->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    layer->state = reader;
    layer->read = read_member;
    layer->close = close_reader;
    for (; *supports; supports++) {
        /* ARCHIVE_WARN here means that libarchive would run an external program. */
        if ((*supports)(reader->archive) != ARCHIVE_OK) {
            return FAIL(memory->context, GRAPH_ERROR_UNSUPPORTED,
                        "%s: this libarchive lacks one of zstd, xz and bzip2; unpack the file",
                        layer->source->name);
        }
    }
    int outcome = archive_read_open(reader->archive, reader, NULL, read_below, NULL);
    return outcome == ARCHIVE_OK ? GRAPH_OK : failure(layer);
}

graph_status layer_open_compressed(source_layer *layer) {
    static support_function *const supports[] = {
        archive_read_support_filter_zstd, archive_read_support_filter_xz,
        archive_read_support_filter_bzip2, archive_read_support_format_raw, NULL};
    TRY(open_reader(layer, supports));
    struct archive_entry *entry = NULL;
    TRY(next_member(layer, &entry));
    return entry ? GRAPH_OK : failure(layer);
}

static span stem_of(span path) {
    span name = path_without(path_without(path_name(path), COMPRESSED_EXTENSIONS), "tar");
    span extension = path_extension(name);
    return span_length(extension) > 0 ? (span){name.at, extension.at - 1} : name;
}

static bool may_hold_data(struct archive_entry *entry) {
    const char *path = archive_entry_pathname(entry);
    if (!path || archive_entry_filetype(entry) != AE_IFREG) {
        return false;
    }
    span name = path_name(span_of(path));
    return !span_starts_with(name, ".") && !span_is_one_of(stem_of(name), "readme license") &&
           !span_is_one_of(path_extension(name), "html md pdf png bib");
}

static graph_status next_data_member(source_layer *layer, struct archive_entry **entry) {
    do {
        TRY(next_member(layer, entry));
    } while (*entry && !may_hold_data(*entry));
    return GRAPH_OK;
}

/* SuiteSparse has NAME/NAME.mtx, Network Repository NAME.mtx or NAME.edges in NAME.zip, and
 * KONECT NAME/out.NAME, each beside other files. */
static bool is_main_member(span path, span archive_path) {
    span name = path_name(path);
    span folder = path_name((span){path.at, name.at > path.at ? name.at - 1 : path.at});
    bool namesake =
        span_equal(stem_of(name), folder) || span_equal(stem_of(name), stem_of(archive_path));
    return span_starts_with(name, "out.") ||
           (namesake && span_is_one_of(path_extension(name), "mtx edges"));
}

static void choose(byte_source *source, const char *member) {
    snprintf(source->member, sizeof source->member, "%s", member);
    snprintf(source->name, sizeof source->name, "%s(%s)", source_shown_path(source->path),
             span_excerpt(span_of(member)).text);
}

static span unpacked(const char *path) {
    return path_without(span_of(path), COMPRESSED_EXTENSIONS);
}

/* What a pass over an archive has found so far. */
typedef struct contents {
    int64_t data_files;
    char last[SHOWN_NAME_BYTES];
    int64_t matrices; /* of 10x folders */
    char matrix[SHOWN_NAME_BYTES];
    bool has_barcodes;
    bool has_features;
    bool has_peaks;
} contents;

/* Notes a member in `seen`, and says whether it is the one to read. */
static bool consider(byte_source *source, const char *path, contents *seen) {
    if (source->member[0]) {
        return span_equal(unpacked(path), unpacked(source->member));
    }
    source->is_bundle = seen->data_files == 0 && span_ends_with(span_of(path), ".npy");
    seen->data_files++;
    snprintf(seen->last, sizeof seen->last, "%s", path);
    seen->has_barcodes = seen->has_barcodes || span_ends_with(unpacked(path), TENX_BARCODES);
    if (span_ends_with(unpacked(path), TENX_GENES)) {
        source->other_features = TENX_GENES;
    } else if (span_ends_with(unpacked(path), TENX_PEAKS)) {
        seen->has_peaks = true;
    }
    seen->has_features = seen->has_features || span_ends_with(unpacked(path), TENX_FEATURES);
    if (span_ends_with(unpacked(path), TENX_MATRIX)) {
        seen->matrices++;
        snprintf(seen->matrix, sizeof seen->matrix, "%s", path);
    }
    return source->is_bundle || is_main_member(span_of(path), span_of(source->path));
}

/* Stops at the main member. If there is none but only one data file, asks for a second pass. */
static graph_status find_member(source_layer *layer) {
    byte_source *source = layer->source;
    graph_context *context = source->memory.context;
    contents seen = {0};
    struct archive_entry *entry = NULL;
    TRY(next_data_member(layer, &entry));
    while (entry) {
        const char *path = archive_entry_pathname(entry);
        if (strcmp(path, "[Content_Types].xml") == 0) {
            return FAIL(context, GRAPH_ERROR_UNSUPPORTED,
                        "%s: this is an Office file such as xlsx, which cannot be read; save the "
                        "sheet as CSV",
                        source->name);
        }
        if (consider(source, path, &seen)) {
            choose(source, path);
            return GRAPH_OK;
        }
        TRY(next_data_member(layer, &entry));
    }
    if (source->member[0]) {
        return FAIL(context, GRAPH_ERROR_DATA, "%s: the archive has no '%s'; download it again",
                    source->name, span_excerpt(span_of(source->member)).text);
    }
    source->has_barcodes = seen.has_barcodes && seen.matrices == 1;
    if (seen.has_peaks && !seen.has_features && !source->other_features) {
        source->other_features = TENX_PEAKS;
    }
    if (seen.data_files != 1 && !source->has_barcodes) {
        return FAIL(context, GRAPH_ERROR_DATA,
                    "%s: the archive has %lld data files, and none is named as the main one; "
                    "unpack it and name the file",
                    source->name, (long long)seen.data_files);
    }
    choose(source, source->has_barcodes ? seen.matrix : seen.last);
    source->start_again = true;
    return GRAPH_OK;
}

graph_status source_next_array(byte_source *source) {
    source_layer *layer = &source->layers[source->depth - 1];
    struct archive_entry *entry = NULL;
    source->sound = false;
    TRY(next_data_member(layer, &entry));
    layer->ended = !entry;
    if (entry) {
        choose(source, archive_entry_pathname(entry));
    } else {
        layer->finish = NULL;
        source->member[0] = '\0';
        snprintf(source->name, sizeof source->name, "%s", source_shown_path(source->path));
    }
    return layer_read_head(layer);
}

graph_status layer_open_archive(source_layer *layer) {
    static support_function *const supports[] = {archive_read_support_format_tar,
                                                 archive_read_support_format_zip_streamable, NULL};
    TRY(open_reader(layer, supports));
    layer->finish = pass_other_members;
    return find_member(layer);
}
