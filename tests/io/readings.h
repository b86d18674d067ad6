/* Tables of small texts, each with what reading it must give. */
#pragma once

#include "io/files.h"

typedef struct reading_case {
    const char *text;
    /* Entries as "ROW>COL" or "ROW>COL=VALUE" in the file's ids, with spaces between. A dense
     * table gives its values, row after row. NULL if the text is refused. */
    const char *entries;
    /* Words of the error, or else of the ambiguity or a warning. NULL if there must be none. */
    const char *words;
    const char *weights;
    const char *format;
    graph_header header;
    graph_expectation expect;
    const char *label_column;
    const char *id_column;
    const char *ends;
    const char *triplets;
    const char *columns;
    const char *drop_columns;
    const char *decimal;
    graph_comments comments;
    bool places;
    const char *cols; /* the columns' ids, with spaces between; NULL for any */
    const char *rows; /* "ID" or "ID[LABEL]" for each, with spaces between; NULL for any */
} reading_case;

#define GRAPH .expect = GRAPH_EXPECT_GRAPH
#define FEATURES .expect = GRAPH_EXPECT_FEATURES

#define ASSERT_READINGS(name, cases) assert_readings(name, cases, sizeof(cases) / sizeof *(cases))

/* Writes each text to a file called `name`, and reads it on one thread and on several. */
void assert_readings(const char *name, const reading_case *cases, size_t count);

/* The same for a file that exists, in place of the case's text. */
void assert_reading(graph_context *context, const char *path, const reading_case *expected);

/* The same for a table that exists. `shown` stands for it in a failure. */
void assert_table(const graph_table *table, const char *shown, const reading_case *expected);

/* The table of a text that must be good. The caller destroys it. */
graph_table *table_of(graph_context *context, const char *name, const char *text);
