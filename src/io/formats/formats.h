/* Each format's entry points, which the tables in read.c and write.c list. */
#pragma once

#include "io/read/reading.h"
#include "io/results/writing.h"

/* Finds a name among those that `name_of` lists, or fails with the list. */
MUST_USE graph_status format_find_named(graph_context *context, const char *name,
                                        const char *(*name_of)(int32_t index), int32_t *index);

/* Whether a file's first bytes show the format. */
bool adjacency_list_recognise(const byte_source *source);
bool dimacs_recognise(const byte_source *source);
bool gml_recognise(const byte_source *source);
bool graphml_recognise(const byte_source *source);
bool pajek_recognise(const byte_source *source);
bool word_vectors_recognise(const byte_source *source);
bool hdf5_recognise(const byte_source *source);
bool matrix_market_recognise(const byte_source *source);
bool npy_recognise(const byte_source *source);
bool npz_recognise(const byte_source *source);
bool svmlight_recognise(const byte_source *source);
bool tenx_recognise(const byte_source *source);

MUST_USE graph_status edge_list_read(reading *job);
MUST_USE graph_status feature_table_read(reading *job);
MUST_USE graph_status fvecs_read(reading *job);
MUST_USE graph_status matrix_market_read(reading *job);
MUST_USE graph_status metis_read(reading *job);
MUST_USE graph_status npy_read(reading *job);
MUST_USE graph_status npz_read(reading *job);
MUST_USE graph_status svmlight_read(reading *job);

MUST_USE graph_status adjacency_list_read(reading *job);
MUST_USE graph_status dimacs_read(reading *job);
MUST_USE graph_status gml_read(reading *job);
MUST_USE graph_status graphml_read(reading *job);
MUST_USE graph_status pajek_read(reading *job);
MUST_USE graph_status word_vectors_read(reading *job);

/* Makes the number of times that each edge of a pattern is listed its weight. */
MUST_USE graph_status edge_list_count_lines(reading *job);

/* tenx_read takes a 10x matrix that is already open, and tenx_read_folder a folder on disk. */
MUST_USE graph_status tenx_read(reading *job);
MUST_USE graph_status tenx_read_folder(reading *job, const char *folder);

/* Names the columns from a features.tsv, a list of genes or a peaks.bed, and keeps those of the
 * chosen feature types. */
MUST_USE graph_status tenx_read_features(const reading *job, const char *path, const char *member);

/* Gives the columns the symbols in a file that has one on each line. */
MUST_USE graph_status tenx_read_symbols(const reading *job, const char *path);

#define NO_GENOMES "is not a 10x .h5, so it names no genomes"

/* Reads an .h5ad or a 10x .h5, whichever the contents show, and sets the table's format. */
MUST_USE graph_status hdf5_read(reading *job);

/* An undirected KONECT network becomes a symmetric table. Repeated lines add up unless the network
 * is unweighted, and in a dynamic one only the edges that were added more often than removed stay.
 */
MUST_USE graph_status konect_apply(reading *job);

MUST_USE graph_status edge_list_write(writing *job);
MUST_USE graph_status graphml_write(writing *job);
MUST_USE graph_status matrix_market_write(writing *job);
MUST_USE graph_status metis_write(writing *job);
MUST_USE graph_status npz_write(writing *job);
MUST_USE graph_status svmlight_write(writing *job);

typedef struct npz_member {
    const char *name; /* with .npy */
    int dimensions;
    graph_array values; /* on the host */
} npz_member;

/* Writes arrays as an .npz to the job's open sink. With NULL, writes the job's table. */
MUST_USE graph_status npz_write_members(writing *job, const npz_member *members, int count);

extern const tile_format FEATURE_TABLE_TILES;
extern const tile_format FVECS_TILES;
extern const tile_format MATRIX_MARKET_TILES;
extern const tile_format NPY_TILES;

/* How a sparse table in the format of this name is taken, if its file declares no direction. A list
 * may have each undirected edge once, whereas a matrix has it both ways. */
graph_direction format_direction(const char *name);

/* GraphML must give a direction, so the edges of a file that gave none are written as directed,
 * after a processing instruction with this text. Other programs ignore it. */
#define UNKNOWN_DIRECTION "direction unknown"

/* The instruction for weights that shortest paths must not take as lengths. */
#define ONLY_STRENGTHS "values strengths"
