/* A graph with the results for its vertices in one GraphML file, as Gephi opens it. NetworkX and
 * igraph read it too. docs/attributes.md describes the file. */
#ifndef GRAPH_GRAPHML_H
#define GRAPH_GRAPHML_H

#include <graph/write.h>

/* Every default is 0 or NULL. Arrays have any type, and lie on the host or the context's GPU. */
typedef struct graph_graphml_options {
    uint64_t size; /* set by graph_graphml_options_init */
    /* A graph_direction, settled as graph_table_to_network does. So it must be given if the file
     * says nothing and lists no pair both ways, which is otherwise GRAPH_ERROR_DATA. */
    int64_t direction;
    const graph_array *columns; /* `count` vectors, such as communities and scores */
    const char *const *names;   /* of the columns; may be NULL for one, "community" */
    int64_t count;
    /* A row for each vertex, with 2 or 3 columns, as from graph_layout. They are centred, scaled to
     * suit Gephi's nodes, and written as `x`, `y` and `z`. */
    const graph_array *positions;
    graph_write_report *report; /* filled on success */
    int64_t *is_directed;       /* set on success to whether the file is directed */
} graph_graphml_options;

/* Sets the defaults. Call it as graph_graphml_options_init(&options, sizeof options). */
GRAPH_API void graph_graphml_options_init(graph_graphml_options *options, size_t size);

/* Whether a name ends in .graphml, perhaps with .gz or .zst after it; false for NULL. */
GRAPH_API bool graph_graphml_is_path(const char *path);

/* Writes a square table with its own weights, and for each vertex its name, its attributes, its
 * degrees, and what `options` gives, which may be NULL. The two directions of an undirected edge
 * are merged by graph_table_merge_rule. The path and its failures are as in write.h, except that
 * the extension does not choose the format. A position that is not finite is GRAPH_ERROR_DATA.
 * Costs two sorts of the entries on the host. */
GRAPH_CALL graph_status graph_graphml_write(graph_context *context, const char *path,
                                            const graph_table *table,
                                            const graph_graphml_options *options);

/* Fails as graph_graphml_write would if the table's weights or direction are in doubt, so that a
 * program can find that out before it computes the columns. Opens no device. Costs a sort if
 * neither the caller nor the file gives the direction. */
GRAPH_CALL graph_status graph_graphml_check(graph_context *context, const graph_table *table,
                                            graph_direction direction);

#endif
