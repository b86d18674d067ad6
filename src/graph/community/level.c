/* Turns a graph's weights into integers, and contracts and scores levels.
 *
 * Weights are multiplied by the smallest power of two that makes them all whole. If their total
 * would then reach 2^62, the largest power that keeps it below is used, and a weight is rounded by
 * at most about 2^-61 of the total. Scaling a graph by a power of two gives the same integers. */
#include "graph/community/level.h"

#include "graph/components/ops.h"
#include "graph/primitives/ops.h"

enum {
    TOTAL_BITS = 62
};

static graph_status choose_scale(scope *scratch, value_survey survey, level *graph) {
    int exact = -survey.finest_bit;
    /* At this exponent the total fits even if every entry is the largest, and a self-loop. */
    int safe = TOTAL_BITS - bits_for(2 * graph->entries + 1) -
               (ilogbf(float_from_bits(survey.largest)) + 1);
    if (safe < exact) {
        graph->scale = ldexp(1, safe);
        int64_t total = 0;
        TRY(scratch->context->backend->community->sum_volumes(scratch, graph, &total));
        safe += TOTAL_BITS - bits_for(total + 1);
    }
    graph->scale = ldexp(1, safe < exact ? safe : exact);
    if (quantize(float_from_bits(survey.largest), graph->scale) == 1) {
        graph->kind = WEIGHTS_UNIT;
    }
    return GRAPH_OK;
}

graph_status level_from_view(scope *keep, const csr_view *matrix, value_survey survey, level *out) {
    *out = (level){.vertices = matrix->rows,
                   .entries = matrix->entries,
                   .offsets = matrix->offsets,
                   .indices = matrix->indices,
                   .weights = matrix->values,
                   .scale = 1,
                   .kind = matrix->values ? WEIGHTS_FLOAT : WEIGHTS_UNIT};
    if (matrix->values && matrix->entries > 0) {
        TRY(choose_scale(keep, survey, out));
    }
    TRY(NEW(keep, &out->volumes, out->vertices));
    return keep->context->backend->community->sum_volumes(keep, out, &out->total);
}

graph_status level_from_store(scope *keep, const graph_csr *graph, level *out) {
    value_survey survey;
    csr_view matrix;
    TRY(csr_as_strengths(keep, graph, "communities need", &survey, &matrix));
    return level_from_view(keep, &matrix, survey, out);
}

graph_status level_is_rounded(scope *scratch, const level *graph, bool *rounded) {
    *rounded = false;
    if (graph->kind != WEIGHTS_FLOAT || graph->entries == 0) {
        return GRAPH_OK;
    }
    csr_view matrix = level_pattern(graph);
    matrix.values = graph->weights;
    value_survey survey;
    TRY(csr_survey(scratch, &matrix, &survey));
    *rounded = ldexp(graph->scale, survey.finest_bit) < 1;
    return GRAPH_OK;
}

graph_status level_copy_to_host(scope *keep, const level *graph, level *out) {
    *out = *graph;
    TRY(NEW_HOST_COPY(keep, &out->offsets, graph->offsets, graph->vertices + 1));
    TRY(NEW_HOST_COPY(keep, &out->indices, graph->indices, graph->entries));
    TRY(NEW_HOST_COPY(keep, &out->volumes, graph->volumes, graph->vertices));
    return scope_new_host_copy(keep, (void *)&out->weights, graph->weights, graph->entries,
                               level_weight_bytes(graph));
}

csr_view level_pattern(const level *graph) {
    return (csr_view){.rows = graph->vertices,
                      .cols = graph->vertices,
                      .entries = graph->entries,
                      .offsets = graph->offsets,
                      .indices = graph->indices};
}

graph_status singleton_labels(scope *keep, int64_t count, int32_t **labels) {
    TRY(NEW(keep, labels, count));
    return keep->context->backend->primitives->gather(keep->context, NULL, NULL, count, *labels);
}

