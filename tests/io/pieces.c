/* Reading one shard of a file, and writing a matrix in chunks. */
#include "io/files.h"
#include "support/arrays.h"

TestSuite(pieces, .fini = scratch_remove);

Test(pieces, a_share_has_its_own_rows_ids_and_labels_and_knows_all_ids) {
    graph_context *context = open_context("cpu");
    const char *path =
        write_text("rows.csv", "id,x,y,label\na,1,2,p\nb,3,4,q\nc,5,6,q\nd,7,8,p\ne,9,0,q\n");
    graph_read_options options = {sizeof options, .share = 1, .shares = 2};
    graph_table *table = NULL;
    ASSERT_OK(context, graph_table_read(context, path, &options, &table));
    cr_assert(graph_table_rows(table) == 3 && graph_table_first_row(table) == 2);
    graph_array values = graph_table_values(table);
    assert_numbers(context, "values", graph_array_vector(values.data, 6, values.type, GRAPH_HOST),
                   NUMBERS(5, 6, 7, 8, 9, 0));
    assert_numbers(context, "labels", graph_table_labels(table), NUMBERS(1, 0, 1));
    char id[8];
    graph_table_row_id(table, 0, id, sizeof id);
    cr_assert_str_eq(id, "c");
    graph_table_row_id(graph_table_whole(table), 1, id, sizeof id);
    cr_assert_str_eq(id, "b");
    graph_table_destroy(table);
    options.share = 2;
    ASSERT_FAILS(context, graph_table_read(context, path, &options, &table), GRAPH_ERROR_ARGUMENT,
                 "no share 2 of 2");
    close_context(context);
}

/* Each row is one chunk, with the two indices in `user`. */
static graph_status fetch_row(void *user, int64_t first_row, graph_piece *piece) {
    static const int8_t offsets[] = {0, 2};
    static const double values[] = {0.5, 4};
    (void)first_row;
    *piece = (graph_piece){HOST_VECTOR(offsets, GRAPH_INT8),
                           graph_array_vector(user, 2, GRAPH_INT32, GRAPH_HOST),
                           HOST_VECTOR(values, GRAPH_FLOAT64)};
    return GRAPH_OK;
}

Test(pieces, are_written_in_order_or_leave_no_file) {
    graph_context *context = open_context("cpu");
    int32_t indices[] = {2, 0};
    graph_pieces pieces = {sizeof pieces, 2, 3, 3, .fetch = fetch_row, .user = indices};
    const char *path = scratch_path("out.tsv");
    ASSERT_FAILS(context, graph_pieces_write(context, path, &pieces, NULL), GRAPH_ERROR_DATA,
                 "`entries` in all");
    pieces.entries = 4;
    pieces.cols = 2;
    ASSERT_FAILS(context, graph_pieces_write(context, scratch_path("out.npy"), &pieces, NULL),
                 GRAPH_ERROR_DATA, "below `cols`");
    pieces.cols = 3;
    ASSERT_FAILS(context, graph_pieces_write(context, scratch_path("out.svm"), &pieces, NULL),
                 GRAPH_ERROR_UNSUPPORTED, "in pieces");
    cr_assert_eq(scratch_count(), 0);
    ASSERT_OK(context, graph_pieces_write(context, path, &pieces, NULL));
    cr_assert_str_eq(read_bytes(path, NULL),
                     "query\tmatch\tweight\n0\t2\t0.5\n0\t0\t4.0\n1\t2\t0.5\n1\t0\t4.0\n");
    close_context(context);
}
