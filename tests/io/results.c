/* Writing what a computation gives. */
#include "io/readings.h"
#include "support/arrays.h"

#include <string.h>

TestSuite(results_cpu, .fini = scratch_remove);
TestSuite(results_cuda, .fini = scratch_remove);

static void assert_text(const char *path, const char *expected) {
    cr_expect_str_eq(read_bytes(path, NULL), expected);
}

BACKEND_TEST(results, a_store_is_written_with_the_ids_of_its_tables) {
    graph_table *rows = table_of(context, "rows.csv", "id,x,y,z\nb,0,0.1,2\n=a,3,0,0\n");
    graph_table *cols = table_of(context, "cols.csv", "id,x\np,1\nq,1\nr,1\n");
    graph_csr *csr = NULL;
    ASSERT_OK(context, graph_table_to_csr(context, rows, &csr));
    graph_write_report report = {.size = sizeof report};
    graph_write_options options;
    graph_write_options_init(&options, sizeof options);
    options.rows = rows;
    options.cols = cols;
    options.report = &report;
    ASSERT_OK(context, graph_csr_write(context, scratch_path("out.csv"), csr, &options));
    assert_text(scratch_path("out.csv"), "query,match,weight\nb,q,0.1\nb,r,2.0\n'=a,p,3.0\n");
    cr_assert_eq(report.side_files, 0);

    ASSERT_OK(context, graph_csr_write(context, scratch_path("out.mtx"), csr, &options));
    assert_text(scratch_path("out.mtx"),
                "%%MatrixMarket matrix coordinate real general\n% libgraph: sides two\n"
                "% libgraph: row_ids b =a\n% libgraph: column_ids p q r\n"
                "2 3 3\n1 2 0.1\n1 3 2\n2 1 3\n");
    cr_assert_eq(report.side_files, 1 << GRAPH_SIDE_IDS | 1 << GRAPH_SIDE_COLUMNS);
    assert_text(scratch_path("out.mtx.ids"), "b\n=a\n");
    assert_text(scratch_path("out.mtx.columns"), "p\nq\nr\n");

    options.rows = cols;
    ASSERT_FAILS(context, graph_csr_write(context, scratch_path("out.csv"), csr, &options),
                 GRAPH_ERROR_ARGUMENT, "has 3 rows; give one with 2");
    graph_csr_destroy(csr);
    graph_table_destroy(rows);
    graph_table_destroy(cols);
}

BACKEND_TEST(results, graphml_does_not_call_distances_weights) {
    static const float points[] = {0, 3};
    graph_array array = graph_array_matrix(points, 2, 1, GRAPH_FLOAT32, GRAPH_HOST);
    graph_matrix *matrix = NULL;
    graph_lists *lists = NULL;
    ASSERT_OK(context, graph_matrix_wrap_array(context, &array, &matrix));
    ASSERT_OK(context, graph_knn(context, matrix, NULL, 1, NULL, &lists));
    ASSERT_OK(context, graph_lists_write(context, scratch_path("out.graphml"), lists, NULL));
    cr_assert(strstr(read_bytes(scratch_path("out.graphml"), NULL), "attr.name=\"distance\""));
    graph_lists_destroy(lists);
    graph_matrix_destroy(matrix);
}

static const float CELLS[3][2] = {{0.5F, 0}, {-1, 2}, {3, 0.25F}};

static graph_dense_writer *write_tiles(graph_context *context, const char *path, int rows) {
    graph_dense_writer *writer = NULL;
    ASSERT_OK(context, graph_dense_writer_open(context, path, 3, 2, NULL, &writer));
    for (int row = 0; row < rows; row += 2) {
        graph_array tile =
            graph_array_matrix(CELLS[row], row + 2 > rows ? 1 : 2, 2, GRAPH_FLOAT32, GRAPH_HOST);
        ASSERT_OK(context, graph_dense_writer_append(writer, &tile));
    }
    return writer;
}

BACKEND_TEST(results, dense_tiles_make_one_matrix) {
    static const char *const files[][2] = {
        {"out.npy", "0.5 0 -1 2 3 0.25"},
        {"out.fvecs.gz", "0.5 0 -1 2 3 0.25"},
        {"out.tsv", "0.5 0 -1 2 3 0.25"},
        {"out.mtx", "1>1=0.5 1>2=0 2>1=-1 2>2=2 3>1=3 3>2=0.25"},
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        const char *path = scratch_path(files[i][0]);
        graph_dense_writer *writer = write_tiles(context, path, 3);
        ASSERT_OK(context, graph_dense_writer_finish(writer));
        graph_dense_writer_destroy(writer);
        assert_reading(context, path, &(reading_case){.entries = files[i][1], .words = "negative"});
    }
    assert_text(scratch_path("out.tsv"), "row\t0\t1\n0\t0.5\t0.0\n1\t-1.0\t2.0\n2\t3.0\t0.25\n");
}

BACKEND_TEST(results, unfinished_tiles_leave_the_old_file) {
    const char *path = write_text("out.npy", "old");
    graph_dense_writer_destroy(write_tiles(context, path, 3));
    graph_dense_writer *writer = write_tiles(context, path, 2);
    ASSERT_FAILS(context, graph_dense_writer_finish(writer), GRAPH_ERROR_ARGUMENT,
                 "only 2 of the 3 rows");
    graph_dense_writer_destroy(writer);
    assert_text(path, "old");
    cr_assert_eq(scratch_count(), 1);
}
