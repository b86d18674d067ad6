/* Fills a sheet from columns in the caller's memory. */
#include "graph/runtime/array_transfer.h"
#include "io/attributes/sheet.h"
#include "io/table/element.h"

static graph_status describe_column(const sheet *source, const graph_attribute *given, int64_t rows,
                                    sheet_column *column, graph_array *numbers) {
    scope *scratch = source->job->scratch;
    REQUIRE(scratch->context, given->name);
    column->name = span_of(given->name);
    if (given->texts) {
        return GRAPH_OK;
    }
    TRY(array_check_vector(scratch->context, &given->numbers, rows, "numbers"));
    if (is_on_device(&given->numbers)) {
        return FAIL(scratch->context, GRAPH_ERROR_ARGUMENT,
                    "the column '%s' is on a GPU; copy it to the host",
                    span_excerpt(column->name).text);
    }
    graph_type type = given->numbers.type;
    column->type = type_is_real(type) ? GRAPH_ATTRIBUTE_REAL : GRAPH_ATTRIBUTE_INTEGER;
    /* A float32 stays one, so that 0.1 is not written as 0.10000000149. */
    type = !type_is_real(type) ? GRAPH_INT64 : type == GRAPH_FLOAT16 ? GRAPH_FLOAT32 : type;
    *numbers = graph_array_vector(NULL, rows, type, GRAPH_HOST);
    return array_export(scratch, &given->numbers, type, "numbers", &numbers->data);
}

static span value_text(const graph_attribute *given, const graph_array *numbers, int64_t row,
                       char *digits) {
    if (given->missing && given->missing[row]) {
        return span_of("");
    }
    if (given->texts) {
        return span_of(given->texts[row] ? given->texts[row] : "");
    }
    return attribute_number_text(numbers, row, digits);
}

graph_status sheet_copy(sheet *source, const graph_attribute *columns, int32_t count,
                        int64_t rows) {
    scope *scratch = source->job->scratch;
    REQUIRE(scratch->context, columns);
    if (count < 1 || rows < 0 || rows > INT32_MAX) {
        return FAIL(scratch->context, GRAPH_ERROR_ARGUMENT,
                    "there are %d columns of %lld rows; give at least one, of 0 to 2^31 - 1 rows",
                    count, (long long)rows);
    }
    TRY(sheet_begin(source, count));
    for (int32_t index = 0; index < count; index++) {
        sheet_column *column = &source->columns[index];
        graph_array numbers = {0};
        TRY(describe_column(source, &columns[index], rows, column, &numbers));
        for (source->rows = 0; source->rows < rows; source->rows++) {
            char digits[NUMBER_BYTES];
            TRY(context_poll(scratch->context));
            TRY(sheet_add(source, column,
                          value_text(&columns[index], &numbers, source->rows, digits)));
        }
    }
    return GRAPH_OK;
}
