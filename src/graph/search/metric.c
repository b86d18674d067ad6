/* Looks metrics up by name, and sets up a comparison from a metric and its parameters. */
#include "graph/runtime/array_transfer.h"
#include "graph/runtime/letter_case.h"
#include "graph/search/comparison.h"

static const struct {
    const char *name;
    term_kind term;
    bool weighted;
} METRICS[] = {
#define X(metric, name, term, weighted) [metric] = {name, term, weighted},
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
    return (size_t)metric < sizeof METRICS / sizeof *METRICS ? METRICS[metric].name : NULL;
}

bool graph_metric_is_similarity(graph_metric metric) {
    return graph_metric_name(metric) && is_similarity(metric);
}

static graph_status find(graph_context *context, const char *name, graph_metric *metric) {
    REQUIRE(context, name);
    REQUIRE(context, metric);
    for (size_t at = 0; at < sizeof METRICS / sizeof *METRICS; at++) {
        if (equal_but_for_case(name, METRICS[at].name)) {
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

/* Checks and copies the feature weights. Their total is summed in column order, as a pair's is. */
static graph_status import_weights(scope *keep, const graph_array *weights, comparison *how) {
    graph_context *context = keep->context;
    double *values = NULL;
    TRY(array_export(keep, weights, GRAPH_FLOAT64, "feature_weights", &values));
    graph_array ours = graph_array_vector(values, weights->rows, GRAPH_FLOAT64, GRAPH_HOST);
    how->total_weight = 0;
    for (int64_t col = 0; col < ours.rows; col++) {
        if (!(values[col] >= 0 && values[col] <= FLT_MAX)) {
            return FAIL(context, GRAPH_ERROR_DATA,
                        "the weight of column %lld, counting from 0, is %g; feature weights must "
                        "be finite in float32 and not negative",
                        (long long)col, values[col]);
        }
        how->total_weight += values[col];
    }
    if (how->total_weight == 0) {
        return FAIL(context, GRAPH_ERROR_DATA,
                    "the feature weights are all 0; give some column a weight");
    }
    TRY(array_import(keep, &ours, GRAPH_FLOAT64, false, "feature_weights", &how->weights));
    scope_free(keep, values);
    return GRAPH_OK;
}

static graph_metric minkowski_metric(double p) {
    if (p == 1 || p == 2) {
        return p == 1 ? GRAPH_METRIC_MANHATTAN : GRAPH_METRIC_EUCLIDEAN;
    }
    return isinf(p) ? GRAPH_METRIC_CHEBYSHEV : GRAPH_METRIC_MINKOWSKI;
}

graph_status comparison_begin(scope *keep, graph_metric metric, double p,
                              const graph_array *weights, int64_t cols, comparison *out) {
    graph_context *context = keep->context;
    if (!graph_metric_name(metric)) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "there is no metric %d; give a graph_metric",
                    (int)metric);
    }
    if (metric == GRAPH_METRIC_MINKOWSKI) {
        if (!(p >= 1)) {
            return FAIL(context, GRAPH_ERROR_ARGUMENT, "minkowski's p is %g; give at least 1", p);
        }
        metric = minkowski_metric(p);
    }
    if (measures_arcs(metric) && cols != 2) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "the rows have %lld columns; %s takes two, latitude and longitude",
                    (long long)cols, graph_metric_name(metric));
    }
    *out = (comparison){metric, METRICS[metric].term, .p = p, .total_weight = (double)cols};
    if (!weights) {
        return GRAPH_OK;
    }
    if (!METRICS[metric].weighted) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "%s takes no feature weights; leave them out, or choose another metric",
                    graph_metric_name(metric));
    }
    TRY(array_check_vector(context, weights, cols, "feature_weights"));
    return import_weights(keep, weights, out);
}
