/* Reads GML (M. Himsolt, "GML: A portable Graph File Format"): a list of keys and values, where a
 * value is a number, a string in quotes, or another list in brackets. */
#include "io/builder/builder.h"
#include "io/formats/formats.h"
#include "io/text/text_buffer.h"

enum {
    MOST_OPENING_LINES = 16 /* such as Creator and Version, before the graph */
};

typedef enum token_kind {
    TOKEN_END,
    TOKEN_OPEN,
    TOKEN_CLOSE,
    TOKEN_WORD,
    TOKEN_STRING
} token_kind;

typedef struct gml_reader {
    text_reader *text;
    graph_builder builder;
    text_buffer buffers[2];
    /* The latest pair. At the end of a list, `kind` is TOKEN_CLOSE. */
    span key;
    span value;
    token_kind kind;
} gml_reader;

#define GML_FAIL(reader, ...) TEXT_FAIL((reader)->text, (reader)->text->line, __VA_ARGS__)

bool gml_recognise(const byte_source *source) {
    span rest = text_head(source);
    for (int seen = 0; seen < MOST_OPENING_LINES && rest.at < rest.end; seen++) {
        rest = span_trim_lines(rest);
        if (span_starts_with(rest, "graph")) {
            rest.at += strlen("graph");
            return span_starts_with(span_trim_lines(rest), "[");
        }
        span_next_line(&rest);
    }
    return false;
}

/* Moves to the next token. The text's `rest` is empty only if there is none. */
static graph_status skip_space(text_reader *text) {
    for (;;) {
        TRY(text_refill(text));
        if (span_length(text->rest) == 0) {
            return GRAPH_OK;
        }
        text->rest.at = skip_blanks(text->rest.at);
        if (*text->rest.at != '\n' && *text->rest.at != '#') {
            return GRAPH_OK;
        }
        text_skip_line(text);
    }
}

static graph_status read_string(text_reader *text, text_buffer *buffer) {
    int64_t first_line = text->line;
    for (text->rest.at++; span_length(text->rest) > 0;) {
        span piece = {text->rest.at, text->rest.at};
        while (*piece.end != '"' && *piece.end != '\n') {
            piece.end++;
        }
        text->rest.at = piece.end + 1;
        if (*piece.end == '"') {
            TRY(text_buffer_add(text, buffer, piece));
            text_buffer_decode(buffer);
            return GRAPH_OK;
        }
        piece.end -= piece.end > piece.at && piece.end[-1] == '\r';
        TRY(text_buffer_add(text, buffer, piece));
        TRY(text_buffer_add(text, buffer, span_of("\n")));
        text->line++;
        TRY(text_refill(text));
    }
    return TEXT_FAIL(text, first_line,
                     "a quote opens a string here and is not closed; close it, or download the "
                     "file again");
}

static graph_status read_token(text_reader *text, text_buffer *buffer, token_kind *kind) {
    TRY(skip_space(text));
    buffer->length = 0;
    span word = {text->rest.at, text->rest.at};
    if (span_length(text->rest) == 0) {
        *kind = TOKEN_END;
        return GRAPH_OK;
    }
    if (*word.at == '"') {
        *kind = TOKEN_STRING;
        return read_string(text, buffer);
    }
    if (*word.at == '[' || *word.at == ']') {
        *kind = *word.end++ == '[' ? TOKEN_OPEN : TOKEN_CLOSE;
    } else {
        *kind = TOKEN_WORD;
        while (!ends_word(word.end) && *word.end != '[' && *word.end != ']' && *word.end != '"') {
            word.end++;
        }
    }
    text->rest.at = word.end;
    return text_buffer_add(text, buffer, word);
}

static graph_status refuse_end(const gml_reader *reader) {
    return READ_FAIL(reader->builder.job,
                     "the file ends before its last ]; download or write it again");
}

/* Reads the next pair of a list, or its end. The outermost list ends with the file. */
static graph_status read_pair(gml_reader *reader, bool is_outermost) {
    TRY(read_token(reader->text, &reader->buffers[0], &reader->kind));
    reader->key = text_buffer_span(&reader->buffers[0]);
    if (reader->kind == (is_outermost ? TOKEN_END : TOKEN_CLOSE)) {
        reader->kind = TOKEN_CLOSE;
        return GRAPH_OK;
    }
    if (reader->kind == TOKEN_END) {
        return refuse_end(reader);
    }
    if (reader->kind != TOKEN_WORD || is_digit(*reader->key.at)) {
        return GML_FAIL(reader,
                        "'%s' stands where GML has a key; check the quotes and the brackets, or "
                        "name another format with --from",
                        span_excerpt(reader->key).text);
    }
    TRY(read_token(reader->text, &reader->buffers[1], &reader->kind));
    reader->value = text_buffer_span(&reader->buffers[1]);
    if (reader->kind == TOKEN_CLOSE) {
        return GML_FAIL(reader, "the key '%s' has no value; give it one",
                        span_excerpt(reader->key).text);
    }
    return reader->kind == TOKEN_END ? refuse_end(reader) : GRAPH_OK;
}

/* If the latest value opened a list, reads to its end. */
static graph_status skip_value(gml_reader *reader) {
    for (int64_t depth = reader->kind == TOKEN_OPEN; depth > 0;) {
        token_kind kind = TOKEN_END;
        TRY(read_token(reader->text, &reader->buffers[1], &kind));
        if (kind == TOKEN_END) {
            return refuse_end(reader);
        }
        depth += (kind == TOKEN_OPEN) - (kind == TOKEN_CLOSE);
    }
    return GRAPH_OK;
}

