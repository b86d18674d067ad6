/* The state of one read, which a format's reader is given in order to fill a table. */
#pragma once

#include "io/table/table_state.h"
#include "io/text/text.h"

typedef struct reading {
    scope *scratch;
    scope *keep; /* for what the table points to */
    graph_table *table;
    graph_read_options options;
    byte_source source;
    text_reader text;           /* opened by the formats that are text */
    struct text_layout *layout; /* for delimited text: what io/detect found */
    bool is_ours; /* metadata shows that we wrote the file, so its names need no merging */
    /* Not NULL while the table has only this rank's part of the entries. See read_part.h. */
    const struct graph_team *team;
} reading;

/* Fails with the file's name before the message. */
#define READ_FAIL(job, ...) TEXT_FAIL(&(job)->text, 0, __VA_ARGS__)

/* Makes the call's table. */
MUST_USE graph_status reading_begin(call *frame, const char *path, reading *job);

typedef graph_status file_reader(reading *job, void *state);

/* Opens a file, or that `member` of an archive if it is not NULL, has `read` read it into the job's
 * table, and closes it. The job itself may have another file open. */
MUST_USE graph_status reading_run(const reading *job, const char *path, const char *member,
                                  file_reader *read, void *state);

/* Lets a job that has no open file give messages, which start with `name`. */
void reading_without_file(reading *job, const char *name);

/* Opens `text`, unless it is open. */
MUST_USE graph_status reading_open_text(reading *job);

/* Reads `count` elements that a header promised, into `owner`. Memory grows as they arrive. */
MUST_USE graph_status reading_load(reading *job, scope *owner, int64_t count, size_t size,
                                   void *pointer);

/* Part of a stored matrix: elements `first` to `first` + `count` of each line of `width`. */
typedef struct element_stripe {
    int64_t lines;
    int64_t width;
    int64_t first;
    int64_t count;
} element_stripe;

/* Like reading_load, but skips the elements outside the stripe. */
MUST_USE graph_status reading_load_stripe(reading *job, scope *owner, element_stripe stripe,
                                          size_t size, void *pointer);

/* The rows of the shard that the caller asked for, out of `rows`. */
row_range reading_shard(const reading *job, int64_t rows);

/* Reduces a completely read table to that shard. */
MUST_USE graph_status reading_keep_shard(reading *job);

/* Fails unless both are at most 2^31 - 1. */
MUST_USE graph_status reading_check_shape(const reading *job, int64_t line, int64_t rows,
                                          int64_t cols);

/* Fails if the caller chose columns that the table's format does not have. */
MUST_USE graph_status reading_check_column_options(reading *job);

/* Appends a column's name and role to those of a text table. */
MUST_USE graph_status reading_add_column(reading *job, text_field name, graph_column_role role);

/* These add a warning, or record why the values cannot serve as weights until the caller chooses.
 * Only the first such ambiguity is kept. `line` may be 0 for none. */
void reading_warn(reading *job, int64_t line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void reading_note_ambiguity(reading *job, int64_t line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Records the first reason why shortest paths cannot take the values as lengths. */
void reading_note_length_fault(reading *job, int64_t line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Records that it is unclear which column holds the values. That is an error at once if features
 * are expected. Otherwise it is only an ambiguity, since the values may never be needed. */
MUST_USE graph_status reading_note_ambiguous_column(reading *job, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Whether the caller chose a column for the weights. */
bool reading_chose_weights(const reading *job);

/* Whether a file's marks, which say what its values mean, apply to the values that are read. */
bool reading_wants_values_as_written(const reading *job);

/* Whether the caller's choice of weights is `word`. */
bool reading_wants_weights(const reading *job, const char *word);

/* The `cols_apart` of a table with two sides, such as users and movies. Its address marks it. */
extern const char TWO_SIDES[];

/* Splits an edge list's one set of ids into two: its sources' and its targets'. */
MUST_USE graph_status table_split_sides(scope *keep, graph_table *table);

/* Turns a table with two sides into their bipartite graph, and leaves any other as it is. If an id
 * occurs on both sides, every id is prefixed with its side's name, as in "userId:1". */
MUST_USE graph_status table_join_sides(reading *job);
