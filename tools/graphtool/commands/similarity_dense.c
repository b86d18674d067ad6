#include "graphtool/commands/similarity_dense.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* --validate keeps this many bands of adjacent rows, spread from the first row to the last, and
     * checks them at the end. There are few, because each check copies the matrices. */
    BANDS = 4
};

typedef struct dense_stream {
    job *run;
    int64_t rows;
    int64_t cols;
    int64_t rows_done;
    running_sum sum;
    graph_context *host; /* for the writer, since the job's context is busy */
    graph_dense_writer *writer;
    int bands;
    int64_t band_rows;
    float *kept;
} dense_stream;

static int64_t band_first_row(const dense_stream *stream, int band) {
    return (stream->rows - stream->band_rows) * band / (BANDS - 1);
}

static float *kept_row(const dense_stream *stream, int band, int64_t row) {
    return stream->kept + (band * stream->band_rows + row) * stream->cols;
}

/* The writer has its own context, so this copies a failure's message to the job. */
static graph_status writer_status(const dense_stream *stream, graph_status status) {
    return status == GRAPH_OK
               ? GRAPH_OK
               : job_fail(stream->run, GRAPH_ERROR_IO, "%s", graph_context_error(stream->host));
}

static graph_status receive_tile(void *user, int64_t first_row, const graph_array *tile) {
    dense_stream *stream = user;
    for (int64_t row = 0; row < tile->rows; row++) {
        const float *values = (const float *)tile->data + row * stream->cols;
        running_sum_add(&stream->sum, values, stream->cols);
        for (int band = 0; band < stream->bands; band++) {
            int64_t place = first_row + row - band_first_row(stream, band);
            if (place >= 0 && place < stream->band_rows) {
                memcpy(kept_row(stream, band, place), values,
                       (size_t)stream->cols * sizeof *values);
            }
        }
    }
    stream->rows_done += tile->rows;
    if (!stream->writer) {
        return GRAPH_OK;
    }
    progress_erase(&stream->run->bar);
    return writer_status(stream, graph_dense_writer_append(stream->writer, tile));
}

static graph_status open_writer(dense_stream *stream, const similarity_command *command) {
    const matrix_output *file = &command->options.output.file;
    if (graph_context_create(&stream->host) != GRAPH_OK) {
        return job_fail(stream->run, GRAPH_ERROR_IO, "out of memory; free some");
    }
    TRY(writer_status(stream, graph_context_set_threads(
                                  stream->host, graph_context_threads(stream->run->context))));
    TRY(writer_status(stream, graph_context_set_outputs(stream->host, stream->run->outputs)));
    graph_write_options options = file->options;
    options.value_name = command->result.value_name;
    options.rows = similarity_rows(command);
    options.cols = search_second_table(&command->input);
    return writer_status(stream, graph_dense_writer_open(stream->host, file->path, stream->rows,
                                                         stream->cols, &options, &stream->writer));
}

static graph_status make_bands(dense_stream *stream, const search_input *input) {
    int64_t sample = validation_sample(search_second_table(input));
    stream->bands = stream->rows > sample ? BANDS : 1;
    stream->band_rows = stream->rows > sample ? sample / BANDS : stream->rows;
    return JOB_NEW(stream->run, &stream->kept, stream->bands * stream->band_rows * stream->cols);
}

static graph_status validate_bands(const dense_stream *stream, const similarity_command *command) {
    const search_input *input = &command->input;
    for (int band = 0; band < stream->bands; band++) {
        graph_array tile = graph_array_matrix(kept_row(stream, band, 0), stream->band_rows,
                                              stream->cols, GRAPH_FLOAT32, GRAPH_HOST);
        TRY(job_validated(stream->run,
                          graph_validate_similarity_dense(
                              stream->run->context, input->first.matrix, input->second.matrix,
                              &command->options.library, band_first_row(stream, band), &tile, 0, 0,
                              &stream->run->validation)));
    }
    return GRAPH_OK;
}

static graph_status stream_tiles(dense_stream *stream, similarity_command *command) {
    job *run = stream->run;
    search_input *input = &command->input;
    const similarity_options *options = &command->options;
    TRY(search_input_load(run, input, &input->second));
    TRY(options->search.result.validate ? make_bands(stream, input) : GRAPH_OK);
    TRY(options->output.file.path ? open_writer(stream, command) : GRAPH_OK);
    TRY(graph_similarity_tiles(run->context, input->first.matrix, input->second.matrix,
                               &options->library, receive_tile, stream));
    summarize_matrix(run, stream->rows, stream->cols, stream->rows * stream->cols,
                     running_sum_total(&stream->sum));
    TRY(validate_bands(stream, command));
    if (stream->writer && !run->mismatched) {
        TRY(writer_status(stream, graph_dense_writer_finish(stream->writer)));
        matrix_output_report(run, &options->output.file);
    }
    return GRAPH_OK;
}

graph_status similarity_stream_dense(job *run, similarity_command *command) {
    dense_stream stream = {.run = run,
                           .rows = graph_table_rows(similarity_rows(command)),
                           .cols = graph_table_rows(search_second_table(&command->input))};
    graph_status status = stream_tiles(&stream, command);
    /* Rows that went into a pipe cannot be taken back, so the job must not start again. */
    if (status == GRAPH_ERROR_MEMORY && stream.writer && stream.rows_done > 0) {
        status = GRAPH_ERROR_IO;
    }
    graph_dense_writer_destroy(stream.writer);
    graph_context_destroy(stream.host);
    free(stream.kept);
    return status;
}
