/* Reads word vectors as word2vec and fastText write them. The first line is "WORDS DIMENSIONS".
 * Each word is followed by a blank and its values, as text up to a newline or else as float32.
 * GloVe's text is the same without the first line. */
#include "io/formats/formats.h"
#include "io/read/name_column.h"
#include "io/read/values.h"

enum {
    UNCOUNTED = -1,
    LONGEST_WORD = 1 << 12,
    CHUNK_BYTES = 1 << 20
};

typedef struct vector_shape {
    int64_t rows; /* may be UNCOUNTED */
    int64_t cols;
} vector_shape;

typedef struct vector_reader {
    reading *job;
    vector_shape shape;
    name_column words;
    stored_value *values; /* of text */
    value_notes notes;
} vector_reader;

typedef struct row_word {
    span word;
    int64_t line;
} row_word;

static bool parse_shape(span line, vector_shape *shape) {
    return span_to_count(span_next_word(&line), &shape->rows) &&
           span_to_count(span_trim(line), &shape->cols) && shape->cols > 0;
}

/* Counts the numbers at the end of a line, after its first word. */
static int64_t count_values(span line) {
    int64_t count = 0;
    span_next_word(&line);
    for (span word; span_length(word = span_next_word(&line)) > 0;) {
        count = span_is_number(word) ? count + 1 : 0;
    }
    return count;
}

static bool has_control_byte(span bytes) {
    for (const char *at = bytes.at; at < bytes.end; at++) {
        if ((unsigned char)*at < ' ' && !is_blank(*at) && *at != '\n') {
            return true;
        }
    }
    return false;
}

/* `rows` is what follows the first line in the file's head. */
static bool is_binary(span rows, vector_shape shape) {
    span rest = rows;
    span first = span_next_line(&rest);
    return count_values(first) != shape.cols && (has_control_byte(rows) || !span_is_utf8(first));
}

/* METIS files and edge lists may begin with two counts as well, but have no such row after them. */
bool word_vectors_recognise(const byte_source *source) {
    span rest = text_head(source);
    vector_shape shape;
    if (!parse_shape(span_next_line(&rest), &shape)) {
        return false;
    }
    span rows = rest;
    span first = span_next_line(&rest);
    int64_t count = count_values(first);
    if (span_is_one_of(path_extension(source_inner_name(source)), "vec bin w2v emb")) {
        return count > 1 || is_binary(rows, shape);
    }
    if (count == shape.cols) {
        return count > 1 && span_has(first, '.');
    }
    return has_control_byte(rows) && span_has(first, ' ') &&
           !span_is_number(span_next_word(&first));
}

/* The word is all that stands before the last `cols` fields, so it may have blanks in it. Only its
 * first field may be a number, so that a row with a value too many is refused. */
static span take_word(span *line, int64_t cols) {
    span word = span_next_word(line);
    for (span rest = *line, next; !span_is_number(next = span_next_word(&rest)); *line = rest) {
        int64_t left = 0;
        for (span tail = rest; left < cols && span_length(span_next_word(&tail)) > 0;) {
            left++;
        }
        if (left < cols) {
            break;
        }
        word.end = next.end;
    }
    return word;
}

static const char *parse_row(const void *format, text_chunk *chunk, const char *at) {
    const vector_reader *reader = format;
    span rest = {at, chunk->text.end};
    span line = span_next_line(&rest);
    row_word found = {take_word(&line, reader->shape.cols), chunk->line};
    if (span_length(found.word) == 0) {
        return rest.at;
    }
    int64_t count = 0;
    for (at = skip_blanks(line.at); *at != '\n' && count < reader->shape.cols; count++) {
        at = values_put_word(chunk->notes, reader->values, chunk, at);
        if (!at) {
            return NULL;
        }
        chunk->count++;
    }
    if (*at != '\n' || count < reader->shape.cols) {
        return CHUNK_FAIL(chunk, "'%s' has %s than %lld values; download or write the file again",
                          span_excerpt(found.word).text, *at == '\n' ? "fewer" : "more",
                          (long long)reader->shape.cols);
    }
    return chunk_append(chunk, &found, sizeof found) ? rest.at : NULL;
}

