/* Finds the highest scores, by a stable radix sort on the host. */
#include "graph/primitives/host_sort.h"
#include "graph/runtime/array_transfer.h"
#include "graph/runtime/call.h"
#include "graph/runtime/rules/rule.h"

#include <graph/centrality.h>

#include <math.h>

/* A key that is smaller for a higher score. */
static uint64_t descending_key(double score) {
    uint64_t bits = double_bits(score + 0.0); /* never -0 */
    return bits >> 63 ? bits : bits ^ INT64_MAX;
}

static graph_status top_scores(scope *scratch, const graph_array *scores,
                               const graph_array *positions) {
    graph_context *context = scratch->context;
    TRY(array_check_vector(context, scores, -1, "scores"));
    TRY(array_check_vector(context, positions, -1, "positions"));
    int64_t count = scores->rows;
    if (positions->rows > count || count > INT32_MAX) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "cannot find the top %lld of %lld scores; ask for no more than there are, "
                    "among fewer than 2^31",
                    (long long)positions->rows, (long long)count);
    }
    double *values = NULL;
    sort_buffer order;
    sort_buffer spare;
    TRY(array_export(scratch, scores, GRAPH_FLOAT64, "scores", &values));
    TRY(NEW_HOST(scratch, &order.keys, count));
    TRY(NEW_HOST(scratch, &order.values, count));
    for (int64_t at = 0; at < count; at++) {
        if (isnan(values[at])) {
            return FAIL(context, GRAPH_ERROR_DATA, "element %lld of `scores` is NaN; give numbers",
                        (long long)at);
        }
        order.keys[at] = descending_key(values[at]);
        order.values[at] = (uint32_t)at;
    }
    scope_free(scratch, values);
    TRY(NEW_HOST(scratch, &spare.keys, count));
    TRY(NEW_HOST(scratch, &spare.values, count));
    host_sort(order, spare, count);
    graph_array best = graph_array_vector(order.values, positions->rows, GRAPH_UINT32, GRAPH_HOST);
    return array_copy(context, &best, positions, "positions");
}

graph_status graph_top_scores(graph_context *context, const graph_array *scores,
                              const graph_array *positions) {
    call frame;
    TRY(call_begin_for(context, &frame, is_on_device(scores) || is_on_device(positions)));
    return call_end(&frame, top_scores(&frame.scratch, scores, positions));
}
