/* A picture of a graph, as an SVG file that has no script and loads nothing.
 *
 * A small graph is drawn whole, with its vertices' names. In a large one, a dot stands for the
 * vertices that share a small square, and is stronger where they are more. Its edges are a random
 * sample if there are too many to draw. So the file stays under 2.5 MB for any graph. */
#ifndef GRAPH_PICTURE_H
#define GRAPH_PICTURE_H

#include <graph/table.h>

/* Every default is NULL. Any bytes may be given as text. */
typedef struct graph_picture_options {
    uint64_t size; /* set by graph_picture_options_init */
    /* An integer for each vertex, such as its community. The 400 commonest labels get a colour, and
     * the commonest of those are written on the picture. A negative label is grey. */
    const graph_array *labels;
    /* If set, label i is written as the name of its class i, as graph_labels_read gives them. If
     * the table has no classes, it is written as the id of its row i. */
    const graph_table *classes;
    /* Names the vertices as graph_table_row_name does. It has a row for each vertex, or no rows. By
     * default they are numbered. */
    const graph_table *table;
    const char *title; /* the document's title, which is not drawn */
} graph_picture_options;

/* Sets the defaults. Call it as graph_picture_options_init(&options, sizeof options). */
GRAPH_API void graph_picture_options_init(graph_picture_options *options, size_t size);

/* Draws each vertex at its row of `positions`, with x to the right and y upwards. Three columns are
 * projected on their two principal axes. `graph` gives the edges, whose direction is not shown, and
 * may be NULL. So may `options`. `path` and its failures are as for graph_text_write, but the name
 * of another format, such as .png, is GRAPH_ERROR_UNSUPPORTED.
 *
 * A graph, labels or a table of another number of rows are GRAPH_ERROR_ARGUMENT, and a position
 * that is not finite is GRAPH_ERROR_DATA. Costs a sort of the labels and two passes over the edges,
 * on the host. */
GRAPH_CALL graph_status graph_picture_write(graph_context *context, const char *path,
                                            const graph_csr *graph, const graph_array *positions,
                                            const graph_picture_options *options);

#endif
