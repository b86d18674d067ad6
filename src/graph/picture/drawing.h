/* A drawing of a graph, which a picture and a report both print as SVG. It is planned on the host,
 * in whole units, with y downwards. The vertices that have one label are a group. */
#pragma once

#include "graph/picture/markup.h"

#include <graph/picture.h>

enum {
    DRAWING_WIDTH = 2000,
    MOST_GROUPS = 400, /* The vertices of smaller groups are grey. */
    MOST_TAGS = 40,    /* Only the largest groups have their label written. */
    MOST_DISCS = 600,  /* Up to this many vertices are discs, each with its name as a tooltip. */
    MOST_NAMED = 150,  /* Up to this many vertices have their names written where there is room. */
    NAME_SIZE = 256,   /* More bytes than are ever shown of a name. */
    CAPTION_CHARACTERS = 25, /* A longer label, caption or name is shortened. */
    COLOURS = 12,
    GREY = COLOURS,
    EDGE_LAYERS = 12,
    DOT_LEVELS = 3
};

typedef struct palette_colour {
    const char *fill;
    char hue; /* blue, green, purple or yellow, by its first letter */
    bool is_dark;
} palette_colour;

extern const palette_colour PALETTE[GREY + 1];

typedef struct point {
    int16_t x;
    int16_t y;
} point;

typedef struct drawn_group {
    int64_t label;
    int64_t size;
    int colour;
    point centre;        /* a vertex in its densest part */
    int spread;          /* the side of a square with about the area that it covers */
    const char *caption; /* written after the label; NULL unless the caller sets it */
} drawn_group;

/* An edge, or a dot if it has no length. The strokes of one layer and colour are one SVG path. */
typedef struct stroke {
    point from;
    point to;
    uint8_t layer;
    uint8_t colour;
} stroke;

typedef struct stroke_list {
    stroke *items; /* sorted by layer, colour and place */
    int64_t count;
    double width;
    double opacity;
} stroke_list;

typedef struct drawing {
    const graph_table *table; /* these three are the options of the same names */
    const graph_table *classes;
    const char *title;
    int64_t vertices;
    int height;
    point *points;
    int16_t *group_of; /* for each vertex, an index into `groups`, or -1 */
    int32_t *degrees;  /* all 0 if there is no graph */
    int32_t highest_degree;
    int group_count;
    drawn_group groups[MOST_GROUPS]; /* largest first */
    stroke_list dots; /* their layer rises with the density; none if discs are drawn */
    stroke_list edges;
    bool edges_sampled;
    bool edges_weighted; /* whether an edge's layer rises with its weight, or else is random */
} drawing;

/* Checks the arguments as graph_picture_write does, and plans the drawing in memory of `keep`. */
MUST_USE graph_status drawing_plan(scope *keep, const graph_csr *graph,
                                   const graph_array *positions,
                                   const graph_picture_options *options, drawing *plan);

/* Writes the element <svg>. Its style defines the class cN, which sets `color` to colour N, and tN,
 * which sets it to that of text on colour N. */
void drawing_print(FILE *page, const drawing *plan);

/* The name that a vertex is shown by: its name or id in the table, or else its number. */
void drawing_vertex_name(const drawing *plan, int64_t vertex, char name[NAME_SIZE]);

/* Fails if an argument that is given does not have a row for each vertex. */
MUST_USE graph_status check_vertex_rows(graph_context *context, int64_t vertices, bool is_given,
                                        int64_t rows, const char *name);

/* Points `*pointer` at a packed copy on the host of the caller's array, converted to `type`. It
 * makes a public call, so it is for a call whose own frame is on the host. */
MUST_USE graph_status fetch_array(scope *keep, const graph_array *array, graph_type type,
                                  void *pointer);

static inline int colour_of(const drawing *plan, int64_t vertex) {
    return plan->group_of[vertex] < 0 ? GREY : plan->groups[plan->group_of[vertex]].colour;
}

static inline bool names_every_vertex(const drawing *plan) {
    return plan->vertices <= MOST_NAMED && plan->highest_degree > 0;
}

/* The steps of drawing_plan, in order. */
MUST_USE graph_status place_vertices(scope *keep, const graph_array *positions, drawing *plan);
MUST_USE graph_status find_groups(scope *keep, const graph_array *labels, drawing *plan);
MUST_USE graph_status choose_dots(scope *keep, drawing *plan);
MUST_USE graph_status choose_edges(scope *keep, const graph_csr *graph, drawing *plan);

/* The parts of drawing_print that other files need or supply. */
double disc_radius(const drawing *plan, int64_t vertex);
void print_labels(FILE *page, const drawing *plan);
