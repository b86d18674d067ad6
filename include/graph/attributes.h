/* The attributes of a table's vertices: typed columns that are joined to its rows by id. One column
 * may hold the vertices' names, which need not be unique.
 *
 * The attributes become part of the table. Whatever is given the table can therefore show them:
 * tables of results get a last column `name`, and GraphML gets every column. Subgraphs, cleaned
 * copies and selected names keep them. They never change the graph, or any result's values.
 *
 * Accessors accept NULL, and give 0, "" or -1 for what a table lacks. docs/attributes.md has the
 * rules by which columns are found and typed. */
#ifndef GRAPH_ATTRIBUTES_H
#define GRAPH_ATTRIBUTES_H

#include <graph/table.h>

typedef enum graph_attribute_type {
    GRAPH_ATTRIBUTE_TEXT = 0,    /* UTF-8 */
    GRAPH_ATTRIBUTE_INTEGER = 1, /* within int64 */
    GRAPH_ATTRIBUTE_REAL = 2
} graph_attribute_type;

/* A column is given by its name in the header, its number from 1, or as "last". The default, NULL,
 * finds it by its name and its values, and fails if two columns are both likely. */
typedef struct graph_attributes_options {
    uint64_t size;           /* set by graph_attributes_options_init */
    const char *id_column;   /* or "none", for one row for each vertex, in order */
    const char *name_column; /* or "none", for no names */
} graph_attributes_options;

/* Sets the defaults. Call it as graph_attributes_options_init(&options, sizeof options). */
GRAPH_API void graph_attributes_options_init(graph_attributes_options *options, size_t size);

/* Reads delimited text, which may be compressed, and makes its columns attributes of `table`. Any
 * that it had follow them, unless a new one has the same name. No other thread may use the table
 * meanwhile, and a failure leaves it unchanged. `options` may be NULL.
 *
 * A vertex that has no row gets missing values, and a row whose id is no vertex is left out. Each
 * adds a warning with their number to those of the table. It is GRAPH_ERROR_DATA if no id matches,
 * or if a vertex has two rows that differ. Opens no device. Linear time. */
GRAPH_CALL graph_status graph_attributes_read(graph_context *context, const char *path,
                                              graph_table *table,
                                              const graph_attributes_options *options);

/* A column in the caller's memory. */
typedef struct graph_attribute {
    const char *name;
    const char *const *texts; /* NULL for a column of numbers; a NULL or "" in it is missing */
    graph_array numbers;      /* a vector of any type on the host; a NaN in it is missing */
    const bool *missing;      /* marks more values as missing; may be NULL */
} graph_attribute;

/* graph_attributes_read for `count` columns of `rows` values each, which are copied. */
GRAPH_CALL graph_status graph_attributes_set(graph_context *context, graph_table *table,
                                             const graph_attribute *columns, int32_t count,
                                             int64_t rows, const graph_attributes_options *options);

/* The number of attributes, and each one's name and type. They are in the order of the file,
 * without the column of ids, and no two have the same name. */
GRAPH_API int32_t graph_attributes_count(const graph_table *table);
GRAPH_API const char *graph_attributes_name(const graph_table *table, int32_t index);
GRAPH_API graph_attribute_type graph_attributes_type(const graph_table *table, int32_t index);

/* The index of the attribute that holds the vertices' names, or -1. */
GRAPH_API int32_t graph_attributes_name_column(const graph_table *table);

/* Writes a vertex's value as text, as graph_table_row_id writes its id. Returns -1 if the value is
 * missing. A number is written so that strtoll or strtod reads it in the C locale. */
GRAPH_API int64_t graph_attributes_value(const graph_table *table, int32_t index, int64_t row,
                                         char *text, size_t size);

/* Writes what to call a vertex, in the same way: its name if it has one, and otherwise its id. */
GRAPH_API int64_t graph_table_row_name(const graph_table *table, int64_t row, char *text,
                                       size_t size);

/* Makes labels of an attribute, with a class for each distinct value. `column` is as in
 * graph_attributes_options, so a number counts the file's columns. Vertices without a value get the
 * class `missing`, or if that is NULL, they are GRAPH_ERROR_DATA. `out`, which the caller destroys,
 * is as from graph_labels_read. Opens no device. Sorts the distinct values. */
GRAPH_CALL graph_status graph_attributes_labels(graph_context *context, const graph_table *table,
                                                const char *column, const char *missing,
                                                graph_table **out);

#endif