static graph_status merge_rows(void *format, text_chunk *chunk, int64_t records) {
    vector_reader *reader = format;
    values_merge(&reader->notes, chunk->notes, reader->values, chunk, records);
    const row_word *rows = chunk->list.items;
    for (int64_t row = 0; row < chunk->list.count; row++) {
        TRY(name_column_add(reader->job, &reader->words, plain_field(rows[row].word),
                            rows[row].line));
    }
    return GRAPH_OK;
}

/* Checks the number of rows, and names them. A repeated word keeps its first vector. */
static graph_status settle_words(vector_reader *reader, void *values, int64_t row_bytes) {
    name_column *words = &reader->words;
    if (reader->shape.rows != UNCOUNTED && words->count != reader->shape.rows) {
        return READ_FAIL(reader->job,
                         "has %lld words, and its first line declares %lld; download it again, or "
                         "if you shortened it, correct that number",
                         (long long)words->count, (long long)reader->shape.rows);
    }
    if (words->count > words->names.count) {
        reading_warn(reader->job, 0,
                     "a word such as '%s' is listed again; %lld such vectors are left out",
                     span_excerpt(dictionary_name(&words->names, words->repeated)).text,
                     (long long)(words->count - words->names.count));
        int32_t kept = 0;
        for (int64_t row = 0; row < words->count; row++) {
            if (words->keys[row] == ~kept) {
                memmove((char *)values + kept * row_bytes, (char *)values + row * row_bytes,
                        (size_t)row_bytes);
                words->keys[kept] = ~kept;
                kept++;
            }
        }
        words->count = kept;
    }
    return name_column_list(reader->job, words, &reader->job->table->ids);
}

static graph_status read_text(vector_reader *reader) {
    reading *job = reader->job;
    span line;
    TRY(reading_open_text(job));
    TRY(text_peek_line(&job->text, &line));
    if (parse_shape(line, &reader->shape)) {
        text_skip_line(&job->text);
    } else {
        reader->shape = (vector_shape){UNCOUNTED, count_values(line)};
    }
    if (reader->shape.cols == 0) {
        return TEXT_FAIL(&job->text, job->text.line,
                         "this is not a word with its numbers; name another format with --from");
    }
    TRY(reading_check_shape(job, 1, reader->shape.rows, reader->shape.cols));
    text_parser parser = {.format = reader,
                          .parse_line = parse_row,
                          .merge = merge_rows,
                          .notes_size = sizeof(value_notes),
                          .arrays = {RECORD_ARRAY(reader->values)},
                          .per_line = reader->shape.cols,
                          .record_bytes = 2};
    int64_t count = 0;
    int64_t cols = reader->shape.cols;
    TRY(text_parse(&job->text, job->keep, &parser, &count));
    TRY(settle_words(reader, reader->values, cols * (int64_t)sizeof *reader->values));
    int64_t rows = reader->words.count;
    TRY(values_finish(job, &reader->notes, reader->values, rows * cols, MATRIX_VALUES));
    table_set_dense(job->table, graph_array_matrix(reader->values, rows, cols,
                                                   job->table->values.type, GRAPH_HOST));
    return GRAPH_OK;
}

/* Binary rows are read into one array, and each row's values are moved down over the words. */
typedef struct binary_rows {
    char *bytes;
    int64_t capacity;
    int64_t kept;   /* the bytes of values so far */
    int64_t next;   /* where the unparsed bytes begin */
    int64_t filled; /* and where they end */
} binary_rows;

