/* Reads and writes svmlight and LIBSVM text: a label, and then INDEX:VALUE pairs, on a line for
 * each row. Indices count from 1, unless a 0 occurs, as scikit-learn writes them. */
#include "io/formats/formats.h"
#include "io/read/name_column.h"
#include "io/read/values.h"
#include "io/table/table_entries.h"

typedef struct labelled_row {
    span label; /* empty if the line has none */
    int64_t line;
} labelled_row;

typedef struct svmlight_notes {
    value_notes values;
    int64_t zero_line;
    int64_t largest_index;
} svmlight_notes;

typedef struct svmlight_reader {
    reading *job;
    int32_t *rows; /* counted within the chunk, until its merge */
    int32_t *cols;
    stored_value *values;
    svmlight_notes notes;
    name_column labels;
    int64_t unlabelled_line;
} svmlight_reader;

static const char *parse_pair(const svmlight_reader *reader, text_chunk *chunk, const char *at) {
    svmlight_notes *notes = chunk->notes;
    int64_t index = 0;
    const char *colon = scan_digits(at, chunk->text.end, &index);
    if (!colon && span_starts_with(word_at(at), "qid:")) {
        return skip_blanks(word_at(at).end);
    }
    if (!colon || *colon != ':' || index > INT32_MAX) {
        return CHUNK_FAIL(chunk,
                          "'%s' is not INDEX:VALUE with an index from 0 to 2^31 - 1; correct it",
                          span_excerpt(word_at(at)).text);
    }
    at = values_put_word(&notes->values, reader->values, chunk, colon + 1);
    if (at) {
        reader->rows[chunk->first + chunk->count] = (int32_t)chunk->list.count;
        reader->cols[chunk->first + chunk->count++] = (int32_t)index;
        notes->largest_index = max64(notes->largest_index, index);
        note_line(&notes->zero_line, index == 0 ? chunk->line : 0);
    }
    return at;
}

static const char *parse_row(const void *format, text_chunk *chunk, const char *at) {
    at = skip_blanks(at);
    if (*at != '\n' && *at != '#') {
        labelled_row row = {word_at(at), chunk->line};
        row.label.end = span_has(row.label, ':') ? at : row.label.end;
        for (at = skip_blanks(row.label.end); at && *at != '\n' && *at != '#';) {
            at = parse_pair(format, chunk, at);
        }
        if (!at || !chunk_append(chunk, &row, sizeof row)) {
            return NULL;
        }
    }
    return (const char *)rawmemchr(at, '\n') + 1;
}

static graph_status merge_rows(void *format, text_chunk *chunk, int64_t records) {
    svmlight_reader *reader = format;
    const svmlight_notes *notes = chunk->notes;
    const labelled_row *rows = chunk->list.items;
    int64_t first_row = reader->labels.count;
    for (int64_t row = 0; row < chunk->list.count; row++) {
        note_line(&reader->unlabelled_line, span_length(rows[row].label) == 0 ? rows[row].line : 0);
        TRY(name_column_add(reader->job, &reader->labels, plain_field(rows[row].label),
                            rows[row].line));
    }
    for (int64_t at = chunk->first; at < chunk->first + chunk->count; at++) {
        reader->rows[at] += (int32_t)first_row;
    }
    values_merge(&reader->notes.values, &notes->values, reader->values, chunk, records);
    note_line(&reader->notes.zero_line, notes->zero_line);
    reader->notes.largest_index = max64(reader->notes.largest_index, notes->largest_index);
    return GRAPH_OK;
}

static graph_status settle_columns(reading *job, svmlight_reader *reader) {
    graph_table *table = job->table;
    const graph_table *like = job->options.like;
    like = like && like->open_ended ? like : NULL;
    table->base = like ? like->base : !reader->notes.zero_line;
    if (table->base == 1 && reader->notes.zero_line) {
        return TEXT_FAIL(&job->text, reader->notes.zero_line,
                         "there is an index 0, which %s lacks, so it is unclear from where that "
                         "counts; write both files with indices from 1",
                         like->name);
    }
    table->cols = table->entries > 0 ? reader->notes.largest_index + 1 - table->base : 0;
    table->cols = max64(table->cols, job->options.like ? job->options.like->cols : 0);
    for (int64_t at = 0; at < table->entries && table->base == 1; at++) {
        reader->cols[at]--;
    }
    return reading_check_shape(job, 0, table->rows, table->cols);
}

