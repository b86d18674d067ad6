/* Reads a file of labels: text, an .h5ad or a graph with ids, which are looked up among a table's,
 * or text or .npy with labels alone, in the order of the rows. */
#include "io/attributes/labels.h"
#include "io/detect/label_columns.h"
#include "io/detect/spellings.h"
#include "io/formats/formats.h"
#include "io/formats/npy.h"
#include "io/read/row_attributes.h"
#include "io/table/element.h"

#include <iconv.h>
#include <math.h>

static const int32_t UNLABELLED = 0; /* cannot be a name's key, which is negative */

typedef struct label_reader {
    reading *job;
    const graph_table *graph;
    graph_label_read_options options;
    id_index rows;
    label_layout layout;
    name_column labels; /* in the order of the lines, and at the end in that of the rows */
    name_column ids;
    int64_t *lines;          /* of each id */
    const int32_t *row_keys; /* if the file has ids, each row's label, or UNLABELLED */
} label_reader;

static graph_status add_record(label_reader *reader, const field_row *fields) {
    reading *job = reader->job;
    const label_layout *layout = &reader->layout;
    int64_t line = job->text.line;
    bool has_id = layout->id_column != NO_COLUMN;
    if (fields->open_quote) {
        return TEXT_FAIL(&job->text, line, OPEN_QUOTE_FAULT);
    }
    bool has_label = span_length(field_text(fields, layout->label_column)) > 0;
    if (!has_label && has_id && reader->options.allow_missing) {
        return GRAPH_OK;
    }
    if (!has_label || (has_id && span_length(field_text(fields, layout->id_column)) == 0)) {
        return TEXT_FAIL(&job->text, line, "the id or the label is missing; fill it in");
    }
    if (fields->count > layout->columns) {
        return TEXT_FAIL(&job->text, line,
                         "there are %d columns here and %d above; make them agree, and quote a "
                         "label that has the separator in it",
                         fields->count, layout->columns);
    }
    if (has_id) {
        int64_t count = reader->ids.count;
        TRY(grow_to_hold(job->scratch, &reader->lines, count, count + 1, sizeof *reader->lines));
        reader->lines[count] = line;
        TRY(name_column_add(job, &reader->ids, fields->fields[layout->id_column], line));
    }
    return name_column_add(job, &reader->labels, fields->fields[layout->label_column], line);
}

/* A line with a comment mark is a record if it starts with an id of the table, such as #tag. */
static graph_status read_records(label_reader *reader) {
    text_reader *text = &reader->job->text;
    for (;; text_skip_line(text)) {
        span line;
        TRY(text_peek_line(text, &line));
        if (span_length(line) == 0) {
            return GRAPH_OK;
        }
        field_row fields;
        int64_t row = 0;
        /* Untrimmed, since a leading tab is an empty field. */
        fields_split((span){text->rest.at, line.end}, reader->layout.separator, &fields);
        TRY(has_comment_mark(line) ? id_index_find(&reader->rows, field_text(&fields, 0), &row)
                                   : GRAPH_OK);
        TRY(fields.count > 0 && row != NO_NAME ? add_record(reader, &fields) : GRAPH_OK);
    }
}

/* Gives each row the key of its label, or UNLABELLED. */
static graph_status match_records(label_reader *reader, int32_t *keys) {
    reading *job = reader->job;
    int64_t unknown_ids = 0;
    int64_t first_unknown_line = 0;
    for (int64_t record = 0, row = 0; record < reader->ids.count; record++) {
        span id = dictionary_name(&reader->ids.names, ~reader->ids.keys[record]);
        TRY(context_poll(job->scratch->context));
        TRY(id_index_find(&reader->rows, id, &row));
        if (row == NO_NAME && reader->options.strict) {
            return TEXT_FAIL(
                &job->text, reader->lines[record],
                "the id '%s' is not in %s; spell it as it is there, or remove the line",
                span_excerpt(id).text, reader->graph->name);
        }
        if (row == NO_NAME) {
            first_unknown_line = unknown_ids++ ? first_unknown_line : reader->lines[record];
        } else if (keys[row] == UNLABELLED || keys[row] == reader->labels.keys[record]) {
            keys[row] = reader->labels.keys[record];
        } else {
            return TEXT_FAIL(&job->text, reader->lines[record],
                             "'%s' has another label above; keep one of them",
                             span_excerpt(id).text);
        }
    }
    if (unknown_ids > 0) {
        reading_warn(job, first_unknown_line, "the id is not in %s; %lld such lines are skipped",
                     reader->graph->name, (long long)unknown_ids);
    }
    if (unknown_ids == reader->ids.count) {
        reader->options.new_rows_alone = reader->options.allow_missing = 0;
    }
    return GRAPH_OK;
}

