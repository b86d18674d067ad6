/* The state of one write, which a format's writer is given, and the steps around that writer. */
#pragma once

#include "graph/sparse/chunks.h"
#include "io/table/table_state.h"
#include "io/text/text_emit.h"

#include <graph/write.h>

typedef struct writing writing;

/* Adjacent rows of a dense matrix, on the host. */
typedef struct dense_tile {
    int64_t first;
    graph_array values;
    graph_array imaginary;
} dense_tile;

/* A format that can be written a tile at a time. It takes the shape and type from the table. */
typedef struct tile_format {
    graph_status (*begin)(writing *job);
    graph_status (*append)(writing *job, const dense_tile *rows);
} tile_format;

enum {
    HOLDS_IDS = -1
};

typedef struct output_format {
    const char *name;
    const char *extensions;
    int base; /* the number of its first row, or HOLDS_IDS if it writes the ids out */
    bool holds_complex;
    bool accepts_chunks;
    bool holds_metadata;                 /* inside the file */
    graph_status (*write)(writing *job); /* NULL if it has only tiles */
    const tile_format *tiles;            /* may be NULL */
} output_format;

/* A value for each vertex, in a packed vector on the host. */
typedef struct vertex_result {
    const char *name;
    graph_array values;
} vertex_result;

struct writing {
    scope *scratch;
    const char *path;
    graph_write_options options;
    graph_table table;          /* a view (table_entries.h), with the ids and labels to write */
    const graph_pieces *pieces; /* if not NULL, the entries come from these chunks */
    bool is_result;             /* of a computation, and not a file's own matrix */
    bool is_undirected;         /* a result that has each edge both ways */
    const char *value_name;     /* of a result, unless the options have one; may be NULL */
    bool two_sides;             /* its rows and its columns are different things */
    bool rows_among_columns;    /* the rows' ids are a subset or a permutation of the columns' */
    bool has_isolated;          /* an edge list's writer sets it if some id is on no line */
    bool has_ambiguous_ids;     /* and this if the reader would merge or refuse some ids */
    const output_format *format;
    char separator;          /* of delimited text; BLANKS for an edge list with no header */
    bool has_id_column;      /* of a feature table */
    bool labels_written;     /* a writer sets it if the output has them */
    bool attributes_written; /* likewise */
    vertex_result *results;  /* for GraphML */
    int64_t result_count;
    /* What an edge list of a search's lists has after each value. */
    graph_array shared;  /* on the host; its data may be NULL */
    bool shows_names;    /* of both ends, if the tables of the options have names */
    const char *warning; /* to give once the output is open; may be NULL */
    escaped_ids row_ids;
    escaped_ids classes;
    byte_sink sink;
    graph_write_report report;
};

/* Fails with the output's name before the message. */
#define WRITE_FAIL(job, ...) (writing_record_error(job, __VA_ARGS__), GRAPH_ERROR_DATA)
void writing_record_error(const writing *job, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* What the output calls its values. */
const char *writing_value_name(const writing *job);

/* Whether the format would lose these ids, because it keeps only positions from its `base`. */
bool writing_loses_ids(const writing *job, const id_list *ids);

/* Adds a warning to any others, unless it has been given already. */
void writing_warn(writing *job, const char *warning);

/* Applies the options, with their ids and labels, to the job's table, and chooses the format. */
MUST_USE graph_status writing_prepare(writing *job, const char *path,
                                      const graph_write_options *options);

/* Does the work of graph_write_check_path, and chooses the job's format. */
MUST_USE graph_status writing_check_path(writing *job, const graph_write_options *options);

/* Gives a view the entries of a CSR chunk from any device, numbering rows from `first_row`. */
MUST_USE graph_status piece_view(scope *scratch, const graph_piece *piece, bool has_values,
                                 int64_t first_row, graph_table *view);

/* The entries of some rows of a sparse table, in a view that has the table's shape. */
typedef struct row_chunk {
    const graph_table *view;
    int64_t first_row;
    int64_t end_row;
    int64_t entries_before;
} row_chunk;

typedef graph_status chunk_writer(writing *job, const row_chunk *chunk, void *state);

/* Calls `write` for each of the job's chunks, or once for its whole table. For entries that are
 * `sorted` and distinct, first call writing_make_canonical once. */
MUST_USE graph_status writing_each_chunk(writing *job, bool sorted, chunk_writer *write,
                                         void *state);
MUST_USE graph_status writing_make_canonical(writing *job);

/* The writer of a format that has only tiles. */
MUST_USE graph_status writing_in_tiles(writing *job);

/* Closes the sink. If `status` is GRAPH_OK, writes the side files and commits all together. */
MUST_USE graph_status writing_close(writing *job, graph_status status);

/* Prepares, opens the sink, runs the format's writer, and closes. */
MUST_USE graph_status writing_run(writing *job, const char *path,
                                  const graph_write_options *options);

/* Checks the argument called `name`, and gives it as a contiguous host array of `type`. That is the
 * array itself if possible, and otherwise a copy in `owner`. */
MUST_USE graph_status array_fetch(scope *owner, const graph_array *array, graph_type type,
                                  const char *name, graph_array *out);
