/* Writes a matrix in the narrowest float type that keeps its values. */
#include "graph/sparse/matrix_state.h"
#include "io/results/writing.h"
#include "io/table/host_arrays.h"

static graph_status write_dense(call *frame, const char *path, const graph_matrix *matrix,
                                const graph_write_options *options) {
    REQUIRE(frame->context, matrix);
    graph_array values;
    TRY(array_fetch(&frame->scratch, &matrix->dense, matrix_value_type(matrix), "matrix", &values));
    writing job = {.scratch = &frame->scratch, .is_result = true};
    table_set_dense(&job.table, values);
    TRY(writing_prepare(&job, path, options));
    if (!job.options.cols) {
        job.table.cols_apart = "these are features; give their names";
    }
    job.report.entries = job.table.entries;
    graph_status status = sink_open(frame->context, path, &job.sink);
    /* Tiles make a sparse Matrix Market file, whose values would be read back as float32. */
    bool as_array = matrix->needs_float64 && job.format->write;
    if (status == GRAPH_OK) {
        status = as_array ? job.format->write(&job) : writing_in_tiles(&job);
    }
    return writing_close(&job, status);
}

graph_status graph_matrix_write(graph_context *context, const char *path,
                                const graph_matrix *matrix, const graph_write_options *options) {
    if (graph_matrix_csr(matrix)) {
        return graph_csr_write(context, path, matrix->csr, options);
    }
    TRY(graph_dense_writer_check_path(context, path, options));
    call frame;
    TRY(call_begin_for(context, &frame, matrix && is_on_device(&matrix->dense)));
    return call_end(&frame, write_dense(&frame, path, matrix, options));
}
