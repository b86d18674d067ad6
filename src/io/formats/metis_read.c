/* Reads METIS graphs: "VERTICES EDGES [FORMAT [WEIGHTS]]", and then each vertex's neighbours on a
 * line, which is empty if it has none. Each edge is listed at both ends, and the table keeps the
 * lower triangle. */
#include "io/formats/formats.h"
#include "io/metadata/metadata.h"
#include "io/read/values.h"

typedef struct metis_header {
    int64_t vertices;
    int64_t edges;
    int64_t line;
    int64_t leading; /* the vertex's size and weights, which come before its neighbours */
    bool weighted;
    /* Format 100 means sizes to METIS, and loops or repeats to the 10th DIMACS Challenge. */
    bool may_be_dimacs;
} metis_header;

typedef struct vertex_line {
    int64_t line;
    int64_t first_word; /* the number before the neighbours, or NO_WORD */
    bool empty;
} vertex_line;

static const int64_t NO_WORD = -1;

typedef struct metis_reader {
    reading *job;
    metis_header header;
    int32_t *rows; /* counted within the chunk, until its merge */
    int32_t *cols;
    stored_value *values;
    value_notes notes;
    vertex_line *lines;
    int64_t line_count;
} metis_reader;

static graph_status read_header(reading *job, metis_header *header, metadata *found) {
    text_reader *text = &job->text;
    span line;
    TRY(text_peek_line(text, &line));
    while (span_length(line) > 0 && is_comment_mark(*line.at)) {
        TRY(metadata_parse_line(job, line, found));
        text_skip_line(text);
        TRY(text_peek_line(text, &line));
    }
    int64_t numbers[4] = {0};
    int count = 0;
    bool valid = true;
    for (span rest = line; valid && span_length(rest) > 0; count++) {
        valid = count < 4 && span_to_count(span_next_word(&rest), &numbers[count]);
    }
    int64_t format = numbers[2];
    if (!valid || count < 2 || format % 10 > 1 || format / 10 % 10 > 1 || format > 111 ||
        numbers[3] > INT32_MAX) {
        return TEXT_FAIL(text, text->line,
                         "'%s' is not METIS's VERTICES EDGES [FORMAT [WEIGHTS]]; correct it, or if "
                         "this is an edge list, use --from edges",
                         span_excerpt(line).text);
    }
    *header = (metis_header){.vertices = numbers[0],
                             .edges = numbers[1],
                             .line = text->line,
                             .leading = format / 100 + format / 10 % 10 * max64(numbers[3], 1),
                             .weighted = format % 10 == 1,
                             .may_be_dimacs = format == 100};
    text_skip_line(text);
    return reading_check_shape(job, header->line, header->vertices, header->vertices);
}

static const char *parse_leading(const metis_header *header, text_chunk *chunk, const char *at,
                                 vertex_line *vertex) {
    for (int64_t index = 0; index < header->leading && !vertex->empty; index++) {
        int64_t word = 0;
        if (!span_to_count(word_at(at), &word)) {
            return CHUNK_FAIL(chunk, "the vertex's size or weight is '%s'; give a whole number",
                              span_excerpt(word_at(at)).text);
        }
        vertex->first_word = index == 0 ? word : vertex->first_word;
        at = skip_blanks(word_at(at).end);
    }
    return at;
}

static const char *parse_vertex(const void *format, text_chunk *chunk, const char *at) {
    const metis_reader *reader = format;
    const metis_header *header = &reader->header;
    at = skip_blanks(at);
    if (is_comment_mark(*at)) {
        return (const char *)rawmemchr(at, '\n') + 1;
    }
    vertex_line vertex = {chunk->line, NO_WORD, *at == '\n'};
    for (at = parse_leading(header, chunk, at, &vertex); at && *at != '\n'; chunk->count++) {
        int64_t record = chunk->first + chunk->count;
        reader->rows[record] = (int32_t)chunk->list.count;
        at = chunk_parse_index(chunk, at, header->vertices, "neighbour", &reader->cols[record]);
        if (at && header->weighted) {
            at = values_put_word(chunk->notes, reader->values, chunk, at);
        }
    }
    return at && chunk_append(chunk, &vertex, sizeof vertex) ? at + 1 : NULL;
}

static graph_status merge_vertices(void *format, text_chunk *chunk, int64_t records) {
    metis_reader *reader = format;
    const metis_header *header = &reader->header;
    const vertex_line *lines = chunk->list.items;
    int64_t first_row = reader->line_count;
    for (int64_t index = 0; index < chunk->list.count; index++) {
        if (reader->line_count < header->vertices) {
            TRY(grow_to_hold(reader->job->scratch, &reader->lines, reader->line_count,
                             reader->line_count + 1, sizeof *reader->lines));
            reader->lines[reader->line_count++] = lines[index];
        } else if (!lines[index].empty) {
            return TEXT_FAIL(&reader->job->text, lines[index].line,
                             "there are more vertices than the %lld that line %lld declares, and "
                             "an empty line counts as one; correct the file, or if it is an edge "
                             "list, use --from edges",
                             (long long)header->vertices, (long long)header->line);
        }
    }
    for (int64_t at = chunk->first; at < chunk->first + chunk->count; at++) {
        reader->rows[at] += (int32_t)first_row;
    }
    if (header->weighted) {
        values_merge(&reader->notes, chunk->notes, reader->values, chunk, records);
    }
    return GRAPH_OK;
}

/* Detects the DIMACS dialect, in which the header counts entries and there are no sizes. Each
 * line's first word, which was parsed as a size, is then restored as a neighbour. */
