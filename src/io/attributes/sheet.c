/* Adds columns and values to a sheet. */
#include "io/attributes/sheet.h"

graph_status sheet_begin(sheet *source, int32_t count) {
    scope *scratch = source->job->scratch;
    TRY(NEW_HOST(scratch, &source->columns, count));
    source->count = count;
    for (int32_t index = 0; index < count; index++) {
        source->columns[index] = (sheet_column){.name = span_of(""), .values.memory = scratch};
    }
    return GRAPH_OK;
}

graph_status sheet_add(const sheet *source, sheet_column *column, span text) {
    const reading *job = source->job;
    int64_t row = source->rows;
    if (!span_is_utf8(text)) {
        return TEXT_FAIL(&job->text, sheet_line(source, row),
                         "the text of column %d is not UTF-8; save the table as UTF-8",
                         (int)(column - source->columns) + 1);
    }
    int64_t code = MISSING_VALUE;
    TRY(span_length(text) > 0 ? dictionary_add(&column->values, text, &code) : GRAPH_OK);
    TRY(grow_to_hold(job->scratch, &column->codes, row, row + 1, sizeof *column->codes));
    column->codes[row] = (int32_t)code;
    return GRAPH_OK;
}