graph_status svmlight_read(reading *job) {
    graph_table *table = job->table;
    svmlight_reader reader = {.job = job, .labels = {.names = {.memory = job->scratch}}};
    TRY(reading_open_text(job));
    TRY(values_refuse_choice(job));
    text_parser parser = {.format = &reader,
                          .parse_line = parse_row,
                          .merge = merge_rows,
                          .notes_size = sizeof(svmlight_notes),
                          .arrays = {RECORD_ARRAY(reader.rows), RECORD_ARRAY(reader.cols),
                                     RECORD_ARRAY(reader.values)},
                          .per_line = INT64_MAX,
                          .record_bytes = sizeof "1:1"};
    TRY(text_parse(&job->text, job->keep, &parser, &table->entries));
    table->rows = table->ids.count = reader.labels.count;
    table->row_indices = reader.rows;
    table->col_indices = reader.cols;
    table->is_features = table->open_ended = table->repeats_sum = true;
    TRY(settle_columns(job, &reader));
    TRY(values_finish(job, &reader.notes.values, reader.values, table->entries, MATRIX_VALUES));
    if (reader.unlabelled_line && reader.labels.names.count > 1) {
        return TEXT_FAIL(&job->text, reader.unlabelled_line,
                         "the row has no label, and others have one; give it one");
    }
    return reader.unlabelled_line ? GRAPH_OK : name_column_make_labels(job, &reader.labels);
}

/* svmlight can hold only labels that are numbers. */
static bool can_hold_labels(const graph_table *table) {
    for (int64_t index = 0; index < table->classes.count; index++) {
        char digits[NUMBER_BYTES];
        span name = id_text(&table->classes, index, digits);
        if (!span_is_number(name) || span_length(name) > NUMBER_BYTES) {
            return false;
        }
    }
    return true;
}

static char *format_label(char *at, const graph_table *table, int64_t row, bool by_name) {
    char digits[NUMBER_BYTES];
    int32_t label = table->labels ? table->labels[row] : 0;
    return table->labels && by_name ? span_copy(at, id_text(&table->classes, label, digits))
                                    : format_integer(at, label);
}

static graph_status write_pair(writing *job, int64_t col, const graph_array *values,
                               int64_t place) {
    char *at = NULL;
    TRY(sink_room(&job->sink, 2 * NUMBER_BYTES + 2, &at));
    *at++ = ' ';
    at = format_integer(at, col + 1);
    *at++ = ':';
    sink_advance(&job->sink,
                 values->data ? format_element(at, values, place, true) : format_integer(at, 1));
    return GRAPH_OK;
}

graph_status svmlight_write(writing *job) {
    static const int8_t zero = 0;
    graph_table *table = &job->table;
    TRY(table_make_canonical(job->scratch, table));
    if (table->rows == 0) {
        return WRITE_FAIL(job, "svmlight cannot hold a matrix with no rows; write .mtx");
    }
    bool reaches_last = table->cols == 0;
    for (int64_t entry = 0; entry < table->entries; entry++) {
        reaches_last = reaches_last || table->col_indices[entry] == table->cols - 1;
    }
    job->labels_written = can_hold_labels(table);
    for (int64_t row = 0, entry = 0; row < table->rows; row++) {
        char label[NUMBER_BYTES];
        TRY(sink_write(&job->sink, label,
                       format_label(label, table, row, job->labels_written) - label));
        for (; entry < table->entries && table->row_indices[entry] == row; entry++) {
            TRY(write_pair(job, table->col_indices[entry], &table->values, entry));
        }
        if (row == 0 && !reaches_last) {
            /* The largest index is all that says how many columns there are. */
            graph_array padding = graph_array_vector(&zero, 1, GRAPH_INT8, GRAPH_HOST);
            TRY(write_pair(job, table->cols - 1, &padding, 0));
        }
        TRY(sink_write(&job->sink, "\n", 1));
    }
    return GRAPH_OK;
}
