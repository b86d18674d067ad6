/* Tables that are read as places. */
#include "io/readings.h"

TestSuite(places, .fini = scratch_remove);

#define PLACES FEATURES, .places = true

Test(places, are_found_by_name_in_any_order_among_other_columns) {
    static const reading_case cases[] = {
        {"lat,lon\n52.5,4.5\n", "52.5 4.5", PLACES, .cols = "latitude longitude"},
        {"Longitude,Latitude\n4,52\n5,52\n4,53\n", "52 4 52 5 53 4", PLACES},
        {"stop_id,stop_lon,zone,stop_lat\nA7,4.5,,52.5\nB2,5.5,3,53.5\n", "52.5 4.5 53.5 5.5",
         PLACES, .rows = "A7 B2"},
        {"id,lat_error,decimalLongitude,route_long_name,decimalLatitude\n7,1,4.5,2,52.5\n",
         "52.5 4.5", PLACES, .rows = "7"},
        {"lat,lon,kind\n1.5,2.5,shop\n3.5,4.5,\n", "1.5 2.5 3.5 4.5", PLACES, .rows = "0 1"},
        {"lat,lon,name\n1.5,2.5,Dam\n3.5,4.5\n", "1.5 2.5 3.5 4.5", "is empty", PLACES,
         .rows = "0 1"},
        {"lng (deg);lat (deg)\n4,5;52,5\n", "52.5 4.5", PLACES},
        {"52.5,4.5\n53.5,5.5\n", "52.5 4.5 53.5 5.5", PLACES},
    };
    ASSERT_READINGS("places.csv", cases);
}

Test(places, are_refused_until_the_options_settle_a_doubt) {
    static const char trips[] = "pickup_lon,pickup_lat,dropoff_lon,dropoff_lat\n1.5,2.5,3.5,4.5\n";
    static const reading_case cases[] = {
        {"x,y\n4.5,52.5\n", NULL, "--columns LAT,LON", PLACES},
        {"x,y\n4.5,52.5\n", "52.5 4.5", PLACES, .columns = "y,x"},
        {"4.5,7.5,52.5\n", NULL, "--columns LAT,LON", PLACES},
        {"4.5,7.5,52.5\n", "52.5 4.5", PLACES, .columns = "3,1"},
        {"4.5,7.5,52.5\n", NULL, "two coordinates", PLACES, .columns = "1,2,3"},
        {"lat,height\n52.5,4.5\n", NULL, "no column is named like a longitude", PLACES},
        {"lat,lon\n52.5,4.5\n", NULL, "'north'", PLACES, .columns = "north,lon"},
        {"lat,lon\n52.5,\n53.5,5.5\n", NULL, "'lon'", PLACES},
        {trips, NULL, "several columns", PLACES},
        {trips, "4.5 3.5", PLACES, .columns = "dropoff_lon,dropoff_lat"},
        {trips, "2.5 1.5", PLACES, .drop_columns = "3,4"},
    };
    ASSERT_READINGS("places.csv", cases);
}
