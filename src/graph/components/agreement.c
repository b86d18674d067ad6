/* Compares two groupings by the adjusted Rand index (Hubert and Arabie, 1985) and by normalised
 * mutual information, on the host.
 *
 * Both follow from the sizes of the groups of each, and of their intersections. Sorting the items
 * turns each into a run, so the cost is two sorts and the contingency table is never built. */
#include "graph/runtime/array_transfer.h"
#include "graph/runtime/call.h"
#include "graph/sparse/sparse_store.h"

#include <graph/score.h>

#include <math.h>
#include <stdlib.h>

typedef struct item {
    int64_t label;
    int64_t truth;
} item;

typedef struct grouping {
    int64_t pairs; /* of items that share a group */
    double entropy;
} grouping;

typedef int item_order(const void *a, const void *b);

static int order_of(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

static int by_label(const void *a, const void *b) {
    return order_of(((const item *)a)->label, ((const item *)b)->label);
}

static int by_truth(const void *a, const void *b) {
    return order_of(((const item *)a)->truth, ((const item *)b)->truth);
}

static int by_both(const void *a, const void *b) {
    int order = by_label(a, b);
    return order != 0 ? order : by_truth(a, b);
}

static grouping measure_runs(const item *items, int64_t count, item_order *order) {
    grouping found = {0};
    for (int64_t first = 0, end = 1; end <= count; end++) {
        if (end == count || order(&items[first], &items[end]) != 0) {
            int64_t size = end - first;
            found.pairs += size * (size - 1) / 2;
            /* log1p keeps the digits of a group that has nearly every item. */
            found.entropy +=
                (double)size / (double)count * log1p((double)(count - size) / (double)size);
            first = end;
        }
    }
    return found;
}

static graph_agreement agreement_of(grouping labels, grouping truth, grouping both, int64_t count) {
    /* This covers every case in which a formula below would be 0 over 0. */
    if (labels.pairs == both.pairs && truth.pairs == both.pairs) {
        return (graph_agreement){.ari = 1, .nmi = 1};
    }
    int64_t pairs = count * (count - 1) / 2;
    double agreed = (double)both.pairs * (double)(pairs - labels.pairs - truth.pairs + both.pairs);
    double disputed = (double)(labels.pairs - both.pairs) * (double)(truth.pairs - both.pairs);
    double most = (double)labels.pairs * (double)(pairs - truth.pairs) +
                  (double)truth.pairs * (double)(pairs - labels.pairs);
    double entropies = labels.entropy + truth.entropy;
    return (graph_agreement){.ari = 2 * (agreed - disputed) / most,
                             .nmi = fmax(0, 2 * (entropies - both.entropy) / entropies)};
}

/* Copies a checked vector into one field of every item. */
static graph_status fill_field(graph_context *context, const graph_array *from, const char *name,
                               const int64_t *field) {
    /* Only equality matters, so unsigned labels may be read as signed ones. */
    graph_type type = from->type == GRAPH_UINT64 ? GRAPH_UINT64 : GRAPH_INT64;
    graph_array to = graph_array_vector(field, from->rows, type, GRAPH_HOST);
    to.row_stride = sizeof(item) / sizeof *field;
    return array_copy(context, from, &to, name);
}

static graph_status compare(call *frame, const graph_array *labels, const graph_array *truth,
                            graph_agreement *agreement) {
    graph_context *context = frame->context;
    REQUIRE(context, agreement);
    REQUIRE(context, labels);
    REQUIRE(context, truth);
    TRY(array_check_vector(context, labels, -1, "labels"));
    int64_t count = labels->rows;
    TRY(array_check_vector(context, truth, count, "truth"));
    TRY(store_check_shape(context, count, 1));
    item *items = NULL;
    TRY(NEW_HOST(&frame->scratch, &items, count));
    if (count > 0) {
        TRY(fill_field(context, labels, "labels", &items->label));
        TRY(fill_field(context, truth, "truth", &items->truth));
    }
    qsort(items, (size_t)count, sizeof *items, by_both);
    grouping of_labels = measure_runs(items, count, by_label);
    grouping of_both = measure_runs(items, count, by_both);
    TRY(context_poll(context));
    qsort(items, (size_t)count, sizeof *items, by_truth);
    graph_agreement found =
        agreement_of(of_labels, measure_runs(items, count, by_truth), of_both, count);
    return sized_struct_reply(context, agreement, &found, sizeof found);
}

graph_status graph_labels_compare(graph_context *context, const graph_array *labels,
                                  const graph_array *truth, graph_agreement *agreement) {
    bool on_device = (context && context->backend) || (labels && labels->device != GRAPH_HOST) ||
                     (truth && truth->device != GRAPH_HOST);
    call frame;
    TRY(on_device ? call_begin(context, &frame) : call_begin_host(context, &frame));
    return call_end(&frame, compare(&frame, labels, truth, agreement));
}
