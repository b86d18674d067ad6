/* Scores a caller's labels: their modularity, CPM and coverage, and each of their communities.
 *
 * Contracting the graph drops the edges inside communities, so a coarse row's sum is a community's
 * cut, and the rest of its volume is inside. Sums are integers until the host divides them, so
 * every back end gives the same bytes. Weights that the integers would round are summed in float64
 * on the host. Costs a sort of the labels, and three passes over the entries. */
#include "graph/community/resolution.h"
#include "graph/components/ops.h"
#include "graph/runtime/array_transfer.h"

#include <graph/score.h>

struct graph_scores {
    scope memory;
    int64_t count;
    double modularity;
    double cpm;
    double cpm_resolution;
    double coverage;
    graph_type label_type;
    int64_t *labels;
    int64_t *sizes;
    int64_t *components;
    double *internal_weights;
    double *volumes;
    double *conductances;
};

static graph_status new_columns(scope *keep, graph_scores *scores) {
    TRY(NEW_HOST(keep, &scores->labels, scores->count));
    TRY(NEW_HOST(keep, &scores->sizes, scores->count));
    TRY(NEW_HOST(keep, &scores->components, scores->count));
    TRY(NEW_HOST(keep, &scores->internal_weights, scores->count));
    TRY(NEW_HOST(keep, &scores->volumes, scores->count));
    TRY(NEW_HOST(keep, &scores->conductances, scores->count));
    for (int64_t group = 0; group < scores->count; group++) {
        scores->sizes[group] = scores->components[group] = 0;
        scores->internal_weights[group] = scores->volumes[group] = 0;
        scores->conductances[group] = NAN;
    }
    return GRAPH_OK;
}

/* Fills the labels, sizes and components. */
static graph_status count_members(scope *scratch, const level *graph, const int32_t *numbers,
                                  const graph_array *labels, graph_scores *scores) {
    graph_context *context = scratch->context;
    csr_view pattern = level_pattern(graph);
    int32_t *device_roots = NULL;
    TRY(NEW(scratch, &device_roots, graph->vertices));
    TRY(context->backend->components->connect(context, &pattern, true, numbers, NULL,
                                              device_roots));
    int32_t *roots = NULL;
    int32_t *groups = NULL;
    int64_t *given = NULL;
    TRY(NEW_HOST_COPY(scratch, &roots, device_roots, graph->vertices));
    TRY(NEW_HOST_COPY(scratch, &groups, numbers, graph->vertices));
    TRY(array_export(scratch, labels, scores->label_type, "labels", &given));
    for (int64_t vertex = 0; vertex < graph->vertices; vertex++) {
        scores->labels[groups[vertex]] = given[vertex];
        scores->sizes[groups[vertex]]++;
        scores->components[groups[vertex]] += roots[vertex] == vertex;
    }
    return GRAPH_OK;
}

/* Fills the internal weights, volumes, conductances and coverage, and CPM before its penalty. */
static graph_status weigh(scope *scratch, const level *graph, labelling groups,
                          graph_scores *scores) {
    level coarse;
    TRY(level_contract(scratch, graph, groups, &coarse));
    const int64_t *group_volumes = coarse.volumes;
    int64_t all_cuts = 0;
    TRY(NEW(scratch, &coarse.volumes, scores->count));
    TRY(scratch->context->backend->community->sum_volumes(scratch, &coarse, &all_cuts));
    int64_t *volumes = NULL;
    int64_t *cuts = NULL;
    TRY(NEW_HOST_COPY(scratch, &volumes, group_volumes, scores->count));
    TRY(NEW_HOST_COPY(scratch, &cuts, coarse.volumes, scores->count));
    for (int64_t group = 0; group < scores->count; group++) {
        int64_t smaller = min64(volumes[group], graph->total - volumes[group]);
        scores->internal_weights[group] = (double)(volumes[group] - cuts[group]) / 2 / graph->scale;
        scores->volumes[group] = (double)volumes[group] / graph->scale;
        scores->conductances[group] = smaller > 0 ? (double)cuts[group] / (double)smaller : NAN;
    }
    double inside = (double)(graph->total - all_cuts);
    scores->coverage = inside / (double)graph->total;
    scores->cpm = inside / 2 / graph->scale;
    return GRAPH_OK;
}

/* Does what `weigh` does, in float64. It subtracts no sums, since that would lose a small one. */
static graph_status weigh_in_floats(scope *scratch, const level *graph, labelling groups,
                                    graph_scores *scores) {
    group_edges edges;
    TRY(float_contract(scratch, graph, groups, &edges));
    double *cuts = NULL;
    TRY(NEW_HOST(scratch, &cuts, groups.count));
    memset(cuts, 0, (size_t)groups.count * sizeof *cuts);
    for (int64_t at = 0; at < edges.count; at++) {
        if (edges.highs[at] == edges.lows[at]) {
            scores->internal_weights[edges.highs[at]] = edges.weights[at];
            scores->cpm += edges.weights[at];
        } else {
            cuts[edges.highs[at]] += edges.weights[at];
            cuts[edges.lows[at]] += edges.weights[at];
        }
    }
    double *volumes = scores->volumes;
    int64_t heaviest = 0;
    for (int64_t group = 0; group < groups.count; group++) {
        volumes[group] = 2 * scores->internal_weights[group] + cuts[group];
        heaviest = volumes[group] > volumes[heaviest] ? group : heaviest;
    }
    double others = 0;
    for (int64_t group = 0; group < groups.count; group++) {
        others += group == heaviest ? 0 : volumes[group];
    }
    for (int64_t group = 0; group < groups.count; group++) {
        double smaller = fmin(volumes[group], others);
        scores->conductances[group] = smaller > 0 ? cuts[group] / smaller : NAN;
    }
    scores->coverage = 2 * scores->cpm / (volumes[heaviest] + others);
    return GRAPH_OK;
}

