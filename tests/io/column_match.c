#include "io/readings.h"

TestSuite(column_match, .fini = scratch_remove);

Test(column_match, gives_each_column_its_place) {
    graph_context *context = open_context("cpu");
    graph_table *like = NULL;
    graph_table *table = NULL;
    ASSERT_OK(context, graph_columns_create(context, "the fit", "x\0y", NULL, 2, &like));
    ASSERT_OK(context, graph_columns_create(context, "the rest", "y\0z\0x", NULL, 3, &table));
    int32_t places[3];
    graph_column_match match = {.size = sizeof match};
    ASSERT_OK(context, graph_columns_match(context, like, table, places, &match));
    cr_assert_arr_eq(places, ((const int32_t[]){1, -1, 0}), sizeof places);
    cr_assert_eq(match.cols, 2);
    cr_assert_str_eq(match.warning, "the rest: left out 1 of its features, which the fit lacks, "
                                    "beginning with 'z'");
    const graph_table *wider = table;
    const graph_table *narrower = like;
    ASSERT_FAILS(context, graph_columns_match(context, wider, narrower, places, &match),
                 GRAPH_ERROR_DATA, "the fit: lacks the feature 'z' of the rest");
    graph_table_destroy(table);
    graph_table_destroy(like);
    close_context(context);
}

/* Fails each allocation in turn, and then checks the table that is read. */
static void assert_read_like(graph_context *context, const char *first, const char *second,
                             const reading_case *expected) {
    graph_read_options options;
    graph_read_options_init(&options, sizeof options);
    options.expect = GRAPH_EXPECT_FEATURES;
    graph_table *like = NULL;
    ASSERT_OK(context, graph_table_read(context, first, &options, &like));
    options.like = like;
    int64_t live = graph_testing_live_allocations(context);
    graph_table *table = NULL;
    for (int64_t nth = 1; !table; nth++) {
        cr_assert_eq(graph_testing_live_allocations(context), live);
        ASSERT_OK(context, graph_testing_set(context, "fail_allocation", nth));
        graph_status status = graph_table_read(context, second, &options, &table);
        cr_assert_eq(status, table ? GRAPH_OK : GRAPH_ERROR_MEMORY, "%s",
                     graph_context_error(context));
    }
    ASSERT_OK(context, graph_testing_set(context, "fail_allocation", 0));
    assert_table(table, second, expected);
    graph_table_destroy(table);
    graph_table_destroy(like);
}

Test(column_match, a_file_is_read_into_line_and_a_failure_leaks_nothing) {
    graph_context *context = open_context("cpu");
    const char *dense = write_text("dense.csv", "id,G1,G2\na,1.5,2.5\n");
    assert_read_like(context, dense, write_text("turned.csv", "id,G2,G1\nb,3.5,4.5\n"),
                     &(reading_case){.entries = "4.5 3.5"});
    assert_read_like(context, write_text("old.csv", "userId,movieId,rating\nann,10,4\nann,20,2\n"),
                     write_text("new.csv", "userId,movieId,rating\ncy,20,1\ncy,5,3\n"),
                     &(reading_case){.entries = "cy>20=1 cy>5=3"});
    const member cells[] = {
        {"barcodes.tsv", "cell\n", 0},
        {"features.tsv", "G2\tB\tGene Expression\nP\tP\tPeaks\nG1\tA\tGene Expression\n", 0},
        {"matrix.mtx",
         "%%MatrixMarket matrix coordinate integer general\n3 1 3\n1 1 5\n2 1 6\n3 1 7\n", 0}};
    assert_read_like(context, dense, write_archive("cells.tar", "ustar", NULL, cells, 3),
                     &(reading_case){.entries = "cell>G2=5 cell>G1=7", .words = "'Peaks'"});
    close_context(context);
}

Test(column_match, a_feature_that_is_read_as_the_ids_is_not_called_missing) {
    graph_context *context = open_context("cpu");
    graph_table *like = NULL;
    graph_table *table = NULL;
    ASSERT_OK(context,
              graph_columns_create(context, "the fit", "customer_id\0age", NULL, 2, &like));
    const char *path = write_text("new.csv", "customer_id,age\n7,31.5\n9,40.5\n");
    graph_read_options options;
    graph_read_options_init(&options, sizeof options);
    options.expect = GRAPH_EXPECT_FEATURES;
    options.like = like;
    ASSERT_FAILS(context, graph_table_read(context, path, &options, &table), GRAPH_ERROR_DATA,
                 "its column 'customer_id' is read as the ids, but is a feature of the fit");
    options.columns = "customer_id,age";
    ASSERT_OK(context, graph_table_read(context, path, &options, &table));
    cr_assert_eq(graph_table_cols(table), 2);
    graph_table_destroy(table);
    graph_table_destroy(like);
    close_context(context);
}
