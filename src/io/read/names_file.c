#include "io/read/names_file.h"

#include "io/read/name_column.h"

static graph_status read_names(reading *job, void *state) {
    bool of_rows = *(const names_target *)state == NAMES_OF_ROWS;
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
                             names_target target) {
    return reading_run(job, path, member, read_names, &target);
}
