/* Reads a Pajek network (.net), or a project (.paj) that has one network with its partitions and
 * vectors. A line that starts with * opens a section. */
#include "io/builder/builder.h"
#include "io/formats/formats.h"
#include "io/text/text_buffer.h"

enum {
    UNCOUNTED = -1
};

typedef struct pajek_reader pajek_reader;
typedef graph_status line_reader(pajek_reader *reader, span line);

struct pajek_reader {
    text_reader *text;
    graph_builder builder;
    line_reader *read_line; /* of the open section; NULL if it can have no lines */
    graph_direction direction;
    int64_t items;      /* that the section has had: edges, or the numbers of a matrix or vector */
    int64_t promised;   /* how many it must have, or UNCOUNTED */
    int64_t first_mode; /* of a two-mode network, the number of vertices in the first; else 0 */
    int64_t weighted;   /* the section's edges that have had a weight */
    bool has_edge_section;
    text_buffer vector_name; /* empty outside a partition or a vector */
    text_buffer value;
};

#define PAJEK_FAIL(reader, ...) TEXT_FAIL((reader)->text, (reader)->text->line, __VA_ARGS__)

static bool is_comment(span line) {
    return span_starts_with(line, "%") || span_starts_with(line, "#");
}

bool pajek_recognise(const byte_source *source) {
    for (span rest = text_head(source); rest.at < rest.end;) {
        span line = span_trim(span_next_line(&rest));
        if (span_length(line) > 0 && !is_comment(line)) {
            return span_is_one_of(span_next_word(&line), "*network *vertices");
        }
    }
    return false;
}

/* Takes a word, or a text in quotes. Only a quote before a blank closes the text, since some
 * programs do not escape those inside it. */
static graph_status next_field(const pajek_reader *reader, span *line, span *field) {
    *line = span_trim(*line);
    if (!span_starts_with(*line, "\"")) {
        *field = span_next_word(line);
        return GRAPH_OK;
    }
    for (const char *at = line->at + 1; at < line->end; at++) {
        if (*at == '"' && (at + 1 == line->end || is_blank(at[1]))) {
            *field = (span){line->at + 1, at};
            line->at = at + 1;
            return GRAPH_OK;
        }
    }
    return PAJEK_FAIL(reader, "a quote opens a text on this line and is not closed; close it");
}

/* Drops the times at which a vertex or an edge is present, such as [1-5,7], from a line's end. */
static span without_times(span line) {
    const char *open = memrchr(line.at, '[', (size_t)span_length(line));
    bool has_times = open && open > line.at && is_blank(open[-1]) && line.end[-1] == ']';
    return has_times ? span_trim((span){line.at, open}) : line;
}

/* Drawing options come in pairs, so an odd number of fields has something else before them. */
static graph_status has_odd_fields(const pajek_reader *reader, span line, bool *is_odd) {
    *is_odd = false;
    for (span field; span_length(span_trim(line)) > 0; *is_odd = !*is_odd) {
        TRY(next_field(reader, &line, &field));
    }
    return GRAPH_OK;
}

static graph_status put_value(pajek_reader *reader, span name, span text, declared_type type) {
    reader->value.length = 0;
    TRY(text_buffer_add(reader->text, &reader->value, text));
    text_buffer_decode(&reader->value);
    return builder_vertex_value(&reader->builder, reader->builder.records, name,
                                text_buffer_span(&reader->value), type);
}

/* NUMBER [LABEL [X Y [Z]] [SHAPE] [KEY VALUE]...] */
static graph_status read_vertex(pajek_reader *reader, span line) {
    static const char *const axes[] = {"x", "y", "z"};
    int32_t vertex = 0;
    span field;
    TRY(builder_find_vertex(&reader->builder, span_next_word(&line), &vertex));
    TRY(next_field(reader, &line, &field));
    TRY(put_value(reader, span_of("label"), field, DECLARED_TEXT));
    line = without_times(line);
    span rest = line;
    for (int axis = 0; axis < 3 && span_is_number(field = span_next_word(&rest)); axis++) {
        TRY(put_value(reader, span_of(axes[axis]), field, DECLARED_REAL));
        line = rest;
    }
    bool has_shape = false;
    TRY(has_odd_fields(reader, line, &has_shape));
    for (span name = span_of("shape"); span_length(span_trim(line)) > 0; has_shape = false) {
        TRY(has_shape ? GRAPH_OK : next_field(reader, &line, &name));
        TRY(next_field(reader, &line, &field));
        if (span_length(name) > 0 && !span_equal(name, span_of("label"))) {
            TRY(put_value(reader, name, field, DECLARED_NOTHING));
        }
    }
    return builder_add_vertex(&reader->builder, vertex);
}

