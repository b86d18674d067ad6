/* Reads the graphs of the DIMACS challenges: shortest paths (.gr), colouring and cliques (.col,
 * .clq), and maximum flow. A line's first letter says what it is: c a comment, p the problem and
 * its size, a an arc, e an edge, and n a vertex's value. */
#include "io/builder/builder.h"
#include "io/formats/formats.h"

typedef struct dimacs_problem {
    const char *names;
    char edge_letter;
    const char *edge_value; /* the name of the number after an edge's ends; NULL for none */
    const char *vertex_value;
} dimacs_problem;

static const dimacs_problem PROBLEMS[] = {
    {"sp", 'a', "length", "value"},
    {"max", 'a', "capacity", "terminal"},
    {"edge edges col clq", 'e', NULL, "weight"},
};

typedef struct vertex_line {
    int32_t vertex;
    span value;
} vertex_line;

typedef struct dimacs_reader {
    graph_builder builder;
    const dimacs_problem *problem;
    int64_t promised_edges;
    edge_attribute *values; /* NULL if the edges have none */
} dimacs_reader;

static bool is_comment(span line) {
    return span_starts_with(line, "c");
}

/* "p NAME VERTICES EDGES" */
static bool parse_problem(span line, span *name, int64_t *vertices, int64_t *edges) {
    if (!span_is(span_next_word(&line), "p")) {
        return false;
    }
    *name = span_next_word(&line);
    return !span_is_number(*name) && span_to_count(span_next_word(&line), vertices) &&
           span_to_count(span_trim(line), edges);
}

bool dimacs_recognise(const byte_source *source) {
    for (span rest = text_head(source); rest.at < rest.end;) {
        span line = span_trim(span_next_line(&rest));
        span name;
        int64_t count = 0;
        if (span_length(line) > 0 && !is_comment(line)) {
            return parse_problem(line, &name, &count, &count);
        }
    }
    return false;
}

static graph_status read_problem(reading *job, dimacs_reader *reader) {
    text_reader *text = &job->text;
    span line;
    span name;
    TRY(text_peek_line(text, &line));
    while (is_comment(line)) {
        text_skip_line(text);
        TRY(text_peek_line(text, &line));
    }
    if (!parse_problem(line, &name, &reader->builder.numbered, &reader->promised_edges)) {
        return TEXT_FAIL(text, text->line,
                         "DIMACS has 'p PROBLEM VERTICES EDGES' here; correct the line, or if this "
                         "is an edge list, use --from edges");
    }
    TRY(reading_check_shape(job, text->line, reader->builder.numbered, reader->builder.numbered));
    for (size_t i = 0; i < sizeof PROBLEMS / sizeof *PROBLEMS; i++) {
        if (span_is_one_of(name, PROBLEMS[i].names)) {
            reader->problem = &PROBLEMS[i];
            text_skip_line(text);
            return GRAPH_OK;
        }
    }
    return TEXT_FAIL(text, text->line,
                     "the DIMACS problem '%s' cannot be read; give sp, max, edge or col",
                     span_excerpt(name).text);
}

static const char *parse_edge(const dimacs_reader *reader, text_chunk *chunk, const char *at) {
    const graph_builder *builder = &reader->builder;
    int64_t edge = chunk->first + chunk->count;
    at = chunk_parse_index(chunk, at, builder->numbered, "source", &builder->ends[0][edge]);
    at = at ? chunk_parse_index(chunk, at, builder->numbered, "target", &builder->ends[1][edge])
            : NULL;
    if (at && reader->values) {
        at = values_put_word(chunk->notes, reader->values->values, chunk, at);
    }
    if (at && *at != '\n') {
        return CHUNK_FAIL(chunk, "'%s' follows the edge; remove it",
                          span_excerpt(word_at(at)).text);
    }
    chunk->count += at != NULL;
    return at ? at + 1 : NULL;
}

static const char *parse_line(const void *format, text_chunk *chunk, const char *at) {
    const dimacs_reader *reader = format;
    at = skip_blanks(at);
    if (*at == reader->problem->edge_letter && ends_word(at + 1)) {
        return parse_edge(reader, chunk, skip_blanks(at + 1));
    }
    span rest = {at, chunk->text.end};
    span line = span_next_line(&rest);
    if (span_length(line) == 0 || is_comment(line)) {
        return rest.at;
    }
    if (*at != 'n' || !ends_word(at + 1)) {
        return CHUNK_FAIL(chunk, "the line starts with '%s'; start it with %c, n or c",
                          span_excerpt(word_at(at)).text, reader->problem->edge_letter);
    }
    vertex_line found = {.value = line};
    found.value.at = chunk_parse_index(chunk, skip_blanks(at + 1), reader->builder.numbered,
                                       "vertex", &found.vertex);
    return found.value.at && chunk_append(chunk, &found, sizeof found) ? rest.at : NULL;
}

static graph_status merge_lines(void *format, text_chunk *chunk, int64_t records) {
    dimacs_reader *reader = format;
    graph_builder *builder = &reader->builder;
    const vertex_line *lines = chunk->list.items;
    for (int64_t index = 0; index < chunk->list.count; index++) {
        TRY(builder_vertex_value(builder, builder->records, span_of(reader->problem->vertex_value),
                                 lines[index].value, DECLARED_NOTHING));
        TRY(builder_add_vertex(builder, lines[index].vertex));
    }
    if (reader->values) {
        values_merge(&reader->values->notes, chunk->notes, reader->values->values, chunk, records);
    }
    return GRAPH_OK;
}

/* Files for colouring differ in whether they count an edge once, or at both of its ends. */
static graph_status check_count(reading *job, const dimacs_reader *reader) {
    long long listed = reader->builder.edges;
    long long promised = reader->promised_edges;
    if (listed == promised) {
        return GRAPH_OK;
    }
    if (reader->problem->edge_letter == 'e' && 2 * listed == promised) {
        reading_warn(job, 0, "lists %lld edges and declares %lld, as if each counted at both ends",
                     listed, promised);
        return GRAPH_OK;
    }
    return READ_FAIL(job,
                     "lists %lld edges, and its line p declares %lld; download or write it again",
                     listed, promised);
}

graph_status dimacs_read(reading *job) {
    dimacs_reader reader = {0};
    graph_builder *builder = &reader.builder;
    TRY(reading_open_text(job));
    TRY(builder_begin(job, builder));
    TRY(read_problem(job, &reader));
    builder->direction = reader.problem->edge_letter == 'a' ? GRAPH_DIRECTED : GRAPH_UNDIRECTED;
    text_parser parser = {
        .format = &reader,
        .parse_line = parse_line,
        .merge = merge_lines,
        .notes_size = sizeof(value_notes),
        .arrays = {RECORD_ARRAY(builder->ends[0]), RECORD_ARRAY(builder->ends[1])}};
    if (reader.problem->edge_value) {
        TRY(builder_edge_attribute(builder, span_of(reader.problem->edge_value), &reader.values));
        parser.arrays[2] = RECORD_ARRAY(reader.values->values);
    }
    TRY(text_parse(&job->text, job->scratch, &parser, &builder->edges));
    TRY(check_count(job, &reader));
    if (reader.values) {
        reader.values->count = builder->edges;
        reader.values->has_numbers = true;
    }
    return builder_finish(builder);
}