static bool key_is(const gml_reader *reader, const char *name) {
    return span_equal(reader->key, span_of(name));
}

static graph_status take_direction(const gml_reader *reader, graph_direction *direction) {
    if (!span_is_one_of(reader->value, "1 true 0 false")) {
        return GML_FAIL(reader, "directed is '%s'; give 0 or 1", span_excerpt(reader->value).text);
    }
    *direction = span_is_one_of(reader->value, "1 true") ? GRAPH_DIRECTED : GRAPH_UNDIRECTED;
    return GRAPH_OK;
}

/* `vertex` is NO_NAME until it is given. */
static graph_status take_vertex(gml_reader *reader, int32_t *vertex) {
    if (*vertex != NO_NAME || reader->kind == TOKEN_OPEN) {
        return GML_FAIL(reader, "there are several values of '%s'; keep one",
                        span_excerpt(reader->key).text);
    }
    return builder_find_vertex(&reader->builder, reader->value, vertex);
}

/* Editors say how to draw a node in lists such as `graphics`, which are passed over in silence. */
static graph_status take_node_value(gml_reader *reader) {
    graph_builder *builder = &reader->builder;
    if (reader->kind == TOKEN_OPEN) {
        bool is_drawing = span_ends_with(reader->key, "graphics");
        TRY(is_drawing ? GRAPH_OK : builder_leave_out(builder, reader->key));
        return skip_value(reader);
    }
    return builder_vertex_value(builder, builder->records, reader->key, reader->value,
                                reader->kind == TOKEN_STRING ? DECLARED_TEXT : DECLARED_NOTHING);
}

static graph_status read_node(gml_reader *reader) {
    int32_t vertex = NO_NAME;
    TRY(read_pair(reader, false));
    while (reader->kind != TOKEN_CLOSE) {
        TRY(key_is(reader, "id") ? take_vertex(reader, &vertex) : take_node_value(reader));
        TRY(read_pair(reader, false));
    }
    return vertex == NO_NAME ? GML_FAIL(reader, "the node that ends here has no id; give it one")
                             : builder_add_vertex(&reader->builder, vertex);
}

static graph_status read_edge(gml_reader *reader) {
    int32_t ends[2] = {NO_NAME, NO_NAME};
    graph_direction direction = GRAPH_DIRECTION_AUTO;
    TRY(read_pair(reader, false));
    while (reader->kind != TOKEN_CLOSE) {
        if (key_is(reader, "source") || key_is(reader, "target")) {
            TRY(take_vertex(reader, &ends[key_is(reader, "target")]));
        } else if (key_is(reader, "directed")) {
            TRY(take_direction(reader, &direction));
        } else if (reader->kind == TOKEN_OPEN || key_is(reader, "id") || key_is(reader, "key")) {
            TRY(skip_value(reader));
        } else {
            TRY(builder_edge_value(&reader->builder, reader->key, reader->value));
        }
        TRY(read_pair(reader, false));
    }
    if (ends[0] == NO_NAME || ends[1] == NO_NAME) {
        return GML_FAIL(reader, "the edge that ends here has no %s; give it one",
                        ends[0] == NO_NAME ? "source" : "target");
    }
    return builder_add_edge(&reader->builder, ends[0], ends[1], direction);
}

static graph_status read_graph(gml_reader *reader) {
    TRY(read_pair(reader, false));
    while (reader->kind != TOKEN_CLOSE) {
        if (key_is(reader, "directed")) {
            TRY(take_direction(reader, &reader->builder.direction));
        } else if (!key_is(reader, "node") && !key_is(reader, "edge")) {
            TRY(skip_value(reader));
        } else if (reader->kind != TOKEN_OPEN) {
            return GML_FAIL(reader, "the %s has no [ after it; add one",
                            span_excerpt(reader->key).text);
        } else {
            TRY(key_is(reader, "node") ? read_node(reader) : read_edge(reader));
        }
        TRY(read_pair(reader, false));
    }
    return GRAPH_OK;
}

graph_status gml_read(reading *job) {
    gml_reader reader = {.text = &job->text};
    TRY(reading_open_text(job));
    TRY(builder_begin(job, &reader.builder));
    reader.builder.direction = GRAPH_UNDIRECTED;
    reader.builder.labels_are_ids = true;
    reader.builder.unlisted_fault = "is no node's id; correct the edge";
    bool has_graph = false;
    TRY(read_pair(&reader, true));
    while (reader.kind != TOKEN_CLOSE) {
        bool is_graph = key_is(&reader, "graph") && reader.kind == TOKEN_OPEN;
        if (is_graph && has_graph) {
            return GML_FAIL(&reader, "a second graph begins here; save each in a file of its own");
        }
        if (key_is(&reader, "node") || key_is(&reader, "edge")) {
            return GML_FAIL(&reader, "this %s is outside graph [ ]; check the brackets above it",
                            span_excerpt(reader.key).text);
        }
        has_graph |= is_graph;
        TRY(is_graph ? read_graph(&reader) : skip_value(&reader));
        TRY(read_pair(&reader, true));
    }
    return has_graph ? builder_finish(&reader.builder)
                     : READ_FAIL(job, "has no graph [ ], as GML does; name its format with --from");
}
