/* Reads a table of features from CSV, TSV or blank-separated text: a sample in each row, perhaps
 * with an id and a label. A record is one value, so the records are the matrix, row after row. */
#include "io/detect/review.h"
#include "io/detect/spellings.h"
#include "io/formats/formats.h"
#include "io/read/name_column.h"
#include "io/read/values.h"

enum {
    ROWS_PER_REPEATED_WORD = 50
};

typedef struct row_names {
    text_field id;
    text_field label;
    int64_t line;
} row_names;

typedef struct feature_reader {
    reading *job;
    text_layout layout;
    stored_value *values;
    value_notes notes;
    name_column ids;
    name_column labels;
} feature_reader;

/* Takes a number that is followed at once by the separator or the end of the line, as most are. */
static bool parse_plain_value(const feature_reader *reader, text_chunk *chunk,
                              field_cursor *cursor) {
    value_notes *notes = chunk->notes;
    scanned_value value = {0};
    const char *end = cursor->rest.end;
    const char *stop = scan_value(cursor->rest.at, end, notes->real, &value);
    if (!stop || (stop < end && *stop != cursor->separator) || !isfinite(value.real) ||
        (reader->layout.decimal != DECIMAL_PLAIN && !value.is_integer)) {
        return false;
    }
    values_put(notes, reader->values, chunk, value);
    cursor->rest.at = stop + (stop < end);
    cursor->index++;
    return true;
}

static bool parse_value(const feature_reader *reader, text_chunk *chunk, field_cursor *cursor) {
    int column = cursor->index;
    if (!parse_plain_value(reader, chunk, cursor)) {
        text_field found;
        field_next(cursor, &found);
        span text = found.text;
        if (span_is_one_of(text, "true false")) {
            text = span_of(span_is(text, "true") ? "1" : "0");
        }
        if (!values_put_field(chunk->notes, reader->values, chunk, text, reader->layout.decimal)) {
            const char *name = graph_table_column_name(reader->job->table, column);
            chunk_record_fault(chunk, *name ? " (column %d, '%s')" : " (column %d%s)", column + 1,
                               span_excerpt(span_of(name)).text);
            return false;
        }
    }
    chunk->count++;
    return true;
}

static bool holds_no_data(const feature_reader *reader, span line) {
    if (layout_line_kind(&reader->layout, line) != LINE_DATA) {
        return true;
    }
    field_cursor cursor = {.rest = line, .separator = reader->layout.separator};
    for (text_field found; field_next(&cursor, &found);) {
        if (span_length(found.text) > 0) {
            return false;
        }
    }
    return true;
}

/* Empty cells at the end of a row are missing values, and do not make it short. */
static bool is_short(const feature_reader *reader, span line) {
    field_cursor cursor = {.rest = line, .separator = reader->layout.separator};
    int64_t cells = 0;
    for (text_field found; field_next(&cursor, &found);) {
        cells++;
    }
    return cells < reader->job->table->column_count - 1;
}

/* The true cause of a fault in a row is often its width or an open quote. */
static bool check_row(const feature_reader *reader, text_chunk *chunk, span line) {
    int64_t width = reader->job->table->column_count;
    field_row row;
    fields_split(line, reader->layout.separator, &row);
    if (row.open_quote) {
        chunk->fault[0] = '\0';
        chunk_record_fault(chunk, OPEN_QUOTE_FAULT);
    } else if (row.count > width || (chunk->fault[0] && is_short(reader, line))) {
        chunk->fault[0] = '\0';
        chunk_record_fault(chunk,
                           "there are %d columns here and %lld elsewhere; make them agree, and "
                           "quote a cell that has the separator in it",
                           row.count, (long long)width);
    }
    return !chunk->fault[0];
}

/* A word vector's word is everything before its numbers. Of several fields, only the first may be a
 * number, so that a row with a value too many is still refused. */
static text_field parse_word(const feature_reader *reader, field_cursor *cursor) {
    span word = span_next_word(&cursor->rest);
    for (;;) {
        span rest = cursor->rest;
        span next = span_next_word(&rest);
        int left = 0;
        for (span tail = rest; !span_is_number(next) && span_length(span_next_word(&tail)) > 0;) {
            left++;
        }
        if (left < reader->layout.features.count) {
            cursor->rest.at += cursor->rest.at < cursor->rest.end;
            return plain_field(word);
        }
        word.end = next.end;
        cursor->rest = rest;
    }
}

