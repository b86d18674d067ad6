/* Writes Matrix Market: a sparse table as coordinates, in its own order and symmetry, and a dense
 * one as an array. */
#include "io/formats/formats.h"
#include "io/metadata/metadata.h"
#include "io/table/table_entries.h"

#include <stdio.h>

enum {
    ENTRY_BYTES = 4 * (NUMBER_BYTES + 1)
};

static const char *field_of(const graph_table *table) {
    if (table->imaginary.data) {
        return "complex";
    }
    if (!table->values.data) {
        return "pattern";
    }
    for (int64_t at = 0; table->values.type == GRAPH_UINT64 && at < table->entries; at++) {
        if (((const uint64_t *)table->values.data)[at] > INT64_MAX) {
            return "unsigned-integer"; /* SciPy's extension */
        }
    }
    return type_is_real(table->values.type) ? "real" : "integer";
}

static graph_status write_header(writing *job, const char *field, bool as_array) {
    static const char *const symmetries[] = {"general", "symmetric", "skew-symmetric", "hermitian"};
    const graph_table *table = &job->table;
    char header[256];
    snprintf(header, sizeof header, "%%%%MatrixMarket matrix %s %s %s\n",
             as_array ? "array" : "coordinate", field, symmetries[table->symmetry]);
    TRY(sink_write_text(&job->sink, header));
    TRY(metadata_write_comments(job));
    snprintf(header, sizeof header, as_array ? "%lld %lld\n" : "%lld %lld %lld\n",
             (long long)table->rows, (long long)table->cols, (long long)table->entries);
    return sink_write_text(&job->sink, header);
}

static char *format_position(char *at, int64_t row, int64_t col) {
    at = format_integer(at, row + 1);
    *at++ = ' ';
    return format_integer(at, col + 1);
}

static char *format_value(char *at, const graph_table *table, int64_t place) {
    at = format_element(at, &table->values, place, false);
    if (table->imaginary.data) {
        *at++ = ' ';
        at = format_element(at, &table->imaginary, place, false);
    }
    return at;
}

static char *format_entries(const void *state, int64_t first, int64_t last, char *at) {
    const graph_table *table = state;
    for (int64_t entry = first; entry < last; entry++) {
        at = format_position(at, table->row_indices[entry], table->col_indices[entry]);
        if (table->values.data) {
            *at++ = ' ';
            at = format_value(at, table, entry);
        }
        *at++ = '\n';
    }
    return at;
}

/* Items run down the columns, and those that a symmetry implies are left out. */
static char *format_elements(const void *state, int64_t first, int64_t last, char *at) {
    const graph_table *table = state;
    for (int64_t item = first; item < last; item++) {
        int64_t row = item % table->rows;
        int64_t col = item / table->rows;
        if (table->symmetry == GRAPH_GENERAL ||
            row >= col + (table->symmetry == GRAPH_SKEW_SYMMETRIC)) {
            at = format_value(at, table, element_place(&table->values, row, col));
            *at++ = '\n';
        }
    }
    return at;
}

static graph_status write_entries(writing *job, const row_chunk *chunk, void *state) {
    (void)state;
    const graph_table *view = chunk->view;
    return text_emit(&job->sink, view->entries, ENTRY_BYTES,
                     view->dense ? format_elements : format_entries, view);
}

graph_status matrix_market_write(writing *job) {
    graph_table *table = &job->table;
    if (!table->dense && !table->values.data && !table->repeats_sum && !table->distinct) {
        /* This pattern's duplicates count once, but in Matrix Market they would add up. */
        TRY(table->symmetry == GRAPH_GENERAL ? table_make_canonical(job->scratch, table)
                                             : table_make_distinct(job->scratch, table));
    }
    TRY(write_header(job, field_of(table), table->dense));
    return writing_each_chunk(job, false, write_entries, NULL);
}

/* The array layout is stored by columns, so tiles of rows are written as coordinates. */
static graph_status begin_tiles(writing *job) {
    return write_header(job, "real", false);
}

static char *format_tile(const void *state, int64_t first, int64_t last, char *at) {
    const dense_tile *rows = state;
    for (int64_t item = first; item < last; item++) {
        int64_t row = item / rows->values.cols;
        int64_t col = item % rows->values.cols;
        at = format_position(at, rows->first + row, col);
        *at++ = ' ';
        at = format_element(at, &rows->values, element_place(&rows->values, row, col), false);
        *at++ = '\n';
    }
    return at;
}

static graph_status append_tile(writing *job, const dense_tile *rows) {
    return text_emit(&job->sink, rows->values.rows * rows->values.cols, ENTRY_BYTES, format_tile,
                     rows);
}

const tile_format MATRIX_MARKET_TILES = {begin_tiles, append_tile};
