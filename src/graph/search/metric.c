/* The names of the metrics. */
#include "graph/search/rules/metric.h"
#include "graph/runtime/call.h"
#include "graph/runtime/letter_case.h"

static const char *const NAMES[] = {
#define X(metric, name, term, weighted) [metric] = (name),
    ALL_METRICS(X)
#undef X
};

static const struct {
    const char *name;
    graph_metric metric;
} ALIASES[] = {
    {"cityblock", GRAPH_METRIC_MANHATTAN},
    {"l1", GRAPH_METRIC_MANHATTAN},
    {"l2", GRAPH_METRIC_EUCLIDEAN},
    {"inner_product", GRAPH_METRIC_DOT},
};

const char *graph_metric_name(graph_metric metric) {
    return (size_t)metric < sizeof NAMES / sizeof *NAMES ? NAMES[metric] : NULL;
}

bool graph_metric_is_similarity(graph_metric metric) {
    return graph_metric_name(metric) && is_similarity(metric);
}

static graph_status find(graph_context *context, const char *name, graph_metric *metric) {
    REQUIRE(context, name);
    REQUIRE(context, metric);
    for (size_t at = 0; at < sizeof NAMES / sizeof *NAMES; at++) {
        if (equal_but_for_case(name, NAMES[at])) {
            *metric = (graph_metric)at;
            return GRAPH_OK;
        }
    }
    for (size_t at = 0; at < sizeof ALIASES / sizeof *ALIASES; at++) {
        if (equal_but_for_case(name, ALIASES[at].name)) {
            *metric = ALIASES[at].metric;
            return GRAPH_OK;
        }
    }
#define X(metric, name, term, weighted) " " name
    return FAIL(context, GRAPH_ERROR_ARGUMENT, "there is no metric '%s'; choose one of%s", name,
                ALL_METRICS(X));
#undef X
}

graph_status graph_metric_find(graph_context *context, const char *name, graph_metric *metric) {
    call frame;
    TRY(call_begin_host(context, &frame));
    return call_end(&frame, find(context, name, metric));
}