/* Whether the current line is the file's last, and has no line break after it. */
static bool is_unfinished(const text_reader *text) {
    span rest = text->rest;
    span_next_line(&rest);
    return text->current.added_newline && span_length(rest) == 0;
}

/* SOURCE TARGET [WEIGHT] [KEY VALUE]... */
static graph_status read_edge(pajek_reader *reader, span line) {
    int32_t ends[2];
    line = without_times(line);
    TRY(builder_find_vertex(&reader->builder, span_next_word(&line), &ends[0]));
    TRY(builder_find_vertex(&reader->builder, span_next_word(&line), &ends[1]));
    bool is_odd = false;
    TRY(has_odd_fields(reader, line, &is_odd));
    span weight = span_next_word(&line);
    if (is_odd || span_is_number(weight)) {
        TRY(builder_edge_value(&reader->builder, span_of("weight"), weight));
        reader->weighted++;
    } else if (reader->items > 0 && reader->weighted == reader->items &&
               is_unfinished(reader->text)) {
        return PAJEK_FAIL(reader, "the file ends within this line, before the weight that the "
                                  "edges above have; download or write it again");
    }
    reader->items++;
    return builder_add_edge(&reader->builder, ends[0], ends[1], reader->direction);
}

/* SOURCE TARGET... */
static graph_status read_neighbors(pajek_reader *reader, span line) {
    int32_t ends[2];
    TRY(builder_find_vertex(&reader->builder, span_next_word(&line), &ends[0]));
    for (span word; span_length(word = span_next_word(&line)) > 0;) {
        TRY(builder_find_vertex(&reader->builder, word, &ends[1]));
        TRY(builder_add_edge(&reader->builder, ends[0], ends[1], reader->direction));
    }
    return GRAPH_OK;
}

static graph_status check_room(const pajek_reader *reader) {
    return reader->items < reader->promised
               ? GRAPH_OK
               : PAJEK_FAIL(reader, "the section has more than its %lld values; correct *Vertices",
                            (long long)reader->promised);
}

/* The matrix of a two-mode network has the first mode as its rows, and the second as columns. */
static graph_status read_matrix_line(pajek_reader *reader, span line) {
    int64_t width = reader->builder.numbered - reader->first_mode;
    for (span word; span_length(word = span_next_word(&line)) > 0; reader->items++) {
        TRY(check_room(reader));
        double value = 0;
        if (scan_real(word.at, word.end, &value) != word.end || value != 0) {
            TRY(builder_edge_value(&reader->builder, span_of("weight"), word));
            TRY(builder_add_edge(&reader->builder, (int32_t)(reader->items / width),
                                 (int32_t)(reader->first_mode + reader->items % width),
                                 reader->direction));
        }
    }
    return GRAPH_OK;
}

static graph_status read_vector_line(pajek_reader *reader, span line) {
    TRY(check_room(reader));
    TRY(put_value(reader, text_buffer_span(&reader->vector_name), line, DECLARED_NOTHING));
    return builder_add_vertex(&reader->builder, (int32_t)reader->items++);
}

static graph_status open_vertices(pajek_reader *reader, span line) {
    graph_builder *builder = &reader->builder;
    int64_t count = 0;
    if (!span_to_count(span_next_word(&line), &count)) {
        return PAJEK_FAIL(reader, "*Vertices has no count after it; give the number of vertices");
    }
    TRY(reading_check_shape(builder->job, reader->text->line, count, count));
    if (reader->vector_name.length > 0 && count == builder->numbered) {
        reader->read_line = read_vector_line;
        reader->promised = count;
        return GRAPH_OK;
    }
    if (builder->numbered != NOT_NUMBERED || reader->vector_name.length > 0) {
        return PAJEK_FAIL(reader, "these vertices are not those of the first network; save each "
                                  "network in a file of its own, with its partitions after it");
    }
    span first_mode = span_next_word(&line);
    if (span_length(first_mode) > 0 &&
        (!span_to_count(first_mode, &reader->first_mode) || reader->first_mode > count)) {
        return PAJEK_FAIL(reader, "the first mode has '%s' vertices; give a number up to %lld",
                          span_excerpt(first_mode).text, (long long)count);
    }
    builder->numbered = count;
    reader->read_line = read_vertex;
    return GRAPH_OK;
}

