/* Writes a dense matrix, either as it arrives in tiles of rows or all at once. */
#include "graph/sparse/matrix_state.h"
#include "graph/sparse/sparse_store.h"
#include "io/results/writing.h"

struct graph_dense_writer {
    scope memory;
    writing job;
    int64_t rows_written;
    bool open; /* its sink is still to be closed */
};

static graph_status check_format(const writing *job) {
    if (!job->format->tiles) {
        return FAIL(job->scratch->context, GRAPH_ERROR_UNSUPPORTED,
                    "%s: a dense result cannot be written as %s; use .npy, .tsv, .csv, .mtx or "
                    ".fvecs",
                    job->path, job->format->name);
    }
    return GRAPH_OK;
}

static graph_status check_path(call *frame, const char *path, const graph_write_options *options) {
    writing job = {.scratch = &frame->scratch, .table.dense = true, .path = path};
    TRY(writing_check_path(&job, options));
    return check_format(&job);
}

graph_status graph_dense_writer_check_path(graph_context *context, const char *path,
                                           const graph_write_options *options) {
    call frame;
    TRY(call_begin_host(context, &frame));
    return call_end(&frame, check_path(&frame, path, options));
}

static graph_status prepare_dense(writing *job, graph_array values, const char *path,
                                  const graph_write_options *options) {
    job->is_result = true;
    table_set_dense(&job->table, values);
    TRY(writing_prepare(job, path, options));
    if (!job->options.cols) {
        job->table.cols_apart = "these are features; give their names";
    }
    job->report.entries = job->table.entries;
    return check_format(job);
}

static graph_status open_writer(call *frame, const char *path, int64_t rows, int64_t cols,
                                const graph_write_options *options) {
    REQUIRE(frame->context, path);
    TRY(store_check_shape(frame->context, rows, cols));
    graph_dense_writer *writer = NULL;
    char *own_path = NULL;
    TRY(NEW_RESULT(frame, &writer));
    TRY(NEW_HOST(&frame->result, &own_path, (int64_t)strlen(path) + 1));
    *span_copy(own_path, span_of(path)) = '\0';
    writing *job = &writer->job;
    job->scratch = &frame->result;
    graph_array shape = graph_array_matrix(NULL, rows, cols, GRAPH_FLOAT32, GRAPH_HOST);
    TRY(prepare_dense(job, shape, own_path, options));
    graph_status status = sink_open(frame->context, own_path, &job->sink);
    status = status == GRAPH_OK ? job->format->tiles->begin(job) : status;
    TRY(status == GRAPH_OK ? GRAPH_OK : writing_close(job, status));
    job->scratch = &writer->memory;
    writer->open = true;
    return GRAPH_OK;
}

graph_status graph_dense_writer_open(graph_context *context, const char *path, int64_t rows,
                                     int64_t cols, const graph_write_options *options,
                                     graph_dense_writer **out) {
    call frame;
    TRY(call_begin_making_host(context, &frame, out));
    return call_end(&frame, open_writer(&frame, path, rows, cols, options));
}

static graph_status check_open(const graph_dense_writer *writer) {
    return writer->open ? GRAPH_OK
                        : FAIL(writer->memory.context, GRAPH_ERROR_ARGUMENT,
                               "the writer has finished or failed; destroy it");
}

static graph_status close_writer(graph_dense_writer *writer, graph_status status) {
    bool was_open = writer->open;
    writer->open = false;
    return was_open ? writing_close(&writer->job, status) : status;
}

static graph_status append(call *frame, graph_dense_writer *writer, const graph_array *values) {
    const graph_table *table = &writer->job.table;
    TRY(check_open(writer));
    dense_tile rows = {.first = writer->rows_written};
    TRY(array_fetch(&frame->scratch, values, GRAPH_FLOAT32, "values", &rows.values));
    if (values->cols != table->cols || values->rows > table->rows - rows.first) {
        return FAIL(frame->context, GRAPH_ERROR_ARGUMENT,
                    "`values` is %lld x %lld; give %lld columns, and at most %lld more rows",
                    (long long)values->rows, (long long)values->cols, (long long)table->cols,
                    (long long)(table->rows - rows.first));
    }
    writer->rows_written += values->rows;
    return writer->job.format->tiles->append(&writer->job, &rows);
}

graph_status graph_dense_writer_append(graph_dense_writer *writer, const graph_array *values) {
    if (!writer) {
        return GRAPH_ERROR_ARGUMENT;
    }
    call frame;
    graph_status status = call_begin_for(writer->memory.context, &frame, is_on_device(values));
    status = status == GRAPH_OK ? call_end(&frame, append(&frame, writer, values)) : status;
    return status == GRAPH_OK ? GRAPH_OK : close_writer(writer, status);
}

static graph_status check_whole(const graph_dense_writer *writer) {
    TRY(check_open(writer));
    if (writer->rows_written < writer->job.table.rows) {
        return FAIL(writer->memory.context, GRAPH_ERROR_ARGUMENT,
                    "only %lld of the %lld rows were appended; append them all",
                    (long long)writer->rows_written, (long long)writer->job.table.rows);
    }
    return GRAPH_OK;
}

graph_status graph_dense_writer_finish(graph_dense_writer *writer) {
    if (!writer) {
        return GRAPH_ERROR_ARGUMENT;
    }
    call frame;
    TRY(call_begin_host(writer->memory.context, &frame));
    return call_end(&frame, close_writer(writer, check_whole(writer)));
}

void graph_dense_writer_destroy(graph_dense_writer *writer) {
    if (writer) {
        close_writer(writer, GRAPH_ERROR_CANCELLED);
        scope_close(&writer->memory);
    }
}

static graph_status write_dense(call *frame, const char *path, const graph_matrix *matrix,
                                const graph_write_options *options) {
    REQUIRE(frame->context, matrix);
    graph_array values;
    TRY(array_fetch(&frame->scratch, &matrix->dense, matrix_value_type(matrix), "matrix", &values));
    writing job = {.scratch = &frame->scratch};
    TRY(prepare_dense(&job, values, path, options));
    graph_status status = sink_open(frame->context, path, &job.sink);
    /* Matrix Market tiles make a coordinate file, which would be read back as float32. */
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
