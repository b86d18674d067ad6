/* Reads Matrix Market (Boisvert, Pozo and Remington, 1996): coordinate and array, with every field
 * and symmetry. Memory grows with the entries that are there, never with those declared. */
#include "io/formats/formats.h"
#include "io/formats/matrix_market_header.h"
#include "io/read/read_part.h"
#include "io/table/table_entries.h"
#include "io/text/plain_line.h"

#include <stdio.h>

typedef struct matrix_notes {
    value_notes values;
    int64_t upper_line; /* the first entry above the diagonal of a symmetric matrix */
    int64_t lower_line;
} matrix_notes;

typedef struct matrix_reader {
    matrix_header header;
    bool keeps_values;
    int64_t count; /* of the entries that this rank has read */
    int32_t *rows;
    int32_t *cols;
    stored_value *values;
    stored_value *imaginary;
    matrix_notes notes;
} matrix_reader;

/* Parses a value, and skips the blanks after it. */
static const char *parse_value(const matrix_reader *matrix, text_chunk *chunk, const char *at,
                               scanned_value *value) {
    bool integers = matrix->header.field == FIELD_INTEGER;
    const char *stop = scan_value(at, chunk->text.end, !integers, value);
    if (!ends_word(stop) || (matrix->keeps_values && !isfinite(value->real))) {
        values_refuse(chunk, word_at(at));
        return NULL;
    }
    if (integers && !value->is_integer && matrix->keeps_values &&
        value->real != trunc(value->real)) {
        return CHUNK_FAIL(chunk, "the value '%s' is not an integer; make the banner say 'real'",
                          span_excerpt(word_at(at)).text);
    }
    return skip_blanks(stop);
}

static void negate(scanned_value *value) {
    value->is_integer = value->is_integer && value->integer != INT64_MIN;
    value->integer = value->is_integer ? -value->integer : 0;
    value->real = -value->real;
}

/* The format wants a symmetric matrix's entries below the diagonal, and a table has them there. */
static void move_below_diagonal(const matrix_reader *matrix, text_chunk *chunk,
                                scanned_value *parts) {
    matrix_notes *notes = chunk->notes;
    int64_t record = chunk->first + chunk->count;
    int32_t row = matrix->rows[record];
    int32_t col = matrix->cols[record];
    if (row > col) {
        note_line(&notes->lower_line, chunk->line);
    } else if (row < col) {
        note_line(&notes->upper_line, chunk->line);
        matrix->rows[record] = col;
        matrix->cols[record] = row;
        if (matrix->header.symmetry == GRAPH_SKEW_SYMMETRIC) {
            negate(&parts[0]);
        }
        if (matrix->header.symmetry != GRAPH_SYMMETRIC) {
            negate(&parts[1]);
        }
    }
}

static const char *parse_entry(const void *format, text_chunk *chunk, const char *at) {
    const matrix_reader *matrix = format;
    const matrix_header *header = &matrix->header;
    at = skip_blanks(at);
    if (*at == '\n' || *at == '%') {
        return (const char *)rawmemchr(at, '\n') + 1;
    }
    int64_t record = chunk->first + chunk->count;
    if (!header->dense) {
        at = chunk_parse_index(chunk, at, header->rows, "row", &matrix->rows[record]);
        at =
            at ? chunk_parse_index(chunk, at, header->cols, "column", &matrix->cols[record]) : NULL;
    }
    scanned_value parts[2] = {{0}};
    if (at && header->field != FIELD_PATTERN) {
        at = parse_value(matrix, chunk, at, &parts[0]);
    }
    if (at && header->field == FIELD_COMPLEX) {
        at = parse_value(matrix, chunk, at, &parts[1]);
    }
    if (!at) {
        return NULL;
    }
    if (*at != '\n') {
        return CHUNK_FAIL(chunk, "'%s' follows a whole entry; remove it, or correct the banner",
                          span_excerpt(word_at(at)).text);
    }
    if (!header->dense && header->symmetry != GRAPH_GENERAL) {
        move_below_diagonal(matrix, chunk, parts);
    }
    if (matrix->keeps_values) {
        values_put(&((matrix_notes *)chunk->notes)->values, matrix->values, chunk, parts[0]);
    }
    if (matrix->imaginary) {
        matrix->imaginary[record].real = parts[1].real;
    }
    chunk->count++;
    return at + 1;
}

