/* Reads a file of labels: text with ids, which are matched with a table's by their spelling, or
 * text or .npy with labels alone, in the order of the rows. */
#include "io/column_names.h"
#include "io/element.h"
#include "io/formats.h"
#include "io/name_column.h"
#include "io/npy.h"

#include <graph/label_file.h>

#include <iconv.h>
#include <math.h>

static const int32_t UNLABELLED = 0; /* the key of a name is negative */

typedef struct label_request {
    const graph_table *graph;
    bool strict; /* an id that the table lacks is an error */
} label_request;

typedef struct label_reader {
    reading *job;
    const graph_table *graph;
    bool strict;
    dictionary rows;    /* the table's ids, so that a name's number is its row */
    name_column labels; /* in the order of the rows */
    char separator;     /* '\n' if a label is a whole line */
    int id_column;      /* may be NO_COLUMN */
    int label_column;
    int64_t strangers; /* lines whose id the table lacks */
    int64_t stranger_line;
} label_reader;

static graph_status index_rows(label_reader *reader) {
    const id_list *ids = &reader->graph->ids;
    for (int64_t row = 0; row < ids->count; row++) {
        char digits[NUMBER_BYTES];
        int64_t number = 0;
        TRY(context_poll(reader->job->scratch->context));
        TRY(dictionary_add(&reader->rows, id_spelling(ids, row, digits), &number));
    }
    return GRAPH_OK;
}

/* Gives 7.0 as 7, into `digits`, where only that is an id of the table. */
static cell respell_id(const label_reader *reader, cell id, char *digits) {
    int64_t whole = 0;
    if (span_is_integer(id.text) || !span_to_whole(id.text, &whole) ||
        dictionary_find(&reader->rows, id.text) != NO_NAME) {
        return id;
    }
    return plain_cell((span){digits, spell_integer(digits, whole)});
}

static bool is_known_id(const label_reader *reader, const cell_row *row, int column) {
    char digits[NUMBER_BYTES];
    cell id = respell_id(reader, plain_cell(cell_text(row, column)), digits);
    return dictionary_find(&reader->rows, id.text) != NO_NAME;
}

static int find_column(const cell_row *row, bool (*means)(span name)) {
    for (int index = 0; index < row->count && index < MAX_CELLS; index++) {
        if (span_length(cell_text(row, index)) > 0 && means(cell_text(row, index))) {
            return index;
        }
    }
    return NO_COLUMN;
}

/* Whether the lines are ids and labels, rather than labels that have spaces in them. */
static bool has_ids(const label_reader *reader, span rest) {
    for (int seen = 0; seen < SAMPLE_ROWS && rest.at < rest.end; seen++) {
        cell_row row;
        cells_split(span_take_line(&rest), reader->separator, &row);
        if (row.count >= 2 && (reader->separator != BLANKS || is_known_id(reader, &row, 0))) {
            return true;
        }
    }
    return false;
}

/* Chooses the columns from the first row, and says whether that row is a header. */
static bool read_layout(label_reader *reader, const cell_row *row) {
    int named_label = find_column(row, header_means_label);
    int named_id = find_column(row, header_means_id);
    if ((row->count == 1 && named_label == 0) ||
        ((named_label == NO_COLUMN || named_id == NO_COLUMN) &&
         !has_ids(reader, reader->job->text.rest))) {
        reader->separator = '\n';
        return row->count == 1 && named_label == 0;
    }
    bool is_header = (named_id != NO_COLUMN && named_label != NO_COLUMN) ||
                     (!span_is_integer(cell_text(row, 0)) && !is_known_id(reader, row, 0) &&
                      (!span_is_number(cell_text(row, 1)) || span_length(cell_text(row, 0)) == 0));
    reader->id_column = is_header && named_id != NO_COLUMN ? named_id : 0;
    reader->label_column = is_header && named_label != NO_COLUMN && named_label != reader->id_column
                               ? named_label
                               : reader->id_column + 1;
    return is_header;
}

static graph_status begin_matching(label_reader *reader) {
    name_column *labels = &reader->labels;
    labels->count = reader->graph->rows;
    TRY(NEW_HOST(reader->job->scratch, &labels->keys, labels->count));
    for (int64_t row = 0; row < labels->count; row++) {
        labels->keys[row] = UNLABELLED;
    }
    return GRAPH_OK;
}

