/* Turns a builder's records into the table's rows, with their ids and their attributes. */
#include "io/builder/builder.h"

/* A header may declare vertices that no line mentions. Far more of them than of lines show that it
 * is damaged, and they would take memory that the file's size does not justify. */
static const int64_t FREE_VERTICES = (int64_t)1 << 20;
static const int64_t VERTICES_PER_LINE = 16;

static graph_status number_rows(graph_builder *builder) {
    reading *job = builder->job;
    int64_t columns = max64(1, min64(builder->vertex_names.count, MAX_FIELDS));
    int64_t lines = builder->records + builder->edges;
    if (builder->numbered > FREE_VERTICES / columns + VERTICES_PER_LINE * lines) {
        return READ_FAIL(job,
                         "declares %lld vertices, but lists only %lld of them and %lld edges; "
                         "correct the number, or download the file again",
                         (long long)builder->numbered, (long long)builder->records,
                         (long long)builder->edges);
    }
    job->table->ids = (id_list){.count = builder->numbered, .first = 1};
    job->table->base = 1;
    return GRAPH_OK;
}

static void renumber(int32_t *vertices, int64_t count, const int32_t *rows) {
    for (int64_t at = 0; at < count; at++) {
        vertices[at] = rows[vertices[at]];
    }
}

static void give_row(name_column *order, int32_t *rows, int32_t vertex) {
    if (rows[vertex] == NO_ROW) {
        rows[vertex] = (int32_t)order->count;
        order->keys[order->count++] = ~vertex;
    }
}

/* The vertices that only edges mention come last. */
static graph_status order_rows(graph_builder *builder) {
    reading *job = builder->job;
    int64_t count = builder->ids.count;
    name_column order = {.names = builder->ids};
    int32_t *rows = NULL;
    TRY(NEW_HOST(job->scratch, &order.keys, count));
    TRY(NEW_HOST(job->scratch, &rows, count));
    for (int64_t vertex = 0; vertex < count; vertex++) {
        rows[vertex] = NO_ROW;
    }
    for (int64_t record = 0; record < builder->records; record++) {
        give_row(&order, rows, builder->listed[record]);
    }
    for (int32_t vertex = 0; vertex < count; vertex++) {
        if (rows[vertex] == NO_ROW && builder->unlisted_fault) {
            return READ_FAIL(job, "an edge ends at '%s', which %s",
                             span_excerpt(dictionary_name(&builder->ids, vertex)).text,
                             builder->unlisted_fault);
        }
        give_row(&order, rows, vertex);
    }
    renumber(builder->listed, builder->records, rows);
    renumber(builder->ends[0], builder->edges, rows);
    renumber(builder->ends[1], builder->edges, rows);
    return name_column_list(job, &order, &job->table->ids);
}

static graph_status copy_name(scope *keep, span name, char **copy) {
    TRY(NEW_HOST(keep, copy, span_length(name) + 1));
    *span_copy(*copy, name) = '\0';
    return GRAPH_OK;
}

/* Gives each row the value of its records. */
static graph_status gather(const graph_builder *builder, const vertex_attribute *from,
                           attribute *to) {
    reading *job = builder->job;
    const id_list *ids = &job->table->ids;
    TRY(NEW_HOST(job->keep, &to->codes, ids->count));
    for (int64_t row = 0; row < ids->count; row++) {
        to->codes[row] = MISSING_VALUE;
    }
    for (int64_t record = 0; record < from->count; record++) {
        int32_t row = builder->listed[record];
        int32_t code = from->codes[record];
        if (code != MISSING_VALUE && to->codes[row] != MISSING_VALUE && to->codes[row] != code) {
            char digits[NUMBER_BYTES];
            return READ_FAIL(job,
                             "the vertex '%s' is listed twice, and its '%s' differs; give each "
                             "vertex its own id",
                             span_excerpt(id_text(ids, row, digits)).text,
                             span_excerpt(span_of(to->name)).text);
        }
        to->codes[row] = code == MISSING_VALUE ? to->codes[row] : code;
    }
    for (int64_t row = 0; row < ids->count; row++) {
        to->codes[row] = to->codes[row] == MISSING_VALUE ? from->fallback : to->codes[row];
    }
    id_list values = {
        .count = from->values.count, .offsets = from->values.offsets, .text = from->values.text};
    TRY(ids_keep_used(job->keep, &values, to->codes, ids->count, &to->values));
    return context_poll(job->keep->context);
}

