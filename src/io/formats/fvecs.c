/* Reads and writes .fvecs (TEXMEX): each row is an int32 length, and then so many float32. */
#include "io/formats/formats.h"
#include "io/read/values.h"

static const int64_t CHUNK_BYTES = (int64_t)1 << 22;

/* The file has no header, so it is read whole. */
static graph_status read_all(reading *job, char **bytes, int64_t *count) {
    int64_t capacity = 0;
    for (*count = 0; *count == capacity;) {
        capacity += max64(CHUNK_BYTES, capacity / 2);
        int64_t arrived = 0;
        TRY(RESIZE_HOST(job->keep, bytes, capacity));
        TRY(source_read(&job->source, *bytes + *count, capacity - *count, &arrived));
        *count += arrived;
    }
    return GRAPH_OK;
}

graph_status fvecs_read(reading *job) {
    int32_t cols = 0;
    span head = source_head(&job->source);
    if (span_length(head) >= (int64_t)sizeof cols) {
        memcpy(&cols, head.at, sizeof cols);
    }
    if (cols <= 0) {
        return READ_FAIL(job, "does not begin with a row's length, as .fvecs does; check the "
                              "download, or name the format with --from");
    }
    char *bytes = NULL;
    int64_t count = 0;
    TRY(read_all(job, &bytes, &count));
    int64_t row_bytes = cols * (int64_t)sizeof(float);
    int64_t stride = row_bytes + (int64_t)sizeof cols;
    int64_t rows = count / stride;
    for (int64_t row = 0; row < rows; row++) {
        if (memcmp(bytes + row * stride, &cols, sizeof cols) != 0) {
            return READ_FAIL(job,
                             "row %lld (from 0) is not %d long, as the first is; write it again",
                             (long long)row, cols);
        }
        memmove(bytes + row * row_bytes, bytes + row * stride + sizeof cols, (size_t)row_bytes);
    }
    if (count % stride != 0) {
        return READ_FAIL(job,
                         "the file ends inside row %lld (from 0), of %d values; download it again",
                         (long long)rows, cols);
    }
    TRY(reading_check_shape(job, 0, rows, cols));
    TRY(RESIZE_HOST(job->keep, &bytes, rows * row_bytes));
    table_set_dense(job->table, graph_array_matrix(bytes, rows, cols, GRAPH_FLOAT32, GRAPH_HOST));
    job->table->is_features = true;
    return values_finish_binary(job);
}

static graph_status begin_tiles(writing *job) {
    if (job->table.rows == 0 || job->table.cols == 0) {
        return WRITE_FAIL(job, "fvecs cannot hold an empty matrix; write .npy");
    }
    return sink_expect(&job->sink,
                       sizeof(float) * (double)job->table.rows * (double)job->table.cols);
}

static graph_status append_tile(writing *job, const dense_tile *rows) {
    const graph_array *values = &rows->values;
    int32_t cols = (int32_t)values->cols;
    for (int64_t row = 0; row < values->rows; row++) {
        char *at = NULL;
        TRY(sink_room(&job->sink, (values->cols + 1) * (int64_t)sizeof cols, &at));
        at = mempcpy(at, &cols, sizeof cols);
        for (int64_t col = 0; col < cols; col++) {
            double exact = element_real(values, element_place(values, row, col));
            if (fabs(exact) > FLT_MAX) {
                return WRITE_FAIL(job, "row %lld (from 0) has a value beyond float32; write .npy",
                                  (long long)(rows->first + row));
            }
            float value = (float)exact;
            if (value != exact) {
                writing_warn(job, "fvecs holds float32, so values are rounded");
            }
            at = mempcpy(at, &value, sizeof value);
        }
        sink_advance(&job->sink, at);
    }
    return GRAPH_OK;
}

const tile_format FVECS_TILES = {begin_tiles, append_tile};
