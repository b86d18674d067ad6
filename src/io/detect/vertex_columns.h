/* Finds the columns of a text that lists vertices, by their names and by the ids that a table has.
 * A first line is a header only if something shows that, so that a misspelt id is never skipped. */
#pragma once

#include "io/detect/layout.h"
#include "io/table/id_index.h"

#include <graph/vertex_file.h>

typedef struct vertex_layout {
    char separator; /* '\n' if an id is a whole line */
    decimal_mark decimal;
    int id_column;         /* NO_COLUMN if the file is one line, and each field of it is an id */
    int weight_column;     /* may be NO_COLUMN */
    int columns;           /* that a line may have */
    int64_t doubtful_line; /* the first, if it could be a header whose words we do not know */
} vertex_layout;

/* Fills `layout`, and advances the job's text past the title and the header. */
MUST_USE graph_status detect_vertex_layout(reading *job, const graph_vertices_options *options,
                                           id_index *vertices, vertex_layout *layout);

/* Gives the vertex whose id is in a field, or NO_NAME. The id may have the apostrophe that our
 * writers put before a formula. */
MUST_USE graph_status field_find_vertex(id_index *vertices, text_field field, int64_t *vertex);
