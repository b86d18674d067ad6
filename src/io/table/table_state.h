/* The inside of a table. */
#pragma once

#include "graph/runtime/call.h"
#include "graph/runtime/rules/rule.h"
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

/* What the values of a matrix of cells appear to be. */
typedef enum cell_values {
    VALUES_UNKNOWN, /* The format does not say that the rows are cells. */
    VALUES_COUNTS,
    VALUES_FRACTIONS, /* normalised, or counts that share reads among genes */
    VALUES_PROCESSED  /* scaled, or an embedding */
} cell_values;

struct graph_table {
    scope memory;
    char name[SHOWN_NAME_BYTES]; /* of the file, for messages */
    const char *format;

    int64_t rows;
    int64_t cols;
    int64_t entries;
    bool dense;
    bool repeats_sum;       /* duplicates add up even if there are no values */
    bool counts_lines;      /* the values count the lines of a log, so a pair's directions add up */
    bool distinct;          /* known to have no repeats */
    bool is_features;       /* its rows are samples, so that as text it is a table and not edges */
    bool holds_distances;   /* a larger value is a weaker link, so community detection refuses it */
    bool weights_ambiguous; /* `ambiguity` is about whether the column is the weights at all */
    bool beyond_float32;    /* `ambiguity` is only that float32 cannot hold the values */
    bool keeps_repeats;     /* its values may be lengths, so an edge list must not sum duplicates */
    bool lost_lengths;      /* its values are sums of repeats, or its lengths were left out */
    bool open_ended;        /* the file does not say how many columns there are */
    bool longitude_first;   /* it was read as places, and the file has them in that order */
    bool transposed;        /* its rows are its file's columns, or the targets of its edges */
    const char *cols_apart; /* NULL, or why its columns are not its rows, for messages */
    graph_symmetry symmetry;
    graph_direction direction; /* see graph_table_direction, which puts `symmetry` first */
    int32_t *row_indices;
    int32_t *col_indices;
    graph_array values;
    graph_array imaginary;

    int64_t first_row;  /* of a shard, among all rows */
    graph_table *whole; /* the ids of all rows, if this is a shard */

    id_list ids;
    id_list col_ids; /* if `given`; table_col_ids has the other cases */
    id_list symbols; /* if `given`, each column's gene symbol */
    int64_t base;    /* the number of the file's first column: 0 or 1 */
    int32_t *labels;
    id_list classes;
    struct attribute_set *attributes; /* of the rows; may be NULL */
    struct h5ad_origin *origin;       /* NULL unless it is just as it was read from an .h5ad */
    cell_values cell_values;
    table_column *columns;
    int64_t column_count;
    char *column_names; /* each with a NUL */
    int64_t column_names_bytes;

    char weights[WEIGHTS_BYTES];
    char ambiguity[MESSAGE_BYTES];
    char length_fault[MESSAGE_BYTES]; /* why shortest paths cannot use the values, or "" */
    char warnings[MAX_WARNINGS][MESSAGE_BYTES];
    int32_t warning_count;
};

/* The ids of the columns: their own, or those of the rows if it is square, or else numbers. */
id_list table_col_ids(const graph_table *table);

/* Whether both lists have the same ids, byte for byte, in the same order. */
bool ids_are_equal(const id_list *left, const id_list *right);

/* Whether its file lists edges, whose values are optional, and is not a matrix. */
bool table_lists_edges(const graph_table *table);

/* The type of the table's values. A pattern's implicit ones count as float32. */
graph_type table_value_type(const graph_table *table);

/* Makes the table dense, with these values. */
void table_set_dense(graph_table *table, graph_array values);

/* Grows a host array from `held` to `wanted` elements, by doubling. It need not record its
 * capacity, provided that only this function has sized it. */
static inline MUST_USE graph_status grow_to_hold(scope *owner, void *pointer, int64_t held,
                                                 int64_t wanted, size_t size) {
    /* The capacity is the next power of two, so there is room unless a higher bit is set. */
    if (held > 0 && ((held - 1) ^ (wanted - 1)) <= held - 1) {
        return GRAPH_OK;
    }
    return scope_resize_host(owner, pointer, (int64_t)1 << bits_for(wanted), size);
}