/* Puts the labels in row order. A label that occurs only on skipped lines becomes no class. */
static graph_status order_by_row(label_reader *reader) {
    static const char alone[] = "new row ";
    reading *job = reader->job;
    const graph_table *graph = reader->graph;
    int32_t *keys = NULL;
    TRY(NEW_HOST(job->scratch, &keys, graph->rows));
    memset(keys, UNLABELLED, (size_t)graph->rows * sizeof *keys);
    TRY(match_records(reader, keys));
    reader->row_keys = keys;
    /* Until the classes are numbered, a row that may lack a label borrows that of another. */
    int32_t stand_in = UNLABELLED;
    for (int64_t row = 0; reader->options.allow_missing && row < graph->rows; row++) {
        stand_in = keys[row] == UNLABELLED ? stand_in : keys[row];
    }
    dictionary names = reader->labels.names;
    reader->labels = (name_column){.names = {.memory = job->scratch}};
    for (int64_t row = 0; row < graph->rows; row++) {
        char text[sizeof alone + NUMBER_BYTES];
        int32_t key = keys[row] == UNLABELLED ? stand_in : keys[row];
        bool is_new = names.count == 0 || key == UNLABELLED;
        if (is_new && !reader->options.new_rows_alone) {
            return READ_FAIL(job,
                             "there is no label for '%s'; give one for each id, spelled as in %s",
                             span_excerpt(id_text(&graph->ids, row, text)).text, graph->name);
        }
        span name = is_new ? (span){text, format_integer(stpcpy(text, alone), row)}
                           : dictionary_name(&names, ~key);
        TRY(name_column_add(job, &reader->labels, plain_field(name), 0));
    }
    return GRAPH_OK;
}

static graph_status read_text(label_reader *reader) {
    reading *job = reader->job;
    const label_layout *layout = &reader->layout;
    TRY(detect_label_layout(job, &reader->options, &reader->rows, &reader->layout));
    TRY(read_records(reader));
    if (layout->has_header) {
        TRY(spellings_unguard(&reader->ids.names, layout->separator));
        TRY(spellings_unguard(&reader->labels.names, layout->separator));
    }
    if (layout->id_column != NO_COLUMN) {
        return order_by_row(reader);
    }
    return layout->has_header ? GRAPH_OK
                              : review_bare_labels(job, layout, reader->graph, &reader->labels);
}

/* A row that has no value in the column is taken as one that the file does not list. */
static graph_status read_attributes(label_reader *reader) {
    reading *job = reader->job;
    const char *id_column = reader->options.id_column;
    bool in_order = id_column && span_is(span_of(id_column), "none");
    graph_table own;
    int32_t index = 0;
    TRY(row_attributes_read(job, &own));
    TRY(attributes_find_chosen(job, &own, reader->options.label_column, &index));
    TRY(id_column && !in_order
            ? READ_FAIL(job, "has ids of its own; leave out --id-column, or give none")
            : GRAPH_OK);
    TRY(NEW_HOST(job->scratch, &reader->lines, own.rows));
    memset(reader->lines, 0, (size_t)own.rows * sizeof *reader->lines);
    for (int64_t row = 0; row < own.rows; row++) {
        char digits[NUMBER_BYTES];
        span label = attribute_text(&own.attributes->columns[index], row);
        if (span_length(label) > 0) {
            TRY(name_column_add(job, &reader->ids, plain_field(id_text(&own.ids, row, digits)), 0));
            TRY(name_column_add(job, &reader->labels, plain_field(label), 0));
        }
    }
    return in_order ? GRAPH_OK : order_by_row(reader);
}

/* NumPy pads strings with zeros, and keeps 'U' as UTF-32. `name` has as much room as `item`. */
static graph_status decode_string(const reading *job, const npy_header *header, char *item,
                                  char *name, span *text) {
    size_t left = (size_t)header->item_bytes;
    size_t room = left;
    *text = (span){item, item + left};
    if (header->kind == 'U') {
        char *end = name;
        iconv_t encoder = iconv_open("UTF-8", "UCS-4LE");
        if ((intptr_t)encoder != -1) {
            iconv(encoder, &item, &left, &end, &room);
            iconv_close(encoder);
        }
        TRY(left == 0 ? GRAPH_OK : READ_FAIL(job, "a label is not Unicode; write the file again"));
        *text = (span){name, end};
    }
    while (text->end > text->at && text->end[-1] == '\0') {
        text->end--;
    }
    return GRAPH_OK;
}

