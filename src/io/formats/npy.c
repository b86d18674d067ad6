/* Reads and writes NumPy's .npy: a header, and then the elements as they lie in memory. */
#include "io/formats/npy.h"

#include "io/formats/formats.h"
#include "io/read/values.h"

static void swap_bytes(char *bytes, int64_t total, int64_t size) {
    for (char *item = bytes; item < bytes + total; item += size) {
        for (int64_t at = 0; at < size / 2; at++) {
            char byte = item[at];
            item[at] = item[size - 1 - at];
            item[size - 1 - at] = byte;
        }
    }
}

static graph_status split_complex(scope *owner, npy_array *array) {
    size_t size = graph_type_size(array->values.type);
    int64_t count = array->values.rows * array->values.cols;
    array->imaginary = array->values;
    TRY(scope_new_host(owner, &array->imaginary.data, count, size));
    for (int64_t at = 0; at < count; at++) {
        element_copy(array->imaginary.data, at, array->values.data, 2 * at + 1, size);
        element_copy(array->values.data, at, array->values.data, 2 * at, size);
    }
    return scope_resize_host(owner, &array->values.data, count, size);
}

static graph_status read_header(reading *job, npy_array *array) {
    *array = (npy_array){0};
    const npy_header *header = &array->header;
    TRY(npy_header_read(job, &array->header));
    /* A sparse matrix's vectors may be longer than any matrix is tall. */
    bool is_vector = header->dimensions == 1 && job->source.is_bundle;
    return is_vector ? GRAPH_OK : reading_check_shape(job, 0, header->rows, header->cols);
}

/* Reads the elements in `stripe`, which make a matrix of the header's shape. */
static graph_status read_elements(reading *job, scope *owner, element_stripe stripe,
                                  npy_array *array) {
    const npy_header *header = &array->header;
    int64_t count = header->rows * header->cols;
    char *bytes = NULL;
    TRY(reading_load_stripe(job, owner, stripe, (size_t)header->item_bytes, &bytes));
    char extra = 0;
    int64_t extras = 0;
    TRY(source_read(&job->source, &extra, 1, &extras));
    if (extras > 0) {
        return READ_FAIL(job, "more follows the array that the header describes; save one array "
                              "in each file");
    }
    if (header->big_endian && header->kind != 'S') {
        swap_bytes(bytes, count * header->item_bytes,
                   header->kind == 'U' ? 4 : (int64_t)graph_type_size(header->type));
    }
    array->values = graph_array_matrix(bytes, header->rows, header->cols, header->type, GRAPH_HOST);
    if (header->by_columns && header->rows > 1 && header->cols > 1) {
        array->values.row_stride = 1;
        array->values.col_stride = header->rows;
    }
    return header->kind == 'c' ? split_complex(owner, array) : GRAPH_OK;
}

graph_status npy_array_read(reading *job, scope *owner, npy_array *array) {
    TRY(read_header(job, array));
    int64_t count = array->header.rows * array->header.cols;
    return read_elements(job, owner, (element_stripe){1, count, 0, count}, array);
}

graph_status npy_fill_table(reading *job, const npy_array *array) {
    const npy_header *header = &array->header;
    if (!header->type) {
        return READ_FAIL(job, "holds strings; save numbers, as with array.astype('float64')");
    }
    if (header->dimensions > 2 && header->by_columns) {
        return READ_FAIL(job, "has %d dimensions; save array.reshape(len(array), -1)",
                         header->dimensions);
    }
    if (header->dimensions > 2) {
        reading_warn(job, 0, "has %d dimensions, of which all but the first are flattened",
                     header->dimensions);
    }
    TRY(reading_check_shape(job, 0, header->rows, header->cols));
    table_set_dense(job->table, array->values);
    job->table->imaginary = array->imaginary;
    return values_finish_binary(job);
}

/* Narrows the header to the caller's shard, and says where that lies in the file. */
static element_stripe choose_shard(reading *job, npy_header *header) {
    bool transposed = job->options.transpose != 0;
    int64_t *split = transposed ? &header->cols : &header->rows;
    int64_t all = *split;
    int64_t across = transposed ? header->rows : header->cols;
    row_range shard = reading_shard(job, all);
    *split = shard.count;
    job->table->first_row = transposed ? 0 : shard.first;
    if (header->by_columns == transposed || shard.count == all) {
        return (element_stripe){1, all * across, shard.first * across, shard.count * across};
    }
    return (element_stripe){across, all, shard.first, shard.count};
}

/* The table has the whole shape until reading_keep_shard, since any ids are for all rows. */
graph_status npy_read(reading *job) {
    npy_array array;
    TRY(read_header(job, &array));
    npy_header whole = array.header;
    TRY(read_elements(job, job->keep, choose_shard(job, &array.header), &array));
    TRY(npy_fill_table(job, &array));
    job->table->rows = job->table->ids.count = whole.rows;
    job->table->cols = whole.cols;
    return GRAPH_OK;
}

static graph_status begin_tiles(writing *job) {
    const graph_table *table = &job->table;
    npy_header header =
        npy_header_of(table_value_type(table), table->imaginary.data, table->rows, table->cols);
    TRY(sink_expect(&job->sink,
                    (double)table->rows * (double)table->cols * (double)header.item_bytes));
    return npy_header_write(&job->sink, &header);
}

static graph_status append_tile(writing *job, const dense_tile *rows) {
    return sink_write_elements(&job->sink, &rows->values, &rows->imaginary);
}

const tile_format NPY_TILES = {begin_tiles, append_tile};
