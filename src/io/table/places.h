/* Finds the latitude and the longitude of a table of places by their names, and puts them in that
 * order. Files have them in either order, and a swap often gives valid places. */
#pragma once

#include "io/table/table_state.h"

enum {
    LATITUDE,
    LONGITUDE
};

/* For each coordinate, how many columns are named like it, and the last of them. Zero it first. */
typedef struct coordinate_columns {
    int64_t counts[2];
    int32_t columns[2];
} coordinate_columns;

void coordinates_note(coordinate_columns *found, span name, int32_t column);

/* Fails unless exactly one column is named like each coordinate. */
MUST_USE graph_status coordinates_check(graph_context *context, const char *title,
                                        const coordinate_columns *found);

/* Leaves a table that was just read with only its latitudes and longitudes. `options` are those of
 * the read, and `like` may be NULL. */
MUST_USE graph_status table_arrange_places(scope *owner, scope *scratch, graph_table *table,
                                           const graph_read_options *options,
                                           const graph_table *like);
