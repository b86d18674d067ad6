/* Fills a sheet from delimited text, or from the attributes of an .h5ad or a graph file. */
#include "io/attributes/sheet.h"
#include "io/detect/attribute_layout.h"
#include "io/detect/spellings.h"
#include "io/formats/formats.h"
#include "io/read/row_attributes.h"

/* Gives a field's text as its writer meant it: with single quotes, and with the line breaks that
 * quoted_lines_join took out. */
static graph_status restore_field(scope *owner, text_field field, span *text) {
    TRY(field_unescape(owner, field, text));
    if (!span_has(*text, '\0')) {
        return GRAPH_OK;
    }
    char *copy = NULL;
    TRY(NEW_HOST(owner, &copy, span_length(*text)));
    *text = (span){copy, span_copy(copy, *text)};
    quoted_lines_restore(copy, span_length(*text));
    return GRAPH_OK;
}

graph_status sheet_begin_file(sheet *source, const attribute_layout *layout) {
    TRY(sheet_begin(source, layout->columns));
    field_cursor cursor = {.rest = layout->header, .separator = layout->separator};
    for (int32_t index = layout->lacks_first_name; index < source->count; index++) {
        text_field name;
        field_next(&cursor, &name);
        TRY(restore_field(source->job->scratch, name, &source->columns[index].name));
    }
    return GRAPH_OK;
}

static graph_status add_field(sheet *source, sheet_column *column, text_field field) {
    scope copies = scope_open(source->job->scratch->context);
    span text;
    graph_status status = restore_field(&copies, field, &text);
    return scope_finish(&copies, status == GRAPH_OK ? sheet_add(source, column, text) : status);
}

/* A line that ends early has missing values. */
static graph_status add_row(sheet *source, span line, char separator) {
    reading *job = source->job;
    int64_t row = source->rows;
    TRY(reading_check_shape(job, job->text.line, row + 1, source->count));
    TRY(grow_to_hold(job->scratch, &source->lines, row, row + 1, sizeof *source->lines));
    source->lines[row] = job->text.line;
    field_cursor cursor = {.rest = line, .separator = separator};
    for (int32_t index = 0; index < source->count; index++) {
        text_field field;
        field_next(&cursor, &field);
        TRY(add_field(source, &source->columns[index], field));
    }
    source->rows++;
    return context_poll(job->scratch->context);
}

graph_status sheet_add_line(sheet *source, span line, const field_row *fields, char separator) {
    const text_reader *text = &source->job->text;
    if (fields->open_quote) {
        return TEXT_FAIL(text, text->line, OPEN_QUOTE_FAULT);
    }
    if (fields->count > source->count) {
        return TEXT_FAIL(text, text->line,
                         "there are %d columns here and %d above; make them agree, and quote a "
                         "value that has the separator in it",
                         fields->count, source->count);
    }
    return add_row(source, line, separator);
}

/* A line with a comment mark is a row if it starts with a vertex's id, such as #tag, or if it has a
 * field for every column and a separator other than blanks. */
static graph_status is_comment(sheet *source, const field_row *fields, char separator,
                               bool *comment) {
    int64_t vertex = NO_NAME;
    TRY(id_index_find(&source->vertices, field_text(fields, 0), &vertex));
    *comment = vertex == NO_NAME && (separator == BLANKS || fields->count != source->count ||
                                     !is_marked_name(field_text(fields, 0)));
    return GRAPH_OK;
}

static graph_status read_line(sheet *source, const attribute_layout *layout, span trimmed) {
    text_reader *text = &source->job->text;
    span line = {text->rest.at, trimmed.end}; /* A leading tab is an empty field. */
    field_row fields;
    fields_split(line, layout->separator, &fields);
    bool comment = false;
    TRY(has_comment_mark(line) ? is_comment(source, &fields, layout->separator, &comment)
                               : GRAPH_OK);
    /* Files that were joined end to end repeat their header. */
    if (comment || fields.count == 0 || span_equal(trimmed, span_trim(layout->header))) {
        return GRAPH_OK;
    }
    return sheet_add_line(source, line, &fields, layout->separator);
}

graph_status sheet_finish(sheet *source, const attribute_layout *layout) {
    if (source->rows == 0) {
        return READ_FAIL(source->job, "has no rows; check the export that made it");
    }
    for (int32_t index = 0; index < source->count; index++) {
        TRY(spellings_unguard(&source->columns[index].values, layout->separator));
    }
    return GRAPH_OK;
}

/* The ids are the first column. */
static graph_status read_attributes(sheet *source) {
    graph_table own;
    TRY(row_attributes_read(source->job, &own));
    TRY(sheet_begin(source, 1 + own.attributes->count));
    for (int32_t index = 0; index < source->count; index++) {
        const attribute *from = index > 0 ? &own.attributes->columns[index - 1] : NULL;
        source->columns[index].name = span_of(from ? from->name : "id");
        for (source->rows = 0; source->rows < own.rows; source->rows++) {
            char digits[NUMBER_BYTES];
            TRY(sheet_add(source, &source->columns[index],
                          from ? attribute_text(from, source->rows)
                               : id_text(&own.ids, source->rows, digits)));
        }
    }
    source->options.id_column = source->options.id_column ? source->options.id_column : "1";
    if (!source->options.name_column) {
        source->options.name_column = table_names(&own) ? table_names(&own)->name : "none";
    }
    return GRAPH_OK;
}

graph_status sheet_read(sheet *source) {
    if (row_attributes_recognise(&source->job->source)) {
        return read_attributes(source);
    }
    text_reader *text = &source->job->text;
    attribute_layout layout;
    TRY(detect_attribute_layout(source->job, &source->vertices, &layout));
    source->decimal_commas = layout.separator == ';';
    TRY(sheet_begin_file(source, &layout));
    for (;; text_skip_line(text)) {
        span line;
        TRY(text_peek_line(text, &line));
        if (span_length(line) == 0) {
            break;
        }
        TRY(read_line(source, &layout, line));
    }
    return sheet_finish(source, &layout);
}