static graph_status match_record(label_reader *reader, const cell_row *cells) {
    const text_reader *text = &reader->job->text;
    if (span_length(cell_text(cells, reader->label_column)) == 0 ||
        span_length(cell_text(cells, reader->id_column)) == 0) {
        return TEXT_FAIL(text, text->line, "the id or the label is missing; fill it in");
    }
    int64_t row = 0;
    char digits[NUMBER_BYTES];
    TRY(dictionary_add_cell(&reader->rows,
                            respell_id(reader, cells->cells[reader->id_column], digits), &row));
    if (row >= reader->graph->rows && reader->strict) {
        return TEXT_FAIL(text, text->line,
                         "the id '%s' is not in %s; spell it as it is there, or remove the line",
                         span_excerpt(cell_text(cells, reader->id_column)).text,
                         reader->graph->name);
    }
    if (row >= reader->graph->rows) {
        reader->stranger_line = reader->strangers++ ? reader->stranger_line : text->line;
        return GRAPH_OK;
    }
    int64_t number = 0;
    int32_t *key = &reader->labels.keys[row];
    cell label = cells->cells[reader->label_column];
    TRY(name_check(reader->job, label.text, text->line));
    TRY(dictionary_add_cell(&reader->labels.names, label, &number));
    if (*key != UNLABELLED && *key != ~number) {
        return TEXT_FAIL(text, text->line, "'%s' has another label above; keep one of them",
                         span_excerpt(cell_text(cells, reader->id_column)).text);
    }
    *key = (int32_t)~number;
    return GRAPH_OK;
}

static graph_status finish_matching(const label_reader *reader) {
    const graph_table *graph = reader->graph;
    for (int64_t row = 0; row < graph->rows; row++) {
        if (reader->labels.keys[row] == UNLABELLED) {
            char digits[NUMBER_BYTES];
            return READ_FAIL(reader->job,
                             "there is no label for '%s'; give one for each id, spelled as in %s",
                             span_excerpt(id_spelling(&graph->ids, row, digits)).text, graph->name);
        }
    }
    if (reader->strangers > 0) {
        reading_warn(reader->job, reader->stranger_line,
                     "the id is not in %s; %lld such lines are skipped", graph->name,
                     (long long)reader->strangers);
    }
    return GRAPH_OK;
}

/* Shows the next row that is neither empty nor a comment; it has no cells at the end. */
static graph_status peek_row(label_reader *reader, cell_row *cells) {
    text_reader *text = &reader->job->text;
    for (;; text_skip_line(text)) {
        span line;
        TRY(text_peek_line(text, &line));
        /* Untrimmed, since a leading tab is an empty cell. */
        cells_split((span){text->rest.at, line.end}, reader->separator, cells);
        if (span_length(line) == 0) {
            return GRAPH_OK;
        }
        if (cells->count > 0 && (!is_comment_line(line) || is_known_id(reader, cells, 0))) {
            return cells->open_quote ? TEXT_FAIL(text, text->line, OPEN_QUOTE_FAULT) : GRAPH_OK;
        }
    }
}

/* One line too many, whose word occurs nowhere else, is a header that we do not know. */
static graph_status drop_header(label_reader *reader, int64_t line) {
    name_column *labels = &reader->labels;
    if (labels->count == 0 || labels->count != reader->graph->rows + 1) {
        return GRAPH_OK;
    }
    span first = dictionary_name(&labels->names, 0);
    if (header_means_id(first) || cells_find_separator(first) != BLANKS) {
        return TEXT_FAIL(&reader->job->text, line,
                         "below this header are ids and no labels; fill them in");
    }
    bool unique = !span_is_number(first);
    for (int64_t row = 1; row < labels->count && unique; row++) {
        unique = labels->keys[row] != labels->keys[0];
    }
    if (!unique) {
        return GRAPH_OK;
    }
    reading_warn(reader->job, line, "taken as a header, since there is one line too many");
    name_column rest = {.names = {.memory = reader->job->scratch}};
    for (int64_t row = 1; row < labels->count; row++) {
        span name = dictionary_name(&labels->names, ~labels->keys[row]);
        TRY(name_column_add(reader->job, &rest, plain_cell(name), 0));
    }
    *labels = rest;
    return GRAPH_OK;
}

/* Lines of ids and labels pass for labels with spaces in them if none of the ids is known. Unlike
 * such labels, no two of them are equal. */
