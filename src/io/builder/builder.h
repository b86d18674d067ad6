/* Builds the table of a graph whose file lists vertices and edges with named values, as GraphML,
 * GML, Pajek, DIMACS and adjacency lists do. Their readers only parse.
 *
 * A *record* is one listing of a vertex, to which values belong. Memory grows with the records and
 * the edges that arrive. Messages take their line from the job's `text.line`. */
#pragma once

#include "io/attributes/sheet.h"
#include "io/detect/edge_attributes.h"
#include "io/read/name_column.h"

/* What a file says of a value's type. An attribute gets the last of those that its values have. */
typedef enum declared_type {
    DECLARED_NOTHING, /* the values show it */
    DECLARED_REAL,
    DECLARED_TEXT
} declared_type;

typedef struct vertex_attribute {
    dictionary values;
    int32_t *codes; /* for the first `count` records, a value's number or MISSING_VALUE */
    int64_t count;
    int32_t fallback; /* the code of the vertices that have no value */
    declared_type type;
    bool is_left_out;
} vertex_attribute;

typedef struct graph_builder {
    reading *job;

    /* The reader sets these. */
    graph_direction direction; /* of the edges that have none of their own */
    int64_t numbered;          /* the number of vertices if they are 1, 2, ...; else NOT_NUMBERED */
    bool labels_are_ids;       /* provided that every vertex has a `label` of its own */
    /* If every vertex must have a record, what to say of one that only an edge mentions. */
    const char *unlisted_fault;

    dictionary ids;
    int32_t *listed; /* each record's vertex */
    int64_t records;
    dictionary vertex_names; /* of the attributes, of which the first MAX_FIELDS are kept */
    vertex_attribute *vertex_attributes;

    int32_t *ends[2];
    uint8_t *directions; /* each edge's graph_direction; NULL if none has its own */
    int64_t edges;
    edge_attributes edge_attributes;
} graph_builder;

enum {
    NOT_NUMBERED = -1
};

/* The builder must not be moved afterwards. */
MUST_USE graph_status builder_begin(reading *job, graph_builder *builder);

/* Gives the vertex that has this id. If the vertices are `numbered`, it must be among them. */
MUST_USE graph_status builder_find_vertex(graph_builder *builder, span id, int32_t *vertex);

/* Appends a record. The table's rows are in the order of the vertices' first records. */
MUST_USE graph_status builder_add_vertex(graph_builder *builder, int32_t vertex);

/* Gives a value to a record, which may be the next to be added. Blank text is a missing value. An
 * attribute that has two values in one record is left out. */
MUST_USE graph_status builder_vertex_value(graph_builder *builder, int64_t record, span name,
                                           span text, declared_type type);

/* Gives a value to every vertex that has none. */
MUST_USE graph_status builder_vertex_default(graph_builder *builder, span name, span text,
                                             declared_type type);

/* Leaves out an attribute whose values are lists, with a warning. */
MUST_USE graph_status builder_leave_out(graph_builder *builder, span name);

/* Finds or adds an attribute of the edges. Gives NULL if there are too many to keep it. */
MUST_USE graph_status builder_edge_attribute(graph_builder *builder, span name,
                                             edge_attribute **column);

/* These give a value to the next edge that is added, or to all later edges that have none. */
MUST_USE graph_status builder_edge_value(graph_builder *builder, span name, span text);
MUST_USE graph_status builder_edge_default(graph_builder *builder, span name, span text);

/* With GRAPH_DIRECTION_AUTO, the edge has the builder's direction. */
MUST_USE graph_status builder_add_edge(graph_builder *builder, int32_t source, int32_t target,
                                       graph_direction direction);

/* Fills the job's table. It is symmetric if all edges are undirected. Otherwise it lists each
 * undirected edge both ways. */
MUST_USE graph_status builder_finish(graph_builder *builder);

/* The two halves of builder_finish. The first turns the records and the ends into rows. */
MUST_USE graph_status builder_finish_vertices(graph_builder *builder);
MUST_USE graph_status builder_finish_edges(graph_builder *builder);
