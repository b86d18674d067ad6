/* Haversine and --radius, on files of places. */
#include "cli/process.h"

#include <math.h>

TestSuite(cli_places, .fini = scratch_remove);

#define HAVERSINE "--metric", "haversine"

static const char CITIES[] = "name,population,lon,lat\nAmsterdam,,4.90,52.37\n"
                             "Paris,2100000,2.35,48.86\nSuva,93970,178.44,-18.14\n";

Test(cli_places, gives_metres_between_the_columns_that_are_named_so) {
    const char *cities = write_text("cities.csv", CITIES);
    outcome result = GRAPHTOOL("knn", cities, HAVERSINE, "--radius", "500e3", "--validate");
    assert_outcome(result, 0, "radius");
    cr_assert_str_eq(result.out, "source\ttarget\tdistance\nAmsterdam\tParis\t429700.34\n"
                                 "Paris\tAmsterdam\t429700.34\n");
    result = GRAPHTOOL("similarity", cities, HAVERSINE, "--threshold", "5e5", "--upper", "--json");
    cr_assert_lt(fabs(summary_number(result, "sum") - 429700.3), 0.05);
    result = GRAPHTOOL("knn", cities, HAVERSINE, "--radius", "1", "--json");
    cr_assert_eq(summary_number(result, "entries"), 0);
}

Test(cli_places, queries_may_name_and_order_their_columns_otherwise) {
    const char *cities = write_text("cities.csv", CITIES);
    const char *shops = write_text("shops.csv", "id,Latitude,Longitude\nlouvre,48.86,2.35\n");
    outcome result =
        GRAPHTOOL("knn", cities, HAVERSINE, "--radius", "1e6", "-k1", "--queries", shops);
    cr_assert_str_eq(result.out, "query\tmatch\tdistance\nlouvre\tParis\t0.0\n");
    const char *bare = write_text("bare.csv", "2.35,48.86\n");
    assert_outcome(GRAPHTOOL("knn", cities, HAVERSINE, "-k1", "--queries", bare), 1, "order");
}

Test(cli_places, refuses_a_latitude_beyond_a_pole_and_scores_as_places) {
    const char *swapped = write_text("swapped.csv", "4.90,52.37\n178.44,-18.14\n");
    outcome result = GRAPHTOOL("knn", swapped, HAVERSINE, "-k1");
    assert_outcome(result, 1, "swapped.csv, counting from 0, has a latitude beyond 90");
    const char *cities = write_text("cities.csv", CITIES);
    result = GRAPHTOOL("pipeline", cities, HAVERSINE, "-o", scratch_path("results"));
    assert_outcome(result, 1, "search the rows");
    result =
        GRAPHTOOL("pipeline", cities, HAVERSINE, "--search", "rows", "-o", scratch_path("results"));
    assert_outcome(result, 0, "haversine");
}
