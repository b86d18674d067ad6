/* Finds the latitude and the longitude among the columns of a text table, so that the other columns
 * are never parsed. table/places.c then puts the two in order. */
#include "io/detect/detection.h"
#include "io/table/places.h"

/* The two columns that the option `columns` lists, or NO_COLUMN for one that the table lacks. */
static graph_status find_listed(const detection *found, int *pair) {
    field_cursor cursor = {.rest = span_of(found->job->options.columns), .separator = ','};
    int count = 0;
    for (text_field choice; field_next(&cursor, &choice); count++) {
        pair[count % 2] = column_find_chosen(found->names, found->width, choice.text);
    }
    if (count != 2 || (pair[0] == pair[1] && pair[0] != NO_COLUMN)) {
        return READ_FAIL(found->job, "a place has two coordinates; give --columns LAT,LON");
    }
    return GRAPH_OK;
}

graph_status detect_place_columns(const detection *found, graph_column_role *roles, bool *chosen) {
    const graph_read_options *options = &found->job->options;
    int pair[2] = {NO_COLUMN, NO_COLUMN};
    TRY(options->columns ? find_listed(found, pair) : GRAPH_OK);
    *chosen = pair[0] != NO_COLUMN && pair[1] != NO_COLUMN;
    if (*chosen) {
        found->job->table->longitude_first = pair[1] < pair[0];
    } else if (options->columns && !options->like) {
        return GRAPH_OK;
    }
    coordinate_columns named = {0};
    for (int column = 0; !*chosen && column < found->width; column++) {
        if (roles[column] != GRAPH_COLUMN_UNUSED) {
            coordinates_note(&named, column_name(found, column), column);
        }
    }
    if (!*chosen && named.counts[LATITUDE] * named.counts[LONGITUDE] > 0) {
        TRY(coordinates_check(found->job->keep->context, found->job->source.name, &named));
        pair[0] = named.columns[LATITUDE];
        pair[1] = named.columns[LONGITUDE];
        *chosen = true;
    }
    if (*chosen) {
        roles[pair[0]] = roles[pair[1]] = GRAPH_COLUMN_FEATURE;
    }
    return GRAPH_OK;
}
