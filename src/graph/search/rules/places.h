/* The step that turns rows of latitude and longitude into the points of sphere.h. */
#pragma once

#include "graph/search/rules/pair.h"

typedef struct places_job {
    graph_metric metric;
    row_block places; /* sparse or dense */
    double *points;
    int64_t *unfit; /* as in stats_job, for the first row that is no place */
} places_job;

RULE void place_on_sphere(const places_job *job, int64_t at) {
    row_view row = row_at(&job->places, at);
    double latitude = 0;
    double longitude = 0;
    for (int64_t entry = 0; entry < row.count; entry++) {
        latitude = column_at(&row, entry) == 0 ? entry_at(&row, entry) : latitude;
        longitude = column_at(&row, entry) == 1 ? entry_at(&row, entry) : longitude;
    }
    bool fits = point_of_place(job->metric, latitude, longitude, job->points + at * SPHERE_COLUMNS);
    if (!fits && job->unfit) {
        atomic_max64(job->unfit, INT64_MAX - job->places.first - at);
    }
}
