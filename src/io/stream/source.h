/* The bytes of an input. Compression and archives are recognised by their first bytes, and each is
 * undone by a layer that reads from the layer below, so a format's reader sees only its own
 * file. */
#pragma once

#include "graph/runtime/memory.h"
#include "io/text/span.h"

#define COMPRESSED_EXTENSIONS "gz bz2 xz zst"

/* How the names of a 10x folder's files end. */
#define TENX_MATRIX "matrix.mtx"
#define TENX_BARCODES "barcodes.tsv"
#define TENX_FEATURES "features.tsv"
#define TENX_GENES "genes.tsv"
#define TENX_PEAKS "peaks.bed"

enum {
    HEAD_BYTES = 1 << 16,
    MAX_LAYERS = 4, /* a file, compressed, that is an archive, of a compressed file */
    SHOWN_NAME_BYTES = 1024
};

typedef struct source_layer source_layer;
typedef struct byte_source byte_source;

struct source_layer {
    byte_source *source;
    source_layer *below;
    void *state;
    /* Reads at least one byte, or none at the end. */
    graph_status (*read)(source_layer *layer, char *bytes, int64_t room, int64_t *count);
    /* Checks what follows the bytes that `read` gave. May be NULL, as may `close`. */
    graph_status (*finish)(source_layer *layer);
    void (*close)(source_layer *layer);
    char *head; /* the first bytes, read ahead to be recognised */
    int64_t head_count;
    int64_t head_used;
    int64_t given;
    bool ended;
};

struct byte_source {
    scope memory;
    const char *path;
    char name[SHOWN_NAME_BYTES];   /* for messages: the path, with the archive's member */
    char member[SHOWN_NAME_BYTES]; /* the member that is read, or "" */
    bool start_again;              /* `member` was chosen after the archive had gone past it */
    bool is_bundle;                /* an .npz, whose members source_next_array goes through */
    bool has_barcodes;             /* `member` is the matrix of a 10x folder */
    const char *other_features;    /* what that folder has in place of features.tsv, or NULL */
    bool sound;                    /* the last read succeeded, so reading may continue */
    int descriptor;
    int64_t size;  /* of a regular file, and else 0 */
    bool is_range; /* source_keep_range has made `size` the end of a range */
    source_layer layers[MAX_LAYERS];
    int depth;
};

/* "-" is standard input. Of an archive, it opens the member that has the name `member`, perhaps
 * compressed, or with NULL, the main one. Close the source even if this fails. */
MUST_USE graph_status source_open(graph_context *context, const char *path, const char *member,
                                  byte_source *source);

/* Moves an .npz on to its next member, and clears `member` if there is none. */
MUST_USE graph_status source_next_array(byte_source *source);

/* Closes the source, and returns the final status. After success, it first reads on to verify the
 * checksums. After bad data, it reads a little further, and reports any corruption instead. */
MUST_USE graph_status source_close(byte_source *source, graph_status status);

/* A path as messages give it. */
const char *source_shown_path(const char *path);

/* The first HEAD_BYTES, or all if there are fewer. */
span source_head(const byte_source *source);

/* The name of the innermost file, without the extension of its compression. */
span source_inner_name(const byte_source *source);

/* Fills `bytes`; `*count` is less than `room` only at the end. */
MUST_USE graph_status source_read(byte_source *source, char *bytes, int64_t room, int64_t *count);

/* Skips `wanted` bytes, by seeking if the file is not compressed. */
MUST_USE graph_status source_skip(byte_source *source, int64_t wanted, int64_t *count);

/* These are for a regular file that is not compressed. The first reads `count` bytes at a position,
 * without moving on. After the second, source_read gives the bytes from `begin` to before `end`. */
MUST_USE graph_status source_read_at(const byte_source *source, int64_t position, char *bytes,
                                     int64_t count);
MUST_USE graph_status source_keep_range(byte_source *source, int64_t begin, int64_t end);

/* The fraction of the file that has been read, or 0 for a pipe. */
double source_progress(const byte_source *source);

/* Only the layers call these, in archive.c and compression.c. */
MUST_USE graph_status layer_read(source_layer *layer, char *bytes, int64_t room, int64_t *count);
MUST_USE graph_status layer_read_head(source_layer *layer);
MUST_USE graph_status layer_corrupt(const source_layer *layer, const char *cause);
MUST_USE graph_status layer_open_gzip(source_layer *layer);
MUST_USE graph_status layer_open_compressed(source_layer *layer);
MUST_USE graph_status layer_open_archive(source_layer *layer);
