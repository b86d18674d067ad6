/* Joins a sheet to a table's vertices by id, as a left join does, and makes it their attributes. */
#include "io/attributes/sheet.h"
#include "io/detect/layout.h"

typedef struct joining {
    sheet source;
    attribute_set *set;
    int32_t *vertices; /* for each row of the sheet, or NO_NAME */
    int32_t *rows;     /* for each vertex, or NO_ROW */
} joining;

/* The rows that have no vertex, or the vertices that have no row. */
typedef struct unmatched {
    int64_t count;
    int64_t first;
} unmatched;

void graph_attributes_options_init(graph_attributes_options *options, size_t size) {
    graph_attributes_options defaults = {0};
    sized_struct_write(options, size, &defaults, sizeof defaults);
}

static span id_of_row(const joining *join, int64_t row) {
    return sheet_text(&join->source.columns[join->set->id_column], row);
}

static graph_status check_repeat(const joining *join, int64_t earlier, int64_t row) {
    const sheet *source = &join->source;
    for (int32_t index = 0; index < join->set->count; index++) {
        const sheet_column *column = &source->columns[attribute_position(join->set, index)];
        if (column->codes[earlier] != column->codes[row]) {
            return TEXT_FAIL(&source->job->text, sheet_line(source, row),
                             "the id '%s' has '%s' here and '%s' in an earlier row; keep one row "
                             "for each id, or choose other ids with --nodes-id",
                             span_excerpt(id_of_row(join, row)).text,
                             span_excerpt(sheet_text(column, row)).text,
                             span_excerpt(sheet_text(column, earlier)).text);
        }
    }
    return GRAPH_OK;
}

static graph_status find_rows(joining *join) {
    const sheet *source = &join->source;
    TRY(NEW_HOST(source->job->scratch, &join->rows, source->vertices.ids.count));
    for (int64_t vertex = 0; vertex < source->vertices.ids.count; vertex++) {
        join->rows[vertex] = NO_ROW;
    }
    for (int32_t row = 0; row < source->rows; row++) {
        int32_t vertex = join->vertices[row];
        if (vertex != NO_NAME) {
            TRY(join->rows[vertex] == NO_ROW ? GRAPH_OK
                                             : check_repeat(join, join->rows[vertex], row));
            join->rows[vertex] = row;
        }
    }
    return GRAPH_OK;
}

static unmatched count_unmatched(const int32_t *matches, int64_t count) {
    unmatched found = {0};
    for (int64_t at = 0; at < count; at++) {
        if (matches[at] < 0 && found.count++ == 0) {
            found.first = at;
        }
    }
    return found;
}

/* If one side counts from 0 and the other from 1, all but one id match, and every one is wrong. */
static bool is_off_by_one(const joining *join, unmatched rows, unmatched vertices) {
    const id_list *ids = &join->source.vertices.ids;
    int64_t id = 0;
    if (ids->offsets || ids->numbers || rows.count != 1 || vertices.count != 1 ||
        !span_to_whole(id_of_row(join, rows.first), &id)) {
        return false;
    }
    return (ids->first == 1 && id == 0 && vertices.first == ids->count - 1) ||
           (ids->first == 0 && id == ids->count && vertices.first == 0);
}

static graph_status review_matches(const joining *join) {
    const sheet *source = &join->source;
    const id_list *ids = &source->vertices.ids;
    const char *graph = source->vertices.table->name;
    unmatched rows = count_unmatched(join->vertices, source->rows);
    unmatched vertices = count_unmatched(join->rows, ids->count);
    if (is_off_by_one(join, rows, vertices)) {
        return READ_FAIL(source->job,
                         "the ids count from %d here and from %d in %s; renumber them, or if the "
                         "rows are in the order of the vertices, use --nodes-id none",
                         ids->first == 0, (int)ids->first, graph);
    }
    if (rows.count > 0) {
        reading_warn(source->job, sheet_line(source, rows.first),
                     "the id '%s' is not in %s; %lld of the %lld rows are left out for that reason",
                     span_excerpt(id_of_row(join, rows.first)).text, graph, (long long)rows.count,
                     (long long)source->rows);
    }
    if (vertices.count > 0) {
        char digits[NUMBER_BYTES];
        reading_warn(source->job, 0,
                     "there is no row for '%s'; %lld of the %lld vertices have no attributes",
                     span_excerpt(id_text(ids, vertices.first, digits)).text,
                     (long long)vertices.count, (long long)ids->count);
    }
    return GRAPH_OK;
}

/* A column without a name is called after its number. A repeated name gets that number too. */
static graph_status name_attribute(const sheet *source, int32_t position, dictionary *taken,
                                   char **name) {
    span stem = source->columns[position].name;
    if (!span_is_utf8(stem)) {
        return READ_FAIL(source->job, "the header is not UTF-8; save the table as UTF-8");
    }
    TRY(NEW_HOST(source->job->keep, name, span_length(stem) + NUMBER_BYTES));
    char *suffix = span_copy(*name, span_length(stem) > 0 ? stem : span_of("column"));
    *suffix = '\0';
    int64_t number = position + 1;
    for (bool clashes = span_length(stem) == 0;
         clashes || dictionary_find(taken, span_of(*name)) != NO_NAME; clashes = false) {
        *format_integer(stpcpy(suffix, "_"), number++) = '\0';
    }
    return dictionary_add(taken, span_of(*name), &number);
}

