/* Writes a matrix as CSV or TSV under a header: the row's id if it has one, its values, and its
 * label if it has one. */
#include "io/detect/vocabulary.h"
#include "io/formats/formats.h"
#include "io/table/element.h"

static graph_status write_names(writing *job, const id_list *names, bool named) {
    const graph_table *table = &job->table;
    for (int64_t col = 0; col < table->cols; col++) {
        char digits[sizeof FEATURE_STEM + NUMBER_BYTES];
        span name = named ? id_text(names, col, digits)
                          : (span){digits, format_integer(stpcpy(digits, FEATURE_STEM), col)};
        bool last = col == table->cols - 1 && !table->labels;
        TRY(field_write(&job->sink, name, job->separator, (char)(last ? '\n' : job->separator)));
    }
    return table->labels ? sink_write_text(&job->sink, "label\n") : GRAPH_OK;
}

/* Whether these names, with no id column before them, could be read as data or as that column. */
static bool could_mislead(const id_list *names) {
    for (int64_t col = 0; col < names->count; col++) {
        char digits[NUMBER_BYTES];
        span name = id_text(names, col, digits);
        if (span_is_number(name) || (col == 0 && header_means_id(name))) {
            return true;
        }
    }
    return false;
}

static graph_status begin_tiles(writing *job) {
    const graph_table *table = &job->table;
    if (table->cols == 0) {
        return WRITE_FAIL(job, "a table cannot hold a matrix with no columns; write .npy or .mtx");
    }
    TRY(sink_expect(&job->sink, 2 * (double)table->rows * (double)table->cols));
    id_list names = table_col_ids(table);
    bool named = names.given || job->is_result;
    job->has_id_column =
        table->ids.given || job->is_result || (names.given && could_mislead(&names));
    job->labels_written = true;
    TRY(ids_escape(job->scratch, &table->ids, format_field, job->separator, &job->row_ids));
    TRY(ids_escape(job->scratch, &table->classes, format_field, job->separator, &job->classes));
    if (job->has_id_column) {
        TRY(field_write(&job->sink, span_of(job->is_result ? "row" : "id"), job->separator,
                        job->separator));
    }
    return write_names(job, &names, named);
}

typedef struct tile_writer {
    const writing *job;
    const dense_tile *rows;
} tile_writer;

static char *format_elements(const void *state, int64_t first, int64_t last, char *at) {
    const writing *job = ((const tile_writer *)state)->job;
    const dense_tile *rows = ((const tile_writer *)state)->rows;
    const graph_array *values = &rows->values;
    int64_t row = first / values->cols;
    int64_t col = first % values->cols;
    for (int64_t item = first; item < last; item++) {
        if (col == 0 && job->has_id_column) {
            at = format_id(at, &job->row_ids, rows->first + row);
            *at++ = job->separator;
        }
        at = format_element(at, values, element_place(values, row, col), true);
        *at++ = job->separator;
        if (++col < values->cols) {
            continue;
        }
        if (job->table.labels) {
            at = format_id(at, &job->classes, job->table.labels[rows->first + row]) + 1;
        }
        at[-1] = '\n';
        col = 0;
        row++;
    }
    return at;
}

static graph_status append_tile(writing *job, const dense_tile *rows) {
    return text_emit(&job->sink, rows->values.rows * rows->values.cols,
                     job->row_ids.longest + NUMBER_BYTES + job->classes.longest + 3,
                     format_elements, &(tile_writer){job, rows});
}

const tile_format FEATURE_TABLE_TILES = {begin_tiles, append_tile};
