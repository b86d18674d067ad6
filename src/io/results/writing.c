/* What the formats' writers call: messages, and the loop over a table or a caller's chunks. */
#include "io/results/writing.h"
#include "io/table/host_arrays.h"
#include "io/table/table_entries.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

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
    if (!job->report.warning[0]) {
        snprintf(job->report.warning, sizeof job->report.warning, "%.200s: %s", job->sink.name,
                 warning);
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
