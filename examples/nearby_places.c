/* Finds the places within 200 km of each other. It reads a table with columns of latitudes and
 * longitudes in degrees, and prints each place's neighbours with their distances in metres.
 *
 *     ./nearby_places datasets/cities.csv
 */
#include <graph/graph.h>

#include <stdio.h>

int main(int argc, char **argv) {
    graph_context *context = NULL;
    if (argc != 2 || graph_context_create(&context) != GRAPH_OK) {
        fprintf(stderr, "usage: %s PLACES\n", argv[0]);
        return 2;
    }
    graph_table *table = NULL;
    graph_matrix *places = NULL;
    graph_lists *lists = NULL;
    graph_read_options reading;
    graph_read_options_init(&reading, sizeof reading);
    reading.places = 1;
    graph_knn_options options;
    graph_knn_options_init(&options, sizeof options);
    options.metric = GRAPH_METRIC_HAVERSINE;

    /* GRAPH_OK is 0, so || stops at the first call that fails. */
    bool failed = graph_table_read(context, argv[1], &reading, &table);
    graph_array degrees = graph_table_values(table);
    graph_write_options names;
    graph_write_options_init(&names, sizeof names);
    names.value_name = "metres";
    names.rows = table;
    failed = failed || graph_matrix_wrap_array(context, &degrees, &places) ||
             graph_radius_search(context, places, NULL, 200e3, 0, &options, &lists) ||
             graph_lists_write(context, "-", lists, &names);
    if (failed) {
        fprintf(stderr, "%s\n", graph_context_error(context));
    }

    graph_lists_destroy(lists);
    graph_matrix_destroy(places);
    graph_table_destroy(table);
    graph_context_destroy(context);
    return failed;
}