/* Formats a whole real as an integer, so that 2.0 and 2 are the same class. */
static span format_number(const graph_array *values, int64_t row, char *digits) {
    double value = element_real(values, row);
    bool whole = type_is_real(values->type) && value == trunc(value) && fabs(value) < 0x1p63;
    return (span){digits, whole ? format_integer(digits, (int64_t)value)
                                : format_element(digits, values, row, false)};
}

static graph_status read_array(label_reader *reader) {
    reading *job = reader->job;
    npy_array array;
    TRY(npy_array_read(job, job->scratch, &array));
    const npy_header *header = &array.header;
    if (header->cols != 1 || array.imaginary.data) {
        return READ_FAIL(job, "is not a vector of labels; save one label for each row");
    }
    char *name = NULL;
    TRY(NEW_HOST(job->scratch, &name, NUMBER_BYTES + (header->rows > 0 ? header->item_bytes : 0)));
    for (int64_t row = 0; row < header->rows; row++) {
        span text;
        if (!header->type) {
            char *item = (char *)array.values.data + row * header->item_bytes;
            TRY(decode_string(job, header, item, name, &text));
        } else if (isfinite(element_real(&array.values, row))) {
            text = format_number(&array.values, row, name);
        } else {
            return READ_FAIL(job, "label %lld (from 0) is not finite; fill it in", (long long)row);
        }
        TRY(name_column_add(job, &reader->labels, plain_field(text), 0));
    }
    return GRAPH_OK;
}

static graph_status read_labels(reading *job, void *state) {
    label_reader *reader = state;
    reader->job = job;
    reader->labels = reader->ids = (name_column){.names = {.memory = job->scratch}};
    reader->rows =
        (id_index){.memory = job->scratch, .ids = reader->graph->ids, .table = reader->graph};
    if (row_attributes_recognise(&job->source)) {
        TRY(read_attributes(reader));
    } else {
        TRY(npy_recognise(&job->source) ? read_array(reader) : read_text(reader));
    }
    if (reader->labels.count != reader->graph->rows) {
        return READ_FAIL(job,
                         "has %lld labels for the %lld rows of %s; give one for each, or an id and "
                         "a label on each line",
                         (long long)reader->labels.count, (long long)reader->graph->rows,
                         reader->graph->name);
    }
    job->table->format = "labels";
    job->table->rows = reader->labels.count;
    TRY(name_column_make_labels(job, &reader->labels));
    for (int64_t row = 0;
         reader->options.allow_missing && reader->row_keys && row < reader->graph->rows; row++) {
        job->table->labels[row] =
            reader->row_keys[row] == UNLABELLED ? -1 : job->table->labels[row];
    }
    return GRAPH_OK;
}

static graph_status open_and_read(call *frame, const char *path, const graph_table *table,
                                  const graph_label_read_options *options) {
    REQUIRE(frame->context, table);
    label_reader reader = {.graph = table};
    reading job = {0};
    TRY(sized_struct_read(frame->context, options, &reader.options, sizeof reader.options));
    TRY(reading_begin(frame, path, &job));
    return reading_run(&job, path, NULL, read_labels, &reader);
}

void graph_label_read_options_init(graph_label_read_options *options, size_t size) {
    graph_label_read_options defaults = {0};
    sized_struct_write(options, size, &defaults, sizeof defaults);
}

graph_status graph_labels_read_with(graph_context *context, const char *path,
                                    const graph_table *table,
                                    const graph_label_read_options *options, graph_table **out) {
    call frame;
    TRY(call_begin_making_host(context, &frame, out));
    return call_end(&frame, open_and_read(&frame, path, table, options));
}

graph_status graph_labels_read(graph_context *context, const char *path, const graph_table *table,
                               graph_table **out) {
    return graph_labels_read_with(context, path, table, NULL, out);
}

graph_status graph_labels_read_strict(graph_context *context, const char *path,
                                      const graph_table *table, graph_table **out) {
    graph_label_read_options options = {.size = sizeof options, .strict = 1};
    return graph_labels_read_with(context, path, table, &options, out);
}
