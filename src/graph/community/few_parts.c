/* A last attempt for graphs whose communities are no stronger than those of a random graph. Their
 * best partition has a few equal parts, but a run stops at many unequal ones, because each merge
 * loses until the borders have moved. So greedy bin packing by volume puts up to MOST_PACKED
 * communities into PARTS parts, at a cost linear in the vertices. */
#include "graph/community/evolution.h"

#include "graph/primitives/ops.h"

enum {
    /* The modularity of a random graph hardly differs from 7 parts to 9, and is lower with 12. */
    PARTS = 8,
    MOST_PACKED = 256
};

/* A random graph's modularity is about 1 / sqrt(mean degree) (Reichardt and Bornholdt, 2006). */
bool resembles_random_graph(const level *graph, double modularity) {
    static const double margin = 1.2;
    return modularity > 0 &&
           modularity < margin * sqrt((double)graph->vertices / (double)graph->entries);
}

/* Greedy bin packing: each community joins the part that is lightest so far. */
static void assign_parts(const int64_t *volumes, int64_t count, int32_t *parts) {
    int64_t loads[PARTS] = {0};
    for (int64_t community = 0; community < count; community++) {
        int32_t lightest = 0;
        for (int32_t part = 1; part < PARTS; part++) {
            lightest = loads[part] < loads[lightest] ? part : lightest;
        }
        parts[community] = lightest;
        loads[lightest] += volumes[community];
    }
}

static graph_status pack(scope *scratch, const level *graph, labelling communities,
                         int32_t *labels) {
    graph_context *context = scratch->context;
    const backend *ops = context->backend;
    clustering state = {.labels = communities.labels, .label_count = communities.count};
    TRY(level_tally(scratch, graph, &state));
    int64_t count = min64(communities.count, MOST_PACKED);
    int64_t volumes[MOST_PACKED];
    int32_t parts[MOST_PACKED];
    TRY(COPY_ELEMENTS(context, volumes, state.volumes, count));
    assign_parts(volumes, count, parts);
    int32_t *table = NULL;
    TRY(NEW(scratch, &table, communities.count));
    TRY(ops->primitives->gather(context, NULL, NULL, communities.count, table));
    TRY(COPY_ELEMENTS(context, table, parts, count));
    return ops->primitives->gather(context, table, communities.labels, graph->vertices, labels);
}

graph_status pack_into_few_parts(scope *keep, const level *graph, labelling communities,
                                 labelling *packed) {
    packed->count = communities.count;
    TRY(NEW(keep, &packed->labels, graph->vertices));
    scope scratch = scope_open(keep->context);
    return scope_finish(&scratch, pack(&scratch, graph, communities, packed->labels));
}
