/* Collects a graph's vertices and their values as a reader meets them. */
#include "io/builder/builder.h"

graph_status builder_begin(reading *job, graph_builder *builder) {
    scope *scratch = job->scratch;
    *builder = (graph_builder){.job = job,
                               .numbered = NOT_NUMBERED,
                               .ids.memory = scratch,
                               .vertex_names.memory = scratch,
                               .edge_attributes.names.memory = scratch};
    TRY(NEW_HOST(scratch, &builder->vertex_attributes, MAX_FIELDS));
    return NEW_HOST(scratch, &builder->edge_attributes.columns, MAX_FIELDS);
}

graph_status builder_find_vertex(graph_builder *builder, span id, int32_t *vertex) {
    const text_reader *text = &builder->job->text;
    int64_t number = 0;
    if (span_length(id) == 0) {
        return TEXT_FAIL(text, text->line, "a vertex's id is missing; fill it in");
    }
    if (builder->numbered != NOT_NUMBERED) {
        if (!span_to_count(id, &number) || number < 1 || number > builder->numbered) {
            return TEXT_FAIL(text, text->line,
                             "the vertex is '%s'; give a whole number from 1 to %lld",
                             span_excerpt(id).text, (long long)builder->numbered);
        }
        *vertex = (int32_t)(number - 1);
        return GRAPH_OK;
    }
    int64_t known = builder->ids.count;
    TRY(dictionary_add(&builder->ids, id, &number));
    *vertex = (int32_t)number;
    return number < known ? GRAPH_OK : name_check(builder->job, id, text->line);
}

graph_status builder_add_vertex(graph_builder *builder, int32_t vertex) {
    TRY(grow_to_hold(builder->job->scratch, &builder->listed, builder->records,
                     builder->records + 1, sizeof *builder->listed));
    builder->listed[builder->records++] = vertex;
    return GRAPH_OK;
}

static graph_status check_utf8(const reading *job, span text) {
    return span_is_utf8(text) && !span_has(text, '\0')
               ? GRAPH_OK
               : TEXT_FAIL(&job->text, job->text.line,
                           "the text is not UTF-8; save the file as UTF-8");
}

/* Gives NULL if there are too many attributes to keep this one. */
static graph_status find_attribute(graph_builder *builder, span name, vertex_attribute **column) {
    int64_t known = builder->vertex_names.count;
    int64_t index = 0;
    TRY(dictionary_add(&builder->vertex_names, name, &index));
    *column = index < MAX_FIELDS ? &builder->vertex_attributes[index] : NULL;
    if (index < known || !*column) {
        return GRAPH_OK;
    }
    **column =
        (vertex_attribute){.values.memory = builder->job->scratch, .fallback = MISSING_VALUE};
    return check_utf8(builder->job, name);
}

/* Gives NULL as the `column` if the value is missing or is not kept. */
static graph_status encode(graph_builder *builder, span name, span text, declared_type type,
                           vertex_attribute **column, int32_t *code) {
    span trimmed = span_trim_lines(text);
    *column = NULL;
    TRY(span_length(trimmed) > 0 ? find_attribute(builder, name, column) : GRAPH_OK);
    if (!*column) {
        return GRAPH_OK;
    }
    int64_t number = 0;
    TRY(check_utf8(builder->job, text));
    TRY(dictionary_add(&(*column)->values, type == DECLARED_TEXT ? text : trimmed, &number));
    *code = (int32_t)number;
    (*column)->type = type > (*column)->type ? type : (*column)->type;
    return GRAPH_OK;
}

graph_status builder_vertex_value(graph_builder *builder, int64_t record, span name, span text,
                                  declared_type type) {
    vertex_attribute *column = NULL;
    int32_t code = 0;
    TRY(encode(builder, name, text, type, &column, &code));
    if (!column) {
        return GRAPH_OK;
    }
    for (; column->count <= record; column->count++) {
        TRY(grow_to_hold(builder->job->scratch, &column->codes, column->count, column->count + 1,
                         sizeof *column->codes));
        column->codes[column->count] = MISSING_VALUE;
    }
    column->is_left_out |= column->codes[record] != MISSING_VALUE;
    column->codes[record] = code;
    return GRAPH_OK;
}

graph_status builder_vertex_default(graph_builder *builder, span name, span text,
                                    declared_type type) {
    vertex_attribute *column = NULL;
    int32_t code = 0;
    TRY(encode(builder, name, text, type, &column, &code));
    if (column) {
        column->fallback = code;
    }
    return GRAPH_OK;
}

graph_status builder_leave_out(graph_builder *builder, span name) {
    vertex_attribute *column = NULL;
    TRY(find_attribute(builder, name, &column));
    if (column) {
        column->is_left_out = true;
    }
    return GRAPH_OK;
}

graph_status builder_finish(graph_builder *builder) {
    TRY(builder_finish_vertices(builder));
    return builder_finish_edges(builder);
}
