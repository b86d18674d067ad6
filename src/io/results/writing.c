/* What the formats' writers call: messages, and the loops that hand them a table or a caller's
 * chunks, either as sparse entries or as dense tiles of rows. */
#include "io/results/writing.h"
#include "graph/runtime/array_transfer.h"
#include "graph/sparse/sparse_store.h"
#include "io/table/table_entries.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

static graph_status check_matrix(graph_context *context, const graph_array *array,
                                 const char *name) {
    if (!array || array->cols == 1) {
        return array_check_vector(context, array, -1, name);
    }
    TRY(store_check_shape(context, array->rows, array->cols));
    graph_array first_column = *array;
    first_column.cols = 1;
    first_column.rows = array->cols > 0 ? array->rows : 0;
    return array_check_vector(context, &first_column, -1, name);
}

graph_status array_fetch(scope *owner, const graph_array *array, graph_type type, const char *name,
                         graph_array *out) {
    TRY(check_matrix(owner->context, array, name));
    *out = graph_array_matrix(array->data, array->rows, array->cols, type, GRAPH_HOST);
    if (array->data && array->device == GRAPH_HOST && array->type == out->type &&
        array->row_stride == out->row_stride && array->col_stride == 1) {
        return GRAPH_OK;
    }
    TRY(scope_new_host(owner, &out->data, array->rows * array->cols, graph_type_size(type)));
    return array_copy(owner->context, array, out, name);
}

void writing_record_error(const writing *job, const char *format, ...) {
    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    context_record_error(job->scratch->context, "%s: %s",
                         strcmp(job->path, "-") == 0 ? "standard output" : job->path, message);
}

const char *writing_value_name(const writing *job) {
    const char *name = job->options.value_name ? job->options.value_name : job->value_name;
    if (name) {
        return name;
    }
    return job->table.holds_distances ? "distance" : "weight";
}

bool writing_loses_ids(const writing *job, const id_list *ids) {
    return job->format->base != HOLDS_IDS && ids->given && ids->count > 0 &&
           (ids->offsets || ids->numbers || ids->first != job->format->base);
}

void writing_warn(writing *job, const char *warning) {
    char *all = job->report.warning;
    size_t length = strlen(all);
    if (!strstr(all, warning)) {
        snprintf(all + length, sizeof job->report.warning - length, "%s%.200s: %s",
                 length > 0 ? ". " : "", job->sink.name, warning);
    }
}

static graph_status refuse_piece(const writing *job, int64_t first_row, const char *need) {
    return FAIL(job->scratch->context, GRAPH_ERROR_DATA, "the piece at row %lld is wrong; give %s",
                (long long)first_row, need);
}

static graph_status check_entries(const writing *job, const graph_table *view, int64_t first_row) {
    const float *values = view->values.data;
    for (int64_t at = 0; at < view->entries; at++) {
        if (view->col_indices[at] < 0 || view->col_indices[at] >= view->cols) {
            return refuse_piece(job, first_row, "indices from 0 and below `cols`");
        }
        if (values && isnan(values[at])) {
            return refuse_piece(job, first_row, "values that are numbers");
        }
    }
    return GRAPH_OK;
}

graph_status piece_view(scope *scratch, const graph_piece *piece, bool has_values,
                        int64_t first_row, graph_table *view) {
    graph_context *context = scratch->context;
    graph_array offsets;
    graph_array indices;
    TRY(array_fetch(scratch, &piece->offsets, GRAPH_INT64, "offsets", &offsets));
    TRY(array_fetch(scratch, &piece->indices, GRAPH_INT32, "indices", &indices));
    if (has_values) {
        TRY(array_fetch(scratch, &piece->values, GRAPH_FLOAT32, "values", &view->values));
    }
    const int64_t *starts = offsets.data;
    bool fits = offsets.rows > 0 && offsets.cols == 1 && indices.cols == 1 && starts[0] == 0 &&
                starts[offsets.rows - 1] == indices.rows &&
                (!has_values || (view->values.rows == indices.rows && view->values.cols == 1));
    for (int64_t row = 1; fits && row < offsets.rows; row++) {
        fits = starts[row] >= starts[row - 1];
    }
    if (!fits) {
        return FAIL(context, GRAPH_ERROR_DATA,
                    "the piece at row %lld is no CSR; give offsets that rise from 0 to the number "
                    "of indices and of values",
                    (long long)first_row);
    }
    view->entries = indices.rows;
    view->col_indices = indices.data;
    view->distinct = true;
    TRY(NEW_HOST(scratch, &view->row_indices, view->entries));
    for (int64_t row = 0; row < offsets.rows - 1; row++) {
        for (int64_t entry = starts[row]; entry < starts[row + 1]; entry++) {
            view->row_indices[entry] = (int32_t)(first_row + row);
        }
    }
    return GRAPH_OK;
}

