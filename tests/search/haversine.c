/* The great-circle distance: known values, the seams of the map, and every path of the search. */
#include "search/trial.h"

#include <math.h>
#include <stdlib.h>

static const double EARTH_METRES = 6371008.8;

static graph_status measure(graph_context *context, graph_metric metric, const double *places,
                            float *distance) {
    double copy[] = {places[0], places[1], places[2], places[3]};
    held_rows held = rows_hold(context, &(dataset){2, 2, .doubles = copy}, DENSE);
    answer found;
    graph_status status = question_try(context, &(question){NEIGHBORS, 1, .metric = metric},
                                       held.matrix, NULL, &found);
    *distance = status == GRAPH_OK ? found.values[0] : NAN;
    answer_free(&found);
    rows_release(&held);
    return status;
}

BACKEND_TEST(haversine, gives_known_distances_in_metres_and_in_radians) {
    const double degree = EARTH_METRES * M_PI / 180;
    const struct {
        double places[4];
        double metres;
    } cases[] = {
        {{52.37, 4.90, 48.86, 2.35}, 429700.3}, /* Amsterdam and Paris, by scikit-learn */
        {{0, 179.5, 0, -179.5}, degree},
        {{0, 359.5, 0, 0.5}, degree},
        {{89.5, 10, 89.5, -170}, degree},
        {{90, 0, -90, 77}, 180 * degree},
        {{33, 20, -33, -160}, 180 * degree},
        {{0, -45, 60, 45}, 90 * degree},
        {{-40, 7, 19, 7}, 59 * degree},
        {{-40, 7, 21, 7}, 61 * degree},
        {{52, 5, 52.00001, 5}, 0.00001 * degree},
        {{90, 12, 90, -130}, 0},
        {{-17, 180, -17, -180}, 0},
    };
    for (int64_t at = 0; at < COUNT(cases); at++) {
        double metres = cases[at].metres;
        float found = 0;
        ASSERT_OK(context, measure(context, GRAPH_METRIC_HAVERSINE, cases[at].places, &found));
        cr_expect_leq(fabs(found - metres), 2e-7 * metres, "%.9g m, not %.9g", found, metres);
        double radians[4];
        for (int angle = 0; angle < 4; angle++) {
            radians[angle] = cases[at].places[angle] * M_PI / 180;
        }
        ASSERT_OK(context, measure(context, GRAPH_METRIC_HAVERSINE_RADIANS, radians, &found));
        cr_expect_leq(fabs(found * EARTH_METRES - metres), 2e-7 * metres + 1e-8,
                      "%.9g radians, not %.9g m", found, metres);
    }
}

BACKEND_TEST(haversine, refuses_rows_that_are_no_places) {
    static const double swapped[] = {37.77, -122.42, -122.27, 37.80};
    static const double projected[] = {0, 0, 10, 500000};
    static const double degrees[] = {52.37, 4.90, 48.86, 2.35};
    float found = 0;
    ASSERT_FAILS(context, measure(context, GRAPH_METRIC_HAVERSINE, swapped, &found),
                 GRAPH_ERROR_DATA, "row 1 ");
    ASSERT_FAILS(context, measure(context, GRAPH_METRIC_HAVERSINE, projected, &found),
                 GRAPH_ERROR_DATA, "360");
    ASSERT_FAILS(context, measure(context, GRAPH_METRIC_HAVERSINE_RADIANS, degrees, &found),
                 GRAPH_ERROR_DATA, "radians");
    const double rounded_poles[] = {(float)M_PI_2, 0, -(float)M_PI_2, (float)(2 * M_PI)};
    ASSERT_OK(context, measure(context, GRAPH_METRIC_HAVERSINE_RADIANS, rounded_poles, &found));

    dataset data = dataset_generate(5, 3, 100, PLAIN, 1);
    held_rows held = rows_hold(context, &data, DENSE);
    answer none;
    question asked = {NEIGHBORS, 1, .metric = GRAPH_METRIC_HAVERSINE};
    ASSERT_FAILS(context, question_try(context, &asked, held.matrix, NULL, &none),
                 GRAPH_ERROR_ARGUMENT, "latitude and longitude");
    rows_release(&held);
    free(data.cells);
}

/* A quarter of the places lie anywhere. The others are within metres of a pole, of the date line
 * or of a town, and some of them are equal. */
static dataset scatter_places(int64_t rows, double unit) {
    static const double origins[4][2] = {{-90, -180}, {89.9999, -180}, {0, 179.9999}, {52.37, 4.9}};
    static const double spans[4][2] = {{180, 360}, {0.0001, 360}, {0.0002, 0.0002}, {1e-4, 1e-4}};
    dataset data = dataset_generate_fine(rows, 2, FULL_MANTISSAS, 7);
    for (int64_t at = 0; at < 2 * rows; at++) {
        int64_t region = at / 2 % 4;
        data.doubles[at] =
            unit * (origins[region][at % 2] + spans[region][at % 2] * data.doubles[at]);
    }
    return data;
}

static const question QUESTIONS[] = {
    {NEIGHBORS, .k = 6},
    {NEIGHBORS_BY_INDEX, 199, .include_self = true},
    {NEIGHBORS, .limited = true, .include_self = true},
    {NEIGHBORS, 3, .recall = 0.9},
    {LISTS, .limited = true, .upper = true},
    {MATRIX, .first_row = 100, .row_count = 20},
    {.kind = PAIRS},
};

static void try_every_path(graph_context *context, graph_metric metric, const dataset *data,
                           form holding) {
    static const route routes[] = {
        {"by default", .threads = 2},
        {"in segments and batches", 3, {{"search_segment", 130}, {"search_batch", 97}}},
        {"with little room", 2, {{"search_capacity", 3}}},
        {"from the second filter", 2, {{"search_skipped_filters", 1}}},
        {"with no filter", 2, {{"search_skipped_filters", 9}}},
    };
    trial run = trial_begin(context, "places", data, holding, NULL, SPARSE);
    run.sample = 16;
    run.routes = routes;
    run.route_count = COUNT(routes);
    trial_put(&run, metric, QUESTIONS, COUNT(QUESTIONS));
    trial_end(&run);
}

BACKEND_TEST(haversine, agrees_with_the_reference_on_every_path) {
    dataset degrees = scatter_places(200, 1);
    dataset radians = scatter_places(200, M_PI / 180);
    dataset with_zeros = dataset_generate(200, 2, 70, PLAIN, 3);
    try_every_path(context, GRAPH_METRIC_HAVERSINE, &degrees, DENSE);
    try_every_path(context, GRAPH_METRIC_HAVERSINE_RADIANS, &radians, DENSE_ON_HOST);
    try_every_path(context, GRAPH_METRIC_HAVERSINE_RADIANS, &with_zeros, SPARSE);
    free(degrees.doubles);
    free(radians.doubles);
    free(with_zeros.cells);
}