static bool parse_fields(const feature_reader *reader, text_chunk *chunk, field_cursor *cursor,
                         row_names *names) {
    const graph_table *table = reader->job->table;
    for (int column = 0; column < table->column_count; column++) {
        graph_column_role role = table->columns[column].role;
        cursor->index = column;
        if (role == GRAPH_COLUMN_FEATURE) {
            if (!parse_value(reader, chunk, cursor)) {
                return false;
            }
            continue;
        }
        text_field found;
        if (reader->layout.features.word_vectors) {
            found = parse_word(reader, cursor);
        } else {
            field_next(cursor, &found);
        }
        if (column == reader->layout.features.empty_label_column && span_length(found.text) > 0) {
            chunk_record_fault(chunk,
                               "column %d has a label here, but none in the first rows; fill those "
                               "in, or use --drop-columns %d",
                               column + 1, column + 1);
            return false;
        }
        if (role == GRAPH_COLUMN_UNUSED) {
            continue;
        }
        bool may_be_empty = role == GRAPH_COLUMN_ID && reader->layout.features.id_is_guess &&
                            reader->job->options.places;
        if (span_length(found.text) == 0 && may_be_empty) {
            found = plain_field(span_of(""));
        } else if (span_length(found.text) == 0) {
            chunk_record_fault(chunk, "the %s in column %d is missing; fill it in",
                               role == GRAPH_COLUMN_ID ? "id" : "label", column + 1);
            return false;
        }
        *(role == GRAPH_COLUMN_ID ? &names->id : &names->label) = found;
    }
    return true;
}

static const char *parse_row(const void *format, text_chunk *chunk, const char *at) {
    const feature_reader *reader = format;
    span rest = {at, chunk->text.end};
    span line = span_next_line(&rest);
    line.end -= line.end > line.at && line.end[-1] == '\r';
    if (holds_no_data(reader, line)) {
        return rest.at;
    }
    field_cursor cursor = {.rest = line, .separator = reader->layout.separator};
    row_names names = {.line = chunk->line};
    bool plain = parse_fields(reader, chunk, &cursor, &names) && !cursor.open_quote &&
                 cursor.rest.at == line.end;
    if (reader->layout.features.word_vectors && names.id.text.at) {
        line.at = names.id.text.end - 1;
    }
    if (!plain && !check_row(reader, chunk, line)) {
        return NULL;
    }
    bool has_names = names.id.text.at || names.label.text.at;
    return !has_names || chunk_append(chunk, &names, sizeof names) ? rest.at : NULL;
}

static graph_status merge_rows(void *format, text_chunk *chunk, int64_t records) {
    feature_reader *reader = format;
    values_merge(&reader->notes, chunk->notes, reader->values, chunk, records);
    const row_names *names = chunk->list.items;
    for (int64_t row = 0; row < chunk->list.count; row++) {
        if (names[row].id.text.at) {
            TRY(name_column_add(reader->job, &reader->ids, names[row].id, names[row].line));
            if (span_length(names[row].id.text) == 0 && !reader->ids.repeat_line) {
                reader->ids.repeat_line = names[row].line;
            }
        }
        if (names[row].label.text.at) {
            TRY(name_column_add(reader->job, &reader->labels, names[row].label, names[row].line));
        }
    }
    return GRAPH_OK;
}

/* A column that was only likely to hold the ids does so if its values are distinct. Many places
 * have no name, so there an empty value counts as a repeat instead of being an error. */
static void settle_guess(reading *job, feature_reader *reader) {
    feature_layout *layout = &reader->layout.features;
    int column = layout->id_column;
    if (!reader->ids.repeat_line) {
        return;
    }
    layout->id_column = NO_COLUMN;
    if (layout->id_may_be_labels) {
        layout->label_column = column;
        reader->labels = reader->ids;
        job->table->columns[column].role = GRAPH_COLUMN_LABEL;
        reading_warn(job, 0, "column %d is text that repeats, so it is taken as the labels",
                     column + 1);
    } else {
        job->table->columns[column].role = GRAPH_COLUMN_UNUSED;
        reading_warn(job, reader->ids.repeat_line,
                     "column %d repeats %shere, so it cannot be the ids, and is left out",
                     column + 1, job->options.places ? "or is empty " : "");
    }
}

