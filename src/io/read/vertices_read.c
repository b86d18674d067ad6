/* Finds vertices by their ids: one that a caller names, or those that a text lists. */
#include "io/attributes/attribute_set.h"
#include "io/detect/review.h"
#include "io/detect/vertex_columns.h"
#include "io/formats/formats.h"
#include "io/read/values.h"

#include <stdio.h>

typedef struct vertex_reader {
    reading *job;
    const graph_table *graph;
    graph_vertices_options options;
    id_index vertices;
    vertex_layout layout;
    stored_value *weights;
    value_notes notes;
} vertex_reader;

typedef struct id_example {
    char text[2 * sizeof(excerpt) + 64];
} id_example;

/* An unknown id is often a vertex's name, or is counted from the wrong base. So this gives the id
 * that has the name, or else shows what the table's ids look like. */
static id_example describe_ids(const graph_table *table, span unknown) {
    const id_list *ids = &table->ids;
    const attribute *names = table_names(table);
    char digits[2][NUMBER_BYTES];
    id_example example = {"it has no vertices"};
    for (int64_t row = 0; names && span_length(unknown) > 0 && row < ids->count; row++) {
        if (span_equal(attribute_text(names, row), unknown)) {
            snprintf(example.text, sizeof example.text, "the vertex of that name has the id '%s'",
                     span_excerpt(id_text(ids, row, digits[0])).text);
            return example;
        }
    }
    if (ids->count > 0) {
        snprintf(example.text, sizeof example.text, "its first is '%s' and its last '%s'",
                 span_excerpt(id_text(ids, 0, digits[0])).text,
                 span_excerpt(id_text(ids, ids->count - 1, digits[1])).text);
    }
    return example;
}

static graph_status find_id(call *frame, const graph_table *table, const char *id,
                            int64_t *vertex) {
    graph_context *context = frame->context;
    REQUIRE(context, table);
    REQUIRE(context, id);
    REQUIRE(context, vertex);
    /* For one id that is spelled as in the table, a scan costs less than a hash table. */
    span wanted = span_of(id);
    for (*vertex = 0; *vertex < table->ids.count; ++*vertex) {
        char digits[NUMBER_BYTES];
        if (span_equal(id_text(&table->ids, *vertex, digits), wanted)) {
            return GRAPH_OK;
        }
    }
    id_index vertices = {.memory = &frame->scratch, .ids = table->ids};
    TRY(id_index_match(&vertices, MATCH_EQUIVALENT, wanted, vertex));
    if (*vertex == NO_NAME) {
        return FAIL(context, GRAPH_ERROR_DATA,
                    "%s: no vertex has the id '%s'; spell it as the file does (%s)", table->name,
                    span_excerpt(wanted).text, describe_ids(table, wanted).text);
    }
    return GRAPH_OK;
}

graph_status graph_table_find_id(graph_context *context, const graph_table *table, const char *id,
                                 int64_t *vertex) {
    call frame;
    TRY(call_begin_host(context, &frame));
    return call_end(&frame, find_id(&frame, table, id, vertex));
}

static graph_status add_vertex(vertex_reader *reader, text_field id) {
    reading *job = reader->job;
    graph_table *list = job->table;
    int64_t vertex = 0;
    TRY(context_poll(job->keep->context));
    TRY(field_find_vertex(&reader->vertices, id, &vertex));
    if (vertex == NO_NAME) {
        return TEXT_FAIL(&job->text, job->text.line,
                         "the id '%s' is not in %s; spell it as it is there (%s), or remove it%s",
                         span_excerpt(id.text).text, reader->graph->name,
                         describe_ids(reader->graph, id.text).text,
                         job->text.line == reader->layout.doubtful_line
                             ? ", or if it is a header, call it 'vertex'"
                             : "");
    }
    TRY(grow_to_hold(job->keep, &list->row_indices, list->entries, list->entries + 1,
                     sizeof *list->row_indices));
    list->row_indices[list->entries++] = (int32_t)vertex;
    return GRAPH_OK;
}

static graph_status add_weight(vertex_reader *reader, span text) {
    reading *job = reader->job;
    text_chunk chunk = {.line = job->text.line, .count = job->table->entries - 1};
    TRY(grow_to_hold(job->keep, &reader->weights, chunk.count, chunk.count + 1,
                     sizeof *reader->weights));
    if (!values_put_field(&reader->notes, reader->weights, &chunk, text, reader->layout.decimal)) {
        return TEXT_FAIL(&job->text, chunk.line,
                         "the weight '%s' is not a plain, finite number; correct it",
                         span_excerpt(text).text);
    }
    if (reader->notes.negative_line) {
        return TEXT_FAIL(&job->text, chunk.line, "the weight is negative; give one of 0 or more");
    }
    return GRAPH_OK;
}

