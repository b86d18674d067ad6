/* Reads records from delimited text, through a sheet. */
#include "io/detect/detection.h"
#include "io/detect/record_layout.h"
#include "io/detect/spellings.h"
#include "io/records/records_state.h"

typedef struct request {
    call *frame;
    const char *column;
    graph_records_options options;
} request;

void graph_records_options_init(graph_records_options *options, size_t size) {
    graph_records_options defaults = {0};
    sized_struct_write(options, size, &defaults, sizeof defaults);
}

/* Of several columns, a row of empty cells is no record, nor is the header again, nor a comment. A
 * text such as "#1 Plumbing" may stand first, so a comment must lack the separator. */
static bool is_record(const attribute_layout *layout, span line, const field_row *fields) {
    bool is_comment = has_comment_mark(line) && !span_has(line, layout->separator);
    return layout->separator == ONE_COLUMN ||
           (fields->count > 0 && !is_comment &&
            !span_equal(span_trim(line), span_trim(layout->header)));
}

static graph_status read_rows(sheet *source, const attribute_layout *layout, int32_t texts) {
    text_reader *text = &source->job->text;
    for (;; text_skip_line(text)) {
        span line;
        TRY(text_peek_line(text, &line));
        if (span_length(line) == 0) {
            return sheet_finish(source, layout);
        }
        line.at = text->rest.at; /* A leading tab is an empty field. */
        field_row fields;
        fields_split(line, layout->separator, &fields);
        if (!is_record(layout, line, &fields)) {
            continue;
        }
        if (texts > 0 && !span_has(line, layout->separator)) {
            return TEXT_FAIL(
                text, text->line,
                "there is 1 column here and %d above; complete the row, or remove the line",
                source->count);
        }
        TRY(sheet_add_line(source, line, &fields, layout->separator));
    }
}

/* A column that is called "id", or a first one that is named for ids, has them even if they are
 * unfit, which is then an error. Others, such as "country_id", must be fit. */
static int32_t guess_ids(const sheet *source, int32_t texts, bool has_header) {
    for (int32_t index = 0; index < source->count; index++) {
        if (index != texts && span_is(source->columns[index].name, "id")) {
            return index;
        }
    }
    for (int32_t index = 0; has_header && index < source->count; index++) {
        span name = source->columns[index].name;
        bool has_values = source->columns[index].values.count > 0;
        bool is_certain = index == 0 && (header_means_id(name) || header_ends_in_id(name));
        bool may_be =
            header_ends_in_id(name) || (header_suits_ids(name) && !header_means_name(name));
        if (index != texts && has_values &&
            (is_certain || (may_be && first_unfit_id(source, index) < 0))) {
            return index;
        }
    }
    return NO_COLUMN;
}

static graph_status read_file(reading *job, void *state) {
    const request *asked = state;
    const char *id_column = asked->options.id_column;
    attribute_layout layout;
    TRY(detect_record_layout(job, span_trim(span_of(asked->column)),
                             (graph_header)asked->options.header, &layout));
    sheet source = {.job = job};
    int32_t texts = NO_COLUMN;
    int32_t ids = NO_COLUMN;
    TRY(sheet_begin_file(&source, &layout));
    TRY(sheet_find_chosen(&source, "--text-column", asked->column, &texts));
    if (texts == NO_COLUMN) {
        return READ_FAIL(job, "--text-column cannot be none; name the column that has the texts");
    }
    TRY(id_column ? sheet_find_chosen(&source, "--id-column", id_column, &ids) : GRAPH_OK);
    TRY(read_rows(&source, &layout, texts));
    ids = id_column ? ids : guess_ids(&source, texts, span_length(layout.header) > 0);
    TRY(ids == NO_COLUMN ? GRAPH_OK : spellings_check_digits(job, &source.columns[ids].values));
    graph_records *records = NULL;
    TRY(records_from_sheet(asked->frame, &source, texts, ids,
                           "choose other ids with --id-column, or give it none to number the "
                           "records",
                           &records));
    records->id_column = ids + 1;
    return GRAPH_OK;
}

static graph_status read_records(call *frame, const char *path, const char *column,
                                 const graph_records_options *options) {
    REQUIRE(frame->context, path);
    REQUIRE(frame->context, column);
    request asked = {.frame = frame, .column = column};
    TRY(sized_struct_read(frame->context, options, &asked.options, sizeof asked.options));
    if ((uint64_t)asked.options.header > GRAPH_HEADER_NO) {
        return FAIL(frame->context, GRAPH_ERROR_ARGUMENT, "`header` is %lld; give a graph_header",
                    (long long)asked.options.header);
    }
    reading job = {.scratch = &frame->scratch};
    return reading_run(&job, path, NULL, read_file, &asked);
}

graph_status graph_records_read(graph_context *context, const char *path, const char *column,
                                const graph_records_options *options, graph_records **out) {
    call frame;
    TRY(call_begin_making_host(context, &frame, out));
    return call_end(&frame, read_records(&frame, path, column, options));
}