static graph_status open_edges(pajek_reader *reader, span name, span line) {
    int64_t vertices = reader->builder.numbered;
    int64_t count = 0;
    if (vertices == NOT_NUMBERED) {
        return PAJEK_FAIL(reader,
                          "there is no *Vertices above this line; add it, with their number");
    }
    if (!reader->has_edge_section && is_unfinished(reader->text)) {
        return PAJEK_FAIL(
            reader, "the file ends within this line, before any edge; download or write it again");
    }
    reader->direction = span_starts_with(name, "*edges") ? GRAPH_UNDIRECTED : GRAPH_DIRECTED;
    if (span_is(name, "*matrix")) {
        reader->read_line = read_matrix_line;
        reader->promised = (reader->first_mode > 0 ? reader->first_mode : vertices) *
                           (vertices - reader->first_mode);
        reader->direction = reader->first_mode > 0 ? GRAPH_UNDIRECTED : GRAPH_DIRECTED;
    } else if (span_ends_with(name, "list")) {
        reader->read_line = read_neighbors;
    } else {
        reader->read_line = read_edge;
        reader->promised = span_to_count(line, &count) ? count : UNCOUNTED;
    }
    reader->builder.direction = reader->direction;
    reader->has_edge_section = true;
    return GRAPH_OK;
}

static graph_status close_section(pajek_reader *reader) {
    if (reader->promised != UNCOUNTED && reader->items != reader->promised) {
        return PAJEK_FAIL(reader,
                          "the section above has %lld entries, and should have %lld; download or "
                          "write the file again",
                          (long long)reader->items, (long long)reader->promised);
    }
    if (reader->read_line == read_vector_line) {
        reader->vector_name.length = 0;
    }
    reader->read_line = NULL;
    reader->items = 0;
    reader->weighted = 0;
    reader->promised = UNCOUNTED;
    return GRAPH_OK;
}

static graph_status open_section(pajek_reader *reader, span line) {
    TRY(close_section(reader));
    span name = span_next_word(&line);
    line = span_trim(line);
    if (span_is(name, "*vertices")) {
        return open_vertices(reader, line);
    }
    if (span_is_one_of(name, "*arcs *edges *arcslist *edgeslist *matrix")) {
        return open_edges(reader, name, line);
    }
    if (span_is_one_of(name, "*partition *vector")) {
        reader->vector_name.length = 0;
        line = span_length(line) > 0 ? path_without(line, "clu vec") : line;
        return text_buffer_add(reader->text, &reader->vector_name,
                               span_length(line) > 0 ? line : (span){name.at + 1, name.end});
    }
    return span_is(name, "*network")
               ? GRAPH_OK
               : PAJEK_FAIL(reader,
                            "the section %s cannot be read; save the network alone, as .net",
                            span_excerpt(name).text);
}

static graph_status read_line(pajek_reader *reader, span line) {
    if (*line.at == '*') {
        return open_section(reader, line);
    }
    return reader->read_line
               ? reader->read_line(reader, line)
               : PAJEK_FAIL(reader, "Pajek has *Vertices before this line; add it, or "
                                    "if this is an edge list, use --from edges");
}

graph_status pajek_read(reading *job) {
    pajek_reader reader = {.text = &job->text, .promised = UNCOUNTED};
    TRY(reading_open_text(job));
    TRY(builder_begin(job, &reader.builder));
    reader.builder.labels_are_ids = true;
    span line;
    TRY(text_peek_line(reader.text, &line));
    while (span_length(line) > 0) {
        TRY(is_comment(line) ? GRAPH_OK : read_line(&reader, line));
        text_skip_line(reader.text);
        TRY(text_peek_line(reader.text, &line));
    }
    TRY(close_section(&reader));
    if (!reader.has_edge_section) {
        return READ_FAIL(job, "the file ends before any *Edges, *Arcs or *Matrix; download or "
                              "write it again");
    }
    return builder_finish(&reader.builder);
}
