/* The inside of a table. */
#ifndef GRAPH_SRC_IO_TABLE_TABLE_STATE_H
#define GRAPH_SRC_IO_TABLE_TABLE_STATE_H

#include "graph/runtime/call.h"
#include "io/stream/source.h"
#include "io/table/ids.h"

#include <graph/table.h>

enum {
    MAX_WARNINGS = 12, /* a reader gives each kind once */
    WEIGHTS_BYTES = 128
};

typedef struct row_range {
    int64_t first;
    int64_t count;
} row_range;

typedef struct table_column {
    int64_t name; /* where it starts in the table's `column_names` */
    graph_column_role role;
} table_column;

struct graph_table {
    scope memory;
    char name[SHOWN_NAME_BYTES]; /* of the file, for messages */
    const char *format;

    int64_t rows;
    int64_t cols;
    int64_t entries;
    bool dense;
    bool repeats_sum;       /* even with no values */
    bool distinct;          /* known to have no repeats */
    bool is_features;       /* its rows are samples, so that as text it is a table and not edges */
    bool holds_distances;   /* a larger value is a weaker tie, so communities must refuse it */
    bool weights_ambiguous; /* `ambiguity` is about whether the column is the weights at all */
    bool open_ended;        /* the file does not say how many columns there are */
    const char *cols_apart; /* why its columns are not its rows even if it is square, or NULL */
    graph_symmetry symmetry;
    int32_t *row_indices;
    int32_t *col_indices;
    graph_array values;
    graph_array imaginary;

    int64_t first_row;  /* of a share */
    graph_table *whole; /* the ids of all rows, if it is a share */

    id_list ids;
    id_list col_ids; /* if `given`; table_col_ids has the other cases */
    id_list symbols; /* if `given`: of the genes that the columns are */
    int64_t base;    /* from which the file counts its columns */
    int32_t *labels;
    id_list classes;
    table_column *columns;
    int64_t column_count;
    char *column_names; /* each with a NUL */
    int64_t column_names_bytes;

    char weights[WEIGHTS_BYTES];
    char ambiguity[MESSAGE_BYTES];
    char warnings[MAX_WARNINGS][MESSAGE_BYTES];
    int32_t warning_count;
};

/* The ids of the columns: their own, or those of the rows if it is square, or else numbers. */
id_list table_col_ids(const graph_table *table);

/* Whether both have the same spellings in the same order. */
bool ids_are_equal(const id_list *left, const id_list *right);

/* That of its values; a pattern's ones are float32. */
graph_type table_value_type(const graph_table *table);

/* Makes the table dense, with these values. */
void table_set_dense(graph_table *table, graph_array values);

#endif
