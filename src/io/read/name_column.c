#include "io/read/name_column.h"

#include "io/detect/spellings.h"

bool name_is_one_line(span name) {
    return !span_has(name, '\0') && !span_has(name, '\r') && !span_has(name, '\n');
}

graph_status name_check(const reading *job, span name, int64_t line) {
    return name_is_one_line(name)
               ? GRAPH_OK
               : TEXT_FAIL(&job->text, line, "the name '%s' has a NUL or a line break; remove it",
                           span_excerpt(name).text);
}

graph_status name_column_add(const reading *job, name_column *column, text_field name,
                             int64_t line) {
    dictionary *names = &column->names;
    TRY(name_check(job, name.text, line));
    TRY(reading_check_shape(job, line, column->count + 1, 1));
    TRY(grow_to_hold(names->memory, &column->keys, column->count, column->count + 1,
                     sizeof *column->keys));
    int64_t known = names->count;
    int64_t number = 0;
    TRY(dictionary_add_field(names, name, &number));
    if (number < known && !column->repeat_line) {
        column->repeat_line = line;
        column->repeated = number;
    }
    column->keys[column->count++] = (int32_t)~number;
    return GRAPH_OK;
}

/* Whether the names are 0, 1, 2 or the like, which need no list. */
static bool are_consecutive(const name_column *column, int64_t *first) {
    for (int64_t at = 0; at < column->count; at++) {
        span name = dictionary_name(&column->names, ~column->keys[at]);
        int64_t number = 0;
        if (scan_plain_number(name.at, name.end, &number) != name.end ||
            (at > 0 && number != *first + at)) {
            return false;
        }
        *first = number - at;
    }
    return true;
}

graph_status name_column_list(reading *job, const name_column *column, id_list *ids) {
    *ids = (id_list){.count = column->count, .given = true};
    if (are_consecutive(column, &ids->first)) {
        return GRAPH_OK;
    }
    int32_t *numbers = NULL;
    TRY(NEW_HOST(job->scratch, &numbers, column->count));
    for (int64_t at = 0; at < column->count; at++) {
        numbers[at] = ~column->keys[at];
    }
    id_list names = {.offsets = column->names.offsets, .text = column->names.text, .given = true};
    return ids_select(job->keep, &names, numbers, column->count, ids);
}

graph_status names_from_texts(reading *job, const id_list *texts, id_list *ids) {
    name_column column = {.names = {.memory = job->scratch}};
    for (int64_t at = 0; at < texts->count; at++) {
        TRY(name_column_add(job, &column, plain_field(id_text(texts, at, NULL)), 0));
    }
    return name_column_list(job, &column, ids);
}

/* Adds the name with the next suffix after `*suffix` that makes it new, and gives its number. */
static graph_status add_with_suffix(dictionary *names, span name, int64_t *suffix,
                                    int64_t *number) {
    char *text = NULL;
    TRY(NEW_HOST(names->memory, &text, span_length(name) + 1 + NUMBER_BYTES));
    char *digits = span_copy(span_copy(text, name), span_of("-"));
    do {
        name = (span){text, format_integer(digits, ++*suffix)};
    } while (dictionary_find(names, name) != NO_NAME);
    TRY(dictionary_add(names, name, number));
    scope_free(names->memory, text);
    return GRAPH_OK;
}

graph_status names_make_distinct(scope *owner, const id_list *ids, id_list *distinct,
                                 int64_t *repeats) {
    dictionary names = {.memory = owner};
    char digits[NUMBER_BYTES];
    int32_t *numbers = NULL;
    int64_t *suffixes = NULL; /* for each name, the last that it was given, or -1 until it occurs */
    TRY(NEW_HOST(owner, &numbers, ids->count));
    TRY(NEW_HOST(owner, &suffixes, ids->count));
    for (int64_t at = 0, number = 0; at < ids->count; at++) {
        TRY(dictionary_add(&names, id_text(ids, at, digits), &number));
        numbers[at] = (int32_t)number;
        suffixes[number] = -1;
    }
    *repeats = ids->count - names.count;
    for (int64_t at = 0; at < ids->count; at++) {
        int64_t number = numbers[at];
        if (suffixes[number] < 0) {
            suffixes[number] = 0;
        } else {
            TRY(add_with_suffix(&names, id_text(ids, at, digits), &suffixes[number], &number));
            numbers[at] = (int32_t)number;
        }
    }
    id_list texts = {.offsets = names.offsets, .text = names.text, .given = true};
    return ids_select(owner, &texts, numbers, ids->count, distinct);
}

graph_status names_make_row_ids(reading *job, const id_list *texts) {
    id_list distinct;
    int64_t repeats = 0;
    TRY(names_make_distinct(job->scratch, texts, &distinct, &repeats));
    if (repeats > 0) {
        reading_warn(
            job, 0,
            "%lld rows have the name of an earlier row, so they get -1, -2 and so on after "
            "it",
            (long long)repeats);
    }
    return names_from_texts(job, &distinct, &job->table->ids);
}

graph_status name_column_make_ids(reading *job, const name_column *column) {
    if (column->repeat_line) {
        return TEXT_FAIL(&job->text, column->repeat_line,
                         "the id '%s' is above too; give each row its own",
                         span_excerpt(dictionary_name(&column->names, column->repeated)).text);
    }
    return name_column_list(job, column, &job->table->ids);
}

graph_status name_column_make_labels(reading *job, name_column *column) {
    key_columns keys = {.count = 1, .length = column->count, .keys = {column->keys}};
    TRY(job->is_ours ? GRAPH_OK : spellings_unify(job, &column->names, &keys, "classes"));
    TRY(ids_from_keys(job->keep, &column->names, &keys, &job->table->classes));
    job->table->labels = column->keys;
    return GRAPH_OK;
}

static graph_status read_names(reading *job, void *state) {
    bool of_rows = *(const graph_axis *)state == GRAPH_AXIS_ROWS;
    graph_table *table = job->table;
    text_reader *text = &job->text;
    name_column column = {.names = {.memory = job->scratch}};
    TRY(reading_open_text(job));
    span line;
    TRY(text_peek_line(text, &line));
    while (span_length(line) > 0) {
        field_cursor cursor = {.rest = line, .separator = '\t'};
        text_field name;
        field_next(&cursor, &name);
        TRY(name_column_add(job, &column, name, text->line));
        text_skip_line(text);
        TRY(text_peek_line(text, &line));
    }
    int64_t wanted = of_rows ? table->rows : table->cols;
    if (column.count != wanted) {
        return READ_FAIL(
            job, "has %lld names for the %lld %s of %s; give one a line, with no header",
            (long long)column.count, (long long)wanted, of_rows ? "rows" : "columns", table->name);
    }
    if (of_rows) {
        return name_column_make_ids(job, &column);
    }
    table->symbols = (id_list){0};
    return name_column_list(job, &column, &table->col_ids);
}

graph_status names_read_file(const reading *job, const char *path, const char *member,
                             graph_axis axis) {
    return reading_run(job, path, member, read_names, &axis);
}
