/* Records, each of which has a text, such as a name or a title, and an id that no other has. They
 * are immutable and lie on the host, and no call here opens a device. matches.h compares them.
 *
 * Texts and ids must be UTF-8, and a text may be empty. Text in another encoding, and an id that is
 * empty or repeated, is GRAPH_ERROR_DATA. Records without ids are numbered from 0. */
#ifndef GRAPH_RECORDS_H
#define GRAPH_RECORDS_H

#include <graph/table.h>

typedef struct graph_records graph_records;

/* docs/matching.md has the rules by which the header and the ids are found. */
typedef struct graph_records_options {
    uint64_t size;         /* set by graph_records_options_init */
    const char *id_column; /* or "none"; the default, NULL, finds it by its name */
    int64_t header;        /* a graph_header, which a `column` that is no name needs */
} graph_records_options;

/* Sets the defaults. Call it as graph_records_options_init(&options, sizeof options). */
GRAPH_API void graph_records_options_init(graph_records_options *options, size_t size);

/* Reads a record from each row of delimited text, which may be compressed. `column` has the texts.
 * A column is given by its name in the header, its number from 1, or as "last". `options` may be
 * NULL. The caller destroys `out`. Linear time. */
GRAPH_CALL graph_status graph_records_read(graph_context *context, const char *path,
                                           const char *column, const graph_records_options *options,
                                           graph_records **out);

/* Copies `count` texts, of which one that is NULL is empty, and as many `ids` unless that is NULL.
 * The caller destroys `out`. Linear time. */
GRAPH_CALL graph_status graph_records_create(graph_context *context, const char *const *texts,
                                             const char *const *ids, int32_t count,
                                             graph_records **out);

/* Frees records, or does nothing if they are NULL. */
GRAPH_API void graph_records_destroy(graph_records *records);

/* The number of records; 0 for NULL. */
GRAPH_API int64_t graph_records_count(const graph_records *records);

/* The number, from 1, of the file's column that had the ids, or 0 if none did. */
GRAPH_API int32_t graph_records_id_column(const graph_records *records);

/* These write a record's id or text as graph_table_row_id writes an id, and return its length, or
 * -1 if there is no such record. */
GRAPH_API int64_t graph_records_id(const graph_records *records, int64_t row, char *text,
                                   size_t size);
GRAPH_API int64_t graph_records_text(const graph_records *records, int64_t row, char *text,
                                     size_t size);

#endif
