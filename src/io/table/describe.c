/* Describes a table in one sort and a few passes over its distinct entries. Memory is in proportion
 * to the entries, however many rows the table declares. */
#include "io/table/table_entries.h"

#include <graph/describe.h>

static void describe_values(value_totals totals, graph_description *about) {
    about->duplicates = about->entries - totals.entries;
    about->nonzeros = totals.nonzeros;
    about->sum = totals.sum;
    about->absolute_sum = totals.absolute;
    about->imaginary_sum = totals.imaginary;
    about->least = totals.entries > 0 ? totals.least : 0;
    about->greatest = totals.entries > 0 ? totals.greatest : 0;
}

/* `degrees` lists `count` of the `rows`. The other rows have degree 0. */
static graph_status describe_degrees(scope *scratch, const uint32_t *degrees, int64_t count,
                                     int64_t rows, graph_description *about) {
    int64_t total = 0;
    for (int64_t at = 0; at < count; at++) {
        total += degrees[at];
        about->greatest_degree = max64(about->greatest_degree, degrees[at]);
    }
    int32_t *having = NULL;
    TRY(NEW_HOST(scratch, &having, about->greatest_degree + 1));
    memset(having, 0, (size_t)(about->greatest_degree + 1) * sizeof *having);
    having[0] = (int32_t)(rows - count);
    for (int64_t at = 0; at < count; at++) {
        having[degrees[at]]++;
    }
    for (int64_t degree = 0, below = 0; 2 * below < rows; below += having[degree++]) {
        about->least_degree = below == 0 ? degree : about->least_degree;
        about->median_degree = degree;
    }
    about->isolated = having[0];
    about->mean_degree = rows > 0 ? (double)total / (double)rows : 0;
    return GRAPH_OK;
}

/* For a dense table, or one that is sorted by row. */
static graph_status describe_rows(scope *scratch, const graph_table *view,
                                  graph_description *about) {
    uint32_t *degrees = NULL;
    int64_t count = 0;
    TRY(NEW_HOST(scratch, &degrees, min64(view->rows, view->entries)));
    for (int64_t at = 0; at < view->entries; count++) {
        degrees[count] = 0;
        if (view->dense) {
            for (int64_t col = 0; col < view->cols; col++, at++) {
                degrees[count] += !table_is_zero(view, element_place(&view->values, count, col));
            }
            continue;
        }
        for (int32_t row = view->row_indices[at];
             at < view->entries && view->row_indices[at] == row; at++) {
            degrees[count] += !table_is_zero(view, at);
        }
    }
    return describe_degrees(scratch, degrees, count, view->rows, about);
}

static bool are_equal(const graph_array *values, int64_t first, int64_t second) {
    size_t size = element_size(values);
    const char *bytes = values->data;
    /* Compare reals by value, as -0 equals 0, and integers by bytes, as float64 would round
     * them. */
    return !bytes || type_is_real(values->type)
               ? element_real(values, first) == element_real(values, second)
               : memcmp(bytes + first * size, bytes + second * size, size) == 0;
}

/* Whether an off-diagonal pair, with its one or two entries, has the same value both ways. */
static bool is_symmetric_pair(const graph_table *view, int64_t first, int64_t last) {
    if (view->symmetry == GRAPH_HERMITIAN) {
        return element_real(&view->imaginary, first) == 0;
    }
    if (first == last) {
        return view->symmetry == GRAPH_SYMMETRIC || table_is_zero(view, first);
    }
    return are_equal(&view->values, first, last) && are_equal(&view->imaginary, first, last);
}

/* The entries must be distinct and in ORDER_BY_PAIR. */
static graph_status describe_graph(scope *scratch, graph_table *view, graph_description *about) {
    int64_t vertices = view->rows;
    id_list positions;
    uint32_t *degrees = NULL;
    TRY(table_drop_unused(scratch, view, &positions));
    TRY(NEW_HOST(scratch, &degrees, view->rows));
    memset(degrees, 0, (size_t)view->rows * sizeof *degrees);
    about->is_symmetric = true;
    for (int64_t at = 0, last = 0; at < view->entries; at = last + 1) {
        int32_t row = view->row_indices[at];
        int32_t col = view->col_indices[at];
        last = table_end_of_pair(view, at);
        about->is_symmetric =
            about->is_symmetric && (row == col || is_symmetric_pair(view, at, last));
        if (table_is_edge(view, at) || table_is_edge(view, last)) {
            about->edges++;
            about->self_loops += row == col;
            degrees[row]++;
            degrees[col]++;
        }
    }
    TRY(describe_degrees(scratch, degrees, view->rows, vertices, about));
    components found;
    TRY(table_find_components(scratch, view, &found));
    about->components = found.count + vertices - view->rows;
    about->largest_component = found.largest_size;
    return GRAPH_OK;
}

static graph_status sort_distinct(scope *scratch, graph_table *view, bool square) {
    TRY(table_make_sparse(scratch, view));
    if (!square) {
        return table_make_canonical(scratch, view);
    }
    TRY(table_sort(scratch, view, ORDER_BY_PAIR));
    return table_merge_repeats(scratch, view);
}

static graph_status describe(call *frame, const graph_table *table,
                             graph_description *description) {
    REQUIRE(frame->context, table);
    REQUIRE(frame->context, description);
    scope *scratch = &frame->scratch;
    graph_table view = *table;
    graph_description about = {.entries = table_totals(frame->context, table).entries};
    bool square = graph_table_is_graph(table);
    TRY(table->dense ? GRAPH_OK : sort_distinct(scratch, &view, square));
    describe_values(table_totals(frame->context, &view), &about);
    TRY(table->dense && square ? sort_distinct(scratch, &view, square) : GRAPH_OK);
    TRY(square ? describe_graph(scratch, &view, &about) : describe_rows(scratch, &view, &about));
    return sized_struct_reply(frame->context, description, &about, sizeof about);
}

graph_status graph_table_describe(graph_context *context, const graph_table *table,
                                  graph_description *description) {
    call frame;
    TRY(call_begin_host(context, &frame));
    return call_end(&frame, describe(&frame, table, description));
}