graph_status level_tally(scope *keep, const level *graph, clustering *state) {
    TRY(NEW_ZEROED(keep, &state->volumes, state->label_count));
    return keep->context->backend->primitives->sum_by_label(
        keep->context, state->labels, graph->volumes, graph->vertices, state->volumes);
}

graph_status level_contract(scope *keep, const level *fine, labelling groups, level *coarse) {
    clustering state = {.labels = groups.labels, .label_count = groups.count};
    TRY(level_tally(keep, fine, &state));
    *coarse = (level){.vertices = groups.count,
                      .volumes = state.volumes,
                      .total = fine->total,
                      .scale = fine->scale,
                      .kind = level_is_wide(fine) ? WEIGHTS_64 : WEIGHTS_32};
    scope scratch = scope_open(keep->context);
    return scope_finish(&scratch, keep->context->backend->community->contract(
                                      &scratch, keep, fine, groups.labels, coarse));
}

graph_status level_by_sizes(scope *keep, const level *graph, level *out) {
    *out = *graph;
    int32_t *vertices = NULL;
    TRY(NEW_ZEROED(keep, &out->volumes, graph->vertices));
    TRY(singleton_labels(keep, graph->vertices, &vertices));
    TRY(keep->context->backend->primitives->sum_by_label(keep->context, vertices, NULL,
                                                         graph->vertices, out->volumes));
    scope_free(keep, vertices);
    return GRAPH_OK;
}

/* Computes the quality from the communities' volumes and twice the weight inside them. `vertices`
 * counts those of the finest level. */
static graph_status score_sums(scope *scratch, const level *graph, const clustering *state,
                               int64_t inside, int64_t vertices, graph_objective objective,
                               double resolution, double *quality) {
    bool cpm = objective == GRAPH_OBJECTIVE_CPM;
    int64_t squares = 0;
    /* CPM needs the sizes squared, and squared_share(size, 2^31) is exactly that. */
    TRY(scratch->context->backend->community->sum_squares(
        scratch, state, cpm ? (int64_t)1 << 31 : graph->total, &squares));
    *quality =
        cpm ? (double)inside / 2 / graph->scale - resolution * ((double)(squares - vertices) / 2)
            : (double)inside / (double)graph->total - resolution * ldexp((double)squares, -62);
    return GRAPH_OK;
}

static graph_status score(scope *scratch, const level *graph, labelling groups, int64_t inside,
                          graph_objective objective, double resolution, double *quality) {
    clustering state = {.labels = groups.labels, .label_count = groups.count};
    TRY(level_tally(scratch, graph, &state));
    return score_sums(scratch, graph, &state, inside, graph->vertices, objective, resolution,
                      quality);
}

graph_status level_quality_from_inside(graph_context *context, const level *graph, labelling groups,
                                       int64_t inside, graph_objective objective, double resolution,
                                       double *quality) {
    scope scratch = scope_open(context);
    return scope_finish(&scratch,
                        score(&scratch, graph, groups, inside, objective, resolution, quality));
}

graph_status level_quality(graph_context *context, const level *graph, labelling groups,
                           graph_objective objective, double resolution, double *quality) {
    *quality = 0;
    if (graph->total == 0 && objective == GRAPH_OBJECTIVE_MODULARITY) {
        return GRAPH_OK;
    }
    int64_t inside = 0;
    scope scratch = scope_open(context);
    TRY(scope_finish(&scratch, context->backend->community->sum_inside(&scratch, graph,
                                                                       groups.labels, &inside)));
    return level_quality_from_inside(context, graph, groups, inside, objective, resolution,
                                     quality);
}

graph_status level_contracted_quality(scope *scratch, const level *coarse, int64_t vertices,
                                      graph_objective objective, double resolution,
                                      double *quality) {
    level edges = *coarse;
    edges.volumes = NULL;
    int64_t between = 0;
    TRY(scratch->context->backend->community->sum_volumes(scratch, &edges, &between));
    clustering alone = {.volumes = coarse->volumes, .label_count = coarse->vertices};
    return score_sums(scratch, coarse, &alone, coarse->total - between, vertices, objective,
                      resolution, quality);
}
