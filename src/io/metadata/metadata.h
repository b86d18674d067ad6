/* Metadata: what a matrix has beyond its entries, for the formats that have no place for it.
 *
 * It is ASCII text. Each line is the mark, a key and words, and readers pass over keys that they do
 * not know. docs/formats.md lists the keys. Matrix Market and METIS hold the lines as comments, and
 * .npz as an array of bytes. For other formats they go to a file beside the output, which begins
 * with the output's size and checksum. */
#pragma once

#include "io/read/name_column.h"
#include "io/results/writing.h"

#define METADATA_MARK "libgraph:"
#define METADATA_ARRAY "libgraph" /* its name in an .npz */

/* In a word, '%' and two hexadecimal digits stand for a byte, and '%' alone is the empty word. A
 * word that ends in METADATA_CONTINUES goes on in the next one. */
enum {
    METADATA_ESCAPE = '%',
    METADATA_CONTINUES = '\\'
};

typedef enum metadata_list {
    LIST_ROW_IDS,
    LIST_COLUMN_IDS,
    LIST_COLUMN_SYMBOLS,
    LIST_LABELS,
    LIST_COUNT
} metadata_list;

/* The key of each list. The first two have another for ids that count up: FIRST COUNT. */
extern const char *const METADATA_LIST_KEYS[LIST_COUNT];
extern const char *const METADATA_RANGE_KEYS[LIST_COLUMN_SYMBOLS];

/* The word after the key "direction", for each graph_direction that a table can have. */
extern const char *const METADATA_DIRECTIONS[GRAPH_AS_LISTED + 1];

/* Whether the job's output would lose something without metadata. */
bool metadata_is_needed(const writing *job);

/* Formats the job's metadata in its scratch memory, with `prefix` before each line. */
MUST_USE graph_status metadata_format(writing *job, const char *prefix, span *text);

/* Writes the metadata to the job's sink as comments that start with '%', if it is needed. */
MUST_USE graph_status metadata_write_comments(writing *job);

/* Whether shortest paths would read other lengths from the output than from its source, or none. */
bool metadata_marks_strengths(const writing *job);

/* What has been read so far. Starts zeroed. */
typedef struct metadata {
    bool holds_distances;
    bool lost_lengths;
    bool two_sides;
    bool rows_among_columns;
    bool unlabelled;
    bool has_direction;
    graph_direction direction;
    name_column lists[LIST_COUNT];
    id_list ranges[LIST_COLUMN_SYMBOLS];
    char *word; /* decoded, and perhaps still to be continued */
    int64_t word_bytes;
} metadata;

/* Parses a line or a comment. One that does not begin with METADATA_MARK is ignored. */
MUST_USE graph_status metadata_parse_line(reading *job, span line, metadata *found);

/* Applies the metadata to the job's table, once its entries are read. An edge list gets back its
 * isolated vertices and the order of its ids. */
MUST_USE graph_status metadata_apply(reading *job, metadata *found);

/* Completes the job's sink, and writes its metadata to the open `sink`. */
MUST_USE graph_status metadata_file_write(writing *job, byte_sink *sink);

/* Reads the metadata beside the job's open source. `format` gets the name of the format that was
 * written, or "" if there is no metadata, or it is for other contents. */
MUST_USE graph_status metadata_file_read(reading *job, metadata *found, excerpt *format);
