/* Writes a table in a format that takes dense tiles of rows. A sparse table is made dense. */
#include "io/results/writing.h"
#include "io/table/table_entries.h"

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
