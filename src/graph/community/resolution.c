#include "graph/community/resolution.h"

#include "graph/primitives/ops.h"

#include <float.h>

static const double MAX_RESOLUTION = 1e12;

/* A rounded weight, or else the resolution that it is compared with, must be at least this many
 * integer units. Rounding then changes a comparison of the two by less than 0.1%. */
static const double FEWEST_UNITS = 1024;

graph_status check_resolution(graph_context *context, double resolution) {
    if (!(resolution >= 0 && resolution <= MAX_RESOLUTION)) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "the resolution is out of range; give a number from 0 to 1e12");
    }
    return GRAPH_OK;
}

/* The weight of all edges but the self-loops. If loops hold most of a rounded level's weight, the
 * integers are too coarse for the rest, which is then summed in float64. */
static graph_status weigh_edges(scope *scratch, const level *graph, double *weight) {
    labelling alone = {.count = graph->vertices};
    TRY(singleton_labels(scratch, graph->vertices, &alone.labels));
    int64_t loops = 0;
    TRY(scratch->context->backend->community->sum_inside(scratch, graph, alone.labels, &loops));
    *weight = (double)(graph->total - loops) / 2 / graph->scale;
    bool rounded = false;
    TRY(loops > graph->total / 2 ? level_is_rounded(scratch, graph, &rounded) : GRAPH_OK);
    if (!rounded) {
        return GRAPH_OK;
    }
    group_edges edges;
    TRY(float_contract(scratch, graph, alone, &edges));
    *weight = 0;
    for (int64_t at = 0; at < edges.count; at++) {
        *weight += edges.highs[at] != edges.lows[at] ? edges.weights[at] : 0;
    }
    return GRAPH_OK;
}

graph_status resolve_default(graph_context *context, const level *graph, graph_objective objective,
                             double *resolution) {
    if (*resolution != GRAPH_RESOLUTION_DEFAULT) {
        return GRAPH_OK;
    }
    *resolution = objective == GRAPH_OBJECTIVE_CPM ? 0 : 1;
    if (objective != GRAPH_OBJECTIVE_CPM || graph->vertices < 2 || graph->entries == 0) {
        return GRAPH_OK;
    }
    double weight = 0;
    scope scratch = scope_open(context);
    TRY(scope_finish(&scratch, weigh_edges(&scratch, graph, &weight)));
    *resolution = weight / ((double)graph->vertices * (double)(graph->vertices - 1) / 2);
    return GRAPH_OK;
}

/* An edge that outweighs the penalty for all pairs of vertices lies inside a community of every
 * best partition, whatever its weight. Capping such weights leaves more bits for the others. */
static graph_status cap_weights(scope *scratch, scope *keep, double resolution, level *graph) {
    double all_pairs = resolution * (double)graph->vertices * (double)graph->vertices;
    double cap = fmax(FLT_MIN, ldexp(1, ilogb(all_pairs) + 1));
    csr_view matrix = level_pattern(graph);
    matrix.values = graph->weights;
    value_survey survey;
    TRY(csr_survey(scratch, &matrix, &survey));
    if (float_from_bits(survey.largest) <= cap) {
        return GRAPH_OK;
    }
    float *values = NULL;
    TRY(NEW_HOST_COPY(scratch, &values, matrix.values, matrix.entries));
    for (int64_t entry = 0; entry < matrix.entries; entry++) {
        values[entry] = fminf(values[entry], (float)cap);
    }
    TRY(NEW(keep, &matrix.values, matrix.entries));
    TRY(COPY_ELEMENTS(keep->context, matrix.values, values, matrix.entries));
    TRY(csr_survey(scratch, &matrix, &survey));
    return level_from_view(keep, &matrix, survey, graph);
}

static graph_status check_rounding(scope *scratch, const level *graph, double resolution) {
    bool rounded = false;
    TRY(resolution * graph->scale < FEWEST_UNITS ? level_is_rounded(scratch, graph, &rounded)
                                                 : GRAPH_OK);
    if (!rounded) {
        return GRAPH_OK;
    }
    float *values = NULL;
    TRY(NEW_HOST_COPY(scratch, &values, graph->weights, graph->entries));
    for (int64_t entry = 0; entry < graph->entries; entry++) {
        double units = values[entry] * graph->scale;
        if (units < FEWEST_UNITS && units != floor(units)) {
            return FAIL(scratch->context, GRAPH_ERROR_DATA,
                        "the range of the weights is too wide for CPM at resolution %g, since the "
                        "weight %g is lost beside their total; drop the smallest weights, or "
                        "raise the resolution",
                        resolution, values[entry]);
        }
    }
    return GRAPH_OK;
}

graph_status level_for_cpm(scope *keep, const level *graph, double resolution, level *out) {
    level fitted = *graph;
    if (graph->kind == WEIGHTS_FLOAT && graph->entries > 0 && resolution > 0) {
        scope scratch = scope_open(keep->context);
        TRY(scope_finish(&scratch, cap_weights(&scratch, keep, resolution, &fitted)));
        scratch = scope_open(keep->context);
        TRY(scope_finish(&scratch, check_rounding(&scratch, &fitted, resolution)));
    }
    return level_by_sizes(keep, &fitted, out);
}