/* Names stay text, even if they are numbers. */
static void settle_type(declared_type declared, int64_t rows, attribute *column) {
    if (declared == DECLARED_TEXT || span_is(span_of(column->name), "name")) {
        return;
    }
    attribute_settle_type(column, rows, false);
    if (declared == DECLARED_REAL && column->type == GRAPH_ATTRIBUTE_INTEGER) {
        column->type = GRAPH_ATTRIBUTE_REAL;
    }
}

static bool could_be_ids(const attribute *labels, int64_t rows) {
    bool fit = labels->values.count == rows;
    for (int64_t code = 0; code < rows && fit; code++) {
        fit = name_is_one_line(id_text(&labels->values, code, NULL));
    }
    return fit;
}

/* Makes the labels the ids. The file's own ids take their place among the attributes, unless they
 * only count the vertices, in which case `*is_kept` is cleared. */
static graph_status swap_with_ids(reading *job, attribute *labels, bool *is_kept) {
    id_list old = job->table->ids;
    name_column names = {.names = {.offsets = labels->values.offsets, .text = labels->values.text},
                         .keys = labels->codes,
                         .count = old.count};
    for (int64_t row = 0; row < old.count; row++) {
        names.keys[row] = ~names.keys[row];
    }
    TRY(name_column_list(job, &names, &job->table->ids));
    *is_kept = old.offsets != NULL;
    if (!*is_kept) {
        return GRAPH_OK;
    }
    labels->values = old;
    for (int32_t row = 0; row < old.count; row++) {
        labels->codes[row] = row;
    }
    return copy_name(job->keep, span_of("id"), &labels->name);
}

static graph_status add_attribute(const graph_builder *builder, int64_t index, attribute_set *set) {
    reading *job = builder->job;
    const vertex_attribute *from = &builder->vertex_attributes[index];
    span name = dictionary_name(&builder->vertex_names, index);
    attribute *column = &set->columns[set->count];
    *column = (attribute){.type = GRAPH_ATTRIBUTE_TEXT,
                          .from_graphml = strcmp(job->table->format, "graphml") == 0};
    TRY(copy_name(job->keep, name, &column->name));
    TRY(gather(builder, from, column));
    bool is_kept = true;
    if (builder->labels_are_ids && span_equal(name, span_of("label")) &&
        could_be_ids(column, job->table->rows)) {
        TRY(swap_with_ids(job, column, &is_kept));
    } else {
        settle_type(from->type, job->table->rows, column);
    }
    set->count += is_kept;
    return GRAPH_OK;
}

static graph_status make_attributes(const graph_builder *builder) {
    reading *job = builder->job;
    int64_t count = min64(builder->vertex_names.count, MAX_FIELDS);
    attribute_set *set = NULL;
    TRY(NEW_HOST(job->keep, &set, 1));
    *set = (attribute_set){.memory = scope_open(job->keep->context), .id_column = NO_COLUMN};
    TRY(NEW_HOST(job->keep, &set->columns, count));
    bool has_warned = false;
    for (int64_t index = 0; index < count; index++) {
        if (!builder->vertex_attributes[index].is_left_out) {
            TRY(add_attribute(builder, index, set));
        } else if (!has_warned) {
            reading_warn(job, 0, "attributes that hold lists, such as '%s', are left out",
                         span_excerpt(dictionary_name(&builder->vertex_names, index)).text);
            has_warned = true;
        }
    }
    if (builder->vertex_names.count > count) {
        reading_warn(job, 0, "the vertices have %lld attributes, and only the first %d are read",
                     (long long)builder->vertex_names.count, MAX_FIELDS);
    }
    attributes_guess_names(set, &job->table->ids);
    job->table->attributes = set->count > 0 ? set : NULL;
    return GRAPH_OK;
}

graph_status builder_finish_vertices(graph_builder *builder) {
    graph_table *table = builder->job->table;
    TRY(builder->numbered == NOT_NUMBERED ? order_rows(builder) : number_rows(builder));
    table->rows = table->cols = table->ids.count;
    return make_attributes(builder);
}