static graph_status add_every_field(vertex_reader *reader, span line) {
    field_cursor cursor = {.rest = line, .separator = reader->layout.separator};
    for (text_field id; field_next(&cursor, &id);) {
        TRY(span_length(id.text) > 0 ? add_vertex(reader, id) : GRAPH_OK);
    }
    return GRAPH_OK;
}

static graph_status add_record(vertex_reader *reader, const field_row *fields) {
    const text_reader *text = &reader->job->text;
    const vertex_layout *layout = &reader->layout;
    if (fields->open_quote) {
        return TEXT_FAIL(text, text->line, OPEN_QUOTE_FAULT);
    }
    if (fields->count > layout->columns) {
        return TEXT_FAIL(text, text->line,
                         "there are %d columns here and %d in other lines; make them agree, and "
                         "quote an id that has the separator in it",
                         fields->count, layout->columns);
    }
    if (span_length(field_text(fields, layout->id_column)) == 0) {
        return TEXT_FAIL(text, text->line, "the id is missing; fill it in");
    }
    TRY(add_vertex(reader, fields->fields[layout->id_column]));
    return layout->weight_column == NO_COLUMN
               ? GRAPH_OK
               : add_weight(reader, field_text(fields, layout->weight_column));
}

/* A line with a comment mark is a record if it starts with an id of the table, such as #tag. */
static graph_status read_line(vertex_reader *reader, span line) {
    field_row fields;
    int64_t vertex = 0;
    fields_split(line, reader->layout.separator, &fields);
    if (has_comment_mark(line)) {
        TRY(id_index_find(&reader->vertices, field_text(&fields, 0), &vertex));
    }
    if (fields.count == 0 || vertex == NO_NAME) {
        return GRAPH_OK;
    }
    return reader->layout.id_column == NO_COLUMN ? add_every_field(reader, line)
                                                 : add_record(reader, &fields);
}

/* The result is a sparse matrix of one column, with a row for each vertex of the graph. */
static graph_status finish_list(vertex_reader *reader) {
    reading *job = reader->job;
    graph_table *list = job->table;
    if (list->entries == 0) {
        return READ_FAIL(job, "lists no vertices; put an id on each line");
    }
    TRY(review_decimals(job, &reader->notes));
    TRY(NEW_HOST(job->keep, &list->col_indices, list->entries));
    memset(list->col_indices, 0, (size_t)list->entries * sizeof *list->col_indices);
    list->format = "vertices";
    list->rows = list->ids.count = reader->graph->rows;
    list->cols = 1;
    if (reader->weights) {
        list->values =
            graph_array_vector(reader->weights, list->entries,
                               reader->notes.real ? GRAPH_FLOAT64 : GRAPH_INT64, GRAPH_HOST);
        snprintf(list->weights, sizeof list->weights, "column %d",
                 reader->layout.weight_column + 1);
    }
    return GRAPH_OK;
}

static graph_status read_vertices(reading *job, void *state) {
    vertex_reader *reader = state;
    text_reader *text = &job->text;
    reader->job = job;
    reader->vertices = (id_index){.memory = job->scratch, .ids = reader->graph->ids};
    if (npy_recognise(&job->source) || npz_recognise(&job->source)) {
        return READ_FAIL(job, "is a NumPy file, whose numbers may be ids or positions; write the "
                              "ids as text, with numpy.savetxt");
    }
    TRY(detect_vertex_layout(job, &reader->options, &reader->vertices, &reader->layout));
    for (;; text_skip_line(text)) {
        span line;
        TRY(text_peek_line(text, &line));
        if (span_length(line) == 0) {
            return finish_list(reader);
        }
        /* Untrimmed, since a leading tab is an empty field. */
        TRY(read_line(reader, (span){text->rest.at, line.end}));
    }
}

static graph_status open_and_read(call *frame, const char *path, const graph_table *table,
                                  const graph_vertices_options *options) {
    REQUIRE(frame->context, table);
    vertex_reader reader = {.graph = table};
    reading job = {0};
    TRY(sized_struct_read(frame->context, options, &reader.options, sizeof reader.options));
    TRY(reading_begin(frame, path, &job));
    return reading_run(&job, path, NULL, read_vertices, &reader);
}

void graph_vertices_options_init(graph_vertices_options *options, size_t size) {
    graph_vertices_options defaults = {0};
    sized_struct_write(options, size, &defaults, sizeof defaults);
}

graph_status graph_vertices_read(graph_context *context, const char *path, const graph_table *table,
                                 const graph_vertices_options *options, graph_table **out) {
    call frame;
    TRY(call_begin_making_host(context, &frame, out));
    return call_end(&frame, open_and_read(&frame, path, table, options));
}