static graph_status refuse_unknown_ids(const label_reader *reader, int64_t line) {
    const name_column *labels = &reader->labels;
    if (labels->count < 2 || labels->names.count < labels->count) {
        return GRAPH_OK;
    }
    for (int64_t number = 0; number < labels->count; number++) {
        span name = dictionary_name(&labels->names, number);
        if (!span_has(name, ' ') && !span_has(name, '\t')) {
            return GRAPH_OK;
        }
    }
    return TEXT_FAIL(&reader->job->text, line,
                     "'%s' does not start with an id of %s; spell the ids as they are there, or "
                     "put the header 'label' above labels that have spaces",
                     span_excerpt(dictionary_name(&labels->names, 0)).text, reader->graph->name);
}

/* Whether a header has only words that we do not know, as a line with an unknown id would. */
static bool could_be_record(const cell_row *header) {
    return span_length(cell_text(header, 0)) > 0 &&
           find_column(header, header_means_id) == NO_COLUMN &&
           find_column(header, header_means_label) == NO_COLUMN;
}

static graph_status read_text(label_reader *reader) {
    text_reader *text = &reader->job->text;
    cell_row cells;
    TRY(reading_open_text(reader->job));
    TRY(index_rows(reader));
    reader->separator = cells_find_separator(text->rest);
    TRY(peek_row(reader, &cells));
    int64_t first_line = text->line;
    bool has_header = cells.count > 0 && read_layout(reader, &cells);
    if (has_header && reader->strict && could_be_record(&cells)) {
        reading_warn(reader->job, first_line, "taken as a header, since '%s' is not an id in %s",
                     span_excerpt(cell_text(&cells, 0)).text, reader->graph->name);
    }
    if (has_header) {
        text_skip_line(text);
    }
    bool alone = reader->id_column == NO_COLUMN;
    TRY(alone ? GRAPH_OK : begin_matching(reader));
    TRY(peek_row(reader, &cells));
    while (cells.count > 0) {
        TRY(alone ? name_column_add(reader->job, &reader->labels, cells.cells[0], text->line)
                  : match_record(reader, &cells));
        text_skip_line(text);
        TRY(peek_row(reader, &cells));
    }
    if (!alone) {
        return finish_matching(reader);
    }
    TRY(has_header ? GRAPH_OK : refuse_unknown_ids(reader, first_line));
    return has_header ? GRAPH_OK : drop_header(reader, first_line);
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

/* A whole real is the same class as that integer. */
static span spell_number(const graph_array *values, int64_t row, char *digits) {
    double value = element_real(values, row);
    bool whole = type_is_real(values->type) && value == trunc(value) && fabs(value) < 0x1p63;
    return (span){digits, whole ? spell_integer(digits, (int64_t)value)
                                : element_spell(digits, values, row, false)};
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
            text = spell_number(&array.values, row, name);
        } else {
            return READ_FAIL(job, "label %lld (from 0) is not finite; fill it in", (long long)row);
        }
        TRY(name_column_add(job, &reader->labels, plain_cell(text), 0));
    }
    return GRAPH_OK;
}

static graph_status read_labels(reading *job, void *state) {
    const label_request *request = state;
    label_reader reader = {.job = job,
                           .graph = request->graph,
                           .strict = request->strict,
                           .rows = {.memory = job->scratch},
                           .labels = {.names = {.memory = job->scratch}},
                           .id_column = NO_COLUMN};
    TRY(npy_recognise(&job->source) ? read_array(&reader) : read_text(&reader));
    if (reader.labels.count != reader.graph->rows) {
        return READ_FAIL(job,
                         "has %lld labels for the %lld rows of %s; give one for each, or an id and "
                         "a label on each line",
                         (long long)reader.labels.count, (long long)reader.graph->rows,
                         reader.graph->name);
    }
    job->table->format = "labels";
    job->table->rows = reader.labels.count;
    return name_column_make_labels(job, &reader.labels);
}

static graph_status open_and_read(call *frame, const char *path, const graph_table *table,
                                  bool strict) {
    REQUIRE(frame->context, table);
    reading job = {0};
    TRY(reading_begin(frame, path, &job));
    return reading_run(&job, path, NULL, read_labels, &(label_request){table, strict});
}

graph_status graph_labels_read(graph_context *context, const char *path, const graph_table *table,
                               graph_table **out) {
    call frame;
    TRY(call_begin_making_host(context, &frame, out));
    return call_end(&frame, open_and_read(&frame, path, table, false));
}

graph_status graph_labels_read_strict(graph_context *context, const char *path,
                                      const graph_table *table, graph_table **out) {
    call frame;
    TRY(call_begin_making_host(context, &frame, out));
    return call_end(&frame, open_and_read(&frame, path, table, true));
}