/* Some of GloVe's files repeat a word or two. Labels would repeat far more often. */
static graph_status check_repeated_words(const reading *job, const feature_reader *reader) {
    const name_column *words = &reader->ids;
    int64_t repeats = words->count - words->names.count;
    if (!reader->layout.features.word_vectors || repeats == 0 ||
        repeats * ROWS_PER_REPEATED_WORD > words->count) {
        return GRAPH_OK;
    }
    return TEXT_FAIL(&job->text, words->repeat_line,
                     "the word '%s' is above too; use --from word2vec to keep its first vector, or "
                     "--label-column 1 if the words are labels",
                     span_excerpt(dictionary_name(&words->names, words->repeated)).text);
}

static bool is_default_name(span name, int64_t feature) {
    int64_t number = 0;
    name.at += span_starts_with(name, FEATURE_STEM) ? strlen(FEATURE_STEM) : 0;
    return span_length(name) == 0 || (span_to_count(name, &number) && number == feature);
}

/* The header names the matrix's columns, unless it only counts them, or repeats the ids as an
 * adjacency matrix does. */
static graph_status name_features(reading *job, const feature_reader *reader) {
    graph_table *table = job->table;
    name_column names = {.names = {.memory = job->scratch}};
    for (int64_t column = 0; column < table->column_count; column++) {
        if (table->columns[column].role == GRAPH_COLUMN_FEATURE) {
            span name = span_of(graph_table_column_name(table, column));
            TRY(name_column_add(job, &names, plain_field(name), reader->layout.name_line));
        }
    }
    TRY(spellings_unguard(&names.names, reader->layout.separator));
    bool says_more = false;
    bool as_rows = reader->ids.count == table->cols && !reader->ids.repeat_line;
    bool shuffled = false;
    for (int64_t col = 0; col < names.count; col++) {
        span name = dictionary_name(&names.names, ~names.keys[col]);
        int64_t row = dictionary_find(&reader->ids.names, name);
        says_more = says_more || !is_default_name(name, col);
        as_rows = as_rows && row == col;
        shuffled = shuffled || (row != NO_NAME && row != col);
    }
    if (shuffled && says_more && table->rows == table->cols) {
        table->cols_apart = "here they are in different orders; sort them alike";
    }
    return says_more && !as_rows ? name_column_list(job, &names, &table->col_ids) : GRAPH_OK;
}

static graph_status fill_table(reading *job, feature_reader *reader, int64_t count) {
    graph_table *table = job->table;
    const feature_layout *layout = &reader->layout.features;
    int64_t rows = count / layout->count;
    TRY(reading_check_shape(job, 0, rows, layout->count));
    table->dense = table->is_features = true;
    TRY(values_finish(job, &reader->notes, reader->values, count, MATRIX_VALUES));
    table_set_dense(table, graph_array_matrix(reader->values, rows, layout->count,
                                              table->values.type, GRAPH_HOST));
    if (reader->layout.name_line) {
        TRY(spellings_unguard(&reader->ids.names, reader->layout.separator));
        TRY(spellings_unguard(&reader->labels.names, reader->layout.separator));
        TRY(name_features(job, reader));
    }
    if (layout->id_is_guess) {
        TRY(check_repeated_words(job, reader));
        settle_guess(job, reader);
    }
    TRY(layout->id_column == NO_COLUMN ? GRAPH_OK : name_column_make_ids(job, &reader->ids));
    TRY(review_last_row(job));
    return layout->label_column == NO_COLUMN ? GRAPH_OK
                                             : name_column_make_labels(job, &reader->labels);
}

graph_status feature_table_read(reading *job) {
    feature_reader reader = {.job = job,
                             .ids = {.names = {.memory = job->scratch}},
                             .labels = {.names = {.memory = job->scratch}}};
    TRY(values_refuse_choice(job));
    TRY(detect_layout(job, TEXT_FEATURES));
    reader.layout = *job->layout;
    text_parser parser = {.format = &reader,
                          .parse_line = parse_row,
                          .merge = merge_rows,
                          .notes_size = sizeof(value_notes),
                          .arrays = {RECORD_ARRAY(reader.values)},
                          .per_line = reader.layout.features.count,
                          .record_bytes = 2};
    int64_t count = 0;
    TRY(text_parse(&job->text, job->keep, &parser, &count));
    return fill_table(job, &reader, count);
}
