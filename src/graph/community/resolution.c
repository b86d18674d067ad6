#include "graph/community/resolution.h"

#include "graph/community/level_shard.h"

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

/* Adds up the entries below the diagonal in float64. The ranks take turns, so that the sum is
 * rounded as it would be in one process. */
static graph_status sum_floats(scope *scratch, const level *graph, double *weight) {
    const graph_team *team = graph->shard ? graph->shard->team : &SOLO;
    level rows;
    TRY(level_rows_to_host(scratch, graph, &rows));
    *weight = 0;
    for (int64_t rank = 0; rank < team->ranks; rank++) {
        for (int64_t row = 0; rank == team->rank && row < rows.vertices; row++) {
            for (int64_t entry = rows.offsets[row];
                 entry < rows.offsets[row + 1] && rows.indices[entry] < row; entry++) {
                *weight += ((const float *)rows.weights)[entry];
            }
        }
        double *sums = NULL;
        TRY(team_collect(scratch, team, weight, sizeof *weight, (void *)&sums));
        *weight = sums[rank];
    }
    return GRAPH_OK;
}

/* The weight of all edges but the self-loops. If loops hold most of a rounded level's weight, the
 * integers are too coarse for the rest, which is then summed in float64. */
static graph_status weigh_edges(scope *scratch, const level *graph, double *weight) {
    int32_t *alone = NULL;
    TRY(singleton_labels(scratch, graph->vertices, &alone));
    int64_t loops = 0;
    TRY(level_sum_inside(scratch, graph, alone, &loops));
    *weight = (double)(graph->total - loops) / 2 / graph->scale;
    bool rounded = false;
    TRY(loops > graph->total / 2 ? level_is_rounded(scratch, graph, &rounded) : GRAPH_OK);
    return rounded ? sum_floats(scratch, graph, weight) : GRAPH_OK;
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

/* Copies the weights of this rank's rows to the host. */
static graph_status fetch_weights(scope *keep, const level *graph, float **values, int64_t *count) {
    level rows = graph->shard ? shard_rows(graph) : *graph;
    *count = rows.entries;
    return NEW_HOST_COPY(keep, values, rows.weights, rows.entries);
}

/* An edge that outweighs the penalty for all pairs of vertices lies inside a community of every
 * best partition, whatever its weight. Capping such weights leaves more bits for the others. */
static graph_status cap_weights(scope *scratch, scope *keep, double resolution, level *graph) {
    double all_pairs = resolution * (double)graph->vertices * (double)graph->vertices;
    double cap = fmax(FLT_MIN, ldexp(1, ilogb(all_pairs) + 1));
    value_survey survey;
    TRY(level_survey(scratch, graph, &survey));
    if (float_from_bits(survey.largest) <= cap) {
        return GRAPH_OK;
    }
    float *values = NULL;
    int64_t count = 0;
    TRY(fetch_weights(scratch, graph, &values, &count));
    for (int64_t entry = 0; entry < count; entry++) {
        values[entry] = fminf(values[entry], (float)cap);
    }
    if (graph->shard) {
        level rows = shard_rows(graph);
        rows.weights = values;
        scope_move(scratch, keep, values);
        TRY(level_take_shard(keep, graph->shard->team, graph->shard->starts, &rows, graph));
    } else {
        TRY(scope_new(keep, (void *)&graph->weights, count, sizeof *values));
        TRY(COPY_ELEMENTS(keep->context, (float *)graph->weights, values, count));
    }
    TRY(level_survey(scratch, graph, &survey));
    return level_weigh(keep, survey, graph);
}

static graph_status check_rounding(scope *scratch, const level *graph, double resolution) {
    bool rounded = false;
    TRY(resolution * graph->scale < FEWEST_UNITS ? level_is_rounded(scratch, graph, &rounded)
                                                 : GRAPH_OK);
    if (!rounded) {
        return GRAPH_OK;
    }
    float *values = NULL;
    int64_t count = 0;
    TRY(fetch_weights(scratch, graph, &values, &count));
    for (int64_t entry = 0; entry < count; entry++) {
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
