#include "io/table/places.h"

#include "io/detect/vocabulary.h"
#include "io/table/column_set.h"
#include "io/table/table_entries.h"

#include <graph/columns.h>

void coordinates_note(coordinate_columns *found, span name, int32_t column) {
    bool is_latitude = header_means_latitude(name);
    if (is_latitude != header_means_longitude(name)) {
        found->counts[is_latitude ? LATITUDE : LONGITUDE]++;
        found->columns[is_latitude ? LATITUDE : LONGITUDE] = column;
    }
}

static bool names_both(const coordinate_columns *found) {
    return found->counts[LATITUDE] == 1 && found->counts[LONGITUDE] == 1;
}

graph_status coordinates_check(graph_context *context, const char *title,
                               const coordinate_columns *found) {
    if (names_both(found)) {
        return GRAPH_OK;
    }
    int axis = found->counts[LATITUDE] == 1 ? LONGITUDE : LATITUDE;
    return FAIL(context, GRAPH_ERROR_DATA,
                "%s: %s named like a %s; have one column called lat and one called lon, or "
                "choose two with --columns LAT,LON",
                title, found->counts[axis] > 0 ? "several columns are" : "no column is",
                axis == LATITUDE ? "latitude" : "longitude");
}

/* Sets `*is_named` if the columns have names that do more than count them. */
static graph_status note_names(scope *scratch, const graph_table *table, coordinate_columns *found,
                               bool *is_named) {
    column_set set;
    TRY(column_set_of(scratch, table, &set));
    *is_named = set.naming == COLUMNS_NAMED;
    for (int32_t col = 0; *is_named && col < set.names.count; col++) {
        char digits[NUMBER_BYTES];
        coordinates_note(found, id_text(&set.names, col, digits), col);
    }
    return GRAPH_OK;
}

static graph_status find_places(scope *scratch, const graph_table *table, int32_t *columns) {
    REQUIRE(scratch->context, table);
    REQUIRE(scratch->context, columns);
    coordinate_columns found = {.columns = {0, 1}};
    bool is_named = false;
    TRY(note_names(scratch, table, &found, &is_named));
    if (is_named || table->cols != 2) {
        TRY(coordinates_check(scratch->context, table->name, &found));
    }
    memcpy(columns, found.columns, sizeof found.columns);
    return GRAPH_OK;
}

graph_status graph_columns_find_places(graph_context *context, const graph_table *table,
                                       int32_t *columns) {
    call frame;
    TRY(call_begin_host(context, &frame));
    return call_end(&frame, find_places(&frame.scratch, table, columns));
}

/* Names that are understood decide, and then the order in which the caller listed the columns. */
static graph_status choose_columns(scope *scratch, const graph_table *table,
                                   const graph_read_options *options, const graph_table *like,
                                   int32_t *columns) {
    coordinate_columns found = {0};
    bool is_named = false;
    TRY(note_names(scratch, table, &found, &is_named));
    if (options->columns && table->column_count > 0 && table->cols == 2 && !names_both(&found)) {
        columns[LATITUDE] = table->longitude_first;
        columns[LONGITUDE] = !table->longitude_first;
        return GRAPH_OK;
    }
    if (!is_named && like && like->longitude_first) {
        return FAIL(scratch->context, GRAPH_ERROR_DATA,
                    "%s: has no header, and %s has the longitude first, so the order is unclear; "
                    "name the columns lat and lon",
                    table->name, like->name);
    }
    return find_places(scratch, table, columns);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): name_getter sets the signature. */
static span spell_coordinate(const void *source, int64_t index, char *digits) {
    (void)source;
    (void)digits;
    return span_of(index == LATITUDE ? "latitude" : "longitude");
}

graph_status table_arrange_places(scope *owner, scope *scratch, graph_table *table,
                                  const graph_read_options *options, const graph_table *like) {
    int32_t columns[2] = {0, 1};
    TRY(choose_columns(scratch, table, options, like, columns));
    table->longitude_first = columns[LONGITUDE] < columns[LATITUDE];
    if (table->cols > 2 || table->longitude_first) {
        int32_t *places = NULL;
        TRY(NEW_HOST(scratch, &places, table->cols));
        for (int32_t col = 0; col < table->cols; col++) {
            places[col] = DROPPED;
        }
        places[columns[LATITUDE]] = LATITUDE;
        places[columns[LONGITUDE]] = LONGITUDE;
        TRY(table_move_columns(owner, table, places, 2));
    }
    table->symbols = (id_list){0};
    table->cols_apart = "these are a latitude and a longitude";
    return names_gather(owner, spell_coordinate, NULL, 2, &table->col_ids);
}