/* The fast path. It leaves to parse_entry any line that is bad, that lies above the diagonal of a
 * symmetric matrix, or that is the first below it. */
HOT const char *parse_plain_entries(const matrix_reader *matrix, text_chunk *chunk, const char *at,
                                    matrix_field field) {
    const matrix_header header = matrix->header;
    matrix_notes *notes = chunk->notes;
    int32_t *rows = matrix->rows + chunk->first;
    int32_t *cols = matrix->cols + chunk->first;
    stored_value *values = matrix->keeps_values ? matrix->values + chunk->first : NULL;
    int64_t count = chunk->count;
    int64_t first_line = chunk->line - count;
    bool is_half = header.symmetry != GRAPH_GENERAL;
    for (const char *next = NULL, *end = chunk->text.end; at < end; at = next, count++) {
        plain_line line = plain_line_at(at);
        span digits;
        uint64_t row = (uint64_t)plain_parse_count(&line, &digits) - 1;
        bool plain = is_blank(line.stop);
        uint64_t col = (uint64_t)plain_parse_count(&line, &digits) - 1;
        scanned_value value = {0};
        if (field != FIELD_PATTERN) {
            plain = plain && is_blank(line.stop);
            value = plain_parse_value(&line, field == FIELD_REAL);
        }
        next = plain_line_end(&line);
        if (!plain || !next || row >= (uint64_t)header.rows || col >= (uint64_t)header.cols ||
            (field == FIELD_INTEGER && !value.is_integer) ||
            (is_half && (row < col || (!notes->lower_line && row > col)))) {
            break;
        }
        rows[count] = (int32_t)row;
        cols[count] = (int32_t)col;
        if (field != FIELD_PATTERN && values) {
            values_put_at(&notes->values, values, count, first_line + count, value);
        }
    }
    chunk->count = count;
    chunk->line = first_line + count;
    return at;
}

static const char *parse_plain(const void *format, text_chunk *chunk, const char *at) {
    const matrix_reader *matrix = format;
    switch (matrix->header.field) {
    case FIELD_PATTERN:
        return parse_plain_entries(matrix, chunk, at, FIELD_PATTERN);
    case FIELD_INTEGER:
        return parse_plain_entries(matrix, chunk, at, FIELD_INTEGER);
    case FIELD_REAL:
        return parse_plain_entries(matrix, chunk, at, FIELD_REAL);
    default:
        return at;
    }
}

static graph_status merge_entries(void *format, text_chunk *chunk, int64_t records) {
    matrix_reader *matrix = format;
    const matrix_notes *notes = chunk->notes;
    if (matrix->keeps_values) {
        values_merge(&matrix->notes.values, &notes->values, matrix->values, chunk, records);
    }
    note_line(&matrix->notes.upper_line, notes->upper_line);
    note_line(&matrix->notes.lower_line, notes->lower_line);
    return GRAPH_OK;
}

static graph_status read_entries(reading *job, matrix_reader *matrix) {
    const matrix_header *header = &matrix->header;
    char too_many[FAULT_BYTES];
    snprintf(too_many, sizeof too_many,
             "there are more entries than the %lld that line %lld declares; correct that line",
             (long long)header->entries, (long long)header->size_line);
    text_parser parser = {.format = matrix,
                          .parse_line = parse_entry,
                          .merge = merge_entries,
                          .notes_size = sizeof(matrix_notes),
                          .max_records = header->entries,
                          .too_many = too_many,
                          .team = job->team};
    if (!header->dense) {
        parser.parse_plain = parse_plain;
        parser.arrays[0] = RECORD_ARRAY(matrix->rows);
        parser.arrays[1] = RECORD_ARRAY(matrix->cols);
    }
    if (matrix->keeps_values) {
        parser.arrays[2] = RECORD_ARRAY(matrix->values);
    }
    if (matrix->keeps_values && header->field == FIELD_COMPLEX) {
        parser.arrays[3] = RECORD_ARRAY(matrix->imaginary);
    }
    TRY(text_parse(&job->text, job->keep, &parser, &matrix->count));
    TRY(reading_share_values(job, &matrix->notes.values, matrix->values, matrix->count));
    TRY(reading_share_line(job, &matrix->notes.upper_line));
    TRY(reading_share_line(job, &matrix->notes.lower_line));
    int64_t entries = matrix->count;
    TRY(job->team ? team_sum(job->keep->context, job->team, &entries, 1) : GRAPH_OK);
    if (entries < header->entries) {
        return TEXT_FAIL(&job->text, job->text.line - 1,
                         "the file ends after %lld of the %lld entries that line %lld declares; "
                         "download it again, or correct that line",
                         (long long)entries, (long long)header->entries,
                         (long long)header->size_line);
    }
    return GRAPH_OK;
}

