/* Reads adjacency lists. A line has a vertex and its neighbours. In NetworkX's multiline form it
 * has a vertex and their number, and each then follows on a line with the edge's values. */
#include "io/builder/builder.h"
#include "io/detect/adjacency_layout.h"
#include "io/formats/formats.h"
#include "io/text/python_dictionary.h"

typedef struct adjacency_reader {
    text_reader *text;
    graph_builder builder;
    adjacency_layout layout;
    int32_t vertex;
    int64_t awaited; /* the vertex's lines that are still to come */
} adjacency_reader;

#define LIST_FAIL(reader, ...) TEXT_FAIL((reader)->text, (reader)->text->line, __VA_ARGS__)

/* Whether a field, such as 2,7 or 2:0.5 or [2], is not one id but numbers with marks among them. */
static bool packs_numbers(span field) {
    bool has_mark = false;
    for (const char *at = field.at; at < field.end; at++) {
        if (!is_digit(*at) && *at != '.' && *at != '-') {
            has_mark = true;
            if (!span_has(span_of(" \t,;:()[]>"), *at)) {
                return false;
            }
        }
    }
    return has_mark;
}

static graph_status find_vertex(adjacency_reader *reader, text_field field, int32_t *vertex) {
    if (packs_numbers(field.text) || span_starts_with(field.text, "{")) {
        return LIST_FAIL(reader,
                         "'%s' is not one vertex; use one separator throughout, and give weights "
                         "in an edge list",
                         span_excerpt(field.text).text);
    }
    if (reader->layout.comments == GRAPH_COMMENTS_AUTO && span_length(field.text) > 0 &&
        adjacency_line_is_skipped(&reader->layout, field.text)) {
        return LIST_FAIL(reader,
                         "'%s' is a vertex, so the lines that start like it may not be "
                         "comments; choose with --comments yes or --comments no",
                         span_excerpt(field.text).text);
    }
    span id;
    TRY(field_unescape(reader->text->memory, field, &id));
    return builder_find_vertex(&reader->builder, id, vertex);
}

static graph_status read_neighbors(adjacency_reader *reader, span line) {
    field_cursor cursor = {.rest = line, .separator = reader->layout.separator};
    text_field field = {0};
    if (!reader->layout.has_colons) {
        field_next(&cursor, &field);
    } else if (!adjacency_split_at_colon(line, &field.text, &cursor.rest)) {
        return LIST_FAIL(reader, "the lines above have a colon after the vertex; add one here");
    }
    TRY(find_vertex(reader, field, &reader->vertex));
    TRY(builder_add_vertex(&reader->builder, reader->vertex));
    while (field_next(&cursor, &field)) {
        if (reader->layout.separator == BLANKS && span_is(field.text, "#")) {
            break;
        }
        if (span_length(field.text) > 0) {
            int32_t neighbor = 0;
            TRY(find_vertex(reader, field, &neighbor));
            TRY(builder_add_edge(&reader->builder, reader->vertex, neighbor, GRAPH_DIRECTION_AUTO));
        }
    }
    return cursor.open_quote ? LIST_FAIL(reader, OPEN_QUOTE_FAULT) : GRAPH_OK;
}

/* NEIGHBOUR {'KEY': VALUE, ...} */
static graph_status read_edge(adjacency_reader *reader, span line) {
    const char *brace = memchr(line.at, '{', (size_t)span_length(line));
    if (!brace || line.end[-1] != '}') {
        return LIST_FAIL(reader, "the vertex above has more neighbours to come, each with { } "
                                 "after it; correct their number, or complete the line");
    }
    for (span items = {brace, line.end}, name, value; python_next_item(&items, &name, &value);) {
        TRY(builder_edge_value(&reader->builder, name, value));
    }
    int32_t neighbor = 0;
    TRY(builder_find_vertex(&reader->builder, (span){line.at, brace - (brace > line.at)},
                            &neighbor));
    reader->awaited--;
    return builder_add_edge(&reader->builder, reader->vertex, neighbor, GRAPH_DIRECTION_AUTO);
}

/* VERTEX NEIGHBOURS, with any one byte between them. */
static graph_status read_degree(adjacency_reader *reader, span line) {
    span count = {line.end, line.end};
    while (count.at > line.at && is_digit(count.at[-1])) {
        count.at--;
    }
    if (count.at == line.at || !span_to_count(count, &reader->awaited)) {
        return LIST_FAIL(reader, "a vertex and its number of neighbours belong here; correct the "
                                 "line, or if this is an edge list, use --from edges");
    }
    TRY(builder_find_vertex(&reader->builder, (span){line.at, count.at - 1}, &reader->vertex));
    return builder_add_vertex(&reader->builder, reader->vertex);
}

static graph_status read_line(adjacency_reader *reader, span line) {
    if (adjacency_line_is_skipped(&reader->layout, line)) {
        return GRAPH_OK;
    }
    if (reader->layout.has_header) {
        reader->layout.has_header = false;
        return GRAPH_OK;
    }
    if (!reader->layout.is_multiline) {
        return read_neighbors(reader, line);
    }
    return reader->awaited > 0 ? read_edge(reader, line) : read_degree(reader, line);
}

graph_status adjacency_list_read(reading *job) {
    adjacency_reader reader = {.text = &job->text};
    TRY(reading_open_text(job));
    TRY(builder_begin(job, &reader.builder));
    TRY(adjacency_layout_detect(job, &reader.layout));
    if (reader.layout.is_from_networkx) {
        reader.builder.unlisted_fault =
            "lacks the line that NetworkX gives every vertex; the file is cut short, or its names "
            "have the separator in them and need GraphML";
    }
    span line;
    TRY(text_peek_line(reader.text, &line));
    while (span_length(line) > 0) {
        TRY(read_line(&reader, line));
        text_skip_line(reader.text);
        TRY(text_peek_line(reader.text, &line));
    }
    if (reader.awaited > 0) {
        return READ_FAIL(job,
                         "the file ends before %lld neighbours of its last vertex; download or "
                         "write it again",
                         (long long)reader.awaited);
    }
    return builder_finish(&reader.builder);
}