typedef struct chunk_walk {
    writing *job;
    bool sorted;
    chunk_writer *write;
    void *state;
    int64_t entries; /* so far */
} chunk_walk;

static graph_status write_chunk(scope *scratch, const graph_piece *piece, int64_t first_row,
                                int64_t rows, void *state) {
    chunk_walk *walk = state;
    const graph_pieces *pieces = walk->job->pieces;
    graph_table view = walk->job->table;
    TRY(piece_view(scratch, piece, !pieces->pattern, first_row, &view));
    TRY(check_entries(walk->job, &view, first_row));
    TRY(walk->sorted ? table_make_canonical(scratch, &view) : GRAPH_OK);
    row_chunk part = {&view, first_row, first_row + rows, walk->entries};
    walk->entries += view.entries;
    if (part.end_row == pieces->rows ? walk->entries != pieces->entries
                                     : walk->entries > pieces->entries) {
        return refuse_piece(walk->job, first_row, "`entries` in all, with no repeats");
    }
    return walk->write(walk->job, &part, walk->state);
}

graph_status writing_each_chunk(writing *job, bool sorted, chunk_writer *write, void *state) {
    if (job->pieces) {
        chunk_walk walk = {job, sorted, write, state, 0};
        return chunks_visit(job->scratch->context, job->pieces, write_chunk, &walk);
    }
    return write(job, &(row_chunk){&job->table, 0, job->table.rows, 0}, state);
}

graph_status writing_make_canonical(writing *job) {
    return job->pieces ? GRAPH_OK : table_make_canonical(job->scratch, &job->table);
}

/* The approximate number of elements in a tile. */
static const int64_t TILE_ELEMENTS = (int64_t)1 << 21;

static graph_status new_tile_array(scope *scratch, const graph_table *table, int64_t rows,
                                   graph_array *array) {
    *array = graph_array_matrix(NULL, rows, table->cols, table_value_type(table), GRAPH_HOST);
    return scope_new_host(scratch, &array->data, rows * table->cols, element_size(array));
}

/* Scatters into the tile the entries from `*entry` on that belong to its rows. */
static void fill_tile(const graph_table *table, const dense_tile *rows, int64_t *entry) {
    size_t bytes = (size_t)(rows->values.rows * table->cols) * element_size(&rows->values);
    graph_table tile = {.values = rows->values, .imaginary = rows->imaginary};
    memset(rows->values.data, 0, bytes);
    if (table->imaginary.data) {
        memset(rows->imaginary.data, 0, bytes);
    }
    for (; *entry < table->entries && table->row_indices[*entry] < rows->first + rows->values.rows;
         ++*entry) {
        int64_t place = element_place(&rows->values, table->row_indices[*entry] - rows->first,
                                      table->col_indices[*entry]);
        if (table->values.data) {
            entries_copy_value(&tile, place, table, *entry);
        } else {
            ((float *)rows->values.data)[place] = 1;
        }
    }
}

/* `state` is a dense_tile to use as a buffer. */
static graph_status append_chunk(writing *job, const row_chunk *chunk, void *state) {
    dense_tile rows = *(const dense_tile *)state;
    int64_t height = rows.values.rows;
    int64_t entry = 0;
    for (rows.first = chunk->first_row; rows.first < chunk->end_row; rows.first += height) {
        rows.values.rows = rows.imaginary.rows = min64(height, chunk->end_row - rows.first);
        fill_tile(chunk->view, &rows, &entry);
        TRY(job->format->tiles->append(job, &rows));
    }
    return GRAPH_OK;
}

graph_status writing_in_tiles(writing *job) {
    graph_table *table = &job->table;
    const tile_format *format = job->format->tiles;
    if (table->dense) {
        TRY(format->begin(job));
        return format->append(job, &(dense_tile){0, table->values, table->imaginary});
    }
    TRY(writing_make_canonical(job));
    TRY(format->begin(job));
    int64_t height = min64(table->rows, max64(1, TILE_ELEMENTS / max64(1, table->cols)));
    dense_tile rows = {0};
    TRY(new_tile_array(job->scratch, table, height, &rows.values));
    TRY(table->imaginary.data ? new_tile_array(job->scratch, table, height, &rows.imaginary)
                              : GRAPH_OK);
    return writing_each_chunk(job, true, append_chunk, &rows);
}