static graph_status gather_values(const joining *join, const sheet_column *from, attribute *to) {
    scope *keep = join->source.job->keep;
    int64_t vertices = join->source.vertices.ids.count;
    to->type = from->type;
    TRY(NEW_HOST(keep, &to->codes, vertices));
    for (int64_t vertex = 0; vertex < vertices; vertex++) {
        int32_t row = join->rows[vertex];
        to->codes[vertex] = row == NO_ROW ? MISSING_VALUE : from->codes[row];
    }
    id_list values = {
        .count = from->values.count, .offsets = from->values.offsets, .text = from->values.text};
    return ids_keep_used(keep, &values, to->codes, vertices, &to->values);
}

static graph_status join_sheet(joining *join) {
    sheet *source = &join->source;
    attribute_set *set = join->set;
    reading *job = source->job;
    TRY(NEW_HOST(job->scratch, &join->vertices, source->rows));
    TRY(sheet_find_ids(source, &set->id_column, join->vertices));
    set->count = source->count - (set->id_column != NO_COLUMN);
    TRY(find_rows(join));
    TRY(review_matches(join));
    TRY(NEW_HOST(job->keep, &set->columns, set->count));
    dictionary names = {.memory = job->scratch};
    for (int32_t index = 0; index < set->count; index++) {
        int32_t position = attribute_position(set, index);
        set->columns[index] = (attribute){.type = GRAPH_ATTRIBUTE_TEXT};
        TRY(name_attribute(source, position, &names, &set->columns[index].name));
        TRY(gather_values(join, &source->columns[position], &set->columns[index]));
    }
    return sheet_find_names(source, set);
}

/* Names stay text, even if they are "1984" and "NA". */
static graph_status read_and_join(reading *job, void *state) {
    joining *join = state;
    join->source.job = job;
    TRY(sheet_read(&join->source));
    TRY(join_sheet(join));
    for (int32_t index = 0; index < join->set->count; index++) {
        if (index != join->set->name_column) {
            attribute_settle_type(&join->set->columns[index], join->source.vertices.ids.count,
                                  join->source.decimal_commas);
        }
    }
    return GRAPH_OK;
}

/* What a call was given: a file's path, or else columns. */
typedef struct sheet_origin {
    bool is_file;
    const char *path;
    const graph_attribute *columns;
    int32_t count;
    int64_t rows;
} sheet_origin;

static bool has_attribute(const attribute_set *set, const char *name) {
    for (int32_t index = 0; index < set->count; index++) {
        if (strcmp(set->columns[index].name, name) == 0) {
            return true;
        }
    }
    return false;
}

/* Appends the attributes that the table had, except those that the sheet has replaced. */
static graph_status keep_earlier(scope *keep, const graph_table *table, joining *join) {
    attribute_set *set = join->set;
    bool needs_names = set->name_column == NO_COLUMN && !join->source.options.name_column;
    for (int32_t index = 0; index < graph_attributes_count(table); index++) {
        const attribute *earlier = &table->attributes->columns[index];
        if (has_attribute(set, earlier->name)) {
            continue;
        }
        if (needs_names && earlier == table_names(table)) {
            set->name_column = set->count;
        }
        TRY(RESIZE_HOST(keep, &set->columns, set->count + 1));
        TRY(attribute_select(keep, earlier, NULL, table->rows, &set->columns[set->count++]));
    }
    return GRAPH_OK;
}

static graph_status make_attributes(call *frame, const graph_table *table, sheet_origin origin,
                                    const graph_attributes_options *options, graph_table *notes) {
    REQUIRE(frame->context, table);
    reading job = {.scratch = &frame->scratch, .keep = &frame->result, .table = notes};
    joining join = {
        .source = {.job = &job,
                   .vertices = {.memory = job.scratch, .ids = table->ids, .table = table}}};
    TRY(sized_struct_read(frame->context, options, &join.source.options,
                          sizeof join.source.options));
    TRY(NEW_RESULT(frame, &join.set));
    if (origin.is_file) {
        const char *path = origin.path;
        REQUIRE(frame->context, path);
        TRY(reading_run(&job, path, NULL, read_and_join, &join));
    } else {
        reading_without_file(&job, "the attributes");
        TRY(sheet_copy(&join.source, origin.columns, origin.count, origin.rows));
        TRY(join_sheet(&join));
    }
    return keep_earlier(job.keep, table, &join);
}

/* The table is changed only once nothing can fail. */
static graph_status attach(graph_context *context, graph_table *table, sheet_origin origin,
                           const graph_attributes_options *options) {
    call frame;
    attribute_set *set = NULL;
    graph_table notes = {0};
    TRY(call_begin_making_host(context, &frame, &set));
    TRY(call_end(&frame, make_attributes(&frame, table, origin, options, &notes)));
    if (table->attributes) {
        scope_close(&table->attributes->memory);
    }
    table->attributes = set;
    table->warning_count = (int32_t)min64(table->warning_count, MAX_WARNINGS - notes.warning_count);
    for (int32_t at = 0; at < notes.warning_count; at++) {
        memcpy(table->warnings[table->warning_count++], notes.warnings[at], MESSAGE_BYTES);
    }
    return GRAPH_OK;
}

graph_status graph_attributes_read(graph_context *context, const char *path, graph_table *table,
                                   const graph_attributes_options *options) {
    return attach(context, table, (sheet_origin){.is_file = true, .path = path}, options);
}

graph_status graph_attributes_set(graph_context *context, graph_table *table,
                                  const graph_attribute *columns, int32_t count, int64_t rows,
                                  const graph_attributes_options *options) {
    return attach(context, table, (sheet_origin){.columns = columns, .count = count, .rows = rows},
                  options);
}
