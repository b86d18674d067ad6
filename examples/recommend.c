/* Lists each movie's most similar movie, from a file of ratings and one of titles. A pair needs two
 * users in common, and counts for more the more it has.
 *
 *     ./recommend datasets/ratings.csv datasets/movies.csv
 */
#include <graph/graph.h>

#include <stdio.h>

int main(int argc, char **argv) {
    graph_context *context = NULL;
    if (argc != 3 || graph_context_create(&context) != GRAPH_OK) {
        fprintf(stderr, "usage: %s RATINGS TITLES\n", argv[0]);
        return 2;
    }
    graph_table *table = NULL;
    graph_csr *store = NULL;
    graph_matrix *movies = NULL;
    graph_lists *lists = NULL;
    graph_read_options reading;
    graph_read_options_init(&reading, sizeof reading);
    reading.expect = GRAPH_EXPECT_FEATURES;
    reading.transpose = 1; /* The file's rows are the users. */
    graph_similarity_options options;
    graph_similarity_options_init(&options, sizeof options);
    options.top = 1;
    options.min_shared = 2;
    options.shrink = 5;

    /* GRAPH_OK is 0, so || stops at the first call that fails. */
    bool failed = graph_table_read(context, argv[1], &reading, &table) ||
                  graph_attributes_read(context, argv[2], table, NULL) ||
                  graph_table_to_csr(context, table, &store) ||
                  graph_matrix_wrap_csr(context, store, &movies) ||
                  graph_similarity_lists(context, movies, NULL, &options, &lists);
    graph_write_options names;
    graph_write_options_init(&names, sizeof names);
    names.rows = table;
    failed = failed || graph_lists_write(context, "-", lists, &names);
    if (failed) {
        fprintf(stderr, "%s\n", graph_context_error(context));
    }

    graph_lists_destroy(lists);
    graph_matrix_destroy(movies);
    graph_csr_destroy(store);
    graph_table_destroy(table);
    graph_context_destroy(context);
    return failed;
}