static graph_status restore_first_words(reading *job, metis_reader *reader, int64_t *entries) {
    int64_t total = *entries;
    for (int64_t vertex = 0; vertex < reader->line_count; vertex++) {
        int64_t word = reader->lines[vertex].first_word;
        if (word != NO_WORD && (word < 1 || word > reader->line_count)) {
            return GRAPH_OK;
        }
        total += word != NO_WORD;
    }
    if (total != reader->header.edges || total == 0) {
        return GRAPH_OK;
    }
    TRY(RESIZE_HOST(job->keep, &reader->rows, total));
    TRY(RESIZE_HOST(job->keep, &reader->cols, total));
    for (int32_t vertex = 0; vertex < reader->line_count; vertex++) {
        if (reader->lines[vertex].first_word != NO_WORD) {
            reader->rows[*entries] = vertex;
            reader->cols[(*entries)++] = (int32_t)(reader->lines[vertex].first_word - 1);
        }
    }
    return GRAPH_OK;
}

/* Checks symmetry in linear time. Each entry adds a hash of its edge and weight to its row's
 * balance and subtracts it from its column's, so an edge that is listed at both ends cancels. */
static graph_status check_both_ends(reading *job, const metis_reader *reader, int64_t entries) {
    uint64_t *balance = NULL;
    TRY(NEW_HOST(job->scratch, &balance, reader->line_count));
    memset(balance, 0, (size_t)reader->line_count * sizeof *balance);
    for (int64_t at = 0; at < entries; at++) {
        int32_t row = reader->rows[at];
        int32_t col = reader->cols[at];
        uint64_t hash = mix64((uint64_t)max64(row, col) << 32 | (uint64_t)min64(row, col));
        hash = mix64(hash + (reader->values ? (uint64_t)reader->values[at].integer : 0) + 1);
        balance[row] += hash;
        balance[col] -= hash;
    }
    for (int64_t vertex = 0; vertex < reader->line_count; vertex++) {
        if (balance[vertex] != 0) {
            return TEXT_FAIL(&job->text, reader->lines[vertex].line,
                             "an edge of vertex %lld is not listed at both ends alike; correct it, "
                             "or if this is an edge list, use --from edges",
                             (long long)vertex + 1);
        }
    }
    return GRAPH_OK;
}

static graph_status keep_lower_triangle(reading *job, metis_reader *reader, int64_t entries) {
    graph_table *table = job->table;
    const metis_header *header = &reader->header;
    for (int64_t at = 0; at < entries; at++) {
        if (reader->rows[at] >= reader->cols[at]) {
            reader->rows[table->entries] = reader->rows[at];
            reader->cols[table->entries] = reader->cols[at];
            if (reader->values) {
                reader->values[table->entries] = reader->values[at];
            }
            table->entries++;
        }
    }
    /* Programs that allow loops count one as an edge, or as half of one. */
    if (header->edges != table->entries && header->edges != entries / 2 &&
        !(header->may_be_dimacs && header->edges == entries)) {
        return TEXT_FAIL(&job->text, header->line,
                         "declares %lld edges, and the file has %lld; download it again, or "
                         "correct this line",
                         (long long)header->edges, (long long)table->entries);
    }
    TRY(RESIZE_HOST(job->keep, &reader->rows, table->entries));
    TRY(RESIZE_HOST(job->keep, &reader->cols, table->entries));
    return reader->values ? RESIZE_HOST(job->keep, &reader->values, table->entries) : GRAPH_OK;
}

static graph_status read_vertices(reading *job, metis_reader *reader) {
    const metis_header *header = &reader->header;
    text_parser parser = {
        .format = reader,
        .parse_line = parse_vertex,
        .merge = merge_vertices,
        .notes_size = sizeof(value_notes),
        .arrays = {RECORD_ARRAY(reader->rows), RECORD_ARRAY(reader->cols),
                   header->weighted ? RECORD_ARRAY(reader->values) : (record_array){0}},
        .per_line = INT64_MAX,
        .record_bytes = header->weighted ? sizeof "1 1" : sizeof "1"};
    int64_t entries = 0;
    TRY(text_parse(&job->text, job->keep, &parser, &entries));
    if (reader->line_count < header->vertices) {
        return TEXT_FAIL(&job->text, job->text.line - 1,
                         "the file ends after %lld of the %lld vertices that line %lld declares; "
                         "download it again, or if it is an edge list, use --from edges",
                         (long long)reader->line_count, (long long)header->vertices,
                         (long long)header->line);
    }
    TRY(header->may_be_dimacs ? restore_first_words(job, reader, &entries) : GRAPH_OK);
    TRY(check_both_ends(job, reader, entries));
    return keep_lower_triangle(job, reader, entries);
}

graph_status metis_read(reading *job) {
    graph_table *table = job->table;
    metis_reader reader = {.job = job};
    TRY(reading_open_text(job));
    TRY(values_refuse_choice(job));
    metadata found = {0};
    TRY(read_header(job, &reader.header, &found));
    TRY(read_vertices(job, &reader));
    table->rows = table->cols = reader.header.vertices;
    table->ids = (id_list){.count = table->rows, .first = 1};
    table->base = 1;
    table->symmetry = GRAPH_SYMMETRIC;
    table->row_indices = reader.rows;
    table->col_indices = reader.cols;
    if (reader.header.leading > 0 && !reader.header.may_be_dimacs) {
        reading_warn(job, reader.header.line, "the vertices' sizes and weights are left out");
    }
    if (reader.values) {
        TRY(values_finish(job, &reader.notes, reader.values, table->entries, "the edges' weights"));
    }
    return metadata_apply(job, &found);
}