/* Puts the modulus in place of each complex value. */
static void drop_imaginary(reading *job, matrix_reader *matrix) {
    for (int64_t at = 0; at < matrix->count; at++) {
        matrix->values[at].real = hypot(matrix->values[at].real, matrix->imaginary[at].real);
    }
    scope_free(job->keep, matrix->imaginary);
    matrix->imaginary = NULL;
}

static graph_status settle_values(reading *job, matrix_reader *matrix) {
    graph_table *table = job->table;
    const matrix_header *header = &matrix->header;
    value_notes *notes = &matrix->notes.values;
    bool unweighted = reading_wants_weights(job, "none");
    if (unweighted || reading_wants_weights(job, "abs")) {
        table->symmetry = header->symmetry == GRAPH_GENERAL ? GRAPH_GENERAL : GRAPH_SYMMETRIC;
        if (matrix->imaginary) {
            drop_imaginary(job, matrix);
        }
    } else if (header->field == FIELD_COMPLEX || header->symmetry == GRAPH_SKEW_SYMMETRIC) {
        reading_note_ambiguity(
            job, 0, "%s, which leaves their meaning open; choose with --weights none|abs",
            header->field == FIELD_COMPLEX ? "the weights are complex"
                                           : "a skew-symmetric matrix has negative weights");
    }
    if (!matrix->keeps_values) {
        return GRAPH_OK;
    }
    if (header->field == FIELD_INTEGER && notes->real && !unweighted) {
        reading_warn(job, 0, "some values are not written as int64, so all are kept as float64");
    }
    if (matrix->imaginary) {
        table->imaginary =
            graph_array_vector(matrix->imaginary, matrix->count, GRAPH_FLOAT64, GRAPH_HOST);
    }
    return values_finish(job, notes, matrix->values, matrix->count, MATRIX_VALUES);
}

/* Mirrors a lower triangle, packed by columns, into a whole matrix. */
static graph_status unpack_triangle(reading *job, int64_t order, bool has_diagonal, bool negated,
                                    graph_array *array) {
    const stored_value *packed = array->data;
    stored_value *whole = NULL;
    TRY(NEW_HOST(job->keep, &whole, order * order));
    for (int64_t col = 0; col < order; col++) {
        TRY(context_poll(job->keep->context));
        whole[col * order + col] = has_diagonal ? *packed++ : (stored_value){0};
        for (int64_t row = col + 1; row < order; row++) {
            stored_value value = whole[col * order + row] = *packed++;
            if (negated && array->type == GRAPH_FLOAT64) {
                value.real = -value.real;
            } else if (negated && __builtin_sub_overflow(0, value.integer, &value.integer)) {
                return TEXT_FAIL(&job->text, 0,
                                 "the mirror of -2^63 is beyond int64; make the banner say 'real'");
            }
            whole[row * order + col] = value;
        }
    }
    scope_free(job->keep, array->data);
    array->data = whole;
    return GRAPH_OK;
}

static graph_status shape_array(reading *job, const matrix_header *header, bool negated,
                                graph_array *array) {
    if (!array->data) {
        return GRAPH_OK;
    }
    if (header->symmetry != GRAPH_GENERAL) {
        TRY(unpack_triangle(job, header->rows, header->symmetry != GRAPH_SKEW_SYMMETRIC, negated,
                            array));
    }
    array->rows = header->rows;
    array->cols = header->cols;
    array->row_stride = 1;
    array->col_stride = header->rows;
    return GRAPH_OK;
}

static bool have_same_value(const graph_table *table, int64_t first, int64_t second) {
    const stored_value *real = table->values.data;
    const stored_value *imaginary = table->imaginary.data;
    return (!real || real[first].integer == real[second].integer) &&
           (!imaginary || imaginary[first].real == imaginary[second].real);
}

