/* The ways to compare two rows. Names and formulas are SciPy's; docs/similarity.md has the table.
 *
 * A pair's value is summed in float64, column by column, and rounded once to float32. Ranks and
 * thresholds use that value, so they do not depend on the device. */
#ifndef GRAPH_METRIC_H
#define GRAPH_METRIC_H

#include <graph/context.h>

#include <stdbool.h>

/* The first seven are similarities. Their distance is 1 - similarity, or -similarity for dot. */
typedef enum graph_metric {
    GRAPH_METRIC_COSINE = 0,
    GRAPH_METRIC_DOT = 1,
    GRAPH_METRIC_CORRELATION = 2,
    GRAPH_METRIC_JACCARD = 3,
    GRAPH_METRIC_DICE = 4,
    GRAPH_METRIC_OVERLAP = 5,
    GRAPH_METRIC_TANIMOTO = 6,
    GRAPH_METRIC_EUCLIDEAN = 7,
    GRAPH_METRIC_SQEUCLIDEAN = 8,
    GRAPH_METRIC_MANHATTAN = 9,
    GRAPH_METRIC_CHEBYSHEV = 10,
    GRAPH_METRIC_MINKOWSKI = 11,
    GRAPH_METRIC_CANBERRA = 12,
    GRAPH_METRIC_BRAYCURTIS = 13,
    GRAPH_METRIC_HAMMING = 14,
    GRAPH_METRIC_HELLINGER = 15,     /* this and the next take rows as distributions: a negative */
    GRAPH_METRIC_JENSENSHANNON = 16, /* value or an empty row is GRAPH_ERROR_DATA */
    /* The great-circle distance in metres, on a sphere of radius 6,371,008.8. A row is a latitude
     * and a longitude in degrees. Sizes above 90 and 360 are GRAPH_ERROR_DATA. */
    GRAPH_METRIC_HAVERSINE = 17,
    /* The same with rows and distances in radians, which is scikit-learn's haversine. */
    GRAPH_METRIC_HAVERSINE_RADIANS = 18
} graph_metric;

/* The metric's name, which is static, or NULL if there is no such metric. */
GRAPH_API const char *graph_metric_name(graph_metric metric);

/* Finds a metric by its name, or by the aliases cityblock, l1, l2 and inner_product, in any letter
 * case. The error lists the names. Opens no device. */
GRAPH_CALL graph_status graph_metric_find(graph_context *context, const char *name,
                                          graph_metric *metric);

GRAPH_API bool graph_metric_is_similarity(graph_metric metric);

#endif
