/* Makes records from a sheet's columns or from the caller's texts, and gives access to them. */
#include "io/detect/layout.h"
#include "io/records/records_state.h"

/* Values are numbered as they first occur, so up to the first fault each has its row's number. */
int64_t first_unfit_id(const sheet *source, int32_t column) {
    for (int64_t row = 0; row < source->rows; row++) {
        if (source->columns[column].codes[row] != row) {
            return row;
        }
    }
    return -1;
}

static graph_status check_ids(const sheet *source, int32_t column, const char *remedy) {
    int64_t row = first_unfit_id(source, column);
    if (row < 0) {
        return GRAPH_OK;
    }
    const text_reader *text = &source->job->text;
    span id = sheet_text(&source->columns[column], row);
    if (span_length(id) == 0) {
        return TEXT_FAIL(text, sheet_line(source, row), "a record has no id; %s", remedy);
    }
    return TEXT_FAIL(text, sheet_line(source, row), "an earlier record has the id '%s' too; %s",
                     span_excerpt(id).text, remedy);
}

static graph_status copy_column(scope *keep, const sheet_column *column, int64_t rows,
                                id_list *out) {
    *out = (id_list){.count = rows, .given = true};
    TRY(NEW_HOST(keep, &out->offsets, rows + 1));
    out->offsets[0] = 0;
    for (int64_t row = 0; row < rows; row++) {
        out->offsets[row + 1] = out->offsets[row] + span_length(sheet_text(column, row));
    }
    TRY(NEW_HOST(keep, &out->text, out->offsets[rows]));
    for (int64_t row = 0; row < rows; row++) {
        span_copy(out->text + out->offsets[row], sheet_text(column, row));
    }
    return GRAPH_OK;
}

graph_status records_from_sheet(call *frame, const sheet *source, int32_t texts, int32_t ids,
                                const char *remedy, graph_records **out) {
    TRY(ids == NO_COLUMN ? GRAPH_OK : check_ids(source, ids, remedy));
    TRY(NEW_RESULT(frame, out));
    graph_records *records = *out;
    memcpy(records->name, source->job->source.name, sizeof records->name);
    records->ids.count = source->rows;
    TRY(copy_column(&frame->result, &source->columns[texts], source->rows, &records->texts));
    return ids == NO_COLUMN
               ? GRAPH_OK
               : copy_column(&frame->result, &source->columns[ids], source->rows, &records->ids);
}

static graph_status create(call *frame, const char *const *texts, const char *const *ids,
                           int32_t count) {
    REQUIRE(frame->context, texts);
    if (count < 1) {
        return FAIL(frame->context, GRAPH_ERROR_ARGUMENT, "there are %d texts; give at least one",
                    count);
    }
    const graph_attribute columns[] = {{.name = "text", .texts = texts},
                                       {.name = "id", .texts = ids}};
    reading job = {.scratch = &frame->scratch};
    reading_without_file(&job, "the records");
    sheet source = {.job = &job};
    TRY(sheet_copy(&source, columns, ids ? 2 : 1, count));
    graph_records *records = NULL;
    return records_from_sheet(frame, &source, 0, ids ? 1 : NO_COLUMN,
                              "give each record an id of its own, or give no ids", &records);
}

graph_status graph_records_create(graph_context *context, const char *const *texts,
                                  const char *const *ids, int32_t count, graph_records **out) {
    call frame;
    TRY(call_begin_making_host(context, &frame, out));
    return call_end(&frame, create(&frame, texts, ids, count));
}

void graph_records_destroy(graph_records *records) {
    if (records) {
        scope_close(&records->memory);
    }
}

int64_t graph_records_count(const graph_records *records) {
    return records ? records->texts.count : 0;
}

int32_t graph_records_id_column(const graph_records *records) {
    return records ? records->id_column : 0;
}

int64_t graph_records_id(const graph_records *records, int64_t row, char *text, size_t size) {
    return records ? id_copy(&records->ids, row, text, size) : -1;
}

int64_t graph_records_text(const graph_records *records, int64_t row, char *text, size_t size) {
    return records ? id_copy(&records->texts, row, text, size) : -1;
}