static int64_t pairs_inside(const graph_scores *scores) {
    int64_t pairs = 0;
    for (int64_t group = 0; group < scores->count; group++) {
        pairs += scores->sizes[group] * (scores->sizes[group] - 1) / 2;
    }
    return pairs;
}

static graph_status score(call *frame, const graph_csr *graph, const graph_array *labels,
                          double resolution) {
    graph_context *context = frame->context;
    scope *scratch = &frame->scratch;
    TRY(check_resolution(context, resolution));
    level finest;
    TRY(level_from_store(scratch, graph, &finest));
    labelling groups = {0};
    TRY(labels_import(scratch, labels, finest.vertices, "labels", &groups.labels));
    scope step = scope_open(context);
    TRY(scope_finish(&step, context->backend->components->rank(&step, groups.labels,
                                                               finest.vertices, &groups.count)));
    graph_scores *scores = NULL;
    TRY(NEW_RESULT(frame, &scores));
    scores->count = groups.count;
    scores->coverage = NAN;
    scores->label_type = labels->type == GRAPH_UINT64 ? GRAPH_UINT64 : GRAPH_INT64;
    TRY(new_columns(&frame->result, scores));
    if (finest.vertices > 0) {
        step = scope_open(context);
        TRY(scope_finish(&step, count_members(&step, &finest, groups.labels, labels, scores)));
    }
    bool rounded = false;
    TRY(level_is_rounded(scratch, &finest, &rounded));
    if (finest.total > 0) {
        TRY((rounded ? weigh_in_floats : weigh)(scratch, &finest, groups, scores));
    }
    scores->cpm_resolution = resolution;
    TRY(resolve_default(context, &finest, GRAPH_OBJECTIVE_CPM, &scores->cpm_resolution));
    scores->cpm -= scores->cpm_resolution * (double)pairs_inside(scores);
    TRY(resolve_default(context, &finest, GRAPH_OBJECTIVE_MODULARITY, &resolution));
    return level_quality(context, &finest, groups, GRAPH_OBJECTIVE_MODULARITY, resolution,
                         &scores->modularity);
}

graph_status graph_score(graph_context *context, const graph_csr *graph, const graph_array *labels,
                         double resolution, graph_scores **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, score(&frame, graph, labels, resolution));
}

static graph_status find_modularity(call *frame, const graph_csr *graph, const graph_array *labels,
                                    double resolution, double *modularity) {
    graph_context *context = frame->context;
    REQUIRE(context, modularity);
    TRY(check_resolution(context, resolution));
    level finest;
    TRY(level_from_store(&frame->scratch, graph, &finest));
    TRY(resolve_default(context, &finest, GRAPH_OBJECTIVE_MODULARITY, &resolution));
    int32_t *roots = NULL;
    TRY(labels_import(&frame->scratch, labels, finest.vertices, "labels", &roots));
    return level_quality(context, &finest, (labelling){roots, finest.vertices},
                         GRAPH_OBJECTIVE_MODULARITY, resolution, modularity);
}

graph_status graph_modularity(graph_context *context, const graph_csr *graph,
                              const graph_array *labels, double resolution, double *modularity) {
    call frame;
    TRY(call_begin(context, &frame));
    return call_end(&frame, find_modularity(&frame, graph, labels, resolution, modularity));
}

void graph_scores_destroy(graph_scores *scores) {
    if (scores) {
        scope_close(&scores->memory);
    }
}

int64_t graph_scores_count(const graph_scores *scores) {
    return scores ? scores->count : 0;
}

double graph_scores_modularity(const graph_scores *scores) {
    return scores ? scores->modularity : NAN;
}

double graph_scores_cpm(const graph_scores *scores) {
    return scores ? scores->cpm : NAN;
}

double graph_scores_cpm_resolution(const graph_scores *scores) {
    return scores ? scores->cpm_resolution : NAN;
}

double graph_scores_coverage(const graph_scores *scores) {
    return scores ? scores->coverage : NAN;
}

#define COLUMN(scores, field, type)                                                                \
    ((scores) ? array_view((scores)->field, (scores)->count, type, GRAPH_HOST) : (graph_array){0})

graph_array graph_scores_labels(const graph_scores *scores) {
    return COLUMN(scores, labels, scores->label_type);
}

graph_array graph_scores_sizes(const graph_scores *scores) {
    return COLUMN(scores, sizes, GRAPH_INT64);
}

graph_array graph_scores_internal_weights(const graph_scores *scores) {
    return COLUMN(scores, internal_weights, GRAPH_FLOAT64);
}

graph_array graph_scores_volumes(const graph_scores *scores) {
    return COLUMN(scores, volumes, GRAPH_FLOAT64);
}

graph_array graph_scores_conductances(const graph_scores *scores) {
    return COLUMN(scores, conductances, GRAPH_FLOAT64);
}

graph_array graph_scores_components(const graph_scores *scores) {
    return COLUMN(scores, components, GRAPH_INT64);
}
