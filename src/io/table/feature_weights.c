/* Matches a table of weights to a matrix's columns. A column of weights is first seen as a row, so
 * that graph_columns_match serves both. */
#include "io/table/table_state.h"

#include <graph/columns.h>

static bool names_its_rows(const graph_table *table) {
    return graph_table_has_ids(table) || table->labels;
}

/* The name beside a weight is read as its id if it comes first, and else as its label. */
static int64_t spell_name(const graph_table *table, int64_t row, char *text, size_t size) {
    return graph_table_has_ids(table)
               ? graph_table_row_id(table, row, text, size)
               : graph_table_class_name(table, table->labels[row], text, size);
}

/* Makes a table that has a column for each row of `table`, with that row's name. */
static graph_status rows_as_columns(scope *scratch, const graph_table *table, graph_table **out) {
    char *names = NULL;
    if (names_its_rows(table)) {
        int64_t bytes = table->rows;
        for (int64_t row = 0; row < table->rows; row++) {
            bytes += spell_name(table, row, NULL, 0);
        }
        TRY(NEW_HOST(scratch, &names, bytes));
        for (int64_t row = 0, at = 0; row < table->rows; row++) {
            at += spell_name(table, row, names + at, (size_t)(bytes - at)) + 1;
        }
    }
    return graph_columns_create(scratch->context, table->name, names, NULL, table->rows, out);
}

static graph_status check_shape(graph_context *context, const graph_table *table, int64_t count) {
    bool named = table->cols == 1 ? names_its_rows(table) : graph_columns_have_names(table);
    if (table->dense && !table->imaginary.data && (table->rows == 1 || table->cols == 1) &&
        (named || table->rows * table->cols == count)) {
        return GRAPH_OK;
    }
    return FAIL(context, GRAPH_ERROR_ARGUMENT,
                "%s: is a %lld x %lld matrix, and there are %lld features; give one row or one "
                "column of real numbers, with a weight for each",
                table->name, (long long)table->rows, (long long)table->cols, (long long)count);
}

static graph_status arrange(call *frame, const graph_table *like, const graph_table *table,
                            double *weights) {
    graph_context *context = frame->context;
    REQUIRE(context, like);
    REQUIRE(context, table);
    REQUIRE(context, weights);
    TRY(check_shape(context, table, like->cols));
    int64_t count = table->rows * table->cols;
    double *listed = NULL;
    int32_t *places = NULL;
    TRY(NEW_HOST(&frame->scratch, &listed, count));
    TRY(NEW_HOST(&frame->scratch, &places, count));
    graph_array copy =
        graph_array_matrix(listed, table->rows, table->cols, GRAPH_FLOAT64, GRAPH_HOST);
    TRY(graph_array_copy(context, &table->values, &copy));
    graph_table *turned = NULL;
    TRY(table->cols == 1 ? rows_as_columns(&frame->scratch, table, &turned) : GRAPH_OK);
    graph_column_match match = {.size = sizeof match};
    graph_status status =
        graph_columns_match(context, like, turned ? turned : table, places, &match);
    graph_table_destroy(turned);
    for (int64_t at = 0; at < count && status == GRAPH_OK; at++) {
        if (places[at] >= 0 && places[at] < like->cols) {
            weights[places[at]] = listed[at];
        }
    }
    return status;
}

graph_status graph_feature_weights_arrange(graph_context *context, const graph_table *like,
                                           const graph_table *table, double *weights) {
    call frame;
    TRY(call_begin_host(context, &frame));
    return call_end(&frame, arrange(&frame, like, table, weights));
}