/* A symmetric file with entries in both triangles may list each pair once, on either side, or every
 * pair twice with equal values. Any mixture of the two is ambiguous, and is refused. */
static graph_status settle_both_triangles(reading *job, int64_t line) {
    graph_table *table = job->table;
    graph_table sorted = *table;
    TRY(table_sort(job->scratch, &sorted, ORDER_BY_PAIR));
    bool repeats = false;
    bool in_full = true;
    for (int64_t at = 0; at < sorted.entries; at++) {
        if (sorted.row_indices[at] != sorted.col_indices[at]) {
            bool twice = table_same_position(&sorted, at, at + 1);
            repeats = repeats || twice;
            in_full = in_full && twice && have_same_value(&sorted, at, at + 1) &&
                      !table_same_position(&sorted, at, at + 2);
            at += twice;
        }
    }
    if (repeats && !in_full) {
        return TEXT_FAIL(&job->text, line,
                         "a symmetric matrix has entries on both sides of its diagonal, and some "
                         "pairs more than once; call it 'general', or use --weights none");
    }
    int64_t kept = 0;
    for (int64_t at = 0; repeats && at < sorted.entries; kept++) {
        table->row_indices[kept] = sorted.row_indices[at];
        table->col_indices[kept] = sorted.col_indices[at];
        entries_copy_value(table, kept, &sorted, at);
        at += sorted.row_indices[at] == sorted.col_indices[at] ? 1 : 2;
    }
    table_shorten(table, repeats ? kept : table->entries);
    entries_free(job->scratch, &sorted);
    return GRAPH_OK;
}

static graph_status fill_table(reading *job, matrix_reader *matrix) {
    graph_table *table = job->table;
    const matrix_header *header = &matrix->header;
    table->rows = header->rows;
    table->cols = header->cols;
    table->entries = header->dense ? header->rows * header->cols : matrix->count;
    table->dense = header->dense;
    table->repeats_sum = !reading_wants_weights(job, "none");
    table->symmetry = header->symmetry;
    table->direction = header->dense ? GRAPH_AS_LISTED : GRAPH_DIRECTION_AUTO;
    table->row_indices = matrix->rows;
    table->col_indices = matrix->cols;
    table->ids = (id_list){.count = header->rows, .first = 1};
    table->base = 1;
    TRY(settle_values(job, matrix));
    if (matrix->notes.upper_line && matrix->notes.lower_line && table->repeats_sum) {
        TRY(reading_make_whole(job));
        TRY(settle_both_triangles(job, matrix->notes.upper_line));
    }
    if (header->dense) {
        TRY(shape_array(job, header, table->symmetry == GRAPH_SKEW_SYMMETRIC, &table->values));
        TRY(shape_array(job, header, table->symmetry != GRAPH_SYMMETRIC, &table->imaginary));
    }
    return GRAPH_OK;
}

/* Network Repository has plain edge lists under the name .mtx. */
static graph_status read_without_banner(reading *job) {
    int64_t size_line = matrix_header_find_size_line(&job->text);
    if (size_line) {
        return TEXT_FAIL(&job->text, size_line,
                         "there is no Matrix Market banner, and this could be a size line or an "
                         "edge; choose with --from mtx or --from edges");
    }
    reading_warn(job, 0, "has no Matrix Market banner; read as an edge list");
    job->table->format = "edges";
    return edge_list_read(job);
}

graph_status matrix_market_read(reading *job) {
    TRY(reading_open_text(job));
    if (!job->options.format && !matrix_market_recognise(&job->source)) {
        return read_without_banner(job);
    }
    matrix_reader matrix = {0};
    metadata found = {0};
    TRY(matrix_header_read(job, &matrix.header, &found));
    job->team = matrix.header.dense ? NULL : job->team;
    bool has_values = matrix.header.field != FIELD_PATTERN;
    bool unweighted = reading_wants_weights(job, "none");
    TRY(has_values && reading_wants_weights(job, "3") ? GRAPH_OK : values_refuse_choice(job));
    matrix.keeps_values = has_values && (!unweighted || matrix.header.dense);
    matrix.notes.values.real = matrix.header.field != FIELD_INTEGER;
    TRY(read_entries(job, &matrix));
    TRY(fill_table(job, &matrix));
    return metadata_apply(job, &found);
}