/* Reads until there are `wanted` unparsed bytes, or the file ends. */
static graph_status fill(reading *job, binary_rows *rows, int64_t wanted) {
    for (int64_t arrived = 1; rows->filled - rows->next < wanted && arrived > 0;) {
        if (rows->next > rows->kept) {
            memmove(rows->bytes + rows->kept, rows->bytes + rows->next,
                    (size_t)(rows->filled - rows->next));
            rows->filled -= rows->next - rows->kept;
            rows->next = rows->kept;
        }
        if (rows->filled + CHUNK_BYTES > rows->capacity) {
            rows->capacity += max64(2 * (int64_t)CHUNK_BYTES, rows->capacity / 2);
            TRY(RESIZE_HOST(job->keep, &rows->bytes, rows->capacity));
        }
        TRY(source_read(&job->source, rows->bytes + rows->filled, CHUNK_BYTES, &arrived));
        rows->filled += arrived;
        TRY(context_progress(job->keep->context, "read", source_progress(&job->source)));
    }
    return GRAPH_OK;
}

/* Sets `*ended` if there is no further row. */
static graph_status take_binary_row(vector_reader *reader, binary_rows *rows, bool *ended) {
    reading *job = reader->job;
    int64_t row_bytes = reader->shape.cols * (int64_t)sizeof(float);
    long long row = reader->words.count;
    TRY(fill(job, rows, LONGEST_WORD + row_bytes));
    span rest = {rows->bytes + rows->next, rows->bytes + rows->filled};
    rest.at += span_starts_with(rest, "\n"); /* which only some programs put after the values */
    *ended = span_length(rest) == 0;
    if (*ended) {
        return GRAPH_OK;
    }
    span word = {rest.at, memchr(rest.at, ' ', (size_t)min64(span_length(rest), LONGEST_WORD - 1))};
    if (span_length(rest) < (word.end ? span_length(word) + 1 : 0) + row_bytes) {
        return READ_FAIL(job, "the file ends inside row %lld (from 0) of %lld; download it again",
                         row, (long long)reader->shape.rows);
    }
    if (!word.end || word.end == word.at || !name_is_one_line(word)) {
        return READ_FAIL(job,
                         "row %lld (from 0) does not begin with a word, so the file is damaged or "
                         "not of float32; download or write it again",
                         row);
    }
    TRY(name_column_add(job, &reader->words, plain_field(word), row + 1));
    memmove(rows->bytes + rows->kept, word.end + 1, (size_t)row_bytes);
    rows->kept += row_bytes;
    rows->next = word.end + 1 + row_bytes - rows->bytes;
    return GRAPH_OK;
}

static graph_status read_binary(vector_reader *reader, int64_t header_bytes) {
    reading *job = reader->job;
    int64_t cols = reader->shape.cols;
    TRY(reading_check_shape(job, 1, reader->shape.rows, cols));
    TRY(source_skip(&job->source, header_bytes, &header_bytes));
    binary_rows rows = {0};
    TRY(RESIZE_HOST(job->keep, &rows.bytes, 0));
    for (bool ended = false; !ended;) {
        TRY(take_binary_row(reader, &rows, &ended));
    }
    TRY(settle_words(reader, rows.bytes, cols * (int64_t)sizeof(float)));
    TRY(RESIZE_HOST(job->keep, &rows.bytes, rows.kept));
    table_set_dense(job->table, graph_array_matrix(rows.bytes, reader->words.count, cols,
                                                   GRAPH_FLOAT32, GRAPH_HOST));
    return values_finish_binary(job);
}

graph_status word_vectors_read(reading *job) {
    vector_reader reader = {.job = job, .words.names.memory = job->scratch};
    TRY(values_refuse_choice(job));
    job->table->dense = job->table->is_features = true;
    span rest = text_head(&job->source);
    return parse_shape(span_next_line(&rest), &reader.shape) && is_binary(rest, reader.shape)
               ? read_binary(&reader, rest.at - source_head(&job->source).at)
               : read_text(&reader);
}
