/* Turns a graph's weights into integers, and contracts and scores levels.
 *
 * Weights are multiplied by the smallest power of two that makes them all whole. If their total
 * would then reach 2^62, the largest power that keeps it below is used, and a weight is rounded by
 * at most about 2^-61 of the total. Scaling a graph by a power of two gives the same integers. */
#include "graph/community/level.h"

#include "graph/community/level_shard.h"
#include "graph/components/ops.h"
#include "graph/primitives/ops.h"
#include "graph/runtime/host_work.h"
#include "graph/sparse/shard.h"

enum {
    TOTAL_BITS = 62
};

static graph_status sum_volumes(scope *scratch, const level *graph, int64_t *total) {
    return graph->shard ? shard_sum_volumes(scratch->context, graph, total)
                        : scratch->context->backend->community->sum_volumes(scratch, graph, total);
}

static graph_status choose_scale(scope *scratch, value_survey survey, level *graph) {
    int exact = -survey.finest_bit;
    /* At this exponent the total fits even if every entry is the largest, and a self-loop. */
    int safe = TOTAL_BITS - bits_for(2 * graph->entries + 1) -
               (ilogbf(float_from_bits(survey.largest)) + 1);
    if (safe < exact) {
        graph->scale = ldexp(1, safe);
        int64_t total = 0;
        TRY(sum_volumes(scratch, graph, &total));
        safe += TOTAL_BITS - bits_for(total + 1);
    }
    graph->scale = ldexp(1, safe < exact ? safe : exact);
    if (quantize(float_from_bits(survey.largest), graph->scale) == 1) {
        graph->kind = WEIGHTS_UNIT;
    }
    return GRAPH_OK;
}

level level_of_view(const csr_view *matrix) {
    return (level){.vertices = matrix->rows,
                   .entries = matrix->entries,
                   .offsets = matrix->offsets,
                   .indices = matrix->indices,
                   .weights = matrix->values,
                   .scale = 1,
                   .kind = matrix->values ? WEIGHTS_FLOAT : WEIGHTS_UNIT};
}

graph_status level_weigh(scope *keep, value_survey survey, level *graph) {
    graph->volumes = NULL;
    if (graph->kind == WEIGHTS_FLOAT && graph->entries > 0) {
        TRY(choose_scale(keep, survey, graph));
    }
    TRY(NEW(keep, &graph->volumes, graph->vertices));
    return sum_volumes(keep, graph, &graph->total);
}

graph_status level_from_store(scope *keep, const graph_csr *graph, level *out) {
    value_survey survey;
    csr_view matrix;
    TRY(csr_as_strengths(keep, graph, COMMUNITIES_NEED, &survey, &matrix));
    *out = level_of_view(&matrix);
    return level_weigh(keep, survey, out);
}

graph_status level_survey(scope *scratch, const level *graph, value_survey *survey) {
    level rows = graph->shard ? shard_rows(graph) : *graph;
    csr_view matrix = level_pattern(&rows);
    matrix.values = rows.weights;
    if (!graph->shard) {
        return csr_survey(scratch, &matrix, survey);
    }
    scope host;
    TRY(host_open(scratch->context, &host));
    return host_finish(scratch->context, &host,
                       shard_survey(&host, graph->shard->team, &matrix, survey));
}

graph_status level_is_rounded(scope *scratch, const level *graph, bool *rounded) {
    *rounded = false;
    if (graph->kind != WEIGHTS_FLOAT || graph->entries == 0) {
        return GRAPH_OK;
    }
    value_survey survey;
    TRY(level_survey(scratch, graph, &survey));
    *rounded = ldexp(graph->scale, survey.finest_bit) < 1;
    return GRAPH_OK;
}

graph_status level_rows_to_host(scope *keep, const level *graph, level *out) {
    if (graph->shard) {
        *out = shard_rows(graph);
        return GRAPH_OK;
    }
    *out = *graph;
    out->volumes = NULL;
    TRY(NEW_HOST_COPY(keep, &out->offsets, graph->offsets, graph->vertices + 1));
    TRY(NEW_HOST_COPY(keep, &out->indices, graph->indices, graph->entries));
    return graph->weights ? scope_new_host_copy(keep, (void *)&out->weights, graph->weights,
                                                graph->entries, level_weight_bytes(graph))
                          : GRAPH_OK;
}

graph_status level_copy_to_host(scope *keep, const level *graph, level *out) {
    TRY(graph->shard ? shard_join_rows(keep, graph, out) : level_rows_to_host(keep, graph, out));
    return NEW_HOST_COPY(keep, &out->volumes, graph->volumes, graph->vertices);
}

csr_view level_pattern(const level *graph) {
    return (csr_view){.rows = graph->vertices,
                      .cols = graph->vertices,
                      .entries = graph->entries,
                      .offsets = graph->offsets,
                      .indices = graph->indices};
}

graph_status level_sum_inside(scope *scratch, const level *graph, const int32_t *labels,
                              int64_t *inside) {
    graph_context *context = scratch->context;
    return graph->shard ? shard_sum_inside(context, graph, labels, inside)
                        : context->backend->community->sum_inside(scratch, graph, labels, inside);
}

graph_status level_connect(graph_context *context, const level *graph, bool symmetric,
                           const int32_t *labels, const int32_t *other_labels, int32_t *roots) {
    if (graph->shard) {
        return shard_connect_level(context, graph, symmetric, labels, other_labels, roots);
    }
    csr_view pattern = level_pattern(graph);
    return context->backend->components->connect(context, &pattern, symmetric, labels, other_labels,
                                                 roots);
}

graph_status level_components(scope *keep, const level *graph, const int32_t *labels,
                              const int32_t *other_labels, labelling *out) {
    graph_context *context = keep->context;
    TRY(NEW(keep, &out->labels, graph->vertices));
    TRY(level_connect(context, graph, true, labels, other_labels, out->labels));
    scope scratch = scope_open(context);
    return scope_finish(&scratch, context->backend->components->rank(&scratch, out->labels,
                                                                     graph->vertices, &out->count));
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
                      .kind = level_is_wide(fine) ? WEIGHTS_64 : WEIGHTS_32,
                      .is_placed = fine->is_placed};
    if (fine->shard) {
        TRY(shard_contract(keep, fine, groups.labels, coarse));
    } else {
        contraction_labels labels = {groups.labels, groups.labels};
        scope scratch = scope_open(keep->context);
        TRY(scope_finish(&scratch, keep->context->backend->community->contract(&scratch, keep, fine,
                                                                               labels, coarse)));
    }
    return coarse->is_placed ? level_place(keep, coarse) : GRAPH_OK;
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
    TRY(scope_finish(&scratch, level_sum_inside(&scratch, graph, groups.labels, &inside)));
    return level_quality_from_inside(context, graph, groups, inside, objective, resolution,
                                     quality);
}

graph_status level_contracted_quality(scope *scratch, const level *coarse, int64_t vertices,
                                      graph_objective objective, double resolution,
                                      double *quality) {
    level edges = *coarse;
    edges.volumes = NULL;
    int64_t between = 0;
    TRY(sum_volumes(scratch, &edges, &between));
    clustering alone = {.volumes = coarse->volumes, .label_count = coarse->vertices};
    return score_sums(scratch, coarse, &alone, coarse->total - between, vertices, objective,
                      resolution, quality);
}
